"""Fouls, questions and waits, and the answers that they offer."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from referee.core.events import Kind
from referee.core.steps import Continuation
from rules.state import State
from rules.table import Point


class Ruling(StrEnum):
    """The answers to every foul, in this order."""

    STAND = "Let it stand"
    PUT_BACK = "Put it back"
    MISREAD = "You misread it"


@dataclass(frozen=True)
class Choice:
    text: str
    play: Continuation | None = None
    """How the game goes on if this is chosen. With none it stays as it is."""
    then: "Call | None" = None
    """What is called next."""
    takes_back: bool = False
    unchecked: bool = False

    @property
    def state(self) -> State | None:
        return self.play.end if self.play else None


@dataclass(frozen=True)
class Call:
    """It stands until the table makes sense or somebody answers."""

    kind: Kind
    text: str
    choices: tuple[Choice, ...] = ()
    advice: tuple[str, ...] = ()
    rule: str = ""
    spots: tuple[Point, ...] = field(default=(), compare=False)
    """What is in dispute, in the layout's millimetres."""
    played_on: bool = False
    """Whether the players seem to have played on from the first choice. It still takes a person to choose it."""

    def with_rulings(self, position: State) -> "Call":
        """A foul with each ruling that it lacks. If no position fits its table, letting it stand passes the turn."""
        if self.kind is not Kind.FOUL:
            return self
        wait = Call(Kind.WAITING, "Put it back as it was.", advice=self.advice)
        usual = (
            Choice(Ruling.STAND, Continuation(position.next_turn() if position.turn else position)),
            Choice(Ruling.PUT_BACK, then=wait),
            Choice(Ruling.MISREAD),
        )
        return replace(self, choices=tuple({choice.text: choice for choice in (*usual, *self.choices)}.values()))


def none_of_these(advice: tuple[str, ...] = ()) -> Choice:
    """The last choice of every question."""
    to_do = Call(Kind.WAITING, "Correct the drawing, or put the table back as it shows.", advice=advice)
    return Choice("None of these", then=to_do)
