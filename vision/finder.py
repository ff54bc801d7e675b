"""Finding where the stacks are, at whatever scale the picture shows them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models import Finder
from vision.crops import Array, Axis
from vision.network import chance, open_network

_FAINTEST = 0.15
"""Weak peaks are kept, because the stack reader has the last word."""
_CLEAR = 0.4
_MOST_FINDS = 150
_BEST_WIDTH = 26.0
_CLOSE_ENOUGH = 1.25
_FIRST_LOOKS = (200, 480)
_LAST_LOOK = 1000
_LARGEST_LOOK = 1400
"""A look's size is the side of a square of the same area."""


@dataclass(frozen=True)
class Find:
    axis: Axis
    peak: float
    flat: float
    """Log odds."""


class StackFinder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "finder.onnx", threads)

    def find(self, picture: Array, width: float | None = None) -> list[Find]:
        """`width` is how many pixels wide a middling piece was last time, which saves the search for a scale."""
        side = float(np.sqrt(picture.shape[0] * picture.shape[1]))
        # Shrunk once, so that several looks at a large photo do not each pay for all its pixels.
        step = max(1, int(side / _LARGEST_LOOK))
        small = (
            cv2.resize(picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA) if step > 1 else picture
        )

        def look(scale: float) -> tuple[float, list[Find]]:
            scale = min(scale, _LARGEST_LOOK / side)
            return scale, self.look(small, scale, picture.shape[1::-1])

        scale, finds = look(_BEST_WIDTH / width) if width else (0.0, [])
        if not _middling_width(finds):
            scale, finds = max((look(size / side) for size in _FIRST_LOOKS), key=lambda seen: _promise(seen[1]))
        if not _middling_width(finds) and side > _FIRST_LOOKS[-1]:
            scale, finds = look(_LAST_LOOK / side)
        for _ in range(2):
            width = _middling_width(finds)
            if not width or abs(np.log(min(_BEST_WIDTH / width, _LARGEST_LOOK / side) / scale)) < np.log(_CLOSE_ENOUGH):
                break
            scale, finds = look(_BEST_WIDTH / width)
        return finds

    def look(self, picture: Array, scale: float, stands_for: tuple[int, ...] | None = None) -> list[Find]:
        """One pass of the network. `stands_for` is the size of the original, if the picture has been shrunk."""
        full_size = np.array(stands_for or picture.shape[1::-1])
        size = np.maximum(np.round(full_size * scale), 1).astype(int)
        shrinking = size[0] < picture.shape[1]
        scaled = cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)
        right, below = (-size % Finder.MULTIPLE).tolist()
        padded = cv2.copyMakeBorder(scaled, 0, below, 0, right, cv2.BORDER_REPLICATE)
        cells = self._network.run(None, {"picture": padded[None]})[0][0]
        peaks = chance(cells[Finder.PEAK])
        rows, columns = np.nonzero((peaks > _FAINTEST) & (peaks == cv2.dilate(peaks, np.ones((3, 3), np.uint8))))
        finds = []
        for row, column in zip(rows, columns, strict=True):
            cell = cells[:, row, column].astype(float)
            at = (np.array([column, row]) + 0.5 + cell[Finder.OFFSET]) * Finder.STRIDE * full_size / size
            width = Finder.TYPICAL_WIDTH * float(np.exp(cell[Finder.WIDTH])) / scale
            axis = Axis(at + cell[Finder.FOOT] * width, at + cell[Finder.TIP] * width, width)
            finds.append(Find(axis, float(peaks[row, column]), cell[Finder.FLAT]))
        return sorted(finds, key=lambda find: -find.peak)[:_MOST_FINDS]


def _middling_width(finds: list[Find]) -> float | None:
    widths = [find.axis.width for find in finds if find.peak > _CLEAR]
    return float(np.median(widths)) if widths else None


def _promise(finds: list[Find]) -> float:
    """Wide finds count for more, since too close a look sees little pyramids in the corners of big ones."""
    return sum(find.peak**4 * find.axis.width for find in finds)
