"""Training examples for the stack detector, and their loss."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from models import StackDetectorOutput as Output
from models.training.datasets import Dataset
from models.training.networks import StackDetectorNet
from models.training.peaks import cell_middles, peak_loss, signature
from models.training.scenes import SIDE, TrainingScene
from simulator.camera_effects import CameraEffects
from vision.crops import Array

_SIDE = 192
_CELLS = _SIDE // Output.STRIDE
_GRID = cell_middles(_CELLS)
_PLAIN_TO_SEE = 0.2
"""A top piece that shows less than this share of itself counts neither for nor against."""
_NARROWEST_PX = 6


class StackDetectorDataset(Dataset):
    batch = 8
    per_scene = 8
    signature = staticmethod(signature)

    def __init__(self, scenes: Sequence[TrainingScene], _photos: Path | None, _rng: Generator) -> None:
        self.scenes = [scene for scene in scenes for _ in range(_worth(scene))]

    @staticmethod
    def network() -> StackDetectorNet:
        return StackDetectorNet()

    def example(self, rng: Generator) -> tuple[Array, ...]:
        scene = self.scenes[rng.integers(len(self.scenes))]
        window = int(SIDE * rng.uniform(0.45, 1))
        corner = rng.integers(0, SIDE - window + 1, 2)
        picture = scene.picture[corner[1] : corner[1] + window, corner[0] : corner[0] + window]
        # Small photos are enlarged before the detector sees them.
        taken_at = int(_SIDE * rng.uniform(0.45, 1)) if rng.random() < 0.2 else _SIDE
        picture = cv2.resize(picture, (taken_at, taken_at), interpolation=cv2.INTER_AREA)
        picture = cv2.resize(
            CameraEffects.random(rng).apply(picture, rng), (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC
        )
        # At the edge of a close picture from above, upright pieces point sideways.
        mirrored, sideways, scale = rng.random() < 0.5, rng.random() < 0.08, _SIDE / window
        picture = picture.swapaxes(0, 1) if sideways else picture

        def placed(point: Array) -> Array:
            x, y = (point - corner)[:: -1 if sideways else 1] * scale
            return np.array([_SIDE - x if mirrored else x, y], np.float32)

        wanted = np.zeros((_CELLS, _CELLS, Output.CHANNELS), np.float32)
        counts = np.ones((_CELLS, _CELLS), np.float32)
        weights = np.zeros((_CELLS, _CELLS), np.float32)
        for stack in scene.stacks:
            top = stack.layers[0]
            peak = placed(top["foot"] + Output.ANCHOR * (top["tip"] - top["foot"]))
            if np.abs(peak - _SIDE / 2).max() > _SIDE / 2 + 10:
                continue
            offsets = peak / Output.STRIDE - _GRID
            bump = np.exp(-(offsets**2).sum(2) / (2 * max(0.7, top["width"] * scale / 22) ** 2))
            faint = top["shown"] < _PLAIN_TO_SEE or top["width"] * scale < _NARROWEST_PX
            if faint or np.abs(peak - _SIDE / 2).max() >= _SIDE / 2:
                counts[bump > 0.1] = 0
                continue
            bump /= bump.max()
            width = stack.layers["width"].max() * scale
            near = (bump > wanted[..., Output.PEAK]) & (bump > 0.3)
            wanted[..., Output.PEAK] = np.maximum(wanted[..., Output.PEAK], bump)
            wanted[near, Output.OFFSET] = offsets[near]
            wanted[near, Output.TIP] = (placed(top["tip"]) - peak) / width
            wanted[near, Output.FOOT] = (placed(stack.layers[-1]["foot"]) - peak) / width
            wanted[near, Output.WIDTH] = np.log(width / Output.TYPICAL_WIDTH)
            wanted[near, Output.FLAT] = stack.flat
            weights[near] = bump[near] / bump[near].sum()
        return picture[:, ::-1] if mirrored else picture, wanted, counts, weights

    @staticmethod
    def losses(
        network: StackDetectorNet, pictures: Tensor, wanted: Tensor, counts: Tensor, weights: Tensor
    ) -> dict[str, Tensor]:
        given = network(pictures).permute(0, 2, 3, 1)
        peak, stacks = peak_loss(given[..., Output.PEAK], wanted[..., Output.PEAK], counts)
        given, wanted, weights = given.flatten(0, 2), wanted.flatten(0, 2), weights.flatten() / stacks
        errors = (given - wanted).abs() * weights[:, None]
        flat = functional.binary_cross_entropy_with_logits(
            given[:, Output.FLAT], wanted[:, Output.FLAT], reduction="none"
        )
        return {
            "peak": peak,
            "offset": 0.2 * errors[:, Output.OFFSET].sum(),
            "tip": errors[:, Output.TIP].sum(),
            "foot": errors[:, Output.FOOT].sum(),
            "width": 2.5 * errors[:, Output.WIDTH].sum(),
            "flat": 0.5 * (flat * weights).sum(),
        }


def _worth(scene: TrainingScene) -> int:
    """How often it comes up. The hardest pieces to find are seen along their axis, or lie partly hidden."""
    tops = [(stack.layers[0], stack.flat) for stack in scene.stacks]
    end_on = sum(1 + 2 * flat for top, flat in tops if np.hypot(*(top["tip"] - top["foot"])) < top["width"])
    hidden = sum(flat and _PLAIN_TO_SEE < top["shown"] < 0.8 for top, flat in tops)
    return min(2 + len(tops) // 8 + (end_on + 2 * hidden) // 3, 8) if tops else 3
