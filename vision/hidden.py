"""The part of a picture that hands hide."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.table import Point
from vision.crops import Array, Axis
from vision.photos import turned
from vision.video_frames import Mask


@dataclass(frozen=True)
class Hidden:
    mask: Array
    """A thumbnail, with 1 where the picture is hidden."""
    size: tuple[int, int]
    """Of the picture."""

    @staticmethod
    def of(mask: Mask, rotation: int, size: tuple[int, int]) -> "Hidden":
        """For the picture once it has been turned, and so has this size."""
        return Hidden(turned(mask.astype(np.uint8), rotation), size)

    def holds(self, px: Point | Array) -> bool:
        shape = np.array(self.mask.shape[::-1])
        column, row = np.clip(np.multiply(px, shape) / self.size, 0, shape - 1).astype(int)
        return bool(self.mask[row, column])

    def covers(self, axis: Axis) -> bool:
        return any(map(self.holds, (axis.foot, axis.middle, axis.tip)))

    def scaled(self, like: Array) -> Mask:
        return cv2.resize(self.mask, like.shape[1::-1], interpolation=cv2.INTER_NEAREST).view(np.bool_)

    def outlines_among(self, things: Sequence[Point | Array]) -> list[Array]:
        """In pixels, each hidden part that lies over these spots or between them."""
        if not things:
            return []
        scale = np.divide(self.size, self.mask.shape[::-1])
        hull = cv2.convexHull((np.array(things) / scale).astype(np.int32))
        among = cv2.fillConvexPoly(np.zeros_like(self.mask), hull, 1)
        outlines = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [
            (cv2.approxPolyDP(outline, 1, closed=True)[:, 0] + 0.5) * scale
            for outline in outlines
            if (cv2.drawContours(np.zeros_like(among), [outline], -1, 1, cv2.FILLED) & among).any()
        ]
