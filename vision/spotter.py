"""Finding where the cards, their corner indices, the dice and the token are."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models import Spotter
from vision.crops import Array
from vision.frames import Kind
from vision.network import chance, open_network
from vision.scaling import Scaler

_FAINTEST = 0.12
_CLEAR = 0.4
_WHOLE = 0.6
_MOST_SPOTS = 250
_HALF_MM = {Kind.INDEX: 8.0, Kind.CARD: 36.0, Kind.DIE: 8.0, Kind.TOKEN: 14.0}
BEST_PER_MM = 1.35
_CLOSE_ENOUGH = 1.3
_FIRST_LOOKS = (300, 800)


@dataclass(frozen=True)
class Spot:
    kind: Kind
    frame: Array
    half: float
    """The length of a half side, which is surer than their directions."""
    peak: float
    card_px: Array
    """Of an index, the middle of its card."""


class PrintSpotter:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "spotter.onnx", threads)

    def find(self, scaler: Scaler, per_mm: float | None = None) -> list[Spot]:
        """`per_mm` is the picture's scale, if the pyramids have shown it."""

        def look(scale: float) -> tuple[float, list[Spot]]:
            scale = min(scale, scaler.most)
            return scale, self.look(scaler, scale)

        coarse, fine = (size / scaler.side for size in _FIRST_LOOKS)
        far = look(coarse)
        scale, spots = max(far, look(BEST_PER_MM / per_mm if per_mm else fine), key=lambda s: _promise(s[1]))
        for _ in range(2):
            per_mm = _scale_of(spots)
            if not per_mm or abs(np.log(min(BEST_PER_MM / per_mm, scaler.most) / scale)) < np.log(_CLOSE_ENOUGH):
                break
            scale, spots = max((scale, spots), look(BEST_PER_MM / per_mm), key=lambda seen: _promise(seen[1]))
        # Too close a look breaks a card that has only a picture into several.
        return spots + [
            spot for spot in far[1] if spots is not far[1] and spot.kind is Kind.CARD and spot.peak > _WHOLE
        ]

    def look(self, scaler: Scaler, scale: float) -> list[Spot]:
        """One pass of the network."""
        scaled, back = scaler.at(scale)
        cells = self._network.run(None, {"picture": scaled[None]})[0][0]
        spots = []
        for kind, peaks in enumerate(chance(cells[Spotter.PEAKS])):
            highest = cv2.dilate(peaks, np.ones((5, 5) if kind == Kind.CARD else (3, 3), np.uint8))
            for row, column in zip(*np.nonzero((peaks > _FAINTEST) & (peaks == highest)), strict=True):
                cell = cells[:, row, column].astype(float)
                at = (np.array([column, row]) + 0.5 + cell[Spotter.OFFSET]) * Spotter.STRIDE
                half = Spotter.TYPICAL_HALF * np.exp(cell[Spotter.HALF])
                frame = np.r_[[at], cell[Spotter.SIDES].reshape(2, 2) * half] * back
                card_px = (at + cell[Spotter.CARD] * Spotter.CARD_UNIT * half) * back
                spots.append(Spot(Kind(kind), frame, float(half / scale), float(peaks[row, column]), card_px))
        return sorted(spots, key=lambda spot: -spot.peak)[:_MOST_SPOTS]


def _scale_of(spots: list[Spot]) -> float | None:
    """Pixels to a millimetre, by the usual sizes of things."""
    scales = [spot.half / _HALF_MM[spot.kind] for spot in spots if spot.peak > _CLEAR]
    return float(np.median(scales)) if scales else None


def _promise(spots: list[Spot]) -> float:
    return sum(spot.peak**3 for spot in spots)
