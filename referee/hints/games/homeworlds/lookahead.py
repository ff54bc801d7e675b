"""Alpha-beta search over whole turns. Of the thousands in a position it follows only the most promising safe ones."""

import math
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from referee.hints.advice import Budget, OutOfTime
from referee.hints.compiling import Array
from referee.hints.games.homeworlds import engine
from referee.hints.games.homeworlds.engine import LEFT, NO_POWER, PARENT, POWER, WIN

FORCED = WIN - 100
"""Scores beyond this are wins, the sooner the higher."""
WIN_IN_TWO = WIN - 1
"""The score of a win that has been proved against every reply."""

_ROOT_WIDTH, _WIDTH, _MODEST_WIDTH = 24, 6, 3
_WORTH_PRESSING = 45
_HUNTING = 0.8
"""The most of the time that the search for a win in two may take. Most positions need next to none."""
_BATCH = 256
"""How many turns are checked for safety between looks at the clock."""
_DEFENCES = ((engine.FAMILIAR, math.inf), (engine.ALL, 5000), (engine.CATASTROPHES, math.inf), (engine.ALL, math.inf))
"""Where to look for a defence, and among how many turns. The only one may be the last of 250,000 to be listed."""


class Variation(NamedTuple):
    score: int
    steps: list[Array]
    """The position after each action of the first turn."""
    depth: int
    """How many turns were looked at, not counting the check for a win in one after the last."""


