"""What stacks cover of a picture's thumbnail."""

import cmath
import math
from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from rules.pieces import Size, base_heights
from vision.changes import Changes
from vision.crops import Array, Axis
from vision.stack_reader import StackPrediction

LENGTH = 1.7
"""Of a piece, in base widths."""
_RIM = [cmath.rect(0.58, eighth * math.pi / 4) for eighth in range(8)]


def silhouettes(stacks: Iterable[StackPrediction], changes: Changes) -> Array:
    canvas = np.zeros(changes.solid.shape, np.uint8)
    for stack in stacks:
        draw(canvas, stack.axis, changes.thumbnail.step, stack.flat > 0)
        if len(stack.widths) > 1:
            _draw_upper_layers(canvas, stack, changes.thumbnail.step)
    return canvas.view(np.bool_)


def _draw_upper_layers(canvas: Array, stack: StackPrediction, step: int) -> None:
    """Each from its base to the stack's tip. A tower is wider near its top than one cone would be."""
    sizes, (foot, tip) = [Size(index + 1) for index in stack.sizes.argmax(1).tolist()], stack.axis.ends
    heights = base_heights(sizes)
    for height, width in zip(heights[1:], stack.widths[1:].tolist(), strict=True):
        base = foot + (tip - foot) * height / (heights[-1] + sizes[-1].height_mm)
        cv2.fillConvexPoly(canvas, _outline(base, tip, width, step, bool(stack.flat > 0)), 1)


def draw(canvas: Array, axis: Axis, step: int, flat: bool, value: int = 1) -> Array:
    return cv2.fillConvexPoly(canvas, _outline(*axis.ends, axis.width, step, bool(flat)), value)


@lru_cache(maxsize=1024)
def _outline(foot: complex, tip: complex, width: float, step: int, flat: bool) -> Array:
    """A base is an oval across the axis, and the more of its length a flat piece shows, the thinner."""
    length = abs(tip - foot)
    along = (tip - foot) / max(length, 1e-6)
    depth = math.sqrt(max(1 - (length / width / LENGTH) ** 2, 0.02)) if flat else 0.75
    rim = (foot + width * (each - (1 - depth) * (each * along.conjugate()).real * along) for each in _RIM)
    corners = [(round(each.real / step - 0.5), round(each.imag / step - 0.5)) for each in (*rim, tip)]
    return cv2.convexHull(np.array(corners, np.int32))
