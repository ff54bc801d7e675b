"""The pieces on the Wheel: what makes a set-up, what makes a solution, and one way to reach it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from random import Random

from rules.mechanics.spaces import groups
from rules.mechanics.trios import trios_of
from rules.mechanics.wheel import WEDGES, WHEEL
from rules.pieces import Colour, Piece, Size

RAINBOW = (Colour.RED, Colour.ORANGE, Colour.YELLOW, Colour.GREEN, Colour.CYAN, Colour.BLUE, Colour.PURPLE)
BRIGHT = trios_of(RAINBOW)
SPACES = tuple(WHEEL.spaces)

Wheel = tuple[Piece, ...]
"""The piece on each space, in the order of `SPACES`."""
Pair = tuple[int, int]

_NEIGHBOURS = [[WHEEL.index[other] for other in WHEEL.neighbours(space)] for space in SPACES]
_LINKS = [(WHEEL.index[one], WHEEL.index[other]) for one, other in WHEEL.links]


def deal(rng: Random) -> Wheel:
    bag = rng.sample(sorted(BRIGHT.elements()), BRIGHT.total())
    wheel: list[Piece] = []
    for neighbours in _NEIGHBOURS:
        beside = {wheel[other].colour for other in neighbours if other < len(wheel)}
        drawn = next((piece for piece in bag if piece.colour not in beside), None)
        if not drawn:
            return deal(rng)
        bag.remove(drawn)
        wheel.append(drawn)
    return deal(rng) if set_up_fault(tuple(wheel)) else tuple(wheel)


def set_up_fault(wheel: Wheel) -> str | None:
    for one, other in _LINKS:
        if wheel[one].colour == wheel[other].colour:
            return f"A set-up keeps colours apart, but {SPACES[one]} and {SPACES[other]} are both {wheel[one].colour}."
    return None if {piece.size for piece in wheel} == set(Size) else "A set-up has pieces of all three sizes."


def may_swap(one: Piece, other: Piece) -> bool:
    return (one.colour == other.colour) != (one.size == other.size)


def swaps(wheel: Wheel) -> list[Pair]:
    return [(one, other) for one, other in combinations(range(len(wheel)), 2) if may_swap(wheel[one], wheel[other])]


def swapped(wheel: Wheel, one: int, other: int) -> Wheel:
    pieces = list(wheel)
    pieces[one], pieces[other] = pieces[other], pieces[one]
    return tuple(pieces)


def flaws(wheel: Wheel, rainbow: bool) -> int:
    """How many groups there are too many, and for a rainbow how many colours miss the next. 0 is solved."""
    colours = [piece.colour for piece in wheel]
    clumps = groups(range(len(wheel)), lambda at: [near for near in _NEIGHBOURS[at] if colours[near] == colours[at]])
    present = [colour for colour in RAINBOW if colour in colours]
    if not rainbow:
        return len(clumps) - len(present)
    borders = {frozenset((colours[one], colours[other])) for one, other in _LINKS}
    return len(clumps) - len(present) + sum(frozenset(pair) not in borders for pair in pairwise(present))


def swaps_between(wheel: Wheel, goal: Wheel, most: int) -> Iterator[list[Pair]]:
    """The runs of swaps, legal or not, that reach `goal` with each swap putting some piece in its place."""
    wrong = [at for at in range(len(wheel)) if wheel[at] != goal[at]]
    if not wrong:
        yield []
    elif len(wrong) <= 2 * most:
        for one, other in combinations(wrong, 2):
            if wheel[one] == goal[other] or wheel[other] == goal[one]:
                rests = swaps_between(swapped(wheel, one, other), goal, most - 1)
                yield from ([(one, other), *rest] for rest in rests)


def next_swap(wheel: Wheel, rainbow: bool, rng: Random) -> Pair:
    """A swap toward the nearest of some ready-made solutions. It gets there, though not always within par."""
    wanted = plan([piece.colour for piece in wheel], rainbow)
    legal = swaps(wheel)

    def gain(pieces: Wheel, pair: Pair) -> int:
        return sum((pieces[b].colour == wanted[a]) - (pieces[a].colour == wanted[a]) for a, b in (pair, pair[::-1]))

    best = max(legal, key=lambda pair: gain(wheel, pair))
    if gain(wheel, best) > 0:
        return best
    # The sizes are in the way, so first make a swap that costs nothing and opens one that gains.
    astray = [at for at, piece in enumerate(wheel) if piece.colour != wanted[at]]
    harmless = [pair for pair in legal if gain(wheel, pair) == 0 and (pair[0] in astray or pair[1] in astray)]
    for pair in harmless:
        after = swapped(wheel, *pair)
        if any(may_swap(after[a], after[b]) and gain(after, (a, b)) > 0 for a, b in combinations(astray, 2)):
            return pair
    return rng.choice(harmless or legal)


def _tours() -> Iterator[list[int]]:
    """Paths through every space, round the rim and then the hub. Cut one into lengths, and each length is a group."""
    for wedges in (WEDGES, [(inner, mid, last, first) for inner, mid, first, last in reversed(WEDGES)]):
        for turn in range(len(wedges)):
            turned = [*wedges[turn:], *wedges[:turn]]
            rim = [space for _, mid, first, last in turned for space in (first, mid, last)]
            yield [WHEEL.index[space] for space in (*rim[2:], *rim[:2], *(wedge[0] for wedge in turned))]


_TOURS = list(_tours())


def plan(colours: Sequence[Colour], rainbow: bool) -> dict[int, Colour]:
    """The colour of each space, in the ready-made solution that leaves the most pieces where they are."""
    counts = Counter(colours)
    fits = [(*_best_order([colours[at] for at in tour], rainbow), tour) for tour in _TOURS]
    _, order, tour = max(fits, key=lambda fit: fit[0])
    return dict(zip(tour, (colour for colour in order for _ in range(counts[colour])), strict=True))


def _best_order(row: Sequence[Colour], rainbow: bool) -> tuple[int, tuple[Colour, ...]]:
    """The order of colours along a path that leaves the most pieces where they are, and how many that is."""
    tallies = {colour: [0, *accumulate(c == colour for c in row)] for colour in RAINBOW if colour in row}
    best: dict[frozenset[Colour], tuple[int, tuple[Colour, ...], int]] = {frozenset(): (0, (), 0)}
    for _ in tallies:
        shorter, best = best, {}
        for used, (kept, order, start) in shorter.items():
            for colour in [colour for colour in tallies if colour not in used][: 1 if rainbow else None]:
                end = start + tallies[colour][-1]
                longer = (kept + tallies[colour][end] - tallies[colour][start], (*order, colour), end)
                best[used | {colour}] = max(best.get(used | {colour}, longer), longer)
    return best[frozenset(tallies)][:2]
