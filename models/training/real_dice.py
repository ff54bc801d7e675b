"""Real dice as scenes, in other colours than they came in."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

import models
from models.training.print_scenes import PrintScene
from models.training.real_photos import is_coloured, real_photos
from simulator.stage import Print
from simulator.surfaces import any_colour
from vision.crops import Array
from vision.print_detector import PrintDetection
from vision.print_frames import PrintKind, half_side
from vision.print_reader import PrintReader

_ALL_LABELLED = 24
"""In a photo with more dice than this, the labellers left some out."""
_COLOURED_WORTH = 3


@cache
def real_dice(photos: Path | None) -> list[PrintScene]:
    """A scene comes up as often as it is worth."""
    reader, scenes = PrintReader(models.FOLDER, threads=1), []
    for picture, boxes in real_photos(photos).dice:
        scene = PrintScene(picture, tuple(_squared(reader, picture, boxes)), boxes, len(boxes) <= _ALL_LABELLED)
        scenes += [scene] * (_COLOURED_WORTH if is_coloured(picture) else 1)
    return scenes


def _squared(reader: PrintReader, picture: Array, boxes: tuple[Print, ...]) -> Iterator[Print]:
    """The frame of each die's top as the shipped reader finds it, where that agrees with the labellers' box."""
    for box in boxes:
        half = half_side(box.frame)
        for found in reader.read(picture, [PrintDetection(PrintKind.DIE, box.frame, half, 0.9, box.frame[0])]):
            if np.hypot(*(found.frame[0] - box.frame[0])) < 0.6 * half and 0.6 < half_side(found.frame) / half < 1.3:
                box = Print(box.thing, found.frame, box.shown)
        yield box


def recoloured(rng: Generator, picture: Array) -> Array:
    if is_coloured(picture):
        return np.ascontiguousarray(picture[..., rng.permutation(3)]) if rng.random() < 0.6 else picture
    if rng.random() < 0.25:
        return picture
    # Three colours from dark to light give the dice, their pips and the table one each.
    shades = np.array([any_colour(rng) * rng.uniform(0, 0.5), any_colour(rng) * 0.5 + 0.2, any_colour(rng) * 0.4 + 0.6])
    table = [np.interp(np.arange(256), (0, rng.uniform(70, 180), 255), 255 * channel) for channel in shades.T]
    return cv2.LUT(picture, np.dstack(table).astype(np.uint8))
