"""Hints for Treehouse, which is solved for two."""

from random import Random
from typing import Any

from referee.hints.advice import Advice, Budget
from referee.hints.solved import best, treehouse
from rules.games.treehouse import Treehouse


def advise(view: Treehouse, seat: int, budget: Budget, rng: Random) -> Advice | None:
    return best(view, seat, budget, chance_of)


def chance_of(state: Any) -> float:
    return treehouse.chance(state.lines[0], state.own, state.lines[3 - state.turn])
