"""What happens in a match. Its log is a list of these."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from rules.actions import Action
from rules.state import State

if TYPE_CHECKING:
    from referee.core.calls import Choice


class Kind(StrEnum):
    START = "start"
    STEP = "step"
    """Play that leaves the turn open."""
    TURN = "turn"
    SET = "set"
    """The position is set outright, or turns that were not final are withdrawn."""
    END = "end"
    CONFIRMED = "confirmed"
    """A player has confirmed the result."""
    FOUL = "foul"
    QUESTION = "question"
    WAITING = "waiting"
    """The table is not ready, or does not match the game yet."""
    CLEARED = "cleared"
    """The foul, question or wait is over, because the table now makes sense."""
    ANSWER = "answer"
    """A question is answered, or a foul ruled on."""
    CORRECTION = "correction"
    REQUEST = "request"
    """A takeback is asked for, refused or withdrawn, or has one more player's consent."""
    UNDO = "undo"
    SECRET = "secret"
    """One has been shown."""
    HINT = "hint"
    PAUSE = "pause"
    RESUME = "resume"
    PRESS = "press"
    """Of a clock."""
    CLOCK = "clock"
    """One is set or runs out, a win on time is claimed, or the timer starts."""
    CAMERA = "camera"
    """It was taken from the game."""


CALLS = (Kind.FOUL, Kind.QUESTION, Kind.WAITING)


@dataclass(frozen=True)
class Event:
    kind: Kind
    text: str
    """To show and to speak. It gives away no secret, and calls people "Player 2"."""
    state: State
    """The official position after it."""
    revision: int = 0
    undo_to: int | None = None
    """The revision that an undo returns to from here."""
    at: float | None = None
    """The time of day, in seconds since 1970."""
    clocks: tuple[float, ...] = ()
    seats: tuple[int, ...] = ()
    """Whose doing it was. CHANCE is among them if something was rolled or drawn."""
    actions: tuple[Action, ...] = ()
    """The whole turn so far, or of a foul, what was attempted."""
    replaces: int = 0
    """How many of the actions last logged it repeats or withdraws."""
    unchecked: bool = False
    """Something in it was assumed and not seen, such as a roll."""
    rule: str = ""
    advice: tuple[str, ...] = ()
    """What to put where, to make the table match `state`."""
    choices: "tuple[Choice, ...]" = ()
    routine: bool = False
    """Of a position that is set: nothing went wrong. Who moves first was learnt, or an open turn has changed."""
    opening: bool | None = None
    """Of a position taken from the table: whether it is the game's own set-up, and not a game under way."""
