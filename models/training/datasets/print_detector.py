"""Training examples for the print detector, and their loss."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from models import PrintDetectorOutput as Output
from models.training.datasets import Dataset
from models.training.networks import PrintDetectorNet
from models.training.peaks import cell_middles, peak_loss, signature
from models.training.print_scenes import PrintScene, kind_of
from models.training.real_dice import real_dice, recoloured
from models.training.real_photos import Boxed
from models.training.scenes import SIDE
from simulator.bodies import turned
from simulator.camera_effects import CameraEffects
from vision.crops import Array, mapped
from vision.print_frames import PrintKind, half_side

_SIDE = 224
_CELLS = _SIDE // Output.STRIDE
_GRID = cell_middles(_CELLS)
_KINDS = Output.PEAKS.stop
_PLAIN_TO_SEE = {PrintKind.INDEX: 0.75, PrintKind.CARD: 0.55, PrintKind.DIE: 0.6, PrintKind.TOKEN: 0.5}
_REAL = 0.15
_SIZES_PX = (4.5, 95)
"""Half sides outside these count neither for nor against."""


class PrintDetectorDataset(Dataset):
    batch = 8
    per_scene = 8
    signature = staticmethod(signature)

    def __init__(self, scenes: Sequence[PrintScene], photos: Path | None, _rng: Generator) -> None:
        self.scenes, self.real = scenes, real_dice(photos)

    @staticmethod
    def network() -> PrintDetectorNet:
        return PrintDetectorNet()

    def example(self, rng: Generator) -> tuple[Array, ...]:
        scenes = self.real if self.real and rng.random() < _REAL else self.scenes
        scene = scenes[int(rng.integers(len(scenes)))]
        into = _round_a_die(rng, scene) if scene.boxes else _anywhere(rng)
        picture = _photographed(rng, scene, into)

        wanted = np.zeros((_CELLS, _CELLS, Output.CHANNELS), np.float32)
        counts = np.ones((_CELLS, _CELLS, _KINDS), np.float32)
        weights, indices = np.zeros((2, _CELLS, _CELLS), np.float32)
        # The largest go first, so that a die on a card keeps its own cells.
        for found in sorted(scene.prints, key=lambda found: -half_side(found.frame)):
            kind = PrintKind.CARD if kind_of(found) is PrintKind.BACK else kind_of(found)
            frame = np.r_[mapped(into, found.frame[:1]), found.frame[1:] @ into[:, :2].T]
            # A mirror swaps a frame's sides.
            frame = frame[[0, 2, 1]] if np.linalg.det(into[:, :2]) < 0 else frame
            half, off_centre = half_side(frame), np.abs(frame[0] - _SIDE / 2).max()
            if off_centre > _SIDE / 2 + half or not found.shown:
                continue
            offsets = frame[0] / Output.STRIDE - _GRID
            bump = np.exp(-(offsets**2).sum(2) / (2 * max(0.6, half / 36) ** 2))
            cut_off = off_centre > _SIDE / 2 - half / 2
            if found.shown < _PLAIN_TO_SEE[kind] or cut_off or not _SIZES_PX[0] < half < _SIZES_PX[1]:
                counts[bump > 0.05, kind] = 0
                continue
            if not scene.complete:
                counts[(offsets**2).sum(2) < (4 * half / Output.STRIDE) ** 2, kind] = 0
            bump /= bump.max()
            near = (bump > wanted[..., kind]) & (bump > 0.3)
            wanted[..., kind] = np.maximum(wanted[..., kind], bump)
            wanted[near, Output.OFFSET] = offsets[near]
            wanted[near, Output.HALF] = np.log(half / Output.TYPICAL_HALF)
            wanted[near, Output.SIDES] = 0 if isinstance(found, Boxed) else frame[1:].ravel() / half
            if found.card_px is not None:
                wanted[near, Output.CARD] = (mapped(into, found.card_px) - frame[0]) / half / Output.CARD_UNIT
            indices[near] = kind is PrintKind.INDEX
            weights[near] = bump[near] / bump[near].sum() * (0.3 if kind is PrintKind.TOKEN else 1)
        return picture, wanted, counts, weights, indices

    @staticmethod
    def losses(
        network: PrintDetectorNet, pictures: Tensor, wanted: Tensor, counts: Tensor, weights: Tensor, indices: Tensor
    ) -> dict[str, Tensor]:
        given = network(pictures).permute(0, 2, 3, 1)
        peak, prints = peak_loss(given[..., Output.PEAKS], wanted[..., Output.PEAKS], counts)
        given, wanted, weights, indices = (each.flatten(0, 2) for each in (given, wanted, weights / prints, indices))
        errors = (given - wanted).abs() * weights[:, None]
        # Only an index has a way up. Any quarter turn will do for the rest.
        across, down = wanted[:, Output.SIDES].chunk(2, 1)
        turns = [torch.cat(sides, 1) for sides in ((across, down), (down, -across), (-across, -down), (-down, across))]
        misses = (given[:, Output.SIDES] - torch.stack(turns)).abs().sum(2) * wanted[:, Output.SIDES].any(1)
        return {
            "peak": peak,
            "offset": 0.3 * errors[:, Output.OFFSET].sum(),
            "half": 2 * errors[:, Output.HALF].sum(),
            "sides": 0.6 * (torch.where(indices > 0, misses[0], misses.amin(0)) * weights).sum(),
            "card": (errors[:, Output.CARD] * indices[:, None]).sum(),
        }


def _anywhere(rng: Generator) -> Array:
    """The map from a rendered scene's pixels to an example's. Some pictures have been stretched."""
    window = SIDE * np.minimum(rng.uniform(0.6, 1) * np.exp(rng.normal(0, 0.15, 2) * (rng.random() < 0.3)), 1)
    return np.c_[np.eye(2), -rng.uniform(0, SIDE - window)] * (_SIDE / window)[:, None]


def _round_a_die(rng: Generator, scene: PrintScene) -> Array:
    """The same for a real photo."""
    frame = scene.boxes[rng.integers(len(scene.boxes))].frame
    half = np.exp(rng.uniform(np.log(6.5), np.log(17 if rng.random() < 0.8 else 45)))
    turn = turned(rng.normal(0, 12) if rng.random() < 0.65 else rng.uniform(0, 360))[:2, :2]
    linear = turn * np.exp(rng.normal(0, 0.12, 2)) * (rng.choice([-1, 1]), 1) * half / half_side(frame)
    return np.c_[linear, rng.uniform(0.1, 0.9, 2) * _SIDE - linear @ frame[0]]


def _photographed(rng: Generator, scene: PrintScene, into: Array) -> Array:
    # Cut large and averaged down, or fine print would alias.
    large = 2 * into
    large[:, 2] += large[:, :2].sum(1) / 2 - 0.5
    picture = cv2.warpAffine(scene.picture, large, (2 * _SIDE, 2 * _SIDE), borderValue=scene.picture[0, 0].tolist())
    picture = cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    if scene.boxes:
        return CameraEffects.random(rng, harshness=0.6).apply(recoloured(rng, picture), rng)
    taken_at = int(_SIDE * rng.uniform(0.55, 1)) if rng.random() < 0.2 else _SIDE
    picture = cv2.resize(picture, (taken_at, taken_at), interpolation=cv2.INTER_AREA)
    return cv2.resize(harsh_effects(rng).apply(picture, rng), (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)


def harsh_effects(rng: Generator) -> CameraEffects:
    """White card throws a camera's exposure far out, either way."""
    effects = CameraEffects.random(rng)
    if rng.random() < 0.25:
        return replace(effects, gains=effects.gains * np.exp(rng.uniform(-0.9, 0.35)), black=rng.uniform(0, 0.25))
    return effects
