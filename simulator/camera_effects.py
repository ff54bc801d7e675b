"""What a camera does to a scene: exposure, white balance, tone, blur, noise and JPEG."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from simulator.tracer import Array

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255
_GRAIN_SIDE = 2048
_LUMA = np.array([0.3, 0.59, 0.11])


@dataclass(frozen=True)
class Processing:
    """What some cameras add. With no arguments, nothing."""

    contrast: float = 0.0
    """How much of an S-shaped tone curve."""
    lift: float = 0.0
    """How far shadows are raised and colours paled, as a phone's HDR does."""
    vividness: float = 0.0
    """Saturation added at the same brightness, until a channel clips."""
    halo: float = 0.0
    """Sharpening over several pixels."""
    bleed: float = 0.0
    """How many pixels colour spreads past an edge."""
    shake: tuple[int, int] = (0, 0)
    """Pixels each way."""

    @staticmethod
    def random(rng: Generator, harshness: float) -> "Processing":
        def sometimes(chance: float, least: float, most: float) -> float:
            return harshness * rng.uniform(least, most) * (rng.random() < chance)

        x, y = np.round(sometimes(0.1, 0.7, 2.2) * rng.uniform(-1, 1, 2)).astype(int).tolist()
        return Processing(
            contrast=sometimes(0.45, -0.3, 1),
            lift=sometimes(0.2, 0.2, 1),
            vividness=sometimes(0.2, 0.1, 0.7),
            halo=sometimes(0.2, 0.2, 0.9),
            bleed=sometimes(0.2, 0.6, 1.8),
            shake=(x, y),
        )

    def toned(self, levels: Array) -> Array:
        levels = levels + self.contrast * (levels**2 * (3 - 2 * levels) - levels)
        return levels * (1 + 1.2 * self.lift) / (1 + 1.3 * self.lift * levels)

    @property
    def mixing(self) -> Array:
        saturation = 1 + self.vividness - 0.3 * self.lift
        return saturation * np.eye(3) + (1 - saturation) * _LUMA

    def filtered(self, picture: Array) -> Array:
        if any(self.shake):
            (x, y), streak = self.shake, np.zeros((5, 5), np.float32)
            cv2.line(streak, (2 - x, 2 - y), (2 + x, 2 + y), 1)
            picture = cv2.filter2D(picture, -1, streak / streak.sum())
        if self.halo:
            picture = cv2.addWeighted(picture, 1 + self.halo, cv2.blur(picture, (7, 7)), -self.halo, 0)
        if self.bleed:
            sharp = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
            soft = cv2.GaussianBlur(sharp, (0, 0), self.bleed)
            soft[..., 0] = sharp[..., 0]
            picture = cv2.cvtColor(soft, cv2.COLOR_YCrCb2RGB)
        return picture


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
    processing: Processing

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
            processing=Processing.random(rng.spawn(1)[0], harshness),
        )

    def apply(self, picture: Array, rng: Generator) -> Array:
        curve = np.clip(self.black + (1 - self.black) * _LEVELS**self.gamma * self.gains, 0, 1)
        picture = cv2.LUT(picture, (np.clip(self.processing.toned(curve), 0, 1) * 255).astype(np.uint8)[None])
        mixing = self.saturation * np.eye(3) + (1 - self.saturation) / 3
        picture = cv2.transform(picture, self.processing.mixing @ mixing)
        if self.softness > 0.3:
            picture = cv2.GaussianBlur(picture, (0, 0), self.softness)
        picture = self.processing.filtered(picture)
        if self.sharpening:
            picture = cv2.addWeighted(picture, 1 + self.sharpening, cv2.blur(picture, (3, 3)), -self.sharpening, 0)
        rows, columns = picture.shape[:2]
        grain = _grain(max(_GRAIN_SIDE, rows, columns))
        y, x = rng.integers(len(grain) - rows + 1), rng.integers(len(grain) - columns + 1)
        strength = self.noise / 32
        picture = cv2.addWeighted(picture, 1, grain[y : y + rows, x : x + columns], strength, -128 * strength)
        # OpenCV's JPEG keeps colour at half resolution, as cameras do.
        _, jpeg = cv2.imencode(
            ".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, self.quality]
        )
        return cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


@cache
def _grain(side: int) -> Array:
    """Drawn once and cut from, since fresh noise would cost more than all the rest."""
    return np.random.default_rng(0).integers(73, 184, (side, side, 3), np.uint8)
