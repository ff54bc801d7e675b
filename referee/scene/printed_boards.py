"""Finding a board by its printed or drawn lines.

A grid is fitted as an endless lattice, and the board is then placed by which of its squares are printed. Any other
board is fitted as the layout pictures it. Below `printed_boards`, lengths on a board are in spaces.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import cv2
import numpy as np
from scipy.ndimage import uniform_filter

from referee.scene.drawing import Drawing, DrawingFit
from referee.scene.transform import Array, Transform, distances, points
from rules.layout import Layout, Site, rectangle
from rules.table import Marking, Point

Placing = tuple[float, Transform]

_MOST_COST = 9.0
_NATS = 5.0
"""For each space's worth of support."""
_CHANCE = 0.2
"""The support that a space may get from lines that are not a board's."""
_LARGER_GRID = 6.0
"""The cost of supposing that the board is one particular part of what is printed."""
_SQUARES = 22
"""Along each side of the lattice. A fit begins in its middle, from any line of a board up to 10 squares wide."""
_SAME = 0.3
"""Spaces this near are the same space."""
_ANCHORS, _MOVES, _ROUNDS = 40, 7, 3
"""The bounds on work for a board that is not a grid."""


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
    squares = (len(p.outline) == 4 and np.allclose(p.outline, rectangle(p.at, pitch, pitch)) for p in spaces)
    found: list[Placing] = []
    if any(place.fill for place in spaces) and not all(squares):
        found = _by_its_picture(_picture(layout.tidy().markings, pitch), centres / pitch, ends)
    # A board whose spaces lie in ranks and files may be played on plain squares, however it is pictured.
    found = sorted(found or _on_a_grid(centres / pitch, ends), key=lambda placing: placing[0])
    near = ((float(cost - found[0][0]), each) for cost, each in found if cost - found[0][0] <= _MOST_COST)
    return [(cost, Transform.similar(1 / pitch).then(each)) for cost, each in _distinct(near, centres / pitch)]


def _is_a_board(support: float, spaces: int) -> bool:
    """Of a mean support. Clutter passes more easily for a few spaces than for many."""
    return support > _CHANCE + max(0.16, 2.8 / spaces)


def _distinct(placings: Iterable[Placing], centres: Array) -> Iterator[Placing]:
    """Leaves out each that puts the spaces where an earlier one did, in whatever order."""
    kept = np.zeros((0, len(centres)), complex)
    for cost, placing in placings:
        spots, near = placing(centres), _SAME * abs(placing.spin)
        alike = kept[np.abs(kept.mean(1) - spots.mean()) < near]
        if not (distances(alike, spots).min(2) < near).all(1).any():
            kept = np.vstack([kept, spots])
            yield cost, placing


def _on_a_grid(centres: Array, lines: Array) -> Iterator[Placing]:
    low, high = complex(centres.real.min(), centres.imag.min()), complex(centres.real.max(), centres.imag.max())
    files, ranks = round((high - low).real) + 1, round((high - low).imag) + 1
    if np.abs(centres - low - (centres - low).round()).max() > _SAME or files * ranks - len(centres) not in (0, 4):
        return
    # A grid with no corners has rows of spaces beside it, which need not be printed.
    rim = int(len(centres) < files * ranks)
    files, ranks = files - 2 * rim, ranks - 2 * rim
    for cost, fit in _lattices(lines, files, ranks):
        # A square needs sides both ways, which a margin, a frame and wood grain lack.
        printed, within = _rectangles(_NATS * (_sides(fit).min(0) - _CHANCE))
        most = np.einsum("xxyy->xy", within).max()
        for spin, wide, deep in ((1, files, ranks), (1j, ranks, files)):
            x, y = np.mgrid[rim : _SQUARES + 1 - wide - rim, rim : _SQUARES + 1 - deep - rim].reshape(2, -1)
            exact = (printed[x - out, x + wide + out, y - out, y + deep + out] for out in (0, rim))
            costs = most - np.max([*exact, within[x, x + wide, y, y + deep] - _LARGER_GRID], 0)
            shifts = x + 1j * y + complex(wide, deep) / 2 - spin * (low + high) / 2
            for each in np.flatnonzero(costs <= costs.min() + _MOST_COST):
                yield cost + costs[each], Transform.similar(spin, shifts[each]).then(fit.to_drawing.back)


def _lattices(lines: Array, files: int, ranks: int) -> Iterator[tuple[float, DrawingFit]]:
    """Those with room for the board, each fitted to lines of its own. A fainter one costs more, but is not lost."""

    def support(fit: DrawingFit) -> float:
        windows = (
            uniform_filter(_sides(fit), size, mode="constant") for size in ((1, files, ranks), (1, ranks, files))
        )
        return max(each.min(0).max() for each in windows)

    ranked = sorted(((support(fit), fit) for fit in _lattice().fits(lines)), key=lambda each: -each[0])
    taken = np.zeros(len(lines), bool)
    for mean, fit in ranked:
        if _is_a_board(mean, files * ranks) and taken[fit.used].mean() < 0.5:
            taken |= fit.used
            yield _MOST_COST * (ranked[0][0] - mean) / (ranked[0][0] - _CHANCE), fit


