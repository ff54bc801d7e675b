"""A pinhole camera over the table's plane, with the barrel distortion of a wide lens."""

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
    barrel: float = 0.0
    """The ray through a pixel that is (x, y) focal lengths from the middle is (x, y, 1 - barrel (x² + y²))."""

    @cached_property
    def axes(self) -> Array:
        """The table's x, y and z as rows, in the camera's right, down and forward."""
        angle = np.hypot(*self.lean)
        x, y = np.multiply(self.lean, np.sinc(angle / np.pi))
        z, level = -np.cos(angle), np.sqrt(max(1 - x * x, 1e-9))
        return np.array([(level, -x * y / level, -x * z / level), (0, z / level, -y / level), (x, y, z)])

    @property
    def eye(self) -> tuple[float, float, float]:
        x, y, height = (-self.distance * self.axes[:, 2]).tolist()
        return x, y, height

    @property
    def elevation(self) -> float:
        """Degrees above the table: 90 looks straight down."""
        return 90 - float(np.degrees(np.hypot(*self.lean)))

    def per_mm(self, points: ArrayLike) -> Array:
        """Pixels to a millimetre at each point, measured round the middle. Outwards, a wide lens stretches."""
        seen = np.asarray(points) @ self.axes
        depth, aside = np.maximum(seen[..., 2] + self.distance, 1.0), seen[..., 0] ** 2 + seen[..., 1] ** 2
        return 2 * self.focal / (depth + np.sqrt(depth**2 + 4 * self.barrel * aside))

    def to_pixels(self, points: ArrayLike) -> Array:
        return np.asarray(points) @ self.axes[:, :2] * self.per_mm(points)[..., None] + np.array(self.size) / 2

    def to_table(self, pixels: ArrayLike, height: ArrayLike = 0.0) -> Array:
        """Where pixels meet the level `height` mm above the table. Those over the horizon land far away."""
        across = (np.asarray(pixels) - np.array(self.size) / 2) / self.focal
        rays = across @ self.axes[:, :2].T + self.axes[:, 2] * (1 - self.barrel * (across**2).sum(-1, keepdims=True))
        eye = -self.distance * self.axes[:, 2]
        reach = (height - eye[2]) / np.minimum(rays[..., 2], -0.03)
        return eye[:2] + rays[..., :2] * reach[..., None]
