"""Where the simulated camera stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from simulator.tracer import Array


@dataclass(frozen=True)
class Viewpoint:
    """A pinhole camera looking at `target` from `distance` mm away. Angles are degrees; bearing 0 is seat 1's side."""

    size: tuple[int, int]
    focal: float
    distance: float
    elevation: float
    bearing: float = 0.0
    roll: float = 0.0
    target: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def axes(self) -> Array:
        """Right, down and forward in the picture, as rows."""
        up, around, roll = np.radians([self.elevation, self.bearing, self.roll])
        forward = np.array([-np.sin(around) * np.cos(up), np.cos(around) * np.cos(up), -np.sin(up)])
        right = np.array([np.cos(around), np.sin(around), 0.0])
        down = np.cross(forward, right)
        return np.array(
            [right * np.cos(roll) + down * np.sin(roll), down * np.cos(roll) - right * np.sin(roll), forward]
        )

    @cached_property
    def eye(self) -> Array:
        return np.array([*self.target, 0.0]) - self.axes[2] * self.distance

    def depth(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.eye) @ self.axes[2]

    def to_pixels(self, points: ArrayLike) -> Array:
        seen = (np.asarray(points) - self.eye) @ self.axes.T
        return seen[..., :2] / np.maximum(seen[..., 2:], 1.0) * self.focal + np.array(self.size) / 2

    def to_table(self, pixels: ArrayLike) -> Array:
        """Rays that clear the horizon land far away."""
        across = (np.asarray(pixels) - np.array(self.size) / 2) / self.focal
        rays = across @ self.axes[:2] + self.axes[2]
        return self.eye[:2] - rays[..., :2] * self.eye[2] / np.minimum(rays[..., 2:], -0.05)
