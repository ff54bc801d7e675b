"""A match at one revision, and what each guest may do at it."""

import json
from dataclasses import dataclass
from enum import StrEnum

from referee.storage.store import LogEvent, Seat
from rules import registry
from rules.actions import CHANCE
from rules.state import State

COMPUTER = "icewatch"
"""The holder of a seat that Icewatch plays."""


class LogKind(StrEnum):
    START = "start"
    STEP = "step"
    """An action that leaves the turn open."""
    TURN = "turn"
    FOUL = "foul"
    QUESTION = "question"
    WAITING = "waiting"
    """The table does not match the game yet."""
    SET = "set"
    """The camera set the position outright."""
    CLEARED = "cleared"
    """The table was put right, or settled a question by itself."""
    ANSWER = "answer"
    """A question answered, or a foul let stand."""
    UNDO = "undo"
    CORRECTION = "correction"
    PAUSE = "pause"
    RESUME = "resume"
    CAMERA = "camera"
    """The camera was taken from the game."""


@dataclass(frozen=True)
class Moment:
    """All of a match at one revision. It never changes, so pages are drawn from it with no lock."""

    event: LogEvent
    state: State
    seats: tuple[Seat, ...]

    @property
    def paused(self) -> bool:
        return self.event.kind == LogKind.PAUSE

    @property
    def alerted(self) -> bool:
        return self.event.kind in (LogKind.FOUL, LogKind.QUESTION, LogKind.WAITING)

    @property
    def has_secrets(self) -> bool:
        return registry.find(self.state.setup.game).has_secrets

    @property
    def keeps_secrets(self) -> bool:
        """While it does, no picture of the table is shown: a camera may glimpse a hand or a peek."""
        return self.has_secrets and not self.state.outcome()

    @property
    def in_play(self) -> bool:
        return not (self.paused or self.state.outcome())

    def held_by(self, guest: str) -> list[int]:
        return [number for number, seat in enumerate(self.seats, 1) if seat.holder == guest]

    def playable_by(self, guest: str) -> list[int]:
        """A guest plays their own seats, and open ones too unless that would show them a secret."""
        holders = (guest,) if self.has_secrets or guest == COMPUTER else (guest, None)
        return [number for number, seat in enumerate(self.seats, 1) if seat.holder in holders]

    def may_act(self, guest: str, seat: int) -> bool:
        """Dice and draws belong to the player whose turn it is, or in a game without turns to any player."""
        playable = self.playable_by(guest)
        if seat != CHANCE:
            return seat in playable
        return self.state.turn in playable if self.state.turn else bool(playable)


def pack(state: State) -> str:
    return json.dumps(registry.store(state), separators=(",", ":"))


def unpack(text: str) -> State:
    return registry.restore(json.loads(text))
