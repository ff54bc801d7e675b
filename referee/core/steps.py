"""Runs of legal actions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.actions import CHANCE, Action
from rules.state import State


class Step(NamedTuple):
    action: Action
    before: State
    after: State
    closes: bool
    """Whether it ends a turn."""
    assumed: bool
    """Neither seen nor told."""
    told: bool = False
    revision: int = 0
    """Of the event that recorded it, once one has."""

    @classmethod
    def of(cls, before: State, action: Action, assumed: bool = False, told: bool = False, revision: int = 0) -> "Step":
        """Raises IllegalAction."""
        after = before.play(action)
        return cls(action, before, after, before.closes_turn(action, after), assumed, told, revision)

    @property
    def mover(self) -> int:
        return self.before.turn or self.action.seat


class Fork(NamedTuple):
    """How one continuation leaves another."""

    kept: "Continuation"
    dropped: tuple[Step, ...]
    added: tuple[Step, ...]


class Continuation:
    """A position and the steps played from it. It is no dataclass, so that it can choose its own stored form."""

    def __init__(self, start: State, steps: Iterable[Step] = ()) -> None:
        self.start, self.steps = start, tuple(steps)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Continuation) and (self.start, self.steps) == (other.start, other.steps)

    def __repr__(self) -> str:
        return f"Continuation({self.start.position()!r}, {[str(step.action) for step in self.steps]})"

    @property
    def end(self) -> State:
        return self.steps[-1].after if self.steps else self.start

    @property
    def positions(self) -> list[State]:
        return [self.start, *(step.after for step in self.steps)]

    @property
    def ends_in_a_played_turn(self) -> bool:
        """Whether a turn is open, and is more than a roll."""
        return any(step.action.seat != CHANCE for step in self.last_turns(0).steps)

    def then(self, steps: Iterable[Step]) -> "Continuation":
        return Continuation(self.start, (*self.steps, *steps))

    def last_turns(self, count: int) -> "Continuation":
        """That many finished turns, and the open one."""
        starts = [0, *(number for number, step in enumerate(self.steps, 1) if step.closes)]
        first = starts[-count - 1 :][0]
        return Continuation(self.positions[first], self.steps[first:])

    def turn_of(self, step: Step) -> tuple[Step, ...]:
        index = next(number for number, each in enumerate(self.steps) if each is step)
        end = next((number for number, each in enumerate(self.steps[index:], index + 1) if each.closes), None)
        return (*Continuation(self.start, self.steps[:index]).last_turns(0).steps, *self.steps[index:end])

    def fork(self, other: "Continuation") -> Fork | None:
        """None if `other` starts from no position of this one."""
        forks = []
        for start in (number for number, position in enumerate(self.positions) if position == other.start):
            pairs = list(zip(self.steps[start:], other.steps, strict=False))
            shared = next((n for n, (ours, theirs) in enumerate(pairs) if ours.action != theirs.action), len(pairs))
            kept = Continuation(self.start, self.steps[: start + shared])
            forks.append(Fork(kept, self.steps[start + shared :], other.steps[shared:]))
        return min(forks, key=lambda fork: (len(fork.dropped), len(fork.added)), default=None)


def sentences(steps: Iterable[Step]) -> str:
    return " ".join(step.action.sentence(step.before) for step in steps)


def repeats(steps: Sequence[Step], earlier: Iterable[Step]) -> bool:
    """Whether the actions of `earlier` are all among `steps`, in order."""
    actions = (step.action for step in steps)
    return all(step.action in actions for step in earlier)
