"""Whether a stored position from somebody's file is one that its game can have."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from rules import registry, stored
from rules.actions import Unreadable
from rules.errors import Refused
from rules.layout import Layout
from rules.options import Setup
from rules.pieces import Piece
from rules.state import State


def possible_state(data: Any, try_out: Callable[[State], object] = lambda state: None) -> State:
    """The state, or Unreadable with the field to blame. `try_out` does with it what the caller will."""
    try:
        state = registry.restore(data)
    except Unreadable as problem:
        raise Unreadable(f"{problem}{_see(_unreadable_field(data))}") from None
    setup = state.setup
    registry.find(setup.game).setup(setup.players, dict(setup.options), first=setup.first)
    if fault := _fault(state, try_out):
        raise Unreadable(f"Its position makes no sense: {fault}.{_see(_field_at_fault(state, try_out))}")
    return state


def _see(field: str) -> str:
    return f" See its field `{field}`." if field else ""


def _fault(state: State, try_out: Callable[[State], object]) -> str:
    """Well-formed fields can still make a position that no game reaches."""
    opening, seats = _opening_layout(state.setup), {*state.setup.seats}
    try:
        state.outcome(), state.actors(), state.position(), state.scores()
        if not {state.turn or 1, *state.resigned, *state.lost_on_time, *state.drawing} <= seats:
            return "it names a seat that the game does not have"
        layout = state.layout()
        if _printed(layout) != _printed(opening):
            return "its board is not the game's"
        whole = _counted(layout.pieces(), state.OWN_COLOURS) == _counted(opening.pieces(), state.OWN_COLOURS)
        if not (whole or _may_be_set_up(state)):
            return "its pieces are not the game's set"
        try_out(state)
    except Exception:
        return "the game cannot be played from it"
    return ""


def _may_be_set_up(state: State) -> bool:
    """Some games let a puzzle be set with part of their pieces."""
    try:
        again = registry.find(state.setup.game).from_position(state.setup, state.position())
    except Refused:
        return False
    return again.layout().pieces() == state.layout().pieces()


@lru_cache(64)
def _opening_layout(setup: Setup) -> Layout:
    return registry.find(setup.game).start(setup).layout()


def _printed(layout: Layout) -> set[str]:
    return {place.name for place in layout if place.fill}


def _counted(pieces: Counter[Piece], any_colours: bool) -> object:
    return sorted((piece.size, count) for piece, count in pieces.items()) if any_colours else pieces


def _fields(kind: type) -> dict[str, Any]:
    return stored.field_types(kind)


def _unreadable_field(data: Any) -> str:
    fields = data.get("state") if isinstance(data, Mapping) else None
    game = registry.games().get(data.get("game")) if isinstance(fields, Mapping) else None
    if not (game and isinstance(fields, Mapping)) or data.get("version") != game.version:
        return ""
    for name, kind in _fields(game.state).items():
        try:
            if name in fields:
                stored.from_plain(kind, fields[name])
        except Refused:
            return name
    return ""


def _field_at_fault(state: State, try_out: Callable[[State], object]) -> str:
    """The first that mends the position when it is put back as the game starts."""
    opening = registry.find(state.setup.game).start(state.setup)
    for name in _fields(type(state)):
        with suppress(ValueError):  # A class may check its own fields.
            if not _fault(state.but(**{name: getattr(opening, name)}), try_out):
                return name
    return ""
