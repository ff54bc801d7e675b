"""What every adviser is given, and what it gives back."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rules.actions import Action
from rules.errors import Refused


class NoHint(Refused):
    """There is nothing to advise. The message tells the player why."""


class Strength(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    STRONG = "strong"


class Advice(NamedTuple):
    actions: tuple[Action, ...]
    why: str
    prospects: Mapping[int, float] | None = None
    """How each seat stands with best play, from 0 (lost) to 1 (won). An estimate, not a calibrated chance."""
    warnings: tuple[str, ...] = ()
    """What the player should notice, whatever they play."""


class OutOfTime(Exception):
    """Unwinds a search that has used its budget."""


@dataclass
class Budget:
    seconds: float
    strength: Strength = Strength.STRONG
    clock: Callable[[], float] = time.monotonic
    """Tests pass a clock that ticks when it is read, which makes a search repeatable."""
    began: float = field(init=False)

    def __post_init__(self) -> None:
        self.began = self.clock()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For loading that happens once in a process, and would leave its first hint no time to think."""
        stopped = self.clock()
        yield
        self.began += self.clock() - stopped

    def left(self) -> float:
        return self.began + self.seconds - self.clock()

    def check(self) -> None:
        if self.left() <= 0:
            raise OutOfTime

    def share(self, fraction: float) -> "Budget":
        """That much of the time that is left."""
        return Budget(self.left() * fraction, self.strength, self.clock)

    def limit(self, easy: int, medium: int, strong: int) -> int:
        return {Strength.EASY: easy, Strength.MEDIUM: medium, Strength.STRONG: strong}[self.strength]


def squash(lead: float) -> float:
    """A lead of any size as prospects, where 1 is a clear advantage."""
    return 0.5 + 0.5 * math.tanh(lead / 2)


def duel(seat: int, prospects: float) -> dict[int, float]:
    return {seat: prospects, 3 - seat: 1 - prospects}
