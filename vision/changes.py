"""What differs between two pictures from a mounted camera, so that only that need be read again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.crops import Array, Axis
from vision.hidden import Hidden

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the picture's pixels."""

_PIXELS_A_PIECE = 8
_FAINTEST = 7.0
"""The least change of level that counts. A black piece on dark cloth makes little more."""
_ABOVE_NOISE = 6.0
_SHADES = (0.7, 1.4)
_SHADOW_TINT, _SHADOW_DEPTH = 0.45, 0.7
"""The most that a shadow changes the log of one channel against another, and of them all."""
_DARK = 8
"""Added to levels, or noise would be a large ratio in the dark."""
_MOST_CHANGED = 0.2
_UNLIKE_ANY = 1000.0
_CONTEXT = 1.2
"""How many base widths the stack detector needs to see around a piece."""


@dataclass(frozen=True)
class Thumbnail:
    """A picture averaged down until its noise has gone and its pieces have not."""

    pixels: Array
    step: int

    @staticmethod
    def of(picture: Array, piece_width: float, hidden: Hidden | None = None) -> "Thumbnail":
        """What is `hidden` has not been read, so it will count as changed whatever it looks like next."""
        thumbnail = _shrunk(picture, int(np.clip(piece_width / _PIXELS_A_PIECE, 1, min(picture.shape[:2]))))
        if hidden:
            thumbnail.pixels[hidden.scaled(thumbnail.pixels)] = _UNLIKE_ANY
        return thumbnail


@dataclass(frozen=True)
class Changes:
    mask: Array
    exact: Array
    """The mask with no margin."""
    solid: Array
    """That, without what is only lighter or darker: shadows, and clear or white pieces on a pale ground."""
    thumbnail: Thumbnail
    """To compare the next picture with. It is the old one where nothing changed, so that a slow creep adds up."""
    was: Array
    """The last thumbnail's pixels, in the present light."""

    @staticmethod
    def between(before: Thumbnail, picture: Array, hidden: Hidden | None = None) -> "Changes | None":
        """None if so much differs that the camera or the light has moved."""
        now = _shrunk(picture, before.step).pixels
        unseen = hidden.scaled(now) if hidden else np.zeros(now.shape[:2], bool)
        old = _in_the_light_of(before.pixels, now, unseen)
        levels = _largest(cv2.absdiff(old, now))
        difference = cv2.blur(levels, (2, 2))
        noise = min(float(np.median(difference[::4, ::4])), _FAINTEST / 2)
        least = max(_FAINTEST, _ABOVE_NOISE * noise)
        mask = cv2.dilate(((difference > least) & ~unseen).astype(np.uint8), np.ones((3, 3))) * ~unseen
        if mask.mean() > _MOST_CHANGED:
            return None
        shade = (_total(now) / (_total(old) + 1)).clip(*_SHADES)
        exact = (mask > 0) & (levels > least)
        solid = (mask > 0) & (_largest(cv2.absdiff(old * shade, now)) > least)
        # After a knock the cloth's grain differs everywhere. If kept, it would pass for noise and hide faint changes.
        renewed = mask if least == _FAINTEST else (~unseen).astype(np.uint8)
        return Changes(mask, exact, solid, Thumbnail(cv2.copyTo(now, renewed, old.copy()), before.step), old)

    def may_be_shadow(self, patch: Array) -> bool:
        """One that has come or gone. It takes some colour from the other lamps, and from the piece that casts it."""
        ratios = np.log((self.thumbnail.pixels[patch] + _DARK) / (self.was[patch] + _DARK))
        tint, depth = np.percentile(np.ptp(ratios, axis=1), 75), abs(np.median(ratios.mean(1)))
        return bool(tint < _SHADOW_TINT and depth < _SHADOW_DEPTH)

    def touch(self, axis: Axis) -> bool:
        left, top = np.maximum(np.minimum(axis.foot, axis.tip) - axis.width, 0).astype(int) // self.thumbnail.step
        right, bottom = np.maximum(np.maximum(axis.foot, axis.tip) + axis.width, 0).astype(int) // self.thumbnail.step
        nearby = self.mask[top : bottom + 1, left : right + 1]
        return bool(nearby.any() and (nearby & self._drawn(np.zeros_like(nearby), axis, (left, top))).any())

    def covering(self, axes: Iterable[Axis]) -> "Changes":
        """With the whole of each of these stacks counted as changed."""
        mask = self.mask.copy()
        for axis in axes:
            self._drawn(mask, axis, (0, 0))
        return replace(self, mask=mask)

    def boxes(self, piece_width: float) -> list[Box]:
        """Parts of the picture that hold every change, with enough around it. They do not overlap."""
        step = self.thumbnail.step
        reach = 1 + 2 * int(_CONTEXT * piece_width / step + 1)
        mask = cv2.dilate(self.mask, np.ones((reach, reach)))
        while True:
            outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            boxes = [cv2.boundingRect(outline) for outline in outlines]
            if all(mask[y : y + down, x : x + across].all() for x, y, across, down in boxes):
                return [(x * step, y * step, (x + across) * step, (y + down) * step) for x, y, across, down in boxes]
            for box in boxes:
                cv2.rectangle(mask, box, 1, cv2.FILLED)

    def _drawn(self, canvas: Array, axis: Axis, corner: tuple[int, int]) -> Array:
        foot, tip = (np.array([axis.foot, axis.tip]) / self.thumbnail.step - corner).astype(int).tolist()
        return cv2.line(canvas, foot, tip, 1, max(1, int(0.8 * axis.width / self.thumbnail.step)))


def _largest(channels: Array) -> Array:
    red, green, blue = cv2.split(channels)
    return cv2.max(red, cv2.max(green, blue))


def _total(channels: Array) -> Array:
    """In each of the three."""
    return cv2.transform(channels, np.ones((3, 3)))


def _shrunk(picture: Array, step: int) -> Thumbnail:
    # Whole multiples take OpenCV's fast path.
    rows, columns = picture.shape[0] // step, picture.shape[1] // step
    pixels = cv2.resize(picture[: rows * step, : columns * step], (columns, rows), interpolation=cv2.INTER_AREA)
    return Thumbnail(pixels.astype(np.float32), step)


def _in_the_light_of(old: Array, now: Array, unseen: Array) -> Array:
    """A flickering lamp or a camera's own exposure scales the whole picture, and is no change."""
    gains = np.median(((now[::5, ::5] + 1) / (old[::5, ::5] + 1))[~unseen[::5, ::5]], 0)
    return cv2.transform(old, np.diag(np.clip(gains, 0.8, 1.25)))
