"""Games small enough to solve: the chance that the player about to roll wins, from every position, with best play.

`python -m referee.hints.solved` works the tables out again, by value iteration. They are kept to one part in 255.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from referee.hints.advice import Advice, Budget, Strength, duel
from rules.state import State

Array = NDArray[Any]

FOLDER = Path(__file__).parent
SETTLED = 2e-4
"""The iteration stops when no chance changes by more."""


@cache
def table(game_id: str) -> Array:
    with np.load(FOLDER / f"{game_id}.npz") as file:
        return file["chances"]


def best(view: State, seat: int, budget: Budget, chance_of: Callable[[State], float]) -> Advice | None:
    """`chance_of` is for the player who is about to roll. A weaker opponent is left to the general search."""
    if view.setup.players != 2 or budget.strength is not Strength.STRONG:
        return None

    def worth(after: State) -> float:
        if outcome := after.outcome():
            return float(seat in outcome.winners)
        # Short of a sure thing, so that a win now comes before one that only rounds to it.
        return min(1 - chance_of(after), 0.999)

    chance, action = max(((worth(view.play(action)), action) for action in view.actions(seat)), key=lambda p: p[0])
    why = (
        "It wins."
        if chance == 1
        else f"The game is solved: with best play on both sides this wins {chance:.0%} of the time."
    )
    return Advice((action,), why, duel(seat, chance))
