"""What a camera does to a scene: exposure, white balance, blur, noise and JPEG."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from simulator.tracer import Array

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255
_GRAIN_SIDE = 2048


@dataclass(frozen=True)
class CameraEffects:
    gains: Array
    gamma: float
    black: float
    saturation: float
    softness: float
    """The blur's radius in pixels."""
    sharpening: float
    noise: float
    quality: int

    @staticmethod
    def random(rng: Generator, harshness: float = 1.0) -> "CameraEffects":
        """`harshness` runs from 0, a perfect camera, to 1, the worst that people bring."""

        def around(ideal: float, least: float, most: float) -> float:
            return ideal + harshness * (rng.uniform(least, most) - ideal)

        warmth = rng.normal(0.015, 0.06) * np.array([1, 0, -1.2]) + rng.normal(0, 0.02, 3)
        return CameraEffects(
            gains=around(1, 0.65, 1.35) * np.exp(harshness * warmth),
            gamma=around(1, 0.8, 1.5),
            black=around(0, -0.06, 0.08),
            saturation=around(1, 0.75, 1.45),
            softness=harshness * rng.random() ** 2 * 1.4,
            sharpening=harshness * max(0.0, rng.uniform(-1, 1)),
            noise=harshness * rng.random() ** 2 * 7,
            quality=int(around(98, 45, 98)),
        )

    def apply(self, picture: Array, rng: Generator) -> Array:
        curve = self.black + (1 - self.black) * _LEVELS**self.gamma * self.gains
        picture = cv2.LUT(picture, (np.clip(curve, 0, 1) * 255).astype(np.uint8)[None])
        picture = cv2.transform(picture, self.saturation * np.eye(3) + (1 - self.saturation) / 3)
        if self.softness > 0.3:
            picture = cv2.GaussianBlur(picture, (0, 0), self.softness)
        if self.sharpening:
            picture = cv2.addWeighted(picture, 1 + self.sharpening, cv2.blur(picture, (3, 3)), -self.sharpening, 0)
        rows, columns = picture.shape[:2]
        grain = _grain(max(_GRAIN_SIDE, rows, columns))
        y, x = rng.integers(len(grain) - rows + 1), rng.integers(len(grain) - columns + 1)
        strength = self.noise / 32
        picture = cv2.addWeighted(picture, 1, grain[y : y + rows, x : x + columns], strength, -128 * strength)
        jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, self.quality])[
            1
        ]
        return cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


@cache
def _grain(side: int) -> Array:
    """Drawn once and cut from, since fresh noise would cost more than all the rest."""
    return np.random.default_rng(0).integers(73, 184, (side, side, 3), np.uint8)
