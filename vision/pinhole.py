"""A pinhole camera over the table's plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from vision.crops import Array


@dataclass(frozen=True)
class PinholeCamera:
    """The table's origin is where the middle of the picture lands, and its x runs to the picture's right."""

    size: tuple[int, int]
    focal: float
    """In pixels."""
    distance: float
    """Millimetres to the origin."""
    lean: tuple[float, float]
    """Which way upright things point in the middle of the picture; its length is radians from straight down."""

    @cached_property
    def axes(self) -> Array:
        """The table's x, y and z as rows, in the camera's right, down and forward."""
        angle = np.hypot(*self.lean)
        x, y = np.multiply(self.lean, np.sinc(angle / np.pi))
        z, level = -np.cos(angle), np.sqrt(max(1 - x * x, 1e-9))
        return np.array([(level, -x * y / level, -x * z / level), (0, z / level, -y / level), (x, y, z)])

    @property
    def elevation(self) -> float:
        """Degrees above the table: 90 looks straight down."""
        return 90 - float(np.degrees(np.hypot(*self.lean)))

    def depth(self, points: ArrayLike) -> Array:
        return np.maximum(np.asarray(points) @ self.axes[:, 2] + self.distance, 1.0)

    def to_pixels(self, points: ArrayLike) -> Array:
        across = np.asarray(points) @ self.axes[:, :2]
        return across / self.depth(points)[..., None] * self.focal + np.array(self.size) / 2

    def to_table(self, pixels: ArrayLike, height: ArrayLike = 0.0) -> Array:
        """Where pixels meet the level `height` mm above the table. Those over the horizon land far away."""
        rays = (np.asarray(pixels) - np.array(self.size) / 2) / self.focal @ self.axes[:, :2].T + self.axes[:, 2]
        eye = -self.distance * self.axes[:, 2]
        reach = (height - eye[2]) / np.minimum(rays[..., 2], -0.03)
        return eye[:2] + rays[..., :2] * reach[..., None]
