"""Alpha-beta search over whole turns. Of the thousands in a position it follows only the most promising safe ones."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from referee.hints.advice import Budget, OutOfTime
from referee.hints.games.homeworlds import engine
from referee.hints.games.homeworlds.engine import LEFT, NO_POWER, PARENT, POWER, WIN, Array

FORCED = WIN - 100
"""Scores beyond this are wins, the sooner the higher."""

_ROOT_WIDTH, _WIDTH = 24, 6
_BATCH = 256
"""How many turns are checked for safety between looks at the clock."""


class Variation(NamedTuple):
    score: int
    steps: list[Array]
    """The position after each action of the first turn."""
    depth: int
    """How many turns were looked at, not counting the check for a win in one after the last."""


class Lookahead:
    """Holds the engine's memory, which is reserved once and touched only as far as a position needs."""

    def __init__(self) -> None:
        self.space, self._scratch = engine.workspace(18), engine.workspace(15)
        self._scores, self._safe = np.empty(1 << 18, np.int64), np.empty(_ROOT_WIDTH, np.int64)

    def best(self, row: Array, side: int, budget: Budget, deepest: int, rng: Random, noise: int = 1) -> Variation:
        """The best turn found in the time. `noise` is how far chance may move a turn's first score."""
        if self.can_win(row, side):
            return Variation(WIN, self._steps(0), 1)
        began = budget.left()
        scores = self._judged(row, side)
        if not len(scores):
            return Variation(-WIN, [], 1)
        # A listing cannot be interrupted, so keep back the time for one that is larger than this.
        budget = Budget(3 * budget.left() - 2 * began, budget.strength, budget.clock)
        scores += np.random.default_rng(rng.getrandbits(32)).integers(0, noise + 1, len(scores))
        # Among equals, doing something beats standing still.
        scores[0] -= 2
        safe = self._shortlist(scores, side, _ROOT_WIDTH if deepest > 1 else 1, budget, hurry=False)
        if not safe:
            return Variation(1 - WIN, self._steps(int(scores.argmax())), 1)
        lines = [(Variation(int(scores[turn]), self._steps(turn), 1), self._after(turn)) for turn in safe]
        with suppress(OutOfTime):
            for depth in range(2, deepest + 1):
                if len(lines) == 1 or abs(lines[0][0].score) > FORCED:
                    break
                self._deepen(lines, side, depth, budget)
        # If time ran out just after the favourite was refuted, take the first that has not been.
        return next((line for line, _ in lines if line.score >= -FORCED), lines[0][0])

    def can_win(self, row: Array, side: int) -> bool:
        return bool(engine.list_turns(self.space, row, side, True) == 1)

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
        engine.judge(self.space, count, side, self._scores)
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
