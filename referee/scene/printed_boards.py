"""Finding a board by its printed or drawn lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import cv2
import numpy as np
from scipy.ndimage import uniform_filter

from referee.scene.drawing import Drawing, Fit
from referee.scene.transform import Array, Transform, distances, points
from rules.layout import Layout, Site, rectangle
from rules.table import Marking, Point

Placing = tuple[float, Transform]

_MOST_COST = 9.0
_CHANCE = 0.2
"""The support that a space gets from lines that are not a board's."""
_LEAST_SUPPORT, _LEAST_EVIDENCE = 0.3, 2.2
"""A board has at least this mean support, and this much more than chance over all its spaces."""
_NATS = 5.0
"""For each space's worth of support."""
_LARGER_GRID = 4.0
"""The cost of supposing that the board is only part of what is printed."""
_ANCHORS, _MOVES = 40, 5
_LEAST_PICTURE = 0.3
_SQUARES = 20
"""Along each side of the lattice, in whose middle any square of a board may be."""


def printed_boards(layout: Layout, lines: Sequence[tuple[Point, Point]]) -> list[Placing]:
    """Each way that the layout's board may lie under these lines, likeliest first, with how much less likely it is.

    Costs are in nats. Of the turns that carry the spaces onto one another, only one is given.
    """
    spaces = [place for place in layout if place.site is Site.FIXED and place.outline]
    ends = np.array(lines, float).reshape(-1, 2, 2) @ (1, 1j)
    ends = ends[ends[:, 0] != ends[:, 1]]
    if len(spaces) < 2 or len(ends) < 2:
        return []
    centres = points(place.centre for place in spaces)
    pitch = float(np.median(np.sort(distances(centres, centres))[:, 1]))
    # Plain squares may be of any colours, or only ruled, so the layout's own picture of them says nothing more.
    plain = not layout.markings and all(place.outline == rectangle(place.at, pitch, pitch) for place in spaces)
    found: list[Placing] = []
    if not plain and any(place.fill for place in spaces):
        found = list(_by_its_picture(_drawing(layout.tidy().markings, pitch), centres / pitch, ends))
    found = sorted(found or _on_a_grid(centres / pitch, ends), key=lambda placing: placing[0])
    near = ((float(cost - found[0][0]), each) for cost, each in found if cost - found[0][0] <= _MOST_COST)
    return [(cost, Transform.similar(1 / pitch).then(each)) for cost, each in _distinct(near, centres / pitch)]


def _distinct(placings: Iterable[Placing], centres: Array) -> Iterator[Placing]:
    """Leaves out each that puts the spaces where an earlier one did, in whatever order."""
    kept = np.zeros((0, len(centres)), complex)
    for cost, placing in placings:
        spots, near = placing(centres), abs(placing.spin) / 3
        alike = kept[np.abs(kept.mean(1) - spots.mean()) < near]
        if not (distances(alike, spots).min(2) < near).all(1).any():
            kept = np.vstack([kept, spots])
            yield cost, placing


def _boards(fits: Sequence[Fit], support: Callable[[Fit], float], spaces: int) -> Iterator[tuple[float, Fit]]:
    """The fits that are good enough to be boards, with their costs. No two are fitted to the same lines."""
    ranked = sorted(((support(fit), fit) for fit in fits), key=lambda each: -each[0])
    taken = np.False_
    for mean, fit in ranked:
        enough = mean > max(_LEAST_SUPPORT, _CHANCE + _LEAST_EVIDENCE / spaces)
        if enough and (fit.used & taken).sum() < fit.used.sum() / 2:
            taken = taken | fit.used
            yield _MOST_COST * (1 - (mean - _CHANCE) / (ranked[0][0] - _CHANCE)), fit


