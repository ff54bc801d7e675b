"""Fitting a drawing of straight edges to the lines that a camera saw.

One line is taken for one edge, which gives a turn and a scale. The guesses that suit the lines nearby are grown
outwards, by least squares, into homographies. Lines and edges are rows of two complex ends, and a drawing's unit of
length is the distance between neighbouring spaces.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.spatial import KDTree

from referee.scene.transform import Array, Transform

_STEP = 0.25
"""Between the points at which edges and lines are compared."""
_TOLERANCE = 0.1
"""How far a line may be from its edge. Being turned by a radian counts as being `_TURNED` away."""
_TURNED = 0.4
_PIXELS, _DIRECTIONS = 16, 12
"""The resolution of the table of nearest points."""
_UNIT_MM = 14, 300
"""With no piece in view, a reading's scale is arbitrary."""
_TRIED, _NEIGHBOURS, _GROWN = 320, 32, 7
"""The bounds on work: lines that guesses are made from, lines that each is judged by, and guesses grown."""
_RADII = 1.3, 1.3, 2, 3, 4.5, 7, 11, 11
_LEEWAY = np.array([0.2, 0.2, 0.2, 0.2, 0.3, 0.3, 0.02, 0.02])
"""How far one step of a fit is expected to go: in turn, scale and skew, in place, and in perspective."""
_MOST_STRETCH = 2.2


class DrawingFit(NamedTuple):
    to_drawing: Transform
    support: Array
    """For each of the drawing's points, from 0 to 1: the share of the parallel lines near it that pass through it."""
    used: Array
    """For each line, whether it lies on an edge."""


