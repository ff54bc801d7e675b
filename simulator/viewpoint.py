"""Where the simulated camera stands, and its lens."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from simulator.tracer import Array

FIELDS = (35.0, 105.0)
"""The narrowest and widest lenses that people bring, in degrees across the picture."""


@dataclass(frozen=True)
class Viewpoint:
    """A camera looking at `target` from `distance` mm away. Angles are degrees; bearing 0 is seat 1's side."""

    size: tuple[int, int]
    focal: float
    distance: float
    elevation: float
    bearing: float = 0.0
    roll: float = 0.0
    target: tuple[float, float] = (0.0, 0.0)
    barrel: float = 0.0
    """The ray through a pixel that is (x, y) focal lengths from the lens's axis is (x, y, 1 - barrel (x² + y²))."""
    off_axis: tuple[float, float] = (0.0, 0.0)
    """For a small part of a larger picture: how many focal lengths its middle is from the lens's axis."""

    @cached_property
    def axes(self) -> Array:
        """The lens's right, down and forward, as rows."""
        towards_target = self._rays(np.array(self.off_axis))
        return Rotation.align_vectors([towards_target], [(0, 0, 1)])[0].as_matrix() @ self._facing_target

    @cached_property
    def _facing_target(self) -> Array:
        up, around, roll = np.radians([self.elevation, self.bearing, self.roll])
        forward = np.array([-np.sin(around) * np.cos(up), np.cos(around) * np.cos(up), -np.sin(up)])
        right = np.array([np.cos(around), np.sin(around), 0.0])
        down = np.cross(forward, right)
        return np.array(
            [right * np.cos(roll) + down * np.sin(roll), down * np.cos(roll) - right * np.sin(roll), forward]
        )

    @cached_property
    def eye(self) -> Array:
        return np.array([*self.target, 0.0]) - self._facing_target[2] * self.distance

    @cached_property
    def axis_px(self) -> Array:
        return np.array(self.size) / 2 - np.multiply(self.off_axis, self.focal)

    def per_mm(self, points: ArrayLike) -> Array:
        """Pixels to a millimetre at each point, measured round the lens's axis. Outwards, a wide lens stretches."""
        seen = (np.asarray(points) - self.eye) @ self.axes.T
        depth, aside = np.maximum(seen[..., 2], 1.0), (seen[..., :2] ** 2).sum(-1)
        return 2 * self.focal / (depth + np.sqrt(depth**2 + 4 * self.barrel * aside))

    def to_pixels(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.eye) @ self.axes[:2].T * self.per_mm(points)[..., None] + self.axis_px

    def to_table(self, pixels: ArrayLike) -> Array:
        """Rays that clear the horizon land far away."""
        rays = self._rays((np.asarray(pixels) - self.axis_px) / self.focal) @ self.axes
        return self.eye[:2] - rays[..., :2] * self.eye[2] / np.minimum(rays[..., 2:], -0.05)

    def _rays(self, across: Array) -> Array:
        return np.concatenate([across, 1 - self.barrel * (across**2).sum(-1, keepdims=True)], -1)


def any_lens(rng: Generator, field: float) -> tuple[float, float]:
    """How many focal lengths it is from the middle of the picture to its side, and the barrel distortion."""
    # A third would be a fisheye. Phones straighten their wide lenses, and small camera modules do not.
    barrel, slope = rng.uniform(0, 0.25), np.tan(np.radians(field / 2))
    return float(2 * slope / (1 + np.sqrt(1 + 4 * barrel * slope**2))), barrel