def _on_a_grid(centres: Array, lines: Array) -> Iterator[Placing]:
    low, high = complex(centres.real.min(), centres.imag.min()), complex(centres.real.max(), centres.imag.max())
    files, ranks, middle = round((high - low).real) + 1, round((high - low).imag) + 1, (low + high) / 2
    if np.abs(centres - low - (centres - low).round()).max() > 0.3 or files * ranks - len(centres) not in (0, 4):
        return
    # A grid with no corners has rows of spaces beside it, which need not be printed.
    rim = int(len(centres) == files * ranks - 4)
    files, ranks = files - 2 * rim, ranks - 2 * rim
    ways = ((1, files, ranks), (1j, ranks, files))

    def support(fit: Fit) -> float:
        sides = _sides(fit)
        means = (uniform_filter(sides, (1, wide, deep), mode="constant") for _, wide, deep in ways)
        return max(each.min(0).max() for each in means)

    for cost, fit in _boards(_lattice().fits(lines), support, files * ranks):
        evidence = _rectangles(_NATS * (_sides(fit).min(0) - _CHANCE))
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
                yield cost + evidence.max() - score, Transform.similar(spin, at - middle * spin).then(fit.to_drawing.back)


@cache
def _lattice() -> Drawing:
    starts = np.add.outer(np.arange(_SQUARES), 1j * np.arange(_SQUARES + 1)).ravel()
    along = np.c_[starts, starts + 1]
    # A ruled line may be seen whole for several squares, and the squares may be foreshortened.
    sides = 1j, 0.8j, 1.25j, 1j + 0.2, 1j - 0.2
    anchors = [(_SQUARES / 2 * (1 + 1j), run, run * side) for run in (1, 2, 3) for side in sides]
    return Drawing(np.r_[along, 1j * along.conj()], np.array(anchors))


def _sides(fit: Fit) -> Array:
    """The support for each square, by file and rank. It needs edges both ways, which a margin or a frame lacks."""
    edges = fit.support.reshape(2, _SQUARES, _SQUARES + 1, -1).mean(-1)
    along, up = (edges[..., 1:] + edges[..., :-1]) / 2
    return np.array([along, up.T])


def _rectangles(squares: Array) -> Array:
    """The sum over every rectangle, by its left, right, near and far lines."""
    sums = np.pad(squares, (1, 0)).cumsum(0).cumsum(1).astype(np.float32)
    strips = sums - sums[:, None]
    return strips[:, :, None] - strips[..., None]


def _by_its_picture(drawing: Drawing, centres: Array, lines: Array) -> Iterator[Placing]:
    fits = drawing.fits(lines)
    if not fits:
        return
    # Part of a board may look like another part, so the best fit is also tried with other spaces in place of its own.
    best = max(fits, key=lambda fit: fit.support.mean())
    seen, moves = best.to_drawing(lines), _moves(centres, drawing.points @ best.support / max(best.support.sum(), 1))
    spins, shifts = moves.T[..., None]
    scores = drawing.agreement(spins * seen.mean(1) + shifts, spins * (seen[:, 1] - seen[:, 0])).clip(0).sum(1)
    ranked = ((-scores[each], Transform.similar(*moves[each]).back) for each in np.argsort(-scores, kind="stable"))
    for _, move in islice(_distinct(ranked, centres), _MOVES):
        fits += drawing.grown(lines, best.to_drawing.then(move.back), centres.mean(), [np.inf] * 3)
    most = max(fit.support.mean() for fit in fits)
    if most > _LEAST_PICTURE:
        yield from ((_NATS * len(centres) * (most - fit.support.mean()), fit.to_drawing.back) for fit in fits)


def _moves(centres: Array, spot: complex) -> Array:
    """The spins and shifts that carry the space at `spot`, and its neighbour, onto two others."""
    gaps, one = distances(centres, centres), np.abs(centres - spot).argmin()
    other = np.argsort(gaps[one])[1]
    first, second = np.nonzero(np.abs(gaps / gaps[one, other] - 1) < 0.2)
    spins = np.exp(1j * np.angle((centres[second] - centres[first]) / (centres[other] - centres[one])))
    return np.c_[spins, centres[first] - spins * centres[one]]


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
    lengths = np.abs(edges[:, 1] - edges[:, 0])
    longer = np.argsort(-lengths, kind="stable")[: (lengths > lengths.mean()).sum()]
    anchors = edges[longer[:: len(longer) // _ANCHORS + 1]]
    start, end = np.r_[anchors, anchors[:, ::-1]].T
    return Drawing(edges[lengths > 0.2], np.c_[start, end - start, 1j * (end - start)])
