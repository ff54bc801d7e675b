"""Making sense of a board on which larger pieces cover smaller ones, and caps move unseen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.games.volcano import mountain
from rules.games.volcano.mountain import ALL_CAPS, BEYOND, CALDERA, GRID, INDEX, Caps, Stacks
from rules.layout import Layout
from rules.mechanics.trios import nest
from rules.pieces import Piece, showing
from rules.state import ImpossibleLayout


class Change(NamedTuple):
    """What a turn did to the stacks: a Power Play, an erupting step, both or neither."""

    drop: tuple[str, Piece] | None
    step: tuple[str, str] | None


def read_board(layout: Layout) -> tuple[Stacks, Caps]:
    stacks, caps = [], []
    for square in GRID.squares:
        pieces = layout[square].pieces
        if pieces and pieces[-1] in ALL_CAPS:
            caps.append((square, pieces[-1]))
            pieces = pieces[:-1]
        if any(piece.colour.opaque for piece in pieces):
            raise ImpossibleLayout(f"On {square}: only Smalls can be caps, and nothing may stand on a cap.")
        stacks.append(pieces)
    if Counter(cap for _, cap in caps) != ALL_CAPS:
        raise ImpossibleLayout("The board needs its six caps: three black Smalls and three white ones.")
    return tuple(stacks), tuple(sorted(caps))


def as_first_set_out(seen: Stacks) -> Stacks:
    """The Nests that these stacks would have begun as, going by the colour of the lowest piece that shows."""
    return tuple(
        nest(stack[0].colour) if stack and square != CALDERA else ()
        for square, stack in zip(GRID.squares, seen, strict=True)
    )


def looks_like(stack: tuple[Piece, ...], seen: tuple[Piece, ...]) -> bool:
    """A layout gives a stack whole where it is remembered, and only what shows where it is not."""
    return stack == seen or showing(stack) == seen


def uncovered(seen: tuple[Piece, ...], remembered: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """The stack that looks like `seen` and keeps the most of what was there."""
    for kept in range(len(remembered), 0, -1):
        for added in range(len(seen) + 1):
            stack = remembered[:kept] + seen[len(seen) - added :]
            if looks_like(stack, seen):
                return stack
    return seen


def likeliest_change(stacks: Stacks, caps_were: Caps, spendable: Sequence[Piece], seen: Stacks, caps: Caps) -> Change:
    """The simplest change that leaves the fewest stacks looking other than they do."""
    capped = dict(caps)
    differing = {square for square, number in INDEX.items() if not looks_like(stacks[number], seen[number])}

    def unexplained(change: Change) -> int:
        after = mountain.topped(stacks, *change.drop) if change.drop else stacks
        if change.step:
            after = mountain.erupt(after, capped, *change.step).stacks
        return sum(
            square in differing if after[number] == stacks[number] else not looks_like(after[number], seen[number])
            for square, number in INDEX.items()
        )

    steps = [
        (start, end)
        for end in capped
        for start in BEYOND[end]
        if start not in capped and BEYOND[start][end] and BEYOND[start][end][0] not in capped
    ]
    # A piece that is captured where it lands leaves no sign of the way that it went, so the caps must tell.
    steps.sort(key=lambda step: mountain.steps_left(caps_were, mountain.moved(caps, step[1], step[0])))
    plain = [Change(None, None), *(Change(None, step) for step in steps if stacks[INDEX[step[0]]])]
    best = min(plain, key=unexplained)
    if not unexplained(best):
        return best
    return min([best, *_power_plays(spendable, steps, differing)], key=unexplained)


def _power_plays(spendable: Sequence[Piece], steps: list[tuple[str, str]], differing: set[str]) -> Iterator[Change]:
    pieces = sorted(set(spendable))
    yield from (Change((square, piece), None) for square in sorted(differing) for piece in pieces)
    for start, end in steps:
        flow = {start, *BEYOND[start][end]}
        elsewhere = differing - flow
        if len(elsewhere) <= 1:
            yield from (Change((at, piece), (start, end)) for at in sorted(elsewhere or flow) for piece in pieces)
