"""Hints for two-player Martian Chess: alpha-beta search that follows every exchange of captures to its end."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from referee.hints.advice import Advice, Budget, OutOfTime, Strength, duel, squash
from rules.games.martian_chess import NAMES, QUEEN, MartianChess, Move

Step = tuple[int, int]

_WIN = 1000.0
_FORCED = _WIN - 100
_CLEAR_LEAD = 4
_NOTICED_AT_EASY = 4
"""Moves, besides the captures."""
_NODES_BETWEEN_CHECKS = 128


class AlphaBeta:
    """Plays and takes back moves on one list of squares. Sides are 0 and 1, and `lead` is the mover's, in points."""

    def __init__(self, state: MartianChess, budget: Budget) -> None:
        board = state.board
        self.names = list(board.index)
        self.squares = list(state.squares)
        self.side_of = [board.zone[name] - 1 for name in self.names]
        self.zones = [[board.index[name] for name in board.zones[seat]] for seat in (1, 2)]
        self.lines = {
            (board.index[name], size): [[board.index[end] for end in line] for line in lines if line]
            for (name, size), lines in board.lines.items()
        }
        self.armies = [[state.army(seat).count(size) for size in range(QUEEN + 1)] for seat in (1, 2)]
        self.refutations: dict[Step, int] = {}
        self.budget, self.nodes = budget, 0

    def steps(self, side: int, banned: Step | None, captures_only: bool = False) -> Iterator[Step]:
        squares, side_of, army = self.squares, self.side_of, self.armies[side]
        for start in self.zones[side]:
            if mover := squares[start]:
                for line in self.lines[start, mover]:
                    for end in line:
                        target = squares[end]
                        if target and side_of[end] != side:
                            allowed = True
                        else:
                            merged = mover + target
                            allowed = not captures_only and (not target or (merged <= QUEEN and not army[merged]))
                        if allowed and (start, end) != banned:
                            yield start, end
                        if target:
                            break

    def after(self, step: Step, side: int, lead: int, depth: int, alpha: float, beta: float) -> float:
        """The worth of one move to its player."""
        (start, end), squares = step, self.squares
        mover, target, owner = squares[start], squares[end], self.side_of[end]
        crossed, mine, theirs = owner != side, self.armies[side], self.armies[owner]
        landed = mover if crossed else mover + target
        lead += target if crossed else 0
        squares[start], squares[end] = 0, landed
        mine[mover] -= 1
        theirs[target] -= bool(target)
        theirs[landed] += 1
        if any(mine):
            worth = -self.value(1 - side, -lead, (end, start) if crossed else None, depth - 1, -beta, -alpha)
        else:
            worth = _WIN + depth if lead >= 0 else -_WIN - depth
        squares[start], squares[end] = mover, target
        mine[mover] += 1
        theirs[target] += bool(target)
        theirs[landed] -= 1
        return worth

    def value(self, side: int, lead: int, banned: Step | None, depth: int, alpha: float, beta: float) -> float:
        self.nodes += 1
        if not self.nodes % _NODES_BETWEEN_CHECKS:
            self.budget.check()
        best = -math.inf if depth > 0 else self.standing(side, lead)
        if best >= beta:
            return best
        squares, side_of, refutations = self.squares, self.side_of, self.refutations
        steps = list(self.steps(side, banned, captures_only=depth <= 0))
        steps.sort(key=lambda s: (squares[s[1]] * (side_of[s[1]] != side), refutations.get(s, 0)), reverse=True)
        for step in steps:
            best = max(best, self.after(step, side, lead, depth, max(alpha, best), beta))
            if best >= beta:
                refutations[step] = refutations.get(step, 0) + max(depth, 0) ** 2
                break
        return best if steps or depth <= 0 else self.standing(side, lead)

    def standing(self, side: int, lead: int) -> float:
        """Points count most. Whoever leads wants an empty zone, which ends the game; until then, force wins points."""
        mine, theirs = self.armies[side], self.armies[1 - side]
        if lead:
            return lead + math.copysign(1, lead) * (3 - 0.3 * sum(mine if lead > 0 else theirs))
        force = sum(size * (ours - rival) for size, (ours, rival) in enumerate(zip(mine, theirs, strict=True)))
        return 0.15 * force + 0.3 * (mine[QUEEN] - theirs[QUEEN])


def advise(view: MartianChess, seat: int, budget: Budget, rng: Random) -> Advice | None:
    if view.setup.players != 2 or view.clock is not None:
        return None
    search, index, scores = AlphaBeta(view, budget), view.board.index, view.scores()
    banned = (index[view.crossing[1]], index[view.crossing[0]]) if view.crossing else None
    steps = list(search.steps(seat - 1, banned))
    if not steps:
        return None
    # Among equal moves, head for the canal: otherwise two careful players shuffle about for ever.
    canal = (len(search.squares) - 1) / 2
    steps.sort(key=lambda step: abs(step[1] - canal) - abs(step[0] - canal) + rng.gauss(0, 4))
    if budget.strength is Strength.EASY:
        captures = set(search.steps(seat - 1, banned, captures_only=True))
        steps = [step for place, step in enumerate(steps) if place < _NOTICED_AT_EASY or step in captures]
    worth, reached = 0.0, 1
    with suppress(OutOfTime):
        for depth in range(1, budget.limit(easy=1, medium=2, strong=20) + 1):
            alpha = -math.inf
            for place, step in enumerate(steps.copy()):
                found = search.after(step, seat - 1, scores[seat] - scores[3 - seat], depth, alpha, math.inf)
                if found > alpha:
                    alpha, worth, reached = found, found, depth
                    steps.insert(0, steps.pop(place))
            if abs(worth) > _FORCED:
                break
    move = Move(seat, search.names[steps[0][0]], search.names[steps[0][1]])
    prospects = float(worth > 0) if abs(worth) > _FORCED else 0.02 + 0.96 * squash(worth / _CLEAR_LEAD)
    return Advice((move,), _why(view, move, worth, reached), duel(seat, prospects))


def _why(view: MartianChess, move: Move, worth: float, depth: int) -> str:
    if (outcome := view.play(move).outcome()) and move.seat in outcome.winners:
        return "It empties your zone and wins."
    if worth > _FORCED:
        return "It lets you end the game as the winner, whatever the reply."
    if worth < -_FORCED:
        return "Every move loses against best play, and this one holds out longest."
    ahead = f"{depth} move{'s' * (depth > 1)} ahead"
    if move.sign(view) == "x":
        return f"It takes a {NAMES[view.at(move.end)]}, and is still best when you look {ahead}."
    if move.sign(view) == "+":
        return f"It makes a {NAMES[view.at(move.start) + view.at(move.end)]}, which you lack."
    return f"Looking {ahead}, no other move does better from the captures to come."
