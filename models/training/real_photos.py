"""Real photographs to train on: labelled dice, and surfaces with no pyramid on them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rules.table import Die
from simulator.stage import Print
from vision.crops import Array
from vision.photos import load_photo

KEPT_APART = ("IMG_20191209", "IMG_06")
"""Shoots that nothing trains on, by how their files' names begin."""
TRAY_KEPT_APART = ("PXL_20240219_1918", "PXL_20240219_19222")
"""The one shoot in colour is too useful to lose, so only these two stretches of it are left out."""

_SAMPLES = "astronaut coffee chelsea rocket brick grass gravel page text coins camera immunohistochemistry"
_BOX_OVER_TOP = 1.27


class Boxed(Print):
    """A real die. Its frame comes from an upright box, which says little of how its top lies."""


@dataclass(frozen=True)
class RealPhotos:
    dice: tuple[tuple[Array, tuple[Print, ...]], ...]
    diceless: tuple[Array, ...]
    surfaces: tuple[Array, ...]
    """Those, and some with dice."""


@cache
def real_photos(folder: Path | None) -> RealPhotos:
    """`folder` is laid out as the model card says. Without one there are only scikit-image's samples."""
    import skimage.data

    samples = tuple(getattr(skimage.data, name)() for name in _SAMPLES.split())
    if folder is None:
        return RealPhotos((), samples, samples)
    labels = json.loads((folder / "dice/labels.json").read_bytes())
    dice = tuple(
        (load_photo(folder / "dice" / name), tuple(map(_boxed, boxes)))
        for name, boxes in sorted(labels.items())
        if not name.startswith(KEPT_APART + TRAY_KEPT_APART)
    )
    # The frames of hands are all of one table, and the samples are few but varied.
    paths = [*sorted(folder.glob("coins/*.jpg")), *sorted(folder.glob("hands/*.jpg"))[::4]]
    diceless = (*map(load_photo, paths), *samples * 3)
    in_colour = tuple(picture for picture, _ in dice if is_coloured(picture))
    return RealPhotos(dice, diceless, (*diceless, *in_colour, *(picture for picture, _ in dice[::20])))


def is_coloured(picture: Array) -> bool:
    return bool(np.ptp(picture[::8, ::8], axis=2).mean() > 4)


def _boxed(label: dict) -> Print:
    frame = np.r_[[label["px"]], np.diag(label["size"]) / 2 / _BOX_OVER_TOP]
    return Boxed(Die("standard", label["face"], (0, 0)), frame, shown=1.0)
