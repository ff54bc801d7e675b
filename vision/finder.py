"""Finding where the stacks are, at whatever scale the picture shows them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models import Finder
from vision.crops import Axis
from vision.network import chance, open_network
from vision.scaling import Scaler

BEST_WIDTH = 26.0
_FAINTEST = 0.15
"""Weak peaks are kept, because the stack reader has the last word."""
_CLEAR = 0.4
_MOST_FINDS = 150
_CLOSE_ENOUGH = 1.25
_FIRST_LOOKS = (200, 480)
_LAST_LOOK = 1000


@dataclass(frozen=True)
class Find:
    axis: Axis
    peak: float
    flat: float
    """Log odds."""


class StackFinder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "finder.onnx", threads)

    def find(self, scaler: Scaler, width: float | None = None) -> list[Find]:
        """`width` is how many pixels wide a middling piece was last time, which saves the search for a scale."""

        def look(scale: float) -> tuple[float, list[Find]]:
            scale = min(scale, scaler.most)
            return scale, self.look(scaler, scale)

        scale, finds = look(BEST_WIDTH / width) if width else (0.0, [])
        if not _middling_width(finds):
            looks = (look(size / scaler.side) for size in _FIRST_LOOKS)
            scale, finds = max(looks, key=lambda seen: _promise(seen[1]))
        if not _middling_width(finds) and scaler.side > _FIRST_LOOKS[-1]:
            scale, finds = look(_LAST_LOOK / scaler.side)
        for _ in range(2):
            width = _middling_width(finds)
            if not width or abs(np.log(min(BEST_WIDTH / width, scaler.most) / scale)) < np.log(_CLOSE_ENOUGH):
                break
            scale, finds = look(BEST_WIDTH / width)
        return finds

    def look(self, scaler: Scaler, scale: float) -> list[Find]:
        """One pass of the network."""
        scaled, back = scaler.at(scale)
        cells = self._network.run(None, {"picture": scaled[None]})[0][0]
        peaks = chance(cells[Finder.PEAK])
        rows, columns = np.nonzero((peaks > _FAINTEST) & (peaks == cv2.dilate(peaks, np.ones((3, 3), np.uint8))))
        finds = []
        for row, column in zip(rows, columns, strict=True):
            cell = cells[:, row, column].astype(float)
            at = (np.array([column, row]) + 0.5 + cell[Finder.OFFSET]) * Finder.STRIDE * back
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
