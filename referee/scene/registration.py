"""Fitting one set of points on the table to another."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from referee.scene.transform import Array, Transform, apart, distances

MAY_MATCH = 0.4
"""Two things that are more alike than this may be the same one."""

_BASELINES = 14
_SHORTEST_BASELINE_MM = 25.0
_POLISHED = 8
_MOST_GUESSES = 3000


class Registration(NamedTuple):
    transform: Transform
    pairs: dict[int, int]
    """For each new point that has one, the old point that it is."""
    scores: Array
    """For each old point, how well a new one agrees with it, from 0 to 1."""

    @property
    def support(self) -> float:
        """About how many points agree."""
        return float(self.scores.sum())


def polished(guess: Transform, old: Array, new: Array, alike: Array, reach: float) -> Registration:
    """`alike[i, j]`, from 0 to 1, is how well new point j resembles old point i. A pair may be `reach` apart."""
    transform, pairs, scores = guess, {}, alike
    for slack in (1.7, 1.2, 1.0) if alike.size else ():
        scores = alike * _closeness(distances(transform(old), new), slack * reach)
        pairs = {int(j): i for i, j in enumerate(scores.argmax(1)) if scores[i, j] > 0.1 and scores[:, j].argmax() == i}
        transform = guess.refined(old[list(pairs.values())], new[list(pairs)], firmness=1 if len(pairs) > 4 else 5)
    were, are = list(pairs.values()), list(pairs)
    return Registration(transform, pairs, np.bincount(np.array(were, int), scores[were, are], len(old)))


def registrations(
    old: Array, new: Array, alike: Array, reach: float, scales: tuple[float, float], longest: float = math.inf
) -> list[Registration]:
    """The ways that the old points may have gone together, turned any way, best first."""
    spins, shifts = _guesses(old, new, alike, scales, longest)
    scores = np.zeros(len(spins))
    for part in np.array_split(np.arange(len(spins)), 1 + len(spins) // 200) if len(spins) else ():
        gaps = distances(spins[part, None] * old + shifts[part, None], new)
        scores[part] = (alike * _closeness(gaps, 1.5 * reach)).max(2).sum(1)
    tried: list[Transform] = []
    for index in np.argsort(-scores)[:200]:
        guess = Transform.similar(complex(spins[index]), complex(shifts[index]))
        if len(tried) < _POLISHED and not any(agree(guess, other, old, 1.5 * reach) for other in tried):
            tried.append(guess)
    return distinct([polished(guess, old, new, alike, reach) for guess in tried], old, reach)


def distinct(fits: list[Registration], old: Array, reach: float) -> list[Registration]:
    """Best first, and of those that agree only the best."""
    found: list[Registration] = []
    for each in sorted(fits, key=lambda each: -each.support):
        if not any(agree(each.transform, other.transform, old, reach) for other in found):
            found.append(each)
    return found


def agree(one: Transform, other: Transform, spots: Array, reach: float) -> bool:
    return bool(apart(one.turn, other.turn) < 15 and np.abs(one(spots) - other(spots)).mean() < reach)


def _guesses(old: Array, new: Array, alike: Array, scales: tuple[float, float], longest: float) -> tuple[Array, Array]:
    """Every turn, scale and shift that carries one of a few pairs of old points onto a pair of new ones."""
    pairs = list(itertools.combinations(range(len(old)), 2))
    np.random.default_rng(0).shuffle(pairs)
    lengths = distances(old, old)
    shortest = min(_SHORTEST_BASELINE_MM, lengths.max(initial=0) / 2)
    baselines = (pair for pair in pairs if shortest < lengths[pair] < longest)
    spins, shifts = np.zeros(0, complex), np.zeros(0, complex)
    for one, other in itertools.islice(baselines, _BASELINES):
        starts, ends = np.meshgrid(new[alike[one] > MAY_MATCH], new[alike[other] > MAY_MATCH])
        spin = (ends - starts) / (old[other] - old[one])
        keep = (scales[0] < abs(spin)) & (abs(spin) < scales[1])
        spins, shifts = np.r_[spins, spin[keep]], np.r_[shifts, starts[keep] - spin[keep] * old[one]]
        if len(spins) > _MOST_GUESSES:
            break
    return spins, shifts


def _closeness(gaps: Array, reach: float) -> Array:
    return np.maximum(0, 1 - (gaps / reach) ** 2)
