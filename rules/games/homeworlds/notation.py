"""Turns as players write them: `sacrifice y2 Vega; move r1 Vega Player2; pass`."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from rules import stored
from rules.actions import Action, Concession, EndTurn, IllegalAction, Unreadable
from rules.errors import Refused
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
from rules.games.homeworlds.galaxy import COLOURS, home_name, parse_piece
from rules.pieces import Colour, Piece

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

# A shortened verb means the first that it fits, so `c` is a catastrophe and `con` a build.
_FORMS: dict[str, tuple[type[Action], str]] = {
    "homeworld": (Homeworld, "STAR STAR SHIP"),
    "build": (Build, "SHIP SYSTEM"),
    "trade": (Trade, "SHIP SHIP SYSTEM"),
    "move": (Move, "SHIP SYSTEM SYSTEM"),
    "discover": (Discover, "SHIP SYSTEM STAR NAME"),
    "attack": (Attack, "SHIP SYSTEM"),
    "sacrifice": (Sacrifice, "SHIP SYSTEM"),
    "catastrophe": (Catastrophe, "SYSTEM COLOUR"),
    "construct": (Build, "SHIP SYSTEM"),
    "pass": (Pass, ""),
    "transfer": (Transfer, ""),
}
_NO_STAR = "-"
_MOST_WORDS = 100
"""In one turn. A sacrifice, its three actions and nine catastrophes take 45."""
_SEAT = re.compile(r"\s*([12]):")


def verb_of(word: str) -> str | None:
    word = word.lower()
    return next((verb for verb in _FORMS if verb.startswith(word)), None)


def slots_of(verb: str) -> list[str]:
    """What the words after this verb stand for."""
    return _FORMS[verb][1].split()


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
    """The actions of one whole turn, legal or not. A leading `2:` says who played it."""
    seat = state.turn
    if named := _SEAT.match(text):
        seat, text = int(named[1]), text[named.end() :]
    if len(re.findall(r"[^\s;,]+", text)) > _MOST_WORDS:
        raise Unreadable(f"A turn can have at most {_MOST_WORDS} words.")
    actions: list[Action] = []
    for part in re.findall(r"[^;,]+", text):
        words = [word for word in part.split() if word != "*"]
        if words and words[0].isdecimal():
            actions.append(state.parse_action(part))
            continue
        while words:
            actions.append(_take_action(seat, words))
    if not actions:
        raise Unreadable("A turn has no action. Write `pass` for a turn in which nothing is done.")
    # Within a turn, a pass only marks a sacrifice's action as unused.
    actions = [action for action in actions if not isinstance(action, Pass)] or [Pass(seat)]
    return [*actions, EndTurn(seat)] if _stays_open(state, actions) else actions


def _stays_open(state: "Homeworlds", actions: Sequence[Action]) -> bool:
    try:
        for action in actions:
            state = state.play(action)
    except IllegalAction:
        return False
    return state.begun and not state.outcome()


def _take_action(seat: int, words: list[str]) -> Action:
    """Read one action, and remove its words from the front of the list."""
    first = words.pop(0)
    verb = verb_of(first)
    if verb is None:
        raise Unreadable(f"{first!r} is not a Homeworlds action. They are {', '.join(list(_FORMS)[:8])} and pass.")
    kind, form = _FORMS[verb]
    slots = slots_of(verb)
    given = [words.pop(0) for _ in slots if words]
    if len(given) < len(slots):
        raise Unreadable(f"{' '.join([first, *given])!r} is cut short: write {verb} {form}.")
    try:
        if kind is Homeworld:
            stars = tuple(sorted(_piece(word) for word in given[:2] if word != _NO_STAR))
            return Homeworld(seat, stars, _piece(given[2]), words.pop(0) if words else home_name(seat))
        return kind(seat, *(_READERS.get(slot, str)(word) for slot, word in zip(slots, given, strict=True)))
    except Refused as problem:
        raise Unreadable(str(problem)) from None


def _piece(word: str) -> Piece:
    # SuperDuperGames reads only the first two characters, and players add their seat, as in R1s.
    return parse_piece(word[:2] if re.match(r"[rygb][123]", word, re.IGNORECASE) else word)


def _colour(word: str) -> Colour:
    for colour in COLOURS:
        if colour.startswith(word.lower()):
            return colour
    raise Refused(f"{word!r} is not a colour: write red, yellow, green or blue.")


_READERS: dict[str, Callable[[str], Any]] = {"SHIP": _piece, "STAR": _piece, "COLOUR": _colour}
