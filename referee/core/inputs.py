"""Everything that can change a match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.core.state import PhotoFrame
from referee.core.verdicts import Explanation, Verdict
from referee.people import Person
from rules.actions import Action
from rules.state import State
from rules.table import Card, Die, Stack


class Instant(NamedTuple):
    """When an input arrives. Durations go by `steady`, since a Pi sets its time of day whenever it finds a network."""

    steady: float = 0.0
    of_day: float | None = None


@dataclass(frozen=True)
class Input:
    pass


@dataclass(frozen=True)
class TimePassed(Input):
    pass


@dataclass(frozen=True)
class Seen(Input):
    verdict: Verdict
    revision: int
    photo: PhotoFrame | None = None


@dataclass(frozen=True)
class CameraLost(Input):
    text: str


@dataclass(frozen=True)
class PersonsInput(Input):
    by: Person


@dataclass(frozen=True)
class Decision(PersonsInput):
    """It is refused if the match has moved on since `revision`, the one that was on show."""

    revision: int


@dataclass(frozen=True)
class Tapped(Decision):
    action: Action
    explanation: Explanation | None = None
    """The action with what nobody reports before and after it, such as the end of a turn."""


@dataclass(frozen=True)
class Rolled(Decision):
    """The server throws the dice, or draws from the bag."""

    seed: int


@dataclass(frozen=True)
class Answered(Decision):
    choice: int


@dataclass(frozen=True)
class Corrected(Decision):
    """What some places really hold, in the colours on the table, or whose turn it really is."""

    places: Mapping[str, Sequence[Stack]] = field(default_factory=dict)
    cards: Mapping[str, Sequence[Card]] = field(default_factory=dict)
    added: Sequence[Sequence[Stack]] = ()
    """Whole groups that were missed, in a game with no board."""
    turn: int | None = None


@dataclass(frozen=True)
class RollCorrected(Decision):
    dice: Sequence[Die]


@dataclass(frozen=True)
class ColoursDoubted(Decision):
    """Ask who plays which of the table's colours."""


@dataclass(frozen=True)
class PositionSet(PersonsInput):
    """Go on from another position altogether."""

    position: State
    on_the_table: bool = False
    """Whether the table shows it already, and was misread."""


@dataclass(frozen=True)
class ResultConfirmed(Decision):
    pass


class LoggedChange(NamedTuple):
    """One change of the position, as the log has it."""

    before: State
    undo_to: int | None
    """That of `before`."""
    seats: tuple[int, ...]
    ended_turn: bool


@dataclass(frozen=True)
class UndoAsked(Decision):
    changes: Sequence[LoggedChange]
    """The last change, and those before it for as long as Icewatch would only play again."""


@dataclass(frozen=True)
class Consented(Decision):
    agrees: bool


@dataclass(frozen=True)
class Paused(PersonsInput):
    pass


@dataclass(frozen=True)
class Resumed(Decision):
    pass


@dataclass(frozen=True)
class TimerStarted(PersonsInput):
    pass


@dataclass(frozen=True)
class SeatInput(PersonsInput):
    seat: int


@dataclass(frozen=True)
class HintTaken(SeatInput):
    pass


@dataclass(frozen=True)
class ClockPressed(SeatInput):
    pass


@dataclass(frozen=True)
class TimeAdded(SeatInput):
    seconds: int
    """Negative to take some away."""


@dataclass(frozen=True)
class TimeClaimed(SeatInput):
    """The seat is the one whose time has run out."""


@dataclass(frozen=True)
class SatDown(SeatInput):
    name: str = ""


@dataclass(frozen=True)
class SeatFreed(SeatInput):
    pass
