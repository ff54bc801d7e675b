"""Which part of a photo shows a disputed spot."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.core.state import FRAME_CORNERS, PhotoFrame
from rules.table import Point

_MARGIN_MM = 55.0
"""Room for the tallest piece, and for the spaces beside it."""
_SHAPE = 4 / 3


def crop(frame: PhotoFrame, spots: Sequence[Point]) -> tuple[int, int, int, int]:
    """Its left, top, width and height in pixels. The whole photo if the spots are not known, or not in it."""
    size = np.array(frame.size, float)
    if spots:
        to_pixels = cv2.getPerspectiveTransform(np.array(FRAME_CORNERS, "f"), np.array(frame.corners, "f"))
        around = np.array(spots)[:, None] + _MARGIN_MM * np.sign(FRAME_CORNERS)
        pixels = cv2.perspectiveTransform(around, to_pixels).reshape(-1, 2)
        low, high = pixels.min(0), pixels.max(0)
        if (high > np.maximum(low, 0)).all() and (low < size).all():
            width = max((high - low) * (1, _SHAPE))
            extent = np.minimum((width, width / _SHAPE), size)
            left, top = np.clip((low + high - extent) / 2, 0, size - extent)
            return round(left), round(top), round(extent[0]), round(extent[1])
    return 0, 0, *frame.size
