"""What the tracker has to say."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.actions import Action
from rules.state import State


class Kind(StrEnum):
    WAITING = "waiting"
    """The table is not ready, or does not match the game yet. `advice` says what to do."""
    START = "start"
    STEP = "step"
    """A turn in progress. `actions` is all of it so far, and replaces what earlier steps said."""
    TURN = "turn"
    """A finished turn, with all of its `actions`."""
    SET = "set"
    """The position is set outright: a foul stands, a turn was taken back, or another seat turned out to be first."""
    FOUL = "foul"
    QUESTION = "question"
    CLEARED = "cleared"
    """The foul, question or wait is over, because the table now makes sense."""
    END = "end"


class Choice(NamedTuple):
    text: str
    state: State


@dataclass(frozen=True)
class Event:
    kind: Kind
    text: str
    """To show and to speak. It gives away no secret."""
    state: State | None
    """The agreed state after the event. None only while waiting for the start."""
    actions: tuple[Action, ...] = ()
    """Of a foul, what was attempted."""
    unchecked: bool = False
    """Something in it was assumed and not seen, such as a roll."""
    rule: str = ""
    advice: tuple[str, ...] = ()
    """What to put where, to make the table match `state`."""
    choices: tuple[Choice, ...] = ()
    """For `Tracker.answer`. A foul's only choice, if it has one, is to let it stand."""
    routine: bool = False
    """Of a position set outright: nothing went wrong, and only who moves first was learnt."""
    opening: bool = False
    """Of a start: the table shows the game's own set-up, and not a game under way."""
