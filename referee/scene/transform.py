"""Carrying points from one plane to another. A point is a complex number, x + iy, in millimetres."""

import cmath
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.table import Point

Array = NDArray[Any]

_NOISE_MM = 2.5
_LEEWAY = np.array([0.15, 0.15, 0.04, 0.04, 40.0, 40.0, 1.5e-4, 1.5e-4])
"""How far a fit is expected to stray from its first guess: in turn and scale, skew, place and perspective."""


def points(spots: Iterable[Point]) -> Array:
    return np.array([complex(*spot) for spot in spots], dtype=complex)


def distances(these: Array, those: Array) -> Array:
    return np.abs(these[..., :, None] - those)


def apart(one: Any, other: Any) -> Any:
    """The angle between two headings, in degrees."""
    return abs((one - other + 180) % 360 - 180)


class Transform:
    """A homography. A reading's plane is fitted to a few pieces, so it is a little skewed and foreshortened."""

    def __init__(self, matrix: Array | None = None) -> None:
        self.matrix = np.eye(3) if matrix is None else matrix / matrix[2, 2]

    @classmethod
    def similar(cls, spin: complex, shift: complex = 0) -> "Transform":
        """z becomes `spin * z + shift`."""
        return cls(np.array([[spin.real, -spin.imag, shift.real], [spin.imag, spin.real, shift.imag], [0, 0, 1.0]]))

    @classmethod
    def fitted(cls, old: Array, new: Array, firmness: float) -> "Transform":
        """To two or more points, and with no more skew or perspective than they call for."""
        spin, shift = np.linalg.lstsq(np.c_[old, np.ones(len(old))], new, rcond=None)[0]
        return cls.similar(complex(spin), complex(shift)).refined(old, new, firmness)

    def __call__(self, z: Any) -> Any:
        (a, b, c), (d, e, f), (g, h, _) = self.matrix.tolist()
        x, y = z.real, z.imag
        return (complex(a, d) * x + complex(b, e) * y + complex(c, f)) / (g * x + h * y + 1)

    @cached_property
    def back(self) -> "Transform":
        return Transform(np.linalg.inv(self.matrix))

    def then(self, other: "Transform") -> "Transform":
        return Transform(other.matrix @ self.matrix)

    @cached_property
    def spin(self) -> complex:
        """Its turn and scale at the origin."""
        return complex((self(1 + 0j) - self(-1 + 0j)) + (self(1j) - self(-1j)) / 1j) / 4

    @property
    def turn(self) -> float:
        return math.degrees(cmath.phase(self.spin))

    def nearer_rigid(self, spot: complex, share: float) -> "Transform":
        """That share of the way to one that only turns and shifts, and carries the same point to `spot`."""
        spin = self.spin / abs(self.spin)
        rigid = Transform.similar(spin, spot - spin * self.back(spot))
        return Transform((1 - share) * self.matrix + share * rigid.matrix)

    def refined(self, old: Array, new: Array, firmness: float = 1.0) -> "Transform":
        """The least-squares fit of `old` to `new`, held to this one wherever the points say little."""
        if not len(old):
            return self
        middle = complex(new.mean())
        z, wanted = self(old) - middle, new - middle
        one = np.ones_like(z)
        terms = np.array([z, 1j * z, z.conj(), 1j * z.conj(), one, 1j * one, -wanted * z.real, -wanted * z.imag])
        normal = (terms.conj() @ terms.T).real + np.diag((firmness * _NOISE_MM / _LEEWAY) ** 2)
        a, b, c, d, x, y, g, h = np.linalg.solve(normal, (terms.conj() @ (wanted - z)).real)
        change = Transform(np.array([[1 + a + c, d - b, x], [b + d, 1 + a - c, y], [g, h, 1]]))
        return self.then(Transform.similar(1, -middle)).then(change).then(Transform.similar(1, middle))
