"""What a cheap camera adds to each frame of a video, so that no two frames of a still table are alike."""

import cv2
import numpy as np

from simulator.tracer import Array

_NOISE_FIELDS = 6
_BLOTCHES = ((2, 2.5), (8, 1.8))
"""The side in pixels of each kind of noise, and its spread in levels: grain, and the blocks of compression."""
_DRIFT, _RETURN = 0.004, 0.97
_BANDS, _FLICKER = 3.3, 0.012


class Webcam:
    """Blotchy noise, drifting exposure and white balance, and the rolling bands of a flickering lamp."""

    def __init__(self, size: tuple[int, int], seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._gains = np.zeros(3)
        # Drawn once and reused, since fresh noise would cost more than reading the frame.
        self._noise = [self._noise_field(size) for _ in range(_NOISE_FIELDS)]

    def frame(self, picture: Array) -> Array:
        rng = self._rng
        self._gains = _RETURN * self._gains + rng.normal(0, _DRIFT) + rng.normal(0, _DRIFT / 2, 3)
        rows = np.linspace(0, 2 * np.pi * _BANDS, len(picture)) + rng.uniform(0, 2 * np.pi)
        light = np.exp(_FLICKER * np.sin(rows)[:, None, None] + self._gains).astype(np.float32)
        lit = cv2.multiply(picture, cv2.repeat(light, 1, picture.shape[1]), dtype=cv2.CV_8U)
        return cv2.add(lit, self._noise[rng.integers(_NOISE_FIELDS)], dtype=cv2.CV_8U)

    def _noise_field(self, size: tuple[int, int]) -> Array:
        layers = (
            cv2.resize(self._rng.normal(0, spread, (size[1] // side, size[0] // side, 3)).astype(np.float32), size)
            for side, spread in _BLOTCHES
        )
        return np.round(np.sum(list(layers), 0)).astype(np.int8)
