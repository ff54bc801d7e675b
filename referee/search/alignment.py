"""Fitting one set of points on the table to another. A point is a complex number, x + iy, in millimetres."""

import cmath
import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.table import Point

Array = NDArray[Any]

_NOISE_MM = 2.5
_LEEWAY = np.array([0.15, 0.03, 40.0])
"""How far a fit is expected to stray from its first guess: in turn and scale, in skew, and in millimetres."""
_BASELINES = 14


def points(spots: Iterable[Point]) -> Array:
    return np.array([complex(*spot) for spot in spots], dtype=complex)


def distances(these: Array, those: Array) -> Array:
    return np.abs(these[..., :, None] - those)


@dataclass(frozen=True)
class Transform:
    """z becomes `spin * z + skew * conj(z) + shift`. Skew absorbs a misjudged camera angle."""

    spin: complex = 1
    skew: complex = 0
    shift: complex = 0

    def __call__(self, z: Any) -> Any:
        return self.spin * z + self.skew * z.conjugate() + self.shift

    def back(self, z: Any) -> Any:
        z = z - self.shift
        return (self.spin.conjugate() * z - self.skew * z.conjugate()) / (abs(self.spin) ** 2 - abs(self.skew) ** 2)

    def then(self, other: "Transform") -> "Transform":
        return Transform(
            other.spin * self.spin + other.skew * self.skew.conjugate(),
            other.spin * self.skew + other.skew * self.spin.conjugate(),
            other(complex(self.shift)),
        )

    @property
    def turn(self) -> float:
        return math.degrees(cmath.phase(self.spin))

    def refined(self, old: Array, new: Array, firmness: float = 1.0) -> "Transform":
        """The least-squares fit of `old` to `new`, held to this one wherever the points say little."""
        if not len(old):
            return self
        middle = old.mean()
        terms = np.c_[old - middle, np.conj(old - middle), np.ones(len(old))]
        normal = terms.conj().T @ terms + np.diag((firmness * _NOISE_MM / _LEEWAY) ** 2)
        spin, skew, shift = map(complex, np.linalg.solve(normal, terms.conj().T @ (new - self(old))))
        shift -= spin * middle + skew * middle.conjugate()
        return Transform(self.spin + spin, self.skew + skew, self.shift + complex(shift))


class Registration(NamedTuple):
    transform: Transform
    pairs: dict[int, int]
    """For each new point that has one, the old point that it is."""


def register(
    old: Array, new: Array, alike: Array, reach: float, scales: tuple[float, float], turns: float, inertia: float = 1
) -> Registration:
    """Where the old points have gone, when most have kept their places among themselves.

    `alike[i, j]`, from 0 to 1, is how well new point j resembles old point i. A pair may be `reach` apart.
    `inertia` is how many more points must fit before it is believed that they all moved.
    """
    if not len(old) or not len(new):
        return Registration(Transform(), {})
    still = _polish(Transform(), old, new, alike, reach)
    if _support(still, alike) >= 0.75 * len(old):
        return still
    spins, shifts = _guesses(old, new, alike > 0.3, scales, turns)
    if not len(spins):
        return still
    gaps = distances(spins[:, None] * old + shifts[:, None], new)
    scores = (alike * _closeness(gaps, reach)).max(2).sum(1) - _strain(spins)
    best = int(scores.argmax())
    moved = _polish(Transform(complex(spins[best]), 0, complex(shifts[best])), old, new, alike, reach)
    # Any two points fit any two others, so it takes more than that to believe that everything moved.
    return moved if len(moved.pairs) >= 3 and _support(moved, alike) > _support(still, alike) + inertia else still


def lattice_fits(spaces: Array, pitch: float, seen: Array) -> list[tuple[float, Transform]]:
    """The ways to lay a board's spaces under pieces that could be on any of them, best first, with scores."""
    every = np.ones((len(seen), len(spaces)), bool)
    spins, shifts = _guesses(seen, spaces, every, (1 / 1.9, 1 / 0.75), 35, longest=4.5 * pitch)
    scores = np.zeros(len(spins))
    for start in range(0, len(spins), 500):
        part = slice(start, start + 500)
        gaps = distances(spins[part, None] * seen + shifts[part, None], spaces).min(2)
        scores[part] = _on_spaces(gaps, pitch).sum(1) - _strain(spins[part])
    found: dict[tuple[int, ...], tuple[float, Transform]] = {}
    for index in np.argsort(-scores)[:60]:
        board = Transform(complex(1 / spins[index]), 0, complex(-shifts[index] / spins[index]))
        for _ in range(2):
            gaps = distances(board.back(seen), spaces)
            on = gaps.min(1) < 0.4 * pitch
            board = board.refined(spaces[gaps.argmin(1)[on]], seen[on])
        # The camera is usually aimed at the board, which settles ties.
        score = _on_spaces(gaps.min(1), pitch).sum() - _strain(board.spin) - abs(board(spaces.mean())) / 400
        found.setdefault(tuple(np.where(on, gaps.argmin(1), -1)), (float(score), board))
    return sorted(found.values(), key=lambda fit: -fit[0])


def _guesses(
    old: Array, new: Array, possible: Array, scales: tuple[float, float], turns: float, longest: float = math.inf
) -> tuple[Array, Array]:
    """Every turn, scale and shift that carries one of a few pairs of old points onto a pair of new ones."""
    pairs = [pair for pair in itertools.combinations(range(len(old)), 2) if 25 < abs(np.diff(old[[*pair]])) < longest]
    np.random.default_rng(0).shuffle(pairs)
    spins, shifts = [np.zeros(0, complex)], [np.zeros(0, complex)]
    for one, other in pairs[:_BASELINES]:
        starts, ends = np.meshgrid(new[possible[one]], new[possible[other]])
        spin = (ends - starts) / (old[other] - old[one])
        keep = (scales[0] < abs(spin)) & (abs(spin) < scales[1]) & (abs(np.angle(spin, deg=True)) <= turns)
        spins.append(spin[keep])
        shifts.append(starts[keep] - spin[keep] * old[one])
    return np.concatenate(spins), np.concatenate(shifts)


def _polish(guess: Transform, old: Array, new: Array, alike: Array, reach: float) -> Registration:
    transform, pairs = guess, {}
    for slack in (1.6, 1.0, 0.7):
        gaps = distances(transform(old), new)
        pairs = {
            int(j): i
            for i, j in enumerate(gaps.argmin(1))
            if gaps[i, j] < slack * reach and gaps[:, j].argmin() == i and (slack < 1 or alike[i, j] > 0.1)
        }
        transform = guess.refined(old[list(pairs.values())], new[list(pairs)], firmness=1 if len(pairs) > 3 else 6)
    return Registration(transform, pairs)


def _support(found: Registration, alike: Array) -> float:
    return float(sum(0.3 + 0.7 * alike[i, j] for j, i in found.pairs.items()))


def _closeness(gaps: Array, reach: float) -> Array:
    return np.maximum(0, 1 - (gaps / reach) ** 2)


def _on_spaces(gaps: Array, pitch: float) -> Array:
    """A piece counts for a board if it stands on a space, and against it if it stands between them."""
    return _closeness(gaps, 0.4 * pitch) - ((gaps > 0.4 * pitch) & (gaps < 0.8 * pitch))


def _strain(spins: Any) -> Any:
    return np.abs(np.angle(spins)) + 1.5 * np.abs(np.log(np.abs(spins)))
