"""Hints for Color Wheel: choose a finished pattern that leaves many pieces where they are, then swap toward it."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from random import Random

from referee.hints.advice import Advice, Budget, NoHint
from rules.games.color_wheel import puzzle
from rules.games.color_wheel.puzzle import RAINBOW, SPACES, Pair, Wheel
from rules.games.color_wheel.state import ColorWheel, Stage, Swap
from rules.mechanics.wheel import WHEEL
from rules.pieces import Colour

_NEIGHBOURS = [[WHEEL.index[other] for other in WHEEL.neighbours(space)] for space in SPACES]
_TRADES_A_ROUND = 400
_TEMPERATURE = 0.35
_LONGEST = 80

_remembered: dict[tuple[Wheel, bool], list[Pair]] = {}
"""The rest of the last solution from each wheel on its way, so that following hints never makes it longer."""


def advise(view: ColorWheel, seat: int, budget: Budget, rng: Random) -> Advice:
    if view.stage is not Stage.SOLVING:
        raise NoHint("There is no swap to make just now.")
    swaps = solve(view.wheel, view.setup["rainbow"], budget, rng)
    one, other = swaps[0] if swaps else puzzle.next_swap(view.wheel, view.setup["rainbow"], rng)
    why = f"It starts a solution of {len(swaps)} swaps, {view.swaps + len(swaps)} in all."
    why = {0: "It brings a colour closer together.", 1: "It solves the Wheel."}.get(len(swaps), why)
    return Advice((Swap(seat, SPACES[one], SPACES[other]),), why)


def solve(wheel: Wheel, rainbow: bool, budget: Budget, rng: Random) -> list[Pair]:
    """The shortest solution found in the time, which need not be the shortest there is."""
    best = _remembered.get((wheel, rainbow), [])
    colours = [piece.colour for piece in wheel]
    pattern = [colour for _, colour in sorted(puzzle.plan(colours, rainbow).items())]
    while len(best) != 1:
        _anneal(pattern, colours, rainbow, rng)
        swaps = _route(wheel, pattern, rng)
        if swaps and (not best or len(swaps) < len(best)):
            best = swaps
        if budget.left() <= 0:
            break
    _remembered.clear()
    for done, pair in enumerate(best):
        _remembered[wheel, rainbow] = best[done:]
        wheel = puzzle.swapped(wheel, *pair)
    return best


def _anneal(pattern: list[Colour], colours: Sequence[Colour], rainbow: bool, rng: Random) -> None:
    """Let neighbouring groups trade spaces, mostly when that leaves more pieces in place."""
    for _ in range(_TRADES_A_ROUND):
        one = rng.randrange(len(pattern))
        mine, theirs = pattern[one], pattern[rng.choice(_NEIGHBOURS[one])]
        if mine == theirs:
            continue
        other = rng.choice([at for at, colour in enumerate(pattern) if colour == theirs])
        gain = (colours[one] == theirs) + (colours[other] == mine) - (colours[one] == mine) - (colours[other] == theirs)
        if gain >= 0 or rng.random() < math.exp(gain / _TEMPERATURE):
            pattern[one], pattern[other] = theirs, mine
            if not (_joined(pattern, one) and _joined(pattern, other) and (not rainbow or _in_order(pattern))):
                pattern[one], pattern[other] = mine, theirs


def _joined(pattern: Sequence[Colour], start: int) -> bool:
    group = [start]
    for at in group:
        group += [near for near in _NEIGHBOURS[at] if pattern[near] == pattern[start] and near not in group]
    return len(group) == pattern.count(pattern[start])


def _in_order(pattern: Sequence[Colour]) -> bool:
    borders = {(pattern[at], pattern[near]) for at, nears in enumerate(_NEIGHBOURS) for near in nears}
    return borders.issuperset(pairwise(colour for colour in RAINBOW if colour in pattern))


def _route(wheel: Wheel, pattern: Sequence[Colour], rng: Random) -> list[Pair]:
    """Swaps that reach the pattern, placing two pieces at a time where they can. Empty if it gets lost."""
    swaps: list[Pair] = []
    while astray := [at for at, piece in enumerate(wheel) if piece.colour != pattern[at]]:
        if len(swaps) == _LONGEST:
            return []
        gains = {
            (one, other): (wheel[one].colour == pattern[other]) + (wheel[other].colour == pattern[one])
            for one, other in combinations(astray, 2)
            if wheel[one].size == wheel[other].size and wheel[one] != wheel[other]
        }
        most = max(gains.values(), default=0)
        pairs = [pair for pair, gain in gains.items() if gain == most] if most else _resizings(wheel, pattern, astray)
        swaps.append(rng.choice(pairs or puzzle.swaps(wheel)))
        wheel = puzzle.swapped(wheel, *swaps[-1])
    return swaps


def _resizings(wheel: Wheel, pattern: Sequence[Colour], astray: Sequence[int]) -> list[Pair]:
    """Swaps within a colour, which place nothing but may give a stray the size that it needs to get home."""
    pairs = [(at, twin) for at in astray for twin, piece in enumerate(wheel) if piece.colour == wheel[at].colour]
    pairs = [(at, twin) for at, twin in pairs if wheel[at] != wheel[twin]]
    wanted = {(pattern[at], wheel[at].size) for at in astray}
    return [(at, twin) for at, twin in pairs if wheel[twin] in wanted] or pairs
