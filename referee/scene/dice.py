"""Noticing that dice have been thrown, and how well they show each roll. Costs are minus the log of a chance."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.scene import error_rates
from referee.scene.transform import Transform
from rules.table import Die

_LIKELY, _SURE = 0.5, 0.85
_NUDGE_MM = 14.0
_SUREST = 0.998
_UNSEEN = 0.7
"""A die of the roll is not found."""
_STAYED = 2.0
"""One has landed just as it lay."""
_OTHER_DICE = 6.0
_ONLY_MOVED = 5.0


class Throw(NamedTuple):
    lying: tuple[Die, ...] = ()
    """In the layout's millimetres."""
    thrown: tuple[Die, ...] = ()
    as_before: bool = False
    """Whether they show what they showed, as dice do that are only handed on."""
    gone: tuple[Die, ...] = ()
    """Those of the last throw that are out of sight."""

    @property
    def out_of_sight(self) -> bool:
        return not any(die.confidence > _LIKELY for die in self.lying)

    @property
    def cost_if_no_roll(self) -> float:
        if not self.thrown or self.as_before:
            return 0.0
        return min(_ONLY_MOVED * len(self.thrown) ** 0.5, sum(1 + _if_misread(die) for die in self.thrown))

    def completes(self, roll: Sequence[Die]) -> bool:
        """Whether these are dice of that roll which had not been seen, beside others that lie as they did."""
        return len(self.thrown) < len(self.lying) and Counter(map(str, self.lying)) <= Counter(map(str, roll))

    def cost_unseen(self, roll: Sequence[Die]) -> float:
        """Of a roll that was not seen, though dice lie in view as they did."""
        left, costs = [die for die in self.lying if die.confidence > _LIKELY], [0.0]
        for wanted in sorted(roll, key=lambda die: str(die) not in map(str, left)):
            its_kind = (die for die in left if die.kind == wanted.kind)
            if shown := min(its_kind, key=lambda die: die.face != wanted.face, default=None):
                left.remove(shown)
                costs.append(min(_if_misread(shown), _STAYED if shown.face == wanted.face else _OTHER_DICE))
        return max(costs)

    def cost_of(self, roll: Sequence[Die]) -> tuple[float, bool]:
        """Of these dice having been rolled, and whether that is plainly what they show."""
        if not {die.kind for die in roll} & {die.kind for die in self.thrown}:
            return math.inf, False
        left = sorted(self.lying, key=lambda die: (die not in self.thrown, -die.confidence))
        cost, unshown, sure = 0.5 * self.as_before, [], True
        for wanted in roll:
            if shown := next((die for die in left if (die.kind, die.face) == (wanted.kind, wanted.face)), None):
                left.remove(shown)
                cost += 0 if shown in self.thrown else _STAYED if shown.confidence > _SURE else _UNSEEN
                sure = sure and shown.confidence > _SURE
            else:
                unshown.append(wanted)
        for wanted in unshown:
            its_kind = (die for die in left if die.kind == wanted.kind)
            other = next((die for die in its_kind if die in self.thrown or die.confidence > _SURE), None)
            cost += _if_misread(other) if other in self.thrown else _STAYED if other else _UNSEEN + 0.3
            left = [die for die in left if die is not other]
        return cost, sure and not unshown


def throw_between(lying: Sequence[Die], dice: Sequence[Die], board: Transform) -> Throw:
    """`lying` is from the last throw. A die that only went out of sight for a while has not been thrown."""
    now = carried(dice, board.back)
    thrown = tuple(die for die in now if not any(_has_kept_still(old, die) for old in lying))
    if not thrown:
        return Throw(now, gone=tuple(old for old in lying if not any(_has_kept_still(old, die) for die in now)))
    return Throw(now, thrown, sorted(map(str, now)) == sorted(map(str, lying)))


def carried(dice: Sequence[Die], transform: Transform) -> tuple[Die, ...]:
    spots = (transform(complex(*die.at)) for die in dice)
    return tuple(replace(die, at=(spot.real, spot.imag)) for die, spot in zip(dice, spots, strict=True))


def _has_kept_still(old: Die, new: Die) -> bool:
    turned = str(old) != str(new) and min(old.confidence, new.confidence) > _SURE
    return math.dist(old.at, new.at) < _NUDGE_MM and not turned


def _if_misread(die: Die) -> float:
    """Of its showing one other face in particular."""
    sure = min(max(die.confidence, 0.01), _SUREST)
    right = error_rates.DIE_RIGHT[0] + error_rates.DIE_RIGHT[1] * math.log(sure / (1 - sure))
    return max(0.2, right + math.log(5))
