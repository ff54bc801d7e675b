"""Actions: single physical steps, each a frozen dataclass that checks and carries out its own rule."""

import functools
import re
import typing
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Any, ClassVar
from urllib.parse import quote, unquote

from rules import stored
from rules.errors import Refused
from rules.gestures import Gesture
from rules.pieces import Piece

CHANCE = 0
"""The seat of dice, bags and decks. Players' seats count from 1."""

LONGEST_ACTION = 2_000
"""In characters. Two names of 40 characters take up to 960 once they are percent-encoded."""

_SEPARATORS = ",+/"
_NOTHING, _EMPTY = "?", "-"


class IllegalAction(Refused):
    """Against the rules. The message is the rule, in a player's words."""


class DoubtfulAction(IllegalAction):
    """Refused only by something we guessed, such as a link on a stand-in map: a question, not a foul."""

    def __init__(self, text: str, *premises: "Action") -> None:
        super().__init__(text)
        self.premises = premises
        """What players would have to tell a phone for the action to be legal."""


class Unreadable(Refused):
    """Text or stored data that is not an action, a position or a state at all."""


def require(condition: object, rule: str) -> None:
    if not condition:
        raise IllegalAction(rule)


class Source(StrEnum):
    """Who tells the referee that an action happened."""

    CAMERA = "camera"
    PHONE = "phone"
    CLOCK = "clock"


@dataclass(frozen=True)
class Action:
    """Its text is the seat, the class's name and the fields in order: `1 move b1 a1`, `0 roll 3,5`, `2 end-turn`."""

    seat: int

    source: ClassVar[Source] = Source.CAMERA
    implied: ClassVar[bool] = False
    """Unseen, but taken as done when a later move needs it: ending a turn, a roll, declining to interrupt."""
    secret: ClassVar[bool] = False
    """Its fields are for its own seat's eyes only, so its sentence must not give them away."""
    button: ClassVar[str] = ""
    """What its button on a phone says, if not its verb."""

    def apply(self, state: Any) -> Any:
        """The next state, or IllegalAction. Call `State.play`, which first checks that this seat may act."""
        raise NotImplementedError

    def sentence(self, state: Any) -> str:
        """What to say aloud, given the state before: "Player 1 moves a Pawn from b2 to a3." """
        return f"{state.name(self.seat)}: {str(self).partition(' ')[2]}."

    def gestures(self, state: Any) -> Sequence[Gesture]:
        """The ways to enter it by touch, if not by tapping the places that its fields name, in order."""
        return ()

    @classmethod
    def verb(cls) -> str:
        return _hyphenated(cls.__name__)

    def __str__(self) -> str:
        kind: type = type(self)
        seat, *words = (_word(getattr(self, name)) for name in stored.field_types(kind))
        return " ".join([seat, self.verb(), *words])


@dataclass(frozen=True)
class EndTurn(Action):
    """For games whose turns have optional steps. See `State.check_turn_may_end` and `State.next_turn`."""

    source = Source.PHONE
    implied = True

    def apply(self, state: Any) -> Any:
        require(self.seat == state.turn, "Only the player whose turn it is can end it.")
        state.check_turn_may_end()
        return state.next_turn()

    def sentence(self, state: Any) -> str:
        return f"{state.name(self.seat)} ends the turn."


@dataclass(frozen=True)
class Concession(Action):
    """Open to every player at any time, in every game, and so never listed among the legal actions."""

    source = Source.PHONE


@dataclass(frozen=True)
class Resign(Concession):
    def apply(self, state: Any) -> Any:
        after = state.but(resigned=state.resigned | {self.seat})
        return after if after.outcome() else after.without(self.seat)

    def sentence(self, state: Any) -> str:
        return f"{state.name(self.seat)} resigns."


@dataclass(frozen=True)
class LoseOnTime(Resign):
    def apply(self, state: Any) -> Any:
        return super().apply(state.but(lost_on_time=state.lost_on_time | {self.seat}))

    def sentence(self, state: Any) -> str:
        return f"{state.name(self.seat)} loses on time."


@dataclass(frozen=True)
class AgreeDraw(Concession):
    """The game is drawn once everyone has agreed. Any other action withdraws the offers."""

    def apply(self, state: Any) -> Any:
        return state.but(drawing=state.drawing | {self.seat})

    def sentence(self, state: Any) -> str:
        return f"{state.name(self.seat)} {'agrees to' if state.drawing else 'offers'} a draw."


def parse_action(text: str, kinds: Iterable[type[Action]]) -> Action:
    if len(text) > LONGEST_ACTION:
        raise Unreadable(f"An action can be at most {LONGEST_ACTION:,} characters long.")
    every: list[type[Action]] = [*kinds, Resign, LoseOnTime, AgreeDraw]
    by_verb: dict[str, Any] = {kind.verb(): kind for kind in every}
    words = text.split()
    if len(words) < 2 or words[1].lower() not in by_verb:
        raise Unreadable(f"{text!r} is not an action: write a seat's number, then one of {', '.join(by_verb)}.")
    kind = by_verb[words.pop(1).lower()]
    hints = stored.field_types(kind)
    if len(words) == len(hints):
        with suppress(Refused):
            values = {name: _value(hint, word) for (name, hint), word in zip(hints.items(), words, strict=True)}
            return stored.build(kind, values)
    form = " ".join(["SEAT", kind.verb(), *(name.upper() for name in list(hints)[1:])])
    raise Unreadable(f"{text!r} is not an action: write {form}.")


@functools.cache
def _hyphenated(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()


def _word(value: Any, depth: int = 0) -> str:
    if value is None:
        return _NOTHING
    if isinstance(value, Piece):
        return value.code
    if isinstance(value, Enum):
        return str(value.value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | frozenset):
        words = [_word(item, depth + 1) for item in value]
        return _SEPARATORS[depth].join(sorted(words) if isinstance(value, frozenset) else words) or _EMPTY
    return quote(str(value), safe=":") or '""'


def _value(kind: Any, word: str, depth: int = 0) -> Any:
    if stored.is_collection(kind):
        words = [] if word == _EMPTY else word.split(_SEPARATORS[depth])
        pairs = zip(stored.item_types(kind, len(words)), words, strict=True)
        return stored.collect(kind, [_value(hint, item, depth + 1) for hint, item in pairs])
    parts = typing.get_args(kind)
    if type(None) in parts:
        return None if word == _NOTHING else _value(parts[0], word, depth)
    text = "" if word == '""' else unquote(word)
    number = [int(text)] if re.fullmatch(r"-?\d{1,18}", text) else []
    for data in (*number, text, {"yes": True, "no": False}.get(text)):
        try:
            return stored.from_plain(kind, data)
        except Refused:
            continue
    raise Refused(word)
