"""Pieces that the stack detector misses, as it often does those lying partly behind another.

The stack reader knows such a piece when it is shown just where. Under a mounted camera there are two places to show
it: where a piece was, and where the picture has changed with no piece to account for it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from rules.pieces import Size
from vision.changes import Changes
from vision.crops import Array, Axis
from vision.filtering import is_likely, same_stack
from vision.motion import parts_touching
from vision.pinhole import PinholeCamera
from vision.silhouettes import LENGTH, draw, silhouettes
from vision.stack_detector import StackDetection
from vision.stack_reader import StackPrediction, StackReader

_AS_A_PEAK = 0.6
"""What such a place is worth, beside a peak of the stack detector's."""
_SURE, _FAINT = 0.75, 0.25
_SAME_SHAPE, _SHAPE_ODDS = 0.6, 30.0
"""The overlap at which an outline and a change are one, and by how much the odds of a piece then rise."""
_HEADINGS = 24
_GLANCED_AT, _READ = 6, 2
"""How many guesses of each size."""
_MOST_PATCHES = 2
_LEAST_AREA_MM2 = 35.0
"""About a fifth of a Small."""
_LEAST_FIT = 0.1
_GLIMPSED, _LEAST_IN_VIEW, _PLAIN_VIEW = 0.1, 0.25, 0.7
_FAINTLY, _BARELY = 0.02, 0.15
_UNTOUCHED, _FILLED = 0.3, 0.5
"""The shares of a stack's pixels in view that have changed, if it has stayed and if it has come."""


def untouched(
    reader: StackReader,
    picture: Array,
    changes: Changes,
    were: Sequence[StackPrediction],
    found: Sequence[StackPrediction],
) -> list[StackPrediction]:
    """Those of the last picture's stacks on which at most a shadow has fallen, whether or not they were found again.

    They keep their readings. A piece that is put down beside one can only make it harder to read.
    """

    def has_stayed(old: StackPrediction) -> bool:
        others = [other for other in found if not same_stack(old.axis, other.axis)]
        whole, found_again = silhouettes([old], changes), len(others) < len(found)
        in_view = whole & ~silhouettes(others, changes)
        if found_again and old.flat < 0 and _share(changes.exact, _tip(old.axis, changes)) > _BARELY:
            return False
        if _share(changes.exact, whole) < _FAINTLY:
            return True
        if _share(in_view, whole) < _GLIMPSED or _share(changes.solid, in_view) >= _UNTOUCHED:
            return False
        if found_again:
            return _share(changes.exact, in_view) < _BARELY
        # A pale piece that leaves a pale board changes the picture as a shadow does, and a clear one far less.
        unchanged = _share(changes.exact, in_view) < (_FAINTLY if _share(in_view, whole) > _PLAIN_VIEW else _UNTOUCHED)
        return bool(unchanged or still_there(reader, picture, [old], found))

    return list(filter(has_stayed, were))


def mistaken(
    changes: Changes,
    were: Sequence[StackPrediction],
    stayed: Sequence[StackPrediction],
    found: Sequence[StackPrediction],
) -> list[StackPrediction]:
    """New finds that are largely made of what has stayed. Had one been put down, its own pixels would have changed."""
    old = silhouettes(stayed, changes)

    def is_mistaken(stack: StackPrediction) -> bool:
        whole = silhouettes([stack], changes)
        in_view = whole & ~silhouettes([other for other in found if other is not stack], changes)
        return _share(old, whole) > _UNTOUCHED and _share(changes.exact, in_view) < _FILLED

    return [stack for stack in found if _is_new(stack, were) and is_mistaken(stack)]


def still_there(
    reader: StackReader, picture: Array, were: Sequence[StackPrediction], found: Sequence[StackPrediction]
) -> list[StackPrediction]:
    """Those that were not found again, and can be read where they were."""
    lost = [old.axis for old in were if _is_new(old, found)]
    kept: list[StackPrediction] = []
    for stack in filter(is_likely, _read(reader, picture, lost)):
        if any(_is_where(stack.axis, axis) for axis in lost) and _is_new(stack, [*found, *kept]):
            kept.append(stack)
    return kept


def arrivals(
    reader: StackReader,
    picture: Array,
    changes: Changes,
    camera: PinholeCamera,
    were: Sequence[StackPrediction],
    found: Sequence[StackPrediction],
    dice: Sequence[Axis],
) -> list[StackPrediction]:
    """Pieces that fill a change which is not explained by those `found`, nor by `dice` that have come or gone."""
    step, in_front = changes.thumbnail.step, silhouettes(found, changes)
    vacated = silhouettes([old for old in were if all(old is not other for other in found)], changes)
    unexplained = changes.solid & ~in_front & ~vacated
    for die in dice:
        draw(unexplained.view(np.uint8), die, step, flat=False, value=0)
    patches = [each for each in _patches(unexplained, step, camera) if not changes.may_be_shadow(each[0])]
    if not patches:
        return []
    votes = np.select([unexplained, in_front, changes.solid], [1.0, -0.1, 0.1], -0.6).astype(np.float32)
    axes = []
    for patch, per_mm in patches[:_MOST_PATCHES]:
        # Each size gets its turn, or the largest would always win by hiding what it needs to behind other pieces.
        for size in Size:
            fits = sorted(_fits(votes, patch, size.base_mm * per_mm), key=lambda fit: -fit[0])[:_GLANCED_AT]
            guesses = [Axis(axis.foot * step, axis.tip * step, axis.width * step) for _, axis in fits]
            axes += reader.lone_pieces(picture, guesses)[:_READ]
    read = (_by_its_outline(each, unexplained, changes) for each in _read(reader, picture, axes))
    lone = list(filter(None, map(_as_lone, read)))
    arrived: list[StackPrediction] = []
    for stack in sorted(lone, key=lambda each: -each.real * votes[silhouettes([each], changes)].sum()):
        in_view = _in_view(stack, in_front, changes)
        if in_view is not None and _share(changes.solid, in_view) > _FILLED and _is_new(stack, [*found, *arrived]):
            arrived.append(stack)
            in_front |= silhouettes([stack], changes)
    return arrived


