"""Finding a board by its printed or drawn lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from referee.scene.drawing import Drawing, Fit
from referee.scene.transform import Array, Transform, distances, points
from rules.layout import Layout, Place, Site
from rules.table import Marking, Point

Placing = tuple[float, Transform]

_MOST_COST = 9.0
_CHANCE = 0.2
"""The support that a space gets from lines that are not a board's."""
_LEAST_SUPPORT, _LEAST_EVIDENCE = 0.3, 3.0
"""A board has at least this mean support, and this much more than chance over all its spaces."""
_NATS = 5.0
"""For each space's worth of support."""
_LARGER_GRID = 4.0
"""The cost of supposing that the board is only part of what is printed."""
_SQUARES = 20
"""Along each side of the lattice, in whose middle any square of a board may be."""


def printed_boards(layout: Layout, lines: Sequence[tuple[Point, Point]]) -> list[Placing]:
    """Each way that the layout's board may lie under these lines, likeliest first, with how much less likely it is.

    Costs are in nats. Of the turns that carry the spaces onto one another, only one is given.
    """
    spaces = [place for place in layout if place.site is Site.FIXED and place.outline]
    ends = np.array([points(line) for line in lines if line[0] != line[1]])
    if len(spaces) < 2 or len(ends) < 2:
        return []
    centres = points(place.centre for place in spaces)
    pitch = float(np.median(np.sort(distances(centres, centres))[:, 1]))
    if _is_grid(spaces, pitch):
        found = list(_on_a_grid(centres, pitch, ends))
    elif any(place.fill for place in spaces):
        found = list(_by_its_edges(layout.tidy().markings, centres, pitch, ends))
    else:
        return []
    found.sort(key=lambda placing: placing[0])
    kept: list[Placing] = []
    for cost, placing in found:
        if cost - found[0][0] > _MOST_COST:
            break
        gaps = (distances(other.back(placing(centres)), centres).min(1) for _, other in kept)
        if all(gap.max() > pitch / 3 for gap in gaps):
            kept.append((cost - found[0][0], placing))
    return kept


def _is_grid(spaces: Sequence[Place], pitch: float) -> bool:
    corners = points(place.frame.to_table(corner) for place in spaces for corner in place.outline) / pitch
    return len(corners) == 4 * len(spaces) and np.allclose(corners - corners[0], (corners - corners[0]).round())


def _boards(fits: Sequence[Fit], support: Callable[[Fit], float], spaces: int) -> Iterator[tuple[float, Fit]]:
    """The fits that are good enough to be boards, with their costs. No two are fitted to the same lines."""
    ranked = sorted(((support(fit), fit) for fit in fits), key=lambda each: -each[0])
    taken = np.False_
    for mean, fit in ranked:
        enough = mean > max(_LEAST_SUPPORT, _CHANCE + _LEAST_EVIDENCE / spaces)
        if enough and (fit.used & taken).sum() < fit.used.sum() / 2:
            taken = taken | fit.used
            yield _MOST_COST * (1 - (mean - _CHANCE) / (ranked[0][0] - _CHANCE)), fit


