"""Training examples for the stack reader, and their loss."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from models import StackReaderOutput as Output
from models.training.datasets import Dataset, mean_where
from models.training.hard_negatives import hard_negatives
from models.training.networks import ROWS, StackReaderNet
from models.training.scenes import SIDE, TrainingScene, Truth
from rules.pieces import Size
from simulator.camera_effects import CameraEffects
from vision.crops import CROP_HEIGHT, CROP_WIDTH, MOST_LAYERS, Array, Axis, cut, mapped, surroundings

_SLENDERNESS = Size.LARGE.height_mm / Size.LARGE.base_mm
_BLOB_STEP = 4
_COLOUR, _SIZE, _WIDTH, _RIM = range(4)


class StackReaderDataset(Dataset):
    batch = 64
    per_scene = 48

    def __init__(self, scenes: Sequence[TrainingScene], _photos: Path | None, rng: Generator) -> None:
        self.scenes, self.negatives = scenes, hard_negatives(scenes, rng)
        readable = [(scene, stack) for scene in scenes for stack in scene.stacks if _readable(stack)]
        self.stacks = [(scene, stack) for scene, stack in readable for _ in range(_worth(stack))]

    @staticmethod
    def network() -> StackReaderNet:
        return StackReaderNet()

    @staticmethod
    def signature() -> tuple[dict[str, Tensor], dict[str, dict[int, str]]]:
        inputs = {"crops": torch.zeros(1, CROP_HEIGHT, CROP_WIDTH, 3, dtype=torch.uint8), "stretch": torch.zeros(1)}
        return inputs, {name: {0: "stacks"} for name in (*inputs, "whole", "layers")}

    def example(self, rng: Generator) -> tuple[Array | np.number, ...]:
        whole, layers = np.zeros(Output.WHOLE_CHANNELS, np.float32), np.zeros((MOST_LAYERS, 4), np.float32)
        if rng.random() < 0.12:
            mined = self.negatives and rng.random() < 0.75
            scene, axis = self.negatives[rng.integers(len(self.negatives))] if mined else blob(rng, self.scenes)
            axis = _as_detected(rng, axis)
            crop = _photographed(rng, scene, axis.from_crop(mirrored=rng.random() < 0.5), axis)
            return crop, np.float32(axis.stretch), whole, layers, np.int64(0)

        scene, stack = self.stacks[rng.integers(len(self.stacks))]
        true = stack.axis
        # The detector sometimes takes the top of a tower for all of it.
        found = stack.layers[: rng.integers(len(stack.layers)) + 1] if rng.random() < 0.15 else stack.layers
        axis = _as_detected(rng, Truth(found, stack.flat).axis)
        from_crop = axis.from_crop(mirrored=rng.random() < 0.5)
        to_crop = cv2.invertAffineTransform(from_crop)
        whole[Output.REAL], whole[Output.FLAT] = 1, stack.flat
        whole[Output.TIP] = to_crop[:, :2] @ (true.tip - axis.tip) / Output.POSITION_UNIT
        whole[Output.FOOT] = to_crop[:, :2] @ (true.foot - axis.foot) / Output.POSITION_UNIT

        each, count = stack.layers, len(stack.layers)
        foreshortening = np.hypot(*(each["tip"] - each["foot"]).T) / each["width"] / _SLENDERNESS
        front = each["width"] / 2 * np.sqrt(np.maximum(1 - foreshortening**2, 0)) * np.hypot(*to_crop[1, :2])
        rims = (mapped(to_crop, each["foot"])[:, 1] + front) * ROWS / CROP_HEIGHT
        layers[:count] = np.c_[each["colour"], each["size"], np.log(each["width"] / axis.width), rims]
        return _photographed(rng, scene, from_crop, axis), np.float32(axis.stretch), whole, layers, np.int64(count)

    @staticmethod
    def losses(
        network: StackReaderNet, crops: Tensor, stretch: Tensor, whole: Tensor, layers: Tensor, counts: Tensor
    ) -> dict[str, Tensor]:
        given_whole, given, rims = network.read(crops, stretch)
        real, depth = counts > 0, torch.arange(MOST_LAYERS, device=crops.device)
        there = depth < counts[:, None]
        steps = (layers[:, 1:, _SIZE] - layers[:, :-1, _SIZE] + 2).long()
        step = (_named(given[:, 1:, Output.STEP], steps) * there[:, 1:]).sum() / there.sum()
        # A layer that the crop cut off can only be guessed at.
        there, last = there & (layers[..., _RIM] < ROWS + 1), (depth == counts[:, None] - 1).float()
        rows = torch.arange(ROWS, device=crops.device) + 0.5
        rim = (-((rows - layers[..., _RIM, None].clamp(0, ROWS)) ** 2) / 1.3).log_softmax(2)
        misplaced = (given_whole - whole).abs()
        either = partial(functional.binary_cross_entropy_with_logits, reduction="none")
        return {
            "real": 1.5 * either(given_whole[:, Output.REAL], whole[:, Output.REAL]).mean(),
            "flat": mean_where(real, either(given_whole[:, Output.FLAT], whole[:, Output.FLAT])),
            "ends": 1.5 * mean_where(real, (misplaced[:, Output.TIP] + misplaced[:, Output.FOOT]).mean(1)),
            "rim": 0.4 * mean_where(there, (rim.exp() * (rim - rims)).sum(2)),
            "last": 2 * mean_where(there, either(given[..., Output.LAST], last)),
            "width": 6 * mean_where(there, (given[..., Output.WIDTH] - layers[..., _WIDTH]).abs()),
            "colour": 1.5 * mean_where(there, _named(given[..., Output.COLOUR], layers[..., _COLOUR].long(), 0.005)),
            "size": 0.3 * mean_where(there, _named(given[..., Output.SIZE], layers[..., _SIZE].long())),
            "step": 0.7 * step,
        }


def _named(scores: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    scores, flat = scores.flatten(0, 1), labels.flatten()
    losses = functional.cross_entropy(scores, flat, reduction="none", label_smoothing=smoothing)
    return losses.view(labels.shape)


def blob(rng: Generator, scenes: Sequence[TrainingScene]) -> tuple[TrainingScene, Axis]:
    """A blob that is no pyramid, since bare table teaches little."""
    scene, width = scenes[int(rng.integers(len(scenes)))], np.exp(rng.uniform(np.log(10), np.log(55)))
    per_width = width / _BLOB_STEP
    small = cv2.resize(scene.picture, None, fx=1 / _BLOB_STEP, fy=1 / _BLOB_STEP, interpolation=cv2.INTER_AREA)
    inner, outer = (cv2.blur(small, (1 + 2 * int(per_width * reach),) * 2) for reach in (0.35, 1))
    contrast = cv2.transform(cv2.absdiff(inner, outer), np.ones((1, 3))) * rng.uniform(0.6, 1, small.shape[:2]) + 1
    # Clear of the border, or the grey beyond it would come to mean "no pyramid".
    cv2.rectangle(contrast, (0, 0), contrast.shape, 0, int(2 * per_width))
    for stack in scene.stacks:
        axis = stack.axis
        ends = (np.array([axis.foot, axis.tip]) / _BLOB_STEP).astype(int).tolist()
        cv2.line(contrast, *ends, 0, int(1.3 * (axis.width + width) / _BLOB_STEP) + 1)
    if not contrast.any():
        return blob(rng, scenes)
    spot = (np.array(np.unravel_index(contrast.argmax(), contrast.shape)[::-1]) + 0.5) * _BLOB_STEP
    half = rng.normal((0, 0.3), 0.3) * width * rng.uniform(0.2, 1.5)
    return scene, Axis(spot + half, spot - half, width)


def _worth(stack: Truth) -> int:
    """How often it comes up. Towers teach most, then flat pieces that are partly hidden or could pass for upright."""
    x, y = stack.layers[0]["tip"] - stack.layers[0]["foot"]
    hard = stack.flat and (-y > 1.5 * abs(x) or stack.layers[0]["shown"] < 0.8)
    return Output.MOST_SHOWINGS if hard else min(len(stack.layers), Output.MOST_SHOWINGS)


def _readable(stack: Truth) -> bool:
    top, bottom = stack.layers[0], stack.layers[-1]
    in_view = all(np.abs(layer["foot"] - SIDE / 2).max() < SIDE / 2 for layer in (top, bottom))
    return in_view and top["width"] > 8 and top["shown"] > 0.2 and stack.layers["shown"].min() > 0.02


def _as_detected(rng: Generator, axis: Axis) -> Axis:
    """With the errors that the detector makes: mostly slight, now and then gross."""
    error = rng.choice([0.035, 0.08, 0.17], p=[0.45, 0.4, 0.15])
    foot = axis.foot + rng.normal(0, error * axis.width, 2) + (axis.foot - axis.tip) * rng.normal(0, error * 0.8)
    tip = axis.tip + rng.normal(0, error * axis.width, 2)
    return Axis(foot, tip, axis.width * float(np.exp(rng.normal(0, 0.04 + 0.7 * error))))


def _photographed(rng: Generator, scene: TrainingScene, from_crop: Array, axis: Axis) -> Array:
    shrink = max(1.0, axis.width / rng.uniform(7.5, 26)) if rng.random() < 0.3 else 1.0
    part, into_part = surroundings(scene.picture, from_crop, shrink)
    effects = CameraEffects.random(rng, harshness=rng.uniform(0.4, 1) if shrink == 1 else rng.uniform(0.3, 0.8))
    return cut(effects.apply(np.ascontiguousarray(part), rng), into_part)
