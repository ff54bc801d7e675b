"""The line of play that the match has recorded, and the others that are still possible."""

import copy
from collections import deque
from collections.abc import Sequence

from referee.core.steps import Continuation
from referee.core.verdicts import Explanation
from referee.search import weights as w
from referee.search.lines import Line, Origin
from rules.actions import CHANCE
from rules.appearance import look_alike
from rules.state import State

_MOST_LINES = 80
_TURNS_THAT_CAN_BE_TAKEN_BACK = 2


class Ledger:
    """Holds only the open turn and the last two positions, so it does not grow with the game."""

    def __init__(self, turn: Continuation, other_seats: Sequence[State] = ()) -> None:
        self._starts = (turn.start, *other_seats) if other_seats else ()
        others = (Line(other, cost=0.5, origin=Origin.OTHER_SEAT) for other in other_seats)
        self.lines = [Line(turn.start, turn.steps), *others]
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

    def explanation(self, line: Line, unchecked: bool = False) -> Explanation:
        start = line.play.start
        first = f"{start.name(start.turn)} moves first." if start in self._starts else ""
        return Explanation(line.play, unchecked, first, routine=line.origin is Origin.OTHER_SEAT)

    def agree(self, lines: Sequence[Line], unchecked: bool = False) -> Explanation | None:
        """Agree on the first line, and keep the others. None if it is the one that was agreed already."""
        best, old = lines[0], self.agreed
        if best.root != old.root:
            self._past.clear()
        root = best.root
        for step in (step for step in best.steps if step.closes):
            if not look_alike(root, step.after):
                self._past.append(root)
            root = step.after
        kept: dict[State, Line] = {}
        for line in lines[:_MOST_LINES]:
            kept.setdefault(line.state, _rebased(line, root))
        self.lines = list(kept.values())
        same = best.root == old.root and [step.action for step in best.steps] == [step.action for step in old.steps]
        return None if same else self.explanation(best, unchecked)


def _rebased(line: Line, root: State) -> Line:
    """A line as it stands once `root` is agreed. If it does not pass through there, it would be a revision."""
    states = [line.root, *(step.after for step in line.steps)]
    for count in reversed(range(len(states))):
        if states[count] == root:
            return Line(root, line.steps[count:], line.cost)
    if line.origin is Origin.OTHER_SEAT and not line.turns and look_alike(line.root, root):
        return Line(line.root, line.steps, line.cost, line.origin)
    earlier = (*line.earlier, *line.steps[: line.closed])
    return Line(states[line.closed], line.steps[line.closed :], line.cost + w.REVISION, Origin.REVISED, earlier=earlier)
