"""Between the rules' states and the engine's rows."""

from collections.abc import Sequence

import numpy as np

from referee.hints.compiling import Array
from referee.hints.games.homeworlds.engine import (
    BANK,
    COUNT,
    FLEET_BITS,
    LEFT,
    NO_POWER,
    POWER,
    STAR_BITS,
    WIDTH,
)
from rules.actions import Action, EndTurn
from rules.games.homeworlds.actions import Pass, Transfer
from rules.games.homeworlds.galaxy import COLOURS, KINDS, SEATS, System
from rules.games.homeworlds.state import Homeworlds

_KIND = {piece: kind for kind, piece in enumerate(KINDS)}


def pack(state: Homeworlds) -> Array:
    systems = [*map(state.home, SEATS), *(system for system in state.systems if not system.home)]
    row = np.zeros(WIDTH, np.int64)
    row[: len(systems)] = [_packed(system) if system else 0 for system in systems]
    row[COUNT] = len(systems)
    row[BANK] = sum(count << 2 * _KIND[piece] for piece, count in state.bank.items())
    row[POWER] = COLOURS.index(state.power) if state.power and state.left else NO_POWER
    row[LEFT] = state.left
    return row


def _packed(system: System) -> int:
    stars = sum(_KIND[star] + 1 << 4 * place for place, star in enumerate(system.stars))
    shifts = (STAR_BITS + FLEET_BITS * side + 2 * _KIND[ship] for side in (0, 1) for ship in system.fleets[side])
    return stars + sum(1 << shift for shift in shifts)


def table_of(row: Array) -> tuple[int, ...]:
    """What is on the table once the turn has ended, in an order that does not depend on how it came about."""
    systems = row[: row[COUNT]].tolist()
    return (*(home if home >> STAR_BITS else 0 for home in systems[:2]), *sorted(systems[2:]))


def unpack_turn(state: Homeworlds, rows: Sequence[Array]) -> tuple[Action, ...]:
    """The legal actions that lead through these rows, and whatever then ends the turn."""
    actions: list[Action] = []
    for row in rows:
        for action in state.legal(state.turn):
            if not isinstance(action, EndTurn | Pass | Transfer) and _matches(after := action.apply(state), row):
                break
        else:
            raise AssertionError(f"The engine played a step that the rules do not list, from {state.position()}")
        actions.append(action)
        state = after
    if state.begun or not actions:
        actions.append(EndTurn(state.turn) if state.begun else Pass(state.turn))
    return tuple(actions)


def _matches(state: Homeworlds, row: Array) -> bool:
    packed = pack(state)
    phase = (packed[POWER], packed[LEFT]) if state.begun else (NO_POWER, 0)
    return phase == (row[POWER], row[LEFT]) and table_of(packed) == table_of(row)