class Drawing:
    def __init__(self, edges: Array, anchors: Array) -> None:
        """Each of the `anchors` is an edge that may be seen whole, as its start, its run and a step square to that."""
        self.anchors = anchors
        self.points, self.ways, _ = _cut(edges, _STEP)
        self._corner = complex(edges.real.min() - 1, edges.imag.min() - 1)
        self._shape = int((np.ptp(edges.real) + 2) * _PIXELS), int((np.ptp(edges.imag) + 2) * _PIXELS)
        self._nearest = np.zeros((_DIRECTIONS, *self._shape), np.int16)
        for direction, nearest in enumerate(self._nearest):
            askew = np.abs(np.sin(np.angle(self.ways) - np.pi * direction / _DIRECTIONS))
            if len(parallel := np.flatnonzero(askew < np.pi / _DIRECTIONS)):
                marks = np.full(self._shape, -1)
                marks[self._pixels(self.points[parallel])] = parallel
                nearest[:] = marks[tuple(distance_transform_edt(marks < 0, None, False, True))]

    def fits(self, lines: Array) -> list[DrawingFit]:
        """From the few best guesses. Lines that two fits have used start no more, so that other boards get a turn."""
        fits: list[DrawingFit] = []
        fresh = (each for each in self._guesses(lines) if sum(fit.used[each[0]] for fit in fits) < 2)
        for _, guess, middle in islice(fresh, _GROWN):
            fits += self.grown(lines, guess, middle)
        return fits

    def grown(self, lines: Array, guess: Transform, middle: complex, radii: Iterable[float] = _RADII) -> list[DrawingFit]:
        """Fitted to the lines within each radius of `middle` in turn. Nothing, if no camera would distort it so."""
        spots, ways, owner = _cut(lines, 0.9 * _STEP * abs(guess.back(middle + 1) - guess.back(middle)))
        ahead = spots + ways
        for radius in radii:
            near = np.abs(guess(spots) - middle) < radius
            z = guess(spots[near])
            point, closeness, support = self._compared(z, guess(ahead[near]) - z)
            change = _onto(z - middle, self.points[point] - middle, self.ways[point], closeness * support[point] ** 2)
            guess = guess.then(Transform.similar(1, -middle)).then(change).then(Transform.similar(1, middle))
        _, closeness, support = self._compared(guess(spots), guess(ahead) - guess(spots))
        across, up = (guess.back(middle + way) - guess.back(middle) for way in (1, 1j))
        if abs(across + 1j * up) / abs(across - 1j * up) > (_MOST_STRETCH - 1) / (_MOST_STRETCH + 1):
            return []
        return [DrawingFit(guess, support, np.bincount(owner, closeness - 0.5) > 0)]

    def _guesses(self, lines: Array) -> Iterator[tuple[int, Transform, complex]]:
        """Best first: a line, the guess made from it, and the point of the drawing at which that holds."""
        middles, runs = lines.mean(1), lines[:, 1] - lines[:, 0]
        plane = np.c_[middles.real, middles.imag]
        tried = np.arange(min(len(lines), _TRIED))
        near = KDTree(plane).query(plane[tried], min(len(lines), _NEIGHBOURS))[1]
        start, run, side = self.anchors.T[..., None, None]
        spots, ways = (middles[near] - lines[tried, :1]) / runs[tried, None], runs[near] / runs[tried, None]
        z, along = (run * each.real + side * each.imag for each in (spots, ways))
        z += start
        agreement = np.maximum(1 - self._matched(z, along)[1] / (1.5 * _TOLERANCE), -0.3)
        votes = agreement * np.minimum(np.abs(along), 1) / (1 + np.abs(z - start - run / 2) ** 2 / 4)
        # Lines that all run one way are grain or writing.
        scores = np.minimum(votes.sum(-1), 3 * (votes * np.abs(np.sin(np.angle(ways)))).sum(-1))
        unit = np.abs(runs[tried] / run[..., 0])
        scores[(unit < _UNIT_MM[0]) | (unit > _UNIT_MM[1])] = 0
        best = scores.max(0)
        for line in np.argsort(-best, kind="stable")[: (best > 0).sum()]:
            a, b, c = self.anchors[scores[:, line].argmax()]
            to_anchor = Transform(np.array([[b.real, c.real, a.real], [b.imag, c.imag, a.imag], [0, 0, 1]]))
            yield line, Transform.similar(runs[line], lines[line, 0]).back.then(to_anchor), a + b / 2

    def _pixels(self, z: Array) -> tuple[Array, Array]:
        z = (z - self._corner) * _PIXELS
        return z.real.clip(0, self._shape[0] - 1).astype(int), z.imag.clip(0, self._shape[1] - 1).astype(int)

    def _matched(self, z: Array, ways: Array) -> tuple[Array, Array, Array]:
        """For spots on lines: the nearest point of a parallel edge, how far off it is, and whether it is alongside."""
        direction = np.rint(np.angle(ways) * _DIRECTIONS / np.pi).astype(int) % _DIRECTIONS
        point = self._nearest[direction, *self._pixels(z)]
        back = self.ways[point].conj()
        off, askew = (z - self.points[point]) * back, _TURNED * (ways * back).imag / np.abs(ways)
        beyond = np.maximum(np.abs(off.real) - _STEP / 2, 0)
        alongside = (beyond < _TOLERANCE) & (np.abs(off.imag) < 0.6) & (np.abs(askew) < _TOLERANCE)
        return point, np.sqrt(off.imag**2 + askew**2 + beyond**2), alongside

    def _compared(self, z: Array, ways: Array) -> tuple[Array, Array, Array]:
        """Wood grain and writing pass through a point too, but as much passes beside it, so they count for little."""
        point, miss, alongside = self._matched(z, ways)
        closeness = alongside / (1 + np.square((miss / _TOLERANCE) ** 2))
        through, near = (np.bincount(point, each, len(self.points)) for each in (closeness, alongside))
        return point, closeness, through / np.maximum(near, 1)


def _cut(lines: Array, step: float) -> tuple[Array, Array, Array]:
    """Equal parts of the lines: the middle of each, its direction, and which line it is of."""
    runs = lines[:, 1] - lines[:, 0]
    counts = np.ceil(np.abs(runs) / step - 1e-6).clip(1, 50).astype(int)
    owner = np.repeat(np.arange(len(lines)), counts)
    part = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    return lines[owner, 0] + runs[owner] * (part + 0.5) / counts[owner], (runs / np.abs(runs))[owner], owner


def _onto(z: Array, points: Array, ways: Array, weights: Array) -> Transform:
    """The small homography that best brings each `z` onto the line through its point."""
    normal = 1j * ways
    (x, y), (u, v), outward = (z.real, z.imag), (normal.real, normal.imag), (z * normal.conj()).real
    terms = np.array([u * x, u * y, v * x, v * y, u, v, -outward * x, -outward * y])
    matrix = (terms * weights) @ terms.T + np.diag((_TOLERANCE / 2 / _LEEWAY) ** 2)
    a, b, c, d, e, f, g, h = np.linalg.solve(matrix, (terms * weights) @ ((points - z) * normal.conj()).real)
    return Transform(np.array([[1 + a, b, e], [c, 1 + d, f], [g, h, 1]]))
