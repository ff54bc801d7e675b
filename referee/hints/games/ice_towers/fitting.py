"""Fit the network again, by temporal-difference learning: python -m referee.hints.games.ice_towers.fitting.

It plays side 0, and a coin decides who plays next. Its rival is itself in some games, and plays at random in the rest.
"""

import numba
import numpy as np

from referee.hints.compiling import Array
from referee.hints.games.ice_towers import duel
from referee.hints.games.ice_towers.duel import INPUTS, MOST_INPUTS, MOST_PLAYS, WIDTH
from rules.games.ice_towers import GAME
from rules.games.ice_towers.state import IceTowers

_GAMES, _ROUNDS, _UNITS = 4_000_000, 20, 32
_SELF_PLAY = 0.35
"""Fitted against random play alone it leaves itself open to a good player, and against itself alone it wins less."""
_RATE, _TRACE, _EXPLORING = 0.04, 0.5, 0.06
_LONGEST = 200


def fit(games: int, seed: int = 0) -> Array:
    rng, start = np.random.default_rng(seed), GAME.start()
    assert isinstance(start, IceTowers)
    weights = rng.normal(0, 0.05, (INPUTS + 1, _UNITS)).astype(np.float32)
    weights[INPUTS] = rng.choice([-0.3, 0.3], _UNITS)
    for done in range(_ROUNDS):
        _train(duel.pack(start), weights, games // _ROUNDS, _RATE * (1 - done / _ROUNDS) ** 2, rng)
    return weights


@numba.njit
def _train(start: Array, weights: Array, games: int, rate: float, rng: np.random.Generator) -> None:
    afters, odds = np.zeros((MOST_PLAYS, WIDTH), np.int64), np.zeros(MOST_PLAYS)
    inputs, hidden = np.zeros(MOST_INPUTS, np.int64), np.zeros(_UNITS, np.float32)
    # Where it tried a play at random, `forgone` has the chance that its best would have given.
    path, forgone = np.zeros((_LONGEST + 1, WIDTH), np.int64), np.zeros(_LONGEST)
    for _ in range(games):
        path[0], played, self_play = start, 0, rng.random() < _SELF_PLAY
        while played < _LONGEST and not duel.is_over(path[played]):
            side = int(rng.random() < 0.5)
            careful = side == 0 or self_play
            count = duel.list_choices(path[played], side, careful, afters, odds)
            if not count:
                continue
            choice, best = 0, 0.0
            if careful:
                choice, best = duel.best_choice(afters, count, side, weights, inputs, hidden)
            exploring = side == 0 and rng.random() < _EXPLORING
            if exploring or not careful:
                choice = _pick(odds, count, rng.random())
            forgone[played], path[played + 1] = best if exploring else -1, afters[choice]
            played += 1
        target = duel.chance(path[played], 0, weights, inputs, hidden)
        for step in range(played - 1, -1, -1):
            target = target if forgone[step] < 0 else forgone[step]
            target = _TRACE * target + (1 - _TRACE) * _learn(path[step], target, rate, weights, inputs, hidden)


@numba.njit
def _pick(odds: Array, count: int, draw: float) -> int:
    left = draw * odds[:count].sum()
    for play in range(count - 1):
        left -= odds[play]
        if left < 0:
            return play
    return count - 1


@numba.njit
def _learn(row: Array, target: float, rate: float, weights: Array, inputs: Array, hidden: Array) -> float:
    """One step down the gradient of the cross-entropy. Gives the estimate from before it."""
    count = duel.list_inputs(row, 0, inputs)
    estimate = duel.estimate(weights, inputs, count, hidden)
    step = rate * (target - estimate)
    for unit in range(_UNITS):
        active = max(0, hidden[unit])
        hidden[unit] = step * weights[INPUTS, unit] * (active > 0)
        weights[INPUTS, unit] += 0.1 * step * active
    for index in range(count):
        changed = weights[inputs[index]]
        for unit in range(_UNITS):
            changed[unit] += hidden[unit]
    return estimate


if __name__ == "__main__":
    fitted = fit(_GAMES)
    np.savez_compressed(duel.WEIGHTS, weights=fitted.astype(np.float16))
