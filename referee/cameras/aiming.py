"""Whether a camera's view will do, in words for whoever is setting it up."""

import math
from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np

from vision.doubts import NARROWEST_PX, is_dark
from vision.motion import Levels, thumbnail
from vision.photos import Picture
from vision.reading import Reading

DARK = "The camera's picture is too dark. Put more light on the table."
SHAKING = "The camera is shaking. Stand it on something firm, and let go."
EMPTY = "No pyramids are in view. Set some out, and point the camera at them."
CUT_OFF = "Some pieces are at the edge of the picture. Turn the camera, or move it back, until all are in view."
TOO_LOW = "The camera is too low, so pieces will hide each other. Raise it and tilt it down."
TOO_STEEP = "The camera looks down too steeply to read towers. Move it to the side."
TOO_FAR = "The camera is too far away. Bring it closer."

_ELEVATIONS = 35, 75
_EDGE = 0.015
"""As a share of the picture's longer side."""
_SHAKE_PX, _CLEAR_SHIFT = 0.6, 0.15
"""On a thumbnail, and the least strength of correlation that shows a shift of the whole picture."""
_LEAST_LEVELS = 10
_RECENT, _MOST_SHAKEN = 8, 3


class Aim:
    """Darkness and shaking show in each preview. The rest needs a reading, and so a table at rest."""

    def __init__(self) -> None:
        self.pyramids: int | None = None
        """In the last reading, once there has been one."""
        self._dark, self._shaken = False, deque[bool](maxlen=_RECENT)
        self._last: Levels | None = None
        self._of_the_reading: list[str] = []

    def see_preview(self, picture: Picture) -> None:
        last, now = self._last, thumbnail(picture).mean(2)
        self._last, self._dark = now, is_dark(picture)
        if last is None or last.shape != now.shape:
            return
        window = cv2.createHanningWindow(now.shape[::-1], cv2.CV_32F)
        shift, strength = cv2.phaseCorrelate(last * window, now * window)
        # Two blank pictures correlate at any shift.
        differs = not self._dark and np.abs(now - last).max() > _LEAST_LEVELS
        self._shaken.append(bool(differs) and strength > _CLEAR_SHIFT and math.hypot(*shift) > _SHAKE_PX)

    def see_reading(self, reading: Reading) -> None:
        self._of_the_reading = list(_faults(reading))
        self.pyramids = sum(len(stack.pieces) for stack in reading.seen_stacks)

    def faults_of_the_video(self) -> list[str]:
        return [DARK] * self._dark + [SHAKING] * (sum(self._shaken) > _MOST_SHAKEN)

    def advice(self) -> list[str]:
        """A reading of a picture that is dark or shaking would mislead."""
        return self.faults_of_the_video() or self._of_the_reading


def _faults(reading: Reading) -> Iterator[str]:
    if not reading.seen_stacks:
        yield from [EMPTY] * (not reading.prints)
        return
    size = np.array(reading.camera.size)
    outlines = np.concatenate([stack.outline_px for stack in reading.seen_stacks])
    if min(outlines.min(), (size - outlines).min()) < _EDGE * size.max():
        yield CUT_OFF
    if reading.camera.elevation < _ELEVATIONS[0]:
        yield TOO_LOW
    if reading.camera.elevation > _ELEVATIONS[1]:
        yield TOO_STEEP
    if np.median([piece.base_px for stack in reading.seen_stacks for piece in stack.pieces]) < NARROWEST_PX:
        yield TOO_FAR
