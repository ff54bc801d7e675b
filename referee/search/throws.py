"""Noticing that dice have been thrown, and which roll of the game that is."""

from collections.abc import Sequence

from referee.search.alignment import Transform
from referee.search.lines import Line, with_unseen_steps
from rules.actions import CHANCE
from rules.table import Die

_SURE = 0.85
_NUDGE_MM = 14.0


class Throws:
    def __init__(self) -> None:
        self._lying: list[tuple[Die, complex]] = []
        """Each die that has been seen, and where it is on the board's own plane."""
        self._reported = False

    def reported(self) -> None:
        """A phone gave the roll, so the dice that the camera next finds moved are no news."""
        self._reported = True

    def thrown(self, dice: Sequence[Die], board: Transform) -> list[Die]:
        """Those that lie somewhere new. One that only went out of sight for a while does not."""
        spots = [(die, board.back(complex(*die.at))) for die in dice]
        fresh = [not any(abs(spot - old) < _NUDGE_MM for _, old in self._lying) for _, spot in spots]
        if not any(fresh) or self._slid_together(spots):
            # Readings drift, most of all far from the pieces, and that must not add up to a throw.
            self._lying = spots if len(spots) >= len(self._lying) else self._lying
            return []
        self._lying, reported, self._reported = spots, self._reported, False
        return [] if reported else [die for die, new in zip(dice, fresh, strict=True) if new]

    def _slid_together(self, spots: list[tuple[Die, complex]]) -> bool:
        """Whether several dice show the same faces in the same pattern, as no throw would leave them."""
        now, then = (sorted(each, key=lambda lie: (str(lie[0]), lie[1].real)) for each in (spots, self._lying))
        if len(now) < 2 or [str(die) for die, _ in now] != [str(die) for die, _ in then]:
            return False
        shifts = [new - old for (_, new), (_, old) in zip(now, then, strict=True)]
        return all(abs(shift - shifts[0]) < _NUDGE_MM / 2 for shift in shifts)


def after_throw(lines: list[Line], thrown: Sequence[Die], dice: Sequence[Die]) -> list[Line]:
    """The lines on which these dice are the next roll, with it played. None if any is hard to read."""
    found = []
    for line in with_unseen_steps(lines, rolls=False):
        if line.silent or CHANCE not in line.state.actors():
            continue
        # A die can land where one lay before, and so not seem to have been thrown.
        for these in (thrown, dice):
            if all(die.confidence > _SURE for die in these) and (roll := line.state.roll_shown(these)):
                found.append(line.told(roll).concluded())
                break
    return found