@cache
def _lattice() -> Drawing:
    starts = np.add.outer(np.arange(_SQUARES), 1j * np.arange(_SQUARES + 1)).ravel()
    along = np.c_[starts, starts + 1]
    # A ruled line may be seen whole for several squares, and the squares may be foreshortened or skewed.
    sides = 1j, 0.8j, 1.25j, 1j + 0.2, 1j - 0.2
    anchors = [(_SQUARES / 2 * (1 + 1j), run, run * side) for run in (1, 2, 3) for side in sides]
    return Drawing(np.r_[along, 1j * along.conj()], np.array(anchors))


def _sides(fit: DrawingFit) -> Array:
    """By file and rank, the support for each square's near and far sides, then for its left and right."""
    edges = fit.support.reshape(2, _SQUARES, _SQUARES + 1, -1).mean(-1)
    along, up = (edges[..., 1:] + edges[..., :-1]) / 2
    return np.array([along, up.T])


def _rectangles(squares: Array) -> tuple[Array, Array]:
    """By left, right, near and far lines: the sum over each rectangle, and the most over any that contains it."""
    sums = np.pad(squares, (1, 0)).cumsum(0).cumsum(1).astype(np.float32)
    strips = sums - sums[:, None]
    within = each = strips[:, :, None] - strips[..., None]
    for axis, outwards in enumerate((1, -1, 1, -1)):
        within = np.maximum.accumulate(within.swapaxes(0, axis)[::outwards])[::outwards].swapaxes(0, axis)
    return each, within


def _by_its_picture(drawing: Drawing, centres: Array, lines: Array) -> list[Placing]:
    fits, most = drawing.fits(lines), _CHANCE
    # Part of a board may look like another part, so the best fit is moved by whole spaces for as long as that helps.
    for _ in range(_ROUNDS):
        best = max(fits, key=lambda fit: fit.support.mean(), default=None)
        if not best or best.support.mean() < 1.1 * most:
            break
        most = best.support.mean()
        for move in _moves(centres, drawing.points @ best.support / best.support.sum()):
            fits += drawing.grown(lines, best.to_drawing.then(move), centres.mean(), [np.inf] * 3)
    if not any(_is_a_board(fit.support.mean(), len(centres)) for fit in fits):
        return []
    return [(-_NATS * len(centres) * fit.support.mean(), fit.to_drawing.back) for fit in fits]


def _moves(centres: Array, spot: complex) -> Iterator[Transform]:
    """Those that carry the two spaces at `spot` onto two others. Those that carry most spaces onto others are first."""
    gaps, one = distances(centres, centres), np.abs(centres - spot).argmin()
    other = np.argsort(gaps[one] + np.abs(centres - spot), kind="stable")[1]
    first, second = np.nonzero(np.abs(gaps - gaps[one, other]) < _SAME)
    spins = np.exp(1j * np.angle((centres[second] - centres[first]) / (centres[other] - centres[one])))
    shifts = centres[first] - spins * centres[one]
    misses = distances(spins[:, None] * centres + shifts[:, None], centres)
    landed = misses.min(2) < _SAME
    backs = (
        Transform.similar(spins[each], shifts[each])
        .refined(centres[landed[each]], centres[misses[each, landed[each]].argmin(1)], firmness=0.01)
        .back
        for each in np.argsort(-landed.sum(1), kind="stable")
    )
    # Moves that differ by a symmetry of the board are one move, and the first is no move at all.
    return (back.back for _, back in islice(_distinct(((0, back) for back in backs), centres), 1, 1 + _MOVES))


@lru_cache(8)
def _picture(markings: tuple[Marking, ...], pitch: float) -> Drawing:
    """Its edges are found as the camera's are, so that what is printed over is left out and curves become chords."""
    outlines = [np.array(marking.outline) / pitch for marking in markings]
    low, high, pixels = np.concatenate(outlines).min(0) - 1, np.concatenate(outlines).max(0) + 1, 48
    picture = np.zeros(((high - low) * pixels).astype(int)[::-1], np.uint8)
    for outline, marking in zip(outlines, markings, strict=True):
        grey = sum(bytes.fromhex(marking.fill[1:])) / 3
        cv2.fillPoly(picture, [((outline - low) * pixels * 2**4).astype(np.int32)], grey, cv2.LINE_AA, shift=4)
    edges = (cv2.createLineSegmentDetector().detect(picture)[0].reshape(-1, 2, 2) / pixels + low) @ (1, 1j)
    lengths = np.abs(edges[:, 1] - edges[:, 0])
    longer = np.argsort(-lengths, kind="stable")[: (lengths > lengths.mean()).sum()]
    anchors = edges[longer[:: len(longer) // _ANCHORS + 1]]
    start, end = np.r_[anchors, anchors[:, ::-1]].T
    return Drawing(edges[lengths > 0.2], np.c_[start, end - start, 1j * (end - start)])
