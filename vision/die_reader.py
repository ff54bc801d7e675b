"""Reading the top of each ordinary die again, with a network that is for dice alone.

It gains by real photos, and there are none of the Arcade's dice. Of those it would only be surer, and no more right.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from models import PrintReaderOutput as Output
from vision.crops import Array
from vision.network import open_network, softmax
from vision.print_detector import PrintDetection
from vision.print_frames import PrintKind, cut_square, half_side
from vision.print_reader import FACES, PrintPrediction

_OWN_SAY = 0.7
"""The print reader has the rest, so that where the two disagree the face is a doubt."""
_SURE = 0.95
_TOP = 0.7
"""Of the width of a whole die, as a camera sees it."""


class DieReader:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "dice.onnx", threads)

    def reread(self, picture: Array, prints: Sequence[PrintPrediction]) -> list[PrintPrediction]:
        """The same prints, with better odds for the faces that have pips."""
        return [replace(found, faces=self._faces(picture, found)) if _has_pips(found) else found for found in prints]

    def _faces(self, picture: Array, found: PrintPrediction) -> Array:
        crop = cut_square(picture, found.frame)
        turns = np.stack([np.rot90(crop, turn) for turn in range(4)])
        own = self._network.run(None, {"crops": turns})[0][:, Output.FACE].mean(0)
        return softmax(_OWN_SAY * own + (1 - _OWN_SAY) * np.log(found.faces + 1e-9))


def top_alone(found: PrintPrediction, detections: Sequence[PrintDetection]) -> list[PrintDetection]:
    """Where to look again at a doubtful die. On a white one, the frame can spread over a side that is lit as well."""
    if not _has_pips(found) or _sureness(found) > _SURE:
        return []
    frame = found.frame * [[1], [_TOP], [_TOP]]
    frame[0, 1] -= (1 - _TOP) * half_side(found.frame)
    dice = (each for each in detections if each.kind is PrintKind.DIE)
    return [replace(min(dice, key=lambda each: math.dist(each.frame[0], found.frame[0])), frame=frame)]


def surest(found: PrintPrediction, again: Sequence[PrintPrediction]) -> PrintPrediction:
    """A second look counts only if it leaves no doubt."""
    return next((each for each in again if _sureness(each) > _SURE), found)


def _sureness(found: PrintPrediction) -> float:
    return float(found.real * found.faces.max())


def _has_pips(found: PrintPrediction) -> bool:
    return found.kind is PrintKind.DIE and FACES[found.faces.argmax()][0] == "standard"
