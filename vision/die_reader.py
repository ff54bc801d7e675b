"""Reading the top of each ordinary die again, with a network that is for dice alone.

It gains by real photos, and there are none of the Arcade's dice. Of those it would only be surer, and no more right.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from models import PrintReaderOutput as Output
from vision.crops import Array
from vision.network import open_network, softmax
from vision.print_frames import PrintKind, cut_square
from vision.print_reader import FACES, PrintPrediction

_OWN_SAY = 0.7
"""The print reader has the rest, so that where the two disagree the face is a doubt."""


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


def _has_pips(found: PrintPrediction) -> bool:
    return found.kind is PrintKind.DIE and FACES[found.faces.argmax()][0] == "standard"
