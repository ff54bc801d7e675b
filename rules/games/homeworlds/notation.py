"""Turns as players write them: `sacrifice y2 Vega; move r1 Vega Player2; pass`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rules import stored
from rules.actions import Action, Concession, EndTurn, IllegalAction, Unreadable
from rules.games.homeworlds.actions import (
    Attack,
    Build,
    Catastrophe,
    Discover,
    Homeworld,
    Move,
    Pass,
    Sacrifice,
    Trade,
    Transfer,
)
from rules.games.homeworlds.galaxy import free_name, home_name
from rules.games.homeworlds.grammar import (
    UNFINISHED,
    Names,
    Phrase,
    Reading,
    colour_of,
    phrases,
    piece_of,
    seat_of,
    slots_of,
)
from rules.pieces import Piece, Size

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

OWN_HOME = ("home", "homeworld", "hw")
"""Each means the mover's own home, unless a system is called that."""

_KINDS: dict[str, type[Action]] = {
    kind.verb(): kind for kind in (Build, Trade, Move, Discover, Attack, Sacrifice, Catastrophe, Pass, Transfer)
}


def write_turn(actions: Sequence[Action]) -> str:
    return "; ".join(_write(action) for action in actions if not isinstance(action, EndTurn))


def _write(action: Action) -> str:
    if isinstance(action, Concession):
        return str(action)
    kind: type = type(action)
    values = [getattr(action, name) for name in stored.field_types(kind) if name != "seat"]
    if isinstance(action, Homeworld):
        values = [*action.stars, *values[1:]]
    return " ".join([action.verb(), *(value.code if isinstance(value, Piece) else value for value in values)])


def read_turn(state: "Homeworlds", text: str) -> list[Action]:
    """The actions of one turn, legal or not. It is ended unless it says that it is unfinished."""
    seat, names = seat_of(text) or state.turn, Names(system.name for system in state.systems)
    actions: list[Action] = []
    legal, finished, passed = True, True, False
    for phrase in phrases(text, names):
        if not (finished := phrase.verb != UNFINISHED):
            continue
        if phrase.verb == "trade" and seat_of(text):
            # The sites that say who moved write a trade in one order, so it is never in doubt.
            phrase = phrase._replace(readings=phrase.readings[:1])
        action = _meant(state, seat, phrase, names) if phrase.verb else state.parse_action(phrase.text)
        # Within a turn, a pass only marks a sacrifice's action as unused.
        if isinstance(action, Pass):
            passed = True
            continue
        if isinstance(action, Homeworld | Discover):
            names.add(action.name)
        actions.append(action)
        try:
            state = state.play(action)
        except IllegalAction:
            legal = False
    if not actions:
        if not passed:
            raise Unreadable("A turn has no action. Write `pass` for a turn in which nothing is done.")
        return [Pass(seat)]
    if not finished:
        # Its player may still take it back, so an action that would end the game is not yet played.
        return actions[:-1] if legal and state.outcome() else actions
    return [*actions, EndTurn(seat)] if legal and state.begun and not state.outcome() else actions


def _meant(state: "Homeworlds", seat: int, phrase: Phrase, names: Names) -> Action:
    """Of several readings, the one that is legal."""
    actions = [_action(state, seat, reading, phrase.name, names) for reading in phrase.readings]
    if len(actions) == 1:
        return actions[0]
    legal = list({action.apply(state).identity(): action for action in actions if state.allows(action)}.values())
    if len(legal) > 1:
        meanings = " or ".join(f"`{_write(action)}`" for action in legal)
        raise Unreadable(f"{phrase.text!r} could mean {meanings}. Write the one that was played.")
    return (legal or actions)[0]


def _action(state: "Homeworlds", seat: int, reading: Reading, name: str, names: Names) -> Action:
    if reading.verb == "homeworld":
        *stars, ship = filter(None, map(piece_of, reading.words))
        return Homeworld(seat, tuple(sorted(stars)), ship, name or home_name(seat))
    values: list[Any] = []
    for slot, word in zip(slots_of(reading.verb), [*reading.words, name], strict=False):
        if slot == "SYSTEM":
            home = state.home(seat) if word.lower() in OWN_HOME else None
            values.append(names.find(word) or (home.name if home else word))
        elif slot == "NAME":
            values.append(word or free_name(state.systems))
        elif slot == "COLOUR":
            values.append(colour_of(word))
        elif piece := piece_of(word):
            values.append(piece)
        elif slot == "NEW" and (colour := colour_of(word)):
            traded = Piece(colour, values[0].size) if values else None
            values.append(traded or state.smallest(colour) or Piece(colour, Size.LARGE))
        else:
            raise Unreadable("A discovery needs a star.")
    return _KINDS[reading.verb](seat, *values)
