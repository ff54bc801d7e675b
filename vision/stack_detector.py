"""Detecting where the stacks are, at whatever scale the picture shows them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models import StackDetectorOutput as Output
from vision.crops import Array, Axis
from vision.network import open_network, sigmoid
from vision.scaling import Scaler

BEST_WIDTH = 26.0
_FAINTEST = 0.15
"""Weak peaks are kept, because the stack reader has the last word."""
_CLEAR = 0.4
_ANOTHER = 0.9
"""How far its ends must be from those of any stronger cell, in base widths."""
_MOST_DETECTIONS = 150
_CLOSE_ENOUGH = 1.25
_FIRST_SIDES = (200, 480)
_LAST_SIDE = 1000


@dataclass(frozen=True)
class StackDetection:
    axis: Axis
    peak: float
    flat: float
    """Log odds."""


class StackDetector:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "finder.onnx", threads)

    def detect(self, scaler: Scaler, width: float | None = None) -> list[StackDetection]:
        """`width` is how many pixels wide a middling piece was last time, which saves the search for a scale."""

        def attempt(scale: float) -> tuple[float, list[StackDetection]]:
            scale = min(scale, scaler.most)
            return scale, self.detect_at(scaler, scale)

        scale, detections = attempt(BEST_WIDTH / width) if width else (0.0, [])
        if not _middling_width(detections):
            attempts = (attempt(size / scaler.side) for size in _FIRST_SIDES)
            scale, detections = max(attempts, key=lambda seen: _promise(seen[1]))
        if not _middling_width(detections) and scaler.side > _FIRST_SIDES[-1]:
            scale, detections = attempt(_LAST_SIDE / scaler.side)
        for _ in range(2):
            width = _middling_width(detections)
            if not width or abs(np.log(min(BEST_WIDTH / width, scaler.most) / scale)) < np.log(_CLOSE_ENOUGH):
                break
            scale, detections = attempt(BEST_WIDTH / width)
        return detections

    def detect_at(self, scaler: Scaler, scale: float) -> list[StackDetection]:
        """One pass of the network."""
        scaled, back = scaler.at(scale)
        cells = self._network.run(None, {"picture": scaled[None]})[0][0]
        peaks = sigmoid(cells[Output.PEAK])
        highest = peaks == cv2.dilate(peaks, np.ones((3, 3), np.uint8))
        rows, columns = np.nonzero(peaks > np.where(highest, _FAINTEST, _CLEAR))
        found, peaks, highest = cells[:, rows, columns].T.astype(float), peaks[rows, columns], highest[rows, columns]
        at = (np.c_[columns, rows] + 0.5 + found[:, Output.OFFSET]) * Output.STRIDE * back
        widths = Output.TYPICAL_WIDTH * np.exp(found[:, Output.WIDTH]) / scale
        feet, tips = (at + found[:, end] * widths[:, None] for end in (Output.FOOT, Output.TIP))
        return [
            StackDetection(Axis(feet[n], tips[n], float(widths[n])), float(peaks[n]), found[n, Output.FLAT])
            for n in _one_for_each(np.c_[feet, tips], widths, peaks, highest)
        ]


def _one_for_each(ends: Array, widths: Array, peaks: Array, highest: Array) -> list[int]:
    """The cells that are `highest` round about, and those beside them that tell of another stack. Strongest first.

    The peak of a piece that lies behind another runs into that one's.
    """
    chosen, told_of = list[int](), np.zeros(len(peaks), bool)
    for index in np.argsort(-peaks).tolist():
        if len(chosen) < _MOST_DETECTIONS and (highest[index] or not told_of[index]):
            chosen.append(index)
            told_of |= np.linalg.norm(ends - ends[index], axis=1) < _ANOTHER * widths[index]
    return chosen


def _middling_width(detections: list[StackDetection]) -> float | None:
    widths = [detection.axis.width for detection in detections if detection.peak > _CLEAR]
    return float(np.median(widths)) if widths else None


def _promise(detections: list[StackDetection]) -> float:
    """Wide ones count for more, since too large a scale shows little pyramids in the corners of big ones."""
    return sum(detection.peak**4 * detection.axis.width for detection in detections)
