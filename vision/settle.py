"""When is the table worth reading? A test on thumbnails, cheap enough for every frame."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.photos import Picture

STILL_S = 0.7
LINGER_S = 4.0
"""How long to wait for something at the picture's edge to go away. After that it is a mug, or an elbow."""

_WIDTH = 192
"""A Small is four pixels wide at this width when 70 cm of table is in view."""
_LEAST_CHANGE = 0.07
"""As a share of a pixel's brightness."""
_SPECKLES = 3
"""How many pixels may differ with nothing moving. Compressed video goes on sharpening after a hand has left."""
_ARM_AREA = 0.015
_MARGIN = 0.1

Thumbnail = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class _Spell:
    """A time without movement. Frames are compared with its first, so that a slow hand still counts as moving."""

    first: Thumbnail
    since: float


class Settler:
    def __init__(self, still_s: float = STILL_S) -> None:
        self._still_s = still_s
        self._whole: _Spell | None = None
        self._middle: _Spell | None = None
        self._last_read: Thumbnail | None = None
        self.moving = False

    def reset(self) -> None:
        """Forget the last reading, so that the next still table counts as changed."""
        self._last_read = None

    def offer(self, picture: Picture, seconds: float) -> bool:
        """True, once, when the table has come to rest and differs from the last frame that this was true of."""
        now = _thumbnail(picture)
        compared: dict[int, Mask] = {}

        def since(earlier: Thumbnail) -> Mask:
            if id(earlier) not in compared:
                compared[id(earlier)] = _differences(earlier, now)
            return compared[id(earlier)]

        whole, middle = self._whole, self._middle
        if whole is None or since(whole.first).sum() > _SPECKLES:
            self._whole = whole = _Spell(now, seconds)
        if middle is None or _middle(since(middle.first)).sum() > _SPECKLES:
            self._middle = middle = _Spell(now, seconds)
        all_still = seconds - whole.since >= self._still_s
        lingered = seconds - middle.since >= LINGER_S
        self.moving = not (all_still or lingered)
        if self.moving:
            return False
        if self._last_read is not None:
            changed = since(self._last_read)
            if not (changed if all_still else _middle(changed)).any() or (_reaches_in(changed) and not lingered):
                return False
        # With all three the same, a table at rest costs one comparison a frame.
        self._last_read, self._whole, self._middle = now, _Spell(now, whole.since), _Spell(now, middle.since)
        return True


def _thumbnail(picture: Picture) -> Thumbnail:
    """In logarithms, where a change of light adds the same everywhere. The offset quietens noise in the dark."""
    height, width = picture.shape[:2]
    size = (_WIDTH, max(round(_WIDTH * height / width), 8))
    # Averaging every pixel of a large frame would cost more than all the rest.
    coarse = cv2.resize(picture, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
    return np.log(cv2.resize(coarse, size, interpolation=cv2.INTER_AREA) + np.float32(24))


def _differences(before: Thumbnail, after: Thumbnail) -> Mask:
    if before.shape != after.shape:
        return np.ones(after.shape[:2], bool)
    change = after - before
    # A flickering lamp and a rolling shutter brighten whole rows.
    sample = np.sort(change[:, ::3], axis=1)
    change -= np.tile(sample[:, sample.shape[1] // 2], change.shape[1]).reshape(change.shape)
    amount = np.abs(cv2.blur(change, (2, 2)))
    if amount.max() <= _LEAST_CHANGE:
        return np.zeros(after.shape[:2], bool)
    # A camera that trembles moves every edge by a fraction of a pixel.
    edges = cv2.morphologyEx(np.minimum(before, after), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    noise = float(np.median(amount[::3, ::3]))
    return np.maximum.reduce(cv2.split(amount - 0.12 * edges)) > max(_LEAST_CHANGE, 9 * noise)


def _middle(mask: Mask) -> Mask:
    rows, columns = (max(round(_MARGIN * length), 1) for length in mask.shape)
    return mask[rows:-rows, columns:-columns]


def _reaches_in(changed: Mask) -> bool:
    """Is there a large change that touches the picture's edge, as an arm must?"""
    _, _, blobs, _ = cv2.connectedComponentsWithStats(changed.astype(np.uint8))
    rows, columns = changed.shape
    return any(
        area > _ARM_AREA * changed.size and (left == 0 or top == 0 or left + width == columns or top + height == rows)
        for left, top, width, height, area in blobs[1:]
    )
