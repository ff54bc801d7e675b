"""Towers that the stack reader gets wrong by itself: two in line taken for one, and miscounted piles of equals."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.pieces import RISE_MM, Size
from vision.crops import Array, Axis
from vision.filtering import is_likely, same_stack
from vision.stack_detector import StackDetection
from vision.stack_reader import EQUAL_WIDTHS, StackPrediction, StackReader

_SAME_FOOT, _OTHER_TIP = 0.2, 0.5
"""In base widths."""
_GUESSED_LENGTHS = (1.1, 1.5)
_AS_A_PEAK = 0.6
_LEAST_CHANCE = 0.03


def parted(reader: StackReader, picture: Array, stacks: Sequence[StackPrediction]) -> list[StackPrediction]:
    """A stack with a tip of its own, at the foot of a taller one, means that the rest is another stack behind it."""
    likely, result = list(filter(is_likely, stacks)), []
    for whole in stacks:
        front = next((part for part in likely if _is_front_of(part, whole)), None) if is_likely(whole) else None
        result.append((front and _behind(reader, picture, front, whole)) or whole)
    return result


def recounted(stack: StackPrediction, were: Sequence[StackPrediction]) -> StackPrediction:
    """Under a mounted camera, how far the tip of a pile of equals has moved counts it better than its rims do."""
    axis, count = stack.axis, len(stack.widths)
    old = next((old for old in were if math.dist(old.axis.foot, axis.foot) < _SAME_FOOT * axis.width), None)
    if not old or old is stack or max(old.flat, stack.flat) > 0 or old.heights.max() < 0.9:
        return stack
    widths, colours = np.r_[old.widths, stack.widths], np.r_[old.colours, stack.colours].argmax(1)
    if widths.max() > EQUAL_WIDTHS * widths.min() or colours.min() != colours.max():
        return stack
    # The three sizes bound the rise from one piece to the next, which is the same for all.
    rises = [old.axis.length * RISE_MM / (size.height_mm + (len(old.widths) - 1) * RISE_MM) for size in Size]
    counts = {len(old.widths) + round((axis.length - old.axis.length) / rise) for rise in rises}
    if counts != {count - 1} or count < 2 or stack.heights[count - 2] < _LEAST_CHANCE:
        return stack
    heights = stack.heights.copy()
    heights[[count - 2, count - 1]] = heights[[count - 1, count - 2]]
    layers = {name: getattr(stack, name)[1:] for name in ("widths", "colours", "sizes", "steps")}
    return replace(stack, heights=heights, rivals=(), **layers)


def _is_front_of(part: StackPrediction, whole: StackPrediction) -> bool:
    """Whether the lowest layers of `whole` are really all of `part`, or the top of it."""
    width, narrowest = part.axis.width, whole.widths.min()
    rooted = part.axis.distance_to(whole.axis.foot) < _SAME_FOOT * width and whole.axis.width < EQUAL_WIDTHS * width
    beyond = part.axis.distance_to(whole.axis.tip) > _OTHER_TIP * width and whole.axis.tip[1] < part.axis.tip[1]
    return rooted and beyond and max(part.flat, whole.flat) < 0 and whole.axis.width > EQUAL_WIDTHS * narrowest


def _behind(
    reader: StackReader, picture: Array, front: StackPrediction, whole: StackPrediction
) -> StackPrediction | None:
    tip, width = whole.axis.tip, float(whole.widths[whole.widths * EQUAL_WIDTHS < whole.axis.width].max())
    down = (whole.axis.foot - tip) / whole.axis.length
    detections = [
        StackDetection(Axis(tip + down * width * length, tip, width), _AS_A_PEAK, whole.flat)
        for length in _GUESSED_LENGTHS
    ]
    apart = (
        each for each in reader.read(picture, detections) if is_likely(each) and not same_stack(each.axis, front.axis)
    )
    return max(apart, key=lambda each: each.real * each.heights.max(), default=None)
