"""What the finder is shown, and how its answers are marked."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from models import Finder
from models.training.networks import FinderNet
from models.training.peaks import cell_middles, peak_loss, signature
from models.training.scenes import SIDE, Scene
from models.training.shards import load_shards
from simulator.film import Film
from vision.crops import Array

_SIDE = 192
_CELLS = _SIDE // Finder.STRIDE
_GRID = cell_middles(_CELLS)
_PLAIN_TO_SEE = 0.3
"""A top piece that shows less than this share of itself counts neither for nor against."""


class FinderLessons:
    batch = 8
    signature = staticmethod(signature)

    def __init__(self, folder: Path) -> None:
        self.scenes = [scene for scene in load_shards(folder / "scenes") for _ in range(_worth(scene))]

    @staticmethod
    def network() -> FinderNet:
        return FinderNet()

    def example(self, rng: Generator) -> tuple[Array, ...]:
        scene = self.scenes[rng.integers(len(self.scenes))]
        window = int(SIDE * rng.uniform(0.45, 1))
        corner = rng.integers(0, SIDE - window + 1, 2)
        picture = scene.picture[corner[1] : corner[1] + window, corner[0] : corner[0] + window]
        # Small photos are enlarged before the finder sees them.
        taken_at = int(_SIDE * rng.uniform(0.45, 1)) if rng.random() < 0.2 else _SIDE
        picture = cv2.resize(picture, (taken_at, taken_at), interpolation=cv2.INTER_AREA)
        picture = cv2.resize(Film.random(rng).develop(picture, rng), (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
        # At the edge of a close picture from above, upright pieces point sideways.
        mirrored, sideways, scale = rng.random() < 0.5, rng.random() < 0.08, _SIDE / window
        picture = picture.swapaxes(0, 1) if sideways else picture

        def placed(point: Array) -> Array:
            x, y = (point - corner)[:: -1 if sideways else 1] * scale
            return np.array([_SIDE - x if mirrored else x, y], np.float32)

        wanted = np.zeros((_CELLS, _CELLS, Finder.CHANNELS), np.float32)
        counts = np.ones((_CELLS, _CELLS), np.float32)
        weights = np.zeros((_CELLS, _CELLS), np.float32)
        for stack in scene.stacks:
            top = stack.layers[0]
            peak = placed(top["foot"] + Finder.ANCHOR * (top["tip"] - top["foot"]))
            if np.abs(peak - _SIDE / 2).max() > _SIDE / 2 + 10:
                continue
            offsets = peak / Finder.STRIDE - _GRID
            bump = np.exp(-(offsets**2).sum(2) / (2 * max(0.7, top["width"] * scale / 22) ** 2))
            if top["shown"] < _PLAIN_TO_SEE or np.abs(peak - _SIDE / 2).max() >= _SIDE / 2:
                counts[bump > 0.1] = 0
                continue
            bump /= bump.max()
            width = stack.layers["width"].max() * scale
            near = (bump > wanted[..., Finder.PEAK]) & (bump > 0.3)
            wanted[..., Finder.PEAK] = np.maximum(wanted[..., Finder.PEAK], bump)
            wanted[near, Finder.OFFSET] = offsets[near]
            wanted[near, Finder.TIP] = (placed(top["tip"]) - peak) / width
            wanted[near, Finder.FOOT] = (placed(stack.layers[-1]["foot"]) - peak) / width
            wanted[near, Finder.WIDTH] = np.log(width / Finder.TYPICAL_WIDTH)
            wanted[near, Finder.FLAT] = stack.flat
            weights[near] = bump[near] / bump[near].sum()
        return picture[:, ::-1] if mirrored else picture, wanted, counts, weights

    @staticmethod
    def losses(
        network: FinderNet, pictures: Tensor, wanted: Tensor, counts: Tensor, weights: Tensor
    ) -> dict[str, Tensor]:
        given = network(pictures).permute(0, 2, 3, 1)
        peak, stacks = peak_loss(given[..., Finder.PEAK], wanted[..., Finder.PEAK], counts)
        near = weights > 0
        given, wanted, weights = given[near], wanted[near], weights[near] / stacks
        errors = (given - wanted).abs() * weights[:, None]
        flat = functional.binary_cross_entropy_with_logits(
            given[:, Finder.FLAT], wanted[:, Finder.FLAT], reduction="none"
        )
        return {
            "peak": peak,
            "offset": 0.2 * errors[:, Finder.OFFSET].sum(),
            "tip": errors[:, Finder.TIP].sum(),
            "foot": errors[:, Finder.FOOT].sum(),
            "width": 2.5 * errors[:, Finder.WIDTH].sum(),
            "flat": 0.5 * (flat * weights).sum(),
        }


def _worth(scene: Scene) -> int:
    """How often it comes up. The hardest pieces to find are seen along their axis, or lie partly hidden."""
    tops = [(stack.layers[0], stack.flat) for stack in scene.stacks]
    end_on = sum(1 + 2 * flat for top, flat in tops if np.hypot(*(top["tip"] - top["foot"])) < top["width"])
    hidden = sum(flat and _PLAIN_TO_SEE < top["shown"] < 0.8 for top, flat in tops)
    return min(2 + len(tops) // 8 + (end_on + 2 * hidden) // 3, 8) if tops else 3
