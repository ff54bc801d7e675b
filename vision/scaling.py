"""One picture at whatever scales the networks ask for."""

import cv2
import numpy as np

from models import MULTIPLE
from vision.crops import Array

_LARGEST_LOOK = 1400
"""A scaled picture's size is the side of a square of the same area."""


class Scaler:
    def __init__(self, picture: Array) -> None:
        self._size = np.array(picture.shape[1::-1])
        self.side = float(np.sqrt(self._size.prod()))
        self.most = _LARGEST_LOOK / self.side
        # Shrunk once, so that several scales of a large photo do not each pay for all its pixels.
        step = max(1, int(self.side / _LARGEST_LOOK))
        self._halves = [shrunk(picture, step)]

    def at(self, scale: float) -> tuple[Array, Array]:
        """Padded as the networks need it, with the factors that lead back to the picture's own pixels."""
        size = np.maximum(np.round(self._size * scale), 1).astype(int)
        # Halving takes OpenCV's fast path, and what is left is mild enough for the next fastest.
        while (np.array(self._halves[-1].shape[1::-1]) >= 2 * size).all():
            self._halves.append(cv2.resize(self._halves[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        source = next((half for half in reversed(self._halves) if half.shape[1] >= size[0]), self._halves[0])
        ratio = source.shape[1] / size[0]
        method = cv2.INTER_CUBIC if ratio < 1 else cv2.INTER_LINEAR if ratio < 1.4 else cv2.INTER_AREA
        right, below = (-size % MULTIPLE).tolist()
        scaled = cv2.resize(source, size.tolist(), interpolation=method)
        return cv2.copyMakeBorder(scaled, 0, below, 0, right, cv2.BORDER_REPLICATE), self._size / size


def shrunk(picture: Array, step: int) -> Array:
    return cv2.resize(picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA) if step > 1 else picture
