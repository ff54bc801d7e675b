"""The agreed line of play, the others that are still possible, and announcing what is new."""

import copy
from collections import deque
from collections.abc import Iterable, Sequence

from referee.tracking import weights as w
from referee.tracking.events import Event, Kind
from referee.tracking.lines import Line, Origin, Step
from rules.actions import CHANCE
from rules.appearance import look_alike
from rules.state import State

_MOST_LINES = 80
_TURNS_THAT_CAN_BE_TAKEN_BACK = 2


class Ledger:
    """Holds only the open turn and the last two positions, so it does not grow with the game."""

    def __init__(self, state: State, other_seats: Iterable[State] = ()) -> None:
        self.lines = [Line(state), *(Line(other, cost=0.5, origin=Origin.OTHER_SEAT) for other in other_seats)]
        """The agreed one first. The others are kept because a later move can show that one of them was right."""
        self._past: deque[State] = deque(maxlen=_TURNS_THAT_CAN_BE_TAKEN_BACK)

    @property
    def agreed(self) -> Line:
        return self.lines[0]

    def copy(self) -> "Ledger":
        other = copy.copy(self)
        other._past = self._past.copy()
        return other

    def retreats(self) -> list[Line]:
        """Where the players would be if they put pieces back."""
        # What was told to a phone is not taken back by moving pieces.
        steps = self.agreed.steps
        told = max((count for count, step in enumerate(steps, start=1) if step.told), default=0)
        awaits_roll = CHANCE in self.agreed.state.actors()
        again = (
            [Line(self.agreed.root, steps[:told], w.STEP + w.MARGIN)] if told < len(steps) and not awaits_roll else []
        )
        cost = w.TAKE_BACK + w.MISSED_TURN * bool(told)
        return [*(Line(state, cost=cost, origin=Origin.TAKEN_BACK) for state in self._past), *again]

    def agree(self, lines: Sequence[Line], unchecked: bool = False) -> list[Event]:
        """Agree on the first line, and keep the others."""
        best, old = lines[0], self.agreed
        events = []
        if best.root != old.root:
            text = best.origin.value.format(turn=best.root.name(best.root.turn)) or Origin.REVISED.value
            events.append(Event(Kind.SET, text, best.root, routine=best.origin is Origin.OTHER_SEAT))
            self._past.clear()
        root, turn = best.root, []
        for step in best.steps:
            turn.append(step)
            if step.closes:
                events.append(_played(Kind.TURN, turn, step.after, unchecked))
                if not look_alike(root, step.after):
                    self._past.append(root)
                root, turn = step.after, []
        announced = old.steps if root is old.root else ()
        if [step.action for step in turn] != [step.action for step in announced]:
            events.append(_played(Kind.STEP, turn, best.state, unchecked))
        kept: dict[State, Line] = {}
        for line in lines[:_MOST_LINES]:
            kept.setdefault(line.state, _rebased(line, root))
        self.lines = list(kept.values())
        return events + self.ending()

    def ending(self) -> list[Event]:
        outcome = self.agreed.state.outcome()
        return [Event(Kind.END, outcome.why, self.agreed.state)] if outcome else []


def sentences(steps: Iterable[Step]) -> str:
    return " ".join(step.action.sentence(step.before) for step in steps)


def _played(kind: Kind, steps: list[Step], state: State, unchecked: bool) -> Event:
    text = sentences(step for step in steps if not step.assumed) or sentences(steps[-1:]) or "The turn starts again."
    unchecked = unchecked or any(step.assumed and step.action.seat == CHANCE for step in steps)
    return Event(kind, text, state, tuple(step.action for step in steps), unchecked)


def _rebased(line: Line, root: State) -> Line:
    """A line as it stands once `root` is agreed. If it does not pass through there, it would be a revision."""
    states = [line.root, *(step.after for step in line.steps)]
    for count in reversed(range(len(states))):
        if states[count] == root:
            return Line(root, line.steps[count:], line.cost)
    if line.origin is Origin.OTHER_SEAT and not line.turns and look_alike(line.root, root):
        return Line(line.root, line.steps, line.cost, line.origin)
    return Line(states[line.closed], line.steps[line.closed :], line.cost + w.REVISION, Origin.REVISED)
