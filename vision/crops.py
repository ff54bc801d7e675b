"""Cutting one stack out of a picture, stood upright and stretched to fill the frame that the stack reader takes.

Training cuts its examples with this same code. A pixel's centre is at its index plus a half.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CROP_WIDTH, CROP_HEIGHT = 48, 96
MOST_LAYERS = 10
BEYOND_EDGE = (114, 114, 114)
_ACROSS = 1.8
"""A crop's width in base widths. A base seen corner-on takes 1.41."""


@dataclass(frozen=True)
class Axis:
    """Where a stack lies in a picture: the middle of its lowest base, its top tip, and its widest base, in pixels."""

    foot: Array
    tip: Array
    width: float

    @cached_property
    def ends(self) -> tuple[complex, complex]:
        """Foot and tip. Every pair of stacks is compared, and Python's numbers are quicker than so small an array."""
        return complex(*self.foot), complex(*self.tip)

    @cached_property
    def length(self) -> float:
        return abs(self.ends[0] - self.ends[1])

    @property
    def middle(self) -> Array:
        return self.foot + 0.4 * (self.tip - self.foot)

    @property
    def down(self) -> Array:
        """The way from tip to foot, as a unit vector. Seen along its axis, a stack takes the picture's own."""
        return (self.foot - self.tip) / self.length if self.length > 1e-3 else np.array([0.0, 1.0])

    def distance_to(self, point: Array) -> float:
        foot, tip = self.ends
        along, away = tip - foot, complex(*point) - foot
        share = (away * along.conjugate()).real / max(abs(along) ** 2, 1e-6)
        return abs(away - along * min(max(share, 0), 1))

    @property
    def _above(self) -> float:
        # Seen from above, the base reaches further than the tip.
        return max(0.35 * self.width, 0.9 * self.width - 0.8 * self.length)

    @property
    def crop_size(self) -> Array:
        """The crop's width and height in the picture's pixels."""
        return np.array([_ACROSS * self.width, self._above + self.length + 0.9 * self.width])

    @property
    def stretch(self) -> float:
        """The log of how much more the crop magnifies along the stack than across it."""
        across, along = self.crop_size / (CROP_WIDTH, CROP_HEIGHT)
        return float(np.log(across / along))

    def from_crop(self, mirrored: bool = False) -> Array:
        """The 2 x 3 map from the crop's pixels to the picture's."""
        down = self.down
        right = np.array([down[1], -down[0]]) * (-1 if mirrored else 1)
        width, height = self.crop_size
        corner = self.tip - down * self._above - right * width / 2
        return np.array([right * width / CROP_WIDTH, down * height / CROP_HEIGHT, corner]).T


def mapped(matrix: Array, points: Array) -> Array:
    return points @ matrix[:, :2].T + matrix[:, 2]


def _starting_at(matrix: Array, corner: Array) -> Array:
    return np.array([matrix[:, 0], matrix[:, 1], corner]).T


def surroundings(picture: Array, from_crop: Array, shrink: float) -> tuple[Array, Array]:
    """The part of a picture that a crop needs, `shrink` times smaller, and the crop's map into that part."""
    corners = mapped(from_crop, np.array([(0, 0), (CROP_WIDTH, 0), (0, CROP_HEIGHT), (CROP_WIDTH, CROP_HEIGHT)]))
    part, origin, scale = shrunk_part(picture, corners, shrink)
    return part, _starting_at(from_crop, from_crop[:, 2] - origin) * scale[:, None]


def shrunk_part(picture: Array, corners: Array, shrink: float) -> tuple[Array, Array, Array]:
    """What lies round some corners, `shrink` times smaller, with where it starts and its exact scale each way."""
    size = np.array(picture.shape[1::-1])
    low = np.minimum(np.maximum(corners.min(0) - 2 * shrink, 0), size - 1).astype(int)
    high = np.minimum(np.maximum(corners.max(0) + 2 * shrink + 1, low + 1), size).astype(int)
    part = picture[low[1] : high[1], low[0] : high[0]]
    smaller = np.maximum(np.round((high - low) / shrink), 1).astype(int)
    if shrink > 1:
        part = _averaged(part, smaller)
    return part, low, smaller / (high - low)


def _averaged(part: Array, size: Array) -> Array:
    """Shrunk without aliasing. Halving takes OpenCV's fast path, so it does as much as it can by halves."""
    halvings = int(np.log2(part.shape[1] / size[0] + 1e-9)) if part.shape[1] > size[0] else 0
    if not halvings:
        return cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA)
    part = cv2.resize(part, (size * 2**halvings).tolist(), interpolation=cv2.INTER_LINEAR)
    for _ in range(halvings):
        part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return part


def cut(picture: Array, from_crop: Array) -> Array:
    # Averaged down first, or the fine edges of a large photo would alias.
    shrink = max(1.0, float(np.hypot(*from_crop[:, :2]).min()))
    return warped(*surroundings(picture, from_crop, shrink), (CROP_WIDTH, CROP_HEIGHT))


def warped(part: Array, from_crop: Array, size: tuple[int, int]) -> Array:
    by_index = _starting_at(from_crop, mapped(from_crop, np.full(2, 0.5)) - 0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(part, by_index, size, flags=flags, borderValue=BEYOND_EDGE)