def _patches(unexplained: Array, step: int, camera: PinholeCamera) -> list[tuple[Array, float]]:
    """The parts that are large enough to be some of a piece, largest first, each with its pixels to the millimetre."""
    # No silhouette is exact, so slivers beside one are no sign of anything.
    thick = cv2.erode(unexplained.view(np.uint8), np.ones((2, 2)))
    count, labels, _, middles = cv2.connectedComponentsWithStats(cv2.dilate(thick, np.ones((3, 3))))
    scales = camera.per_mm(np.c_[camera.to_table(np.nan_to_num(middles) * step), np.zeros(count)]) / step
    areas = np.bincount(labels[unexplained], minlength=count)
    large = (n for n in np.argsort(-areas, kind="stable") if n and areas[n] > _LEAST_AREA_MM2 * scales[n] ** 2)
    return [((labels == label) & unexplained, float(scales[label])) for label in large]


def _fits(votes: Array, patch: Array, base: float) -> Iterator[tuple[float, Axis]]:
    """For each heading, where a triangle this wide covers the most that changed and the least that did not."""
    half = int(0.65 * LENGTH * base) + 1
    left, top, across, down = cv2.boundingRect(patch.view(np.uint8))
    corner = np.maximum([left - 2 * half, top - 2 * half], 0)
    nearby = votes[corner[1] : top + down + 2 * half, corner[0] : left + across + 2 * half]
    for angle in np.arange(_HEADINGS) * math.tau / _HEADINGS:
        along = np.array([math.cos(angle), math.sin(angle)]) * LENGTH * base
        shape = Axis(half + 0.5 - 0.4 * along, half + 0.5 + 0.6 * along, base)
        kernel = draw(np.zeros((2 * half + 1,) * 2, np.float32), shape, 1, flat=True)
        _, score, _, at = cv2.minMaxLoc(cv2.filter2D(nearby, -1, kernel, borderType=cv2.BORDER_REPLICATE))
        if score > _LEAST_FIT * kernel.sum():
            yield score, Axis(shape.foot - half + corner + at, shape.tip - half + corner + at, base)


def _read(reader: StackReader, picture: Array, axes: Sequence[Axis]) -> list[StackPrediction]:
    return reader.read(picture, [StackDetection(axis, _AS_A_PEAK, 0.0) for axis in axes])


def _by_its_outline(stack: StackPrediction, unexplained: Array, changes: Changes) -> StackPrediction:
    """Glare can wash out a piece's colour, but a change of just its shape still shows that it came."""
    outline = silhouettes([stack], changes)
    change = parts_touching(unexplained, outline)
    if stack.real < _FAINT or (outline & change).sum() < _SAME_SHAPE * (outline | change).sum():
        return stack
    return replace(stack, real=_SHAPE_ODDS * stack.real / (1 + (_SHAPE_ODDS - 1) * stack.real))


def _as_lone(stack: StackPrediction) -> StackPrediction | None:
    """A piece that stands across the tip of a flat one passes for a second layer, though it makes it no longer."""
    if stack.real < _SURE:
        return None
    if len(stack.widths) == 1:
        return stack
    if len(stack.widths) > 2 or stack.flat < 0 or stack.axis.length > 1.15 * LENGTH * stack.axis.width:
        return None
    layers = {name: getattr(stack, name)[:1] for name in ("widths", "colours", "sizes", "steps")}
    return replace(stack, real=0.85 * stack.real, heights=np.eye(len(stack.heights))[0], rivals=(), **layers)


def _in_view(stack: StackPrediction, in_front: Array, changes: Changes) -> Array | None:
    """What shows of a stack. None if too little does."""
    whole = silhouettes([stack], changes)
    in_view = whole & ~in_front
    return in_view if _share(in_view, whole) > _LEAST_IN_VIEW else None


def _share(changed: Array, part: Array) -> float:
    return int(np.count_nonzero(changed & part)) / max(int(np.count_nonzero(part)), 1)


def _tip(axis: Axis, changes: Changes) -> Array:
    """One piece more or fewer on a tower changes little else."""
    along = 0.4 * axis.width * (axis.tip - axis.foot) / max(axis.length, 1e-6)
    around = Axis(axis.tip - along, axis.tip + along, axis.width / 2)
    return draw(np.zeros(changes.solid.shape, np.uint8), around, changes.thumbnail.step, flat=False).view(np.bool_)


def _is_new(stack: StackPrediction, found: Sequence[StackPrediction]) -> bool:
    return not any(same_stack(stack.axis, other.axis) for other in found)


def _is_where(one: Axis, other: Axis) -> bool:
    return max(math.dist(one.foot, other.foot), math.dist(one.tip, other.tip)) < 0.25 * other.width
