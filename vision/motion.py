"""Where two frames really differ, once the camera's noise and the room's light are allowed for."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.photos import Picture
from vision.video_frames import Mask

Levels = NDArray[np.float32]

_PIXELS = 192 * 144
"""In a thumbnail. A Small is then four pixels wide when 70 cm of table is in view."""
_DARK = 32.0
"""Added to a level before a change is measured against it, since the dark is all noise."""
_LEAST_CHANGE = 0.08
_ABOVE_NOISE = 5.0
_LEARNING_RATE = 0.1
_DEEPEST_SHADE = 0.55
_SHADE_PX = 4
_TREMBLE = 0.2
"""A camera that trembles moves every edge by this share of a pixel."""
_SPECKLE = 3
"""So many pixels may differ with nothing moving. Compressed video goes on sharpening after a hand has left."""


def thumbnail(picture: Picture) -> Levels:
    rows, columns = picture.shape[:2]
    scale = (_PIXELS / (rows * columns)) ** 0.5
    width, height = (max(round(side * scale / _SHADE_PX), 2) * _SHADE_PX for side in (columns, rows))
    # Averaging every pixel of a large frame would cost more than all the rest.
    coarse = cv2.resize(picture, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.blur(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32), (2, 2))


class MotionDetector:
    """For one camera, whose noise it learns pixel by pixel."""

    def __init__(self) -> None:
        self._noise: Levels | None = None

    def moved(self, before: Levels, after: Levels) -> Mask:
        """As `differences`, for frames so close together that what did not move shows the noise."""
        amount = difference(before, after)
        if self._noise is None:
            self._noise = np.full_like(amount, np.median(amount[::3, ::3]))
        moved = self._beyond_noise(amount, before, after)
        quiet = ~grown(moved, 3) if moved.any() else ~moved
        # The median says how noisy the camera is even when it has become so noisy that no pixel seems quiet.
        usual = float(np.median(amount[::3, ::3]))
        cv2.accumulateWeighted(np.where(quiet, amount, usual).astype(np.float32), self._noise, _LEARNING_RATE)
        return moved

    def differences(self, before: Levels, after: Levels) -> Mask:
        return self._beyond_noise(difference(before, after), before, after)

    def _beyond_noise(self, amount: Levels, before: Levels, after: Levels) -> Mask:
        limit = np.maximum(_LEAST_CHANGE, _ABOVE_NOISE * (0 if self._noise is None else self._noise))
        if not (mask := amount > limit).any():
            return mask
        mask = amount - _TREMBLE * np.minimum(edges(before), edges(after)) > limit
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        return mask & (stats[:, cv2.CC_STAT_AREA] > _SPECKLE)[labels]


def gains(before: Levels, after: Levels) -> Levels:
    """By how much exposure and white balance have scaled each channel."""
    return np.median(((after[::7, ::7] + 4) / (before[::7, ::7] + 4)).reshape(-1, 3), 0)


def edges(levels: Levels) -> Levels:
    """How much the level changes across each pixel, in the units of a difference."""
    steps = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return _largest(steps / (levels + _DARK))


def shared_grain(before: Levels, after: Levels, part: Mask) -> float:
    """The correlation of their fine detail in that part. New light keeps it near 1, and an arm does not."""
    logs = (np.log(each.sum(2) + _DARK) for each in (before, after))
    old, new = ((each - cv2.GaussianBlur(each, (0, 0), _SHADE_PX / 2))[part] for each in logs)
    return float(old @ new / (np.linalg.norm(old) * np.linalg.norm(new) + 1e-6))


def grown(mask: Mask, pixels: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), _disc(pixels)).view(np.bool_)


def closed(mask: Mask, pixels: int) -> Mask:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, _disc(pixels)).view(np.bool_)


def parts_touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected parts of `mask` that hold any of `seeds`."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    return mask & (np.bincount(labels[seeds], minlength=count) > 0)[labels]


def difference(before: Levels, after: Levels) -> Levels:
    """As a share of the pixel's level, in the channel that changed most."""
    expected = _relit(before, after)
    return _largest(cv2.absdiff(expected, after) / (cv2.max(expected, after) + _DARK))


def _relit(before: Levels, after: Levels) -> Levels:
    """`before` in the light of `after`, with any soft shadow or band of flicker."""
    size, overall = np.array(before.shape[1::-1]), gains(before, after)
    old, new = (
        cv2.resize(each, (size // _SHADE_PX).tolist(), interpolation=cv2.INTER_AREA) + 4 for each in (before, after)
    )
    shade = cv2.medianBlur(new.sum(2) / (old @ overall), 5).clip(_DEEPEST_SHADE, 1 / _DEEPEST_SHADE)
    light = cv2.resize(shade[..., None] * overall, size.tolist(), interpolation=cv2.INTER_LINEAR)
    return np.minimum(before * light, 255)


def _largest(channels: Levels) -> Levels:
    red, green, blue = cv2.split(channels)
    return cv2.max(red, cv2.max(green, blue))


def _disc(radius: int) -> NDArray[np.uint8]:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
