"""Detecting where the cards, their corner indices, the dice and the token are."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models import PrintDetectorOutput as Output
from vision.crops import Array
from vision.network import open_network, sigmoid
from vision.print_frames import PrintKind
from vision.scaling import Scaler

_FAINTEST = 0.12
_CLEAR = 0.4
_WHOLE = 0.45
_MOST_DETECTIONS = 250
_HALF_MM = {PrintKind.INDEX: 8.0, PrintKind.CARD: 36.0, PrintKind.DIE: 8.0, PrintKind.TOKEN: 14.0}
BEST_PER_MM = 1.35
_CLOSE_ENOUGH = 1.3
_FIRST_SIDES = (300, 800)
_CLOSE_UP_SIDE = 140
_SURE = 0.6
_LEAST_HALF_PX = 8
"""A print that the network sees smaller than this is still found, but badly framed."""
_NEARLY = 0.7


@dataclass(frozen=True)
class PrintDetection:
    kind: PrintKind
    frame: Array
    half: float
    """The length of a half side, which is surer than their directions."""
    peak: float
    card_px: Array
    """Of an index, the middle of its card."""


class PrintDetector:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "spotter.onnx", threads)

    def detect(self, scaler: Scaler, per_mm: float | None = None) -> list[PrintDetection]:
        """`per_mm` is the picture's scale, if the pyramids have shown it."""

        def attempt(scale: float) -> tuple[float, list[PrintDetection]]:
            scale = min(scale, scaler.most)
            return scale, self.detect_at(scaler, scale)

        coarse, fine = (size / scaler.side for size in _FIRST_SIDES)
        far = attempt(coarse)
        scale, detections = max(far, attempt(BEST_PER_MM / per_mm if per_mm else fine), key=lambda s: _promise(s[1]))
        for _ in range(2):
            per_mm = _scale_of(detections)
            if not per_mm or abs(np.log(min(BEST_PER_MM / per_mm, scaler.most) / scale)) < np.log(_CLOSE_ENOUGH):
                break
            rescaled = attempt(BEST_PER_MM / per_mm)
            if _promise(rescaled[1]) < _NEARLY * _promise(detections):
                break
            scale, detections = rescaled
        # Too large a scale breaks a card that has only a picture into several, and a die into its pips.
        whole = [each for each in far[1] if each.kind is PrintKind.CARD and each.peak > _WHOLE]
        for coarser, found in (far, attempt(_CLOSE_UP_SIDE / scaler.side)):
            dice = (each for each in found if each.kind is PrintKind.DIE and each.peak > _SURE)
            whole += [die for die in dice if die.half * coarser >= _LEAST_HALF_PX]
        return detections + [each for each in whole if all(each is not other for other in detections)]

    def detect_at(self, scaler: Scaler, scale: float) -> list[PrintDetection]:
        """One pass of the network."""
        scaled, back = scaler.at(scale)
        cells = self._network.run(None, {"picture": scaled[None]})[0][0]
        detections = []
        for kind, peaks in enumerate(sigmoid(cells[Output.PEAKS])):
            highest = cv2.dilate(peaks, np.ones((5, 5) if kind == PrintKind.CARD else (3, 3), np.uint8))
            for row, column in zip(*np.nonzero((peaks > _FAINTEST) & (peaks == highest)), strict=True):
                cell = cells[:, row, column].astype(float)
                at = (np.array([column, row]) + 0.5 + cell[Output.OFFSET]) * Output.STRIDE
                half = Output.TYPICAL_HALF * np.exp(cell[Output.HALF])
                frame = np.r_[[at], cell[Output.SIDES].reshape(2, 2) * half] * back
                card_px = (at + cell[Output.CARD] * Output.CARD_UNIT * half) * back
                detections.append(
                    PrintDetection(PrintKind(kind), frame, float(half / scale), float(peaks[row, column]), card_px)
                )
        return sorted(detections, key=lambda detection: -detection.peak)[:_MOST_DETECTIONS]


def _scale_of(detections: list[PrintDetection]) -> float | None:
    """Pixels to a millimetre, by the usual sizes of things."""
    scales = [detection.half / _HALF_MM[detection.kind] for detection in detections if detection.peak > _CLEAR]
    return float(np.median(scales)) if scales else None


def _promise(detections: list[PrintDetection]) -> float:
    return sum(detection.peak**3 for detection in detections)