def _on_a_grid(centres: Array, pitch: float, lines: Array) -> Iterator[Placing]:
    middle = complex(centres.real.min() + centres.real.max(), centres.imag.min() + centres.imag.max()) / 2
    files, ranks = (round(np.ptp(part) / pitch) + 1 for part in (centres.real, centres.imag))
    # A grid with no corners has rows of spaces beside it, which need not be printed.
    rim = int(len(centres) == files * ranks - 4)
    files, ranks = files - 2 * rim, ranks - 2 * rim
    ways = ((1, files, ranks), (1j, ranks, files))

    def support(fit: Fit) -> float:
        squares = _squares(fit)
        return max(cv2.blur(squares, (deep, wide), borderType=cv2.BORDER_CONSTANT).max() for _, wide, deep in ways)

    for cost, fit in _boards(_lattice().fits(lines), support, files * ranks):
        evidence = _rectangles(_NATS * (_squares(fit) - _CHANCE))
        within = evidence
        for axis, order in enumerate((1, -1, 1, -1)):
            within = np.maximum.accumulate(within.swapaxes(0, axis)[::order])[::order].swapaxes(0, axis)
        placings = []
        for spin, wide, deep in ways:
            x, y = np.mgrid[rim : _SQUARES + 1 - wide - rim, rim : _SQUARES + 1 - deep - rim].reshape(2, -1)
            exact = [evidence[x - out, x + wide + out, y - out, y + deep + out] for out in (0, rim)]
            scores = np.max([*exact, within[x, x + wide, y, y + deep] - _LARGER_GRID], 0)
            placings += [(s, spin, at) for s, at in zip(scores, x + 1j * y + complex(wide, deep) / 2, strict=True)]
        best = max(score for score, _, _ in placings)
        for score, spin, at in placings:
            if best - score <= _MOST_COST:
                onto = Transform.similar(spin / pitch, at - middle * spin / pitch)
                yield float(cost + best - score), onto.then(fit.to_drawing.back)


@cache
def _lattice() -> Drawing:
    starts = np.add.outer(np.arange(_SQUARES), 1j * np.arange(_SQUARES + 1)).ravel()
    along = np.c_[starts, starts + 1]
    # A ruled line may be seen whole for several squares, and the squares may be foreshortened.
    sides = 1j, 0.8j, 1.25j, 1j + 0.2, 1j - 0.2
    anchors = [(_SQUARES / 2 * (1 + 1j), run, run * side) for run in (1, 2, 3) for side in sides]
    return Drawing(np.r_[along, 1j * along.conj()], np.array(anchors))


def _squares(fit: Fit) -> Array:
    """The support for each square, by file and rank. It needs edges both ways, which a margin or a frame lacks."""
    edges = fit.support.reshape(2, _SQUARES, _SQUARES + 1, -1).mean(-1)
    along, up = (edges[..., 1:] + edges[..., :-1]) / 2
    return np.minimum(along, up.T)


def _rectangles(squares: Array) -> Array:
    """The sum over every rectangle, by its left, right, near and far lines."""
    sums = np.pad(squares, (1, 0)).cumsum(0).cumsum(1).astype(np.float32)
    strips = sums - sums[:, None]
    return strips[:, :, None] - strips[..., None]


def _by_its_edges(markings: tuple[Marking, ...], centres: Array, pitch: float, lines: Array) -> Iterator[Placing]:
    drawing, centres = _drawing(markings, pitch), centres / pitch
    for cost, fit in _boards(drawing.fits(lines), lambda fit: fit.support.mean(), 99):
        yield cost, Transform.similar(1 / pitch).then(fit.to_drawing.back)


@lru_cache(8)
def _drawing(markings: tuple[Marking, ...], pitch: float) -> Drawing:
    """The edges are found as the camera's are, so that what is printed over is left out."""
    outlines = [np.array(marking.outline) / pitch for marking in markings]
    low, per_unit = np.concatenate(outlines).min(0) - 1, 48
    picture = np.zeros(((np.concatenate(outlines).max(0) + 1 - low) * per_unit).astype(int)[::-1], np.uint8)
    for outline, marking in zip(outlines, markings, strict=True):
        grey = np.mean(list(bytes.fromhex(marking.fill[1:])))
        cv2.fillPoly(picture, [((outline - low) * per_unit * 16).astype(np.int32)], grey, cv2.LINE_AA, 4)
    edges = (cv2.createLineSegmentDetector().detect(picture)[0].reshape(-1, 2, 2) / per_unit + low) @ (1, 1j)
    edges = edges[np.argsort(-np.abs(edges[:, 1] - edges[:, 0]), kind="stable")]
    edges = edges[np.abs(edges[:, 1] - edges[:, 0]) > 0.2]
    start, end = np.r_[edges[:40], edges[:40, ::-1]].T
    return Drawing(edges, np.c_[start, end - start, 1j * (end - start)])
