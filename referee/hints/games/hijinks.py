"""Hints for Hijinks, which is solved."""

from random import Random
from typing import Any

from referee.hints.advice import Advice, Budget
from referee.hints.solved import best, hijinks
from rules.games.hijinks import Hijinks
from rules.pieces import Size


def advise(view: Hijinks, seat: int, budget: Budget, rng: Random) -> Advice | None:
    return best(view, seat, budget, chance_of)


def chance_of(state: Any) -> float:
    towers = state.towers if state.turn == 1 else state.towers[::-1]
    return hijinks.chance([[n for n, tower in enumerate(towers) for each in tower if each is size] for size in Size])