class Lookahead:
    """Holds the engine's memory, which is reserved once and touched only as far as a position needs."""

    def __init__(self, bits: int = 18) -> None:
        """It has room for 2 ** bits turns from one position."""
        self.space, self._scratch = engine.workspace(bits), engine.workspace(15)
        self._replies, self._attacker, self._bits = engine.workspace(bits), -1, bits
        self._scores, self._safe = np.empty(1 << bits, np.int64), np.empty(_ROOT_WIDTH, np.int64)

    def best(self, row: Array, side: int, budget: Budget, deepest: int, rng: Random, noise: int = 1) -> Variation:
        """The best turn found in the time. `noise` is how far chance may move a turn's first score."""
        if self.can_win(row, side):
            return Variation(WIN, self._steps(0), 1)
        began, thorough = budget.left(), deepest > 2
        self._attacker = side if thorough and engine.lead(row, side) >= _WORTH_PRESSING else -1
        scores = self._judged(row, side)
        if not len(scores):
            return Variation(-WIN, [], 1)
        # A listing cannot be interrupted, so keep back the time for one that is larger than this.
        listing = began - budget.left()
        budget = Budget(began - 3 * listing, budget.strength, budget.clock)
        scores += np.random.default_rng(rng.getrandbits(32)).integers(0, noise + 1, len(scores))
        # Among equals, doing something beats standing still.
        scores[0] -= 2
        width = _ROOT_WIDTH if thorough else _MODEST_WIDTH if deepest > 1 else 1
        safe = self._shortlist(scores, side, width, budget, hurry=False)
        if not safe:
            return Variation(1 - WIN, self._steps(int(scores.argmax())), 1)
        lines = [(Variation(int(scores[turn]), self._steps(turn), 1), self._after(turn)) for turn in safe]
        with suppress(OutOfTime):
            if thorough and (steps := self._hunt(row, scores, side, budget.share(_HUNTING), listing)) is not None:
                return Variation(WIN_IN_TWO, steps, 3)
        with suppress(OutOfTime):
            for depth in range(2, deepest + 1):
                if len(lines) == 1 or abs(lines[0][0].score) > FORCED:
                    break
                self._deepen(lines, side, depth, budget)
        # If time ran out just after the favourite was refuted, take the first that has not been.
        line, after = next((each for each in lines if each[0].score >= -FORCED), lines[0])
        if self._attacker == side and abs(line.score) <= FORCED:
            return line._replace(score=int(engine.lead(after, side)))  # On the same scale as the other side's.
        return line

    def can_win(self, row: Array, side: int) -> bool:
        return bool(engine.list_turns(self.space, row, side, True) == 1)

    def has_win_in_two(self, row: Array, side: int) -> bool:
        return self._win_in_two(self._judged(row, side), side, Budget(math.inf)) is not None

    def is_lost(self, row: Array, side: int, budget: Budget | None = None) -> bool:
        """Whether every turn of the side to move allows a win in one. Raises OutOfTime."""
        if engine.list_turns(self._scratch, row, side, True):
            return False
        return not any(self._has_defence(row, side, scope, most, budget) for scope, most in _DEFENCES)

    def _has_defence(self, row: Array, side: int, scope: int, most: float, budget: Budget | None) -> bool:
        at = 0
        while 0 < (at := engine.find_defence(self._replies, self._scratch, row, side, at, at + _BATCH, scope)) < most:
            if budget:
                budget.check()
        return bool(at == engine.DEFENDED)

    def _hunt(self, row: Array, scores: Array, side: int, budget: Budget, listing: float) -> list[Array] | None:
        """A win in two. If the listing was cut short and time allows, it borrows four times the room for another."""
        if not engine.has_filled(self.space) or budget.seconds < 5 * listing:
            return self._win_in_two(scores, side, budget)
        roomy = Lookahead(self._bits + 2)
        return roomy._win_in_two(roomy._judged(row, side), side, budget)

    def _win_in_two(self, scores: Array, side: int, budget: Budget) -> list[Array] | None:
        """Of the turns just listed, the steps of one after which every reply allows a win in one. Raises OutOfTime.

        The other side may pass, so only a turn that threatens a win can be one.
        """
        for *_, familiar in (self._scratch, self._replies):
            familiar.fill(0)
        order = np.argsort(-scores, kind="stable")
        for start in range(0, len(order), _BATCH):
            budget.check()
            batch = order[start : start + _BATCH]
            for turn in batch[: engine.threatening(self.space, self._scratch, batch, side)].tolist():
                if self.is_lost(self._after(turn), 1 - side, budget):
                    return self._steps(turn)
        return None

    def _deepen(self, lines: list[tuple[Variation, Array]], side: int, depth: int, budget: Budget) -> None:
        """Search each line one turn deeper. The best so far stays in front, so stopping at any point is safe."""
        alpha = -WIN
        for index in range(len(lines)):
            line, after = lines[index]
            score = -self._value(after, 1 - side, depth - 1, -WIN, -alpha, budget)
            lines[index] = line._replace(score=score, depth=depth), after
            if score > alpha:
                alpha = score
                lines.insert(0, lines.pop(index))

    def _value(self, row: Array, side: int, depth: int, alpha: int, beta: int, budget: Budget) -> int:
        budget.check()
        scores = self._judged(row, side)
        safe = self._shortlist(scores, side, _WIDTH if depth > 1 else 1, budget, hurry=True)
        if not safe:
            return -FORCED - 1 - depth
        if depth == 1:
            return int(scores[safe[0]])
        best = -WIN
        for after in [self._after(turn) for turn in safe]:
            best = max(best, -self._value(after, 1 - side, depth - 1, -beta, -max(alpha, best), budget))
            if best >= beta:
                break
        return best

    def _judged(self, row: Array, side: int) -> Array:
        count = engine.list_turns(self.space, row, side, False)
        engine.judge(self.space, count, side, self._scores, self._attacker)
        return self._scores[:count]

    def _shortlist(self, scores: Array, side: int, wanted: int, budget: Budget, hurry: bool) -> list[int]:
        """The best few turns that allow no win in one. Without `hurry`, running out of time gives those found."""
        order = np.argsort(-scores, kind="stable")
        safe: list[int] = []
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            found = engine.first_safe(self.space, self._scratch, batch, side, wanted - len(safe), self._safe)
            safe += self._safe[:found].tolist()
            if hurry:
                budget.check()
            if len(safe) == wanted or (not hurry and budget.left() <= 0):
                break
        return safe

    def _after(self, turn: int) -> Array:
        nodes, results, *_ = self.space
        row = nodes[results[turn]].copy()
        row[POWER], row[LEFT] = NO_POWER, 1
        return row

    def _steps(self, turn: int) -> list[Array]:
        nodes, results, *_ = self.space
        steps, index = [], results[turn]
        while index:
            steps.append(nodes[index].copy())
            index = nodes[index, PARENT]
        return steps[::-1]
