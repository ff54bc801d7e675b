"""Whether to act on a picture in which hands hide part of the table."""

import numpy as np

from referee.core.events import Kind
from referee.core.state import MatchState
from referee.core.verdicts import Verdict
from rules.table import Table

_STILL_MM = 20.0


def may_judge(verdict: Verdict, match: MatchState, table: Table, last_judged: Table, last_shown: Table) -> bool:
    """Whether the verdict would stand, whatever is under the hands."""
    if not table.hidden:
        return True
    # Half a move shows as a piece too many or too few.
    whole = _count(table) == _count(last_judged) or any(each.opening for each in verdict.explanations)
    if verdict.call and not (match.call and verdict.call.text == match.call.text):
        return verdict.call.kind is Kind.FOUL and whole and _same_hands(table, last_shown)
    return whole or _same_hands(table, last_judged)


def _count(table: Table) -> int:
    return sum(len(stack.pieces) for stack in table.stacks)


def _same_hands(one: Table, other: Table) -> bool:
    """Whether all that hides the first table lay just so in the other, and so can have moved nothing since."""
    boxes, others = ([np.array([np.min(o, 0), np.max(o, 0)]) for o in table.hidden] for table in (one, other))
    return all(any(np.abs(box - old).max() < _STILL_MM for old in others) for box in boxes)
