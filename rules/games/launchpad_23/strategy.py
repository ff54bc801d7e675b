"""Building one rocket with a will, for hints and simulated players."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from rules.actions import Action, EndTurn
from rules.games.launchpad_23.actions import Add, Move, Steal, TotalSystemFailure
from rules.games.launchpad_23.site import GRID, STEPS, way
from rules.mechanics.banks import minus
from rules.mechanics.dice import DIE_COLOURS
from rules.pieces import Piece, Size

if TYPE_CHECKING:
    from rules.games.launchpad_23.state import Launchpad

_OUT_OF_REACH = 8
"""The moves that waiting for the dice to bring a part is worth."""


class Plan(NamedTuple):
    moves: int
    """A rough count."""
    parts: dict[Piece, str | None]
    """Where the nearest of each is, if one can be moved."""
    junk: tuple[Piece, ...]
    """What must leave the pad."""


def nearest_rocket(state: "Launchpad", seat: int) -> Plan:
    pad = state.pad(seat)
    squares = sorted((s for s in GRID.squares if state.pads.get(s, seat) == seat), key=STEPS[pad].__getitem__)
    nearest = {part: square for square in reversed(squares) for part in state.at(square)}

    def plan(size: Size) -> Plan:
        parts = {part: nearest.get(part) for part in (Piece(colour, size) for colour in DIE_COLOURS)}
        junk = minus(state.at(pad), *(part for part, square in parts.items() if square == pad))
        fetching = sum(STEPS[square][pad] if square else _OUT_OF_REACH for square in parts.values())
        return Plan(fetching + len(junk), parts, junk)

    return min(map(plan, Size), key=lambda plan: plan.moves)


def next_step(state: "Launchpad", seat: int, rng: Random) -> Action | None:
    if state.fists or state.ready:
        return None
    pad, plan = state.pad(seat), nearest_rocket(state, seat)
    if state.moves is None:
        offers = state.actions(seat)
        wanted = [a for a in offers if isinstance(a, Add | Steal) and plan.parts.get(a.part, pad) is None]
        return rng.choice(wanted or offers)
    if state.moves and len(plan.junk) == len(state.at(pad)) > 1:
        return TotalSystemFailure(seat)
    steps = [Move(seat, part, at, way(at, pad)[1]) for part, at in plan.parts.items() if at and at != pad]
    steps += [Move(seat, part, pad, rng.choice(list(GRID.neighbours(pad)))) for part in plan.junk]
    return min(steps, key=lambda step: STEPS[step.start][pad]) if steps and state.moves else EndTurn(seat)
