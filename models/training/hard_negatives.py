"""Where the shipped detector sees a stack in a scene and none is. The stack reader learns to refuse these."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.random import Generator

import models
from models.training.scenes import SIDE, TrainingScene, Truth
from simulator.camera_effects import CameraEffects
from vision.crops import Axis
from vision.scaling import Scaler
from vision.stack_detector import StackDetector

_CLEAR_OF_STACKS = 0.55
"""In base widths."""


def hard_negatives(scenes: Sequence[TrainingScene], rng: Generator) -> list[tuple[TrainingScene, Axis]]:
    negatives = []
    for scene in scenes:
        scaler = Scaler(CameraEffects.random(rng).apply(scene.picture, rng))
        found = shipped_detector().detect_at(scaler, rng.uniform(0.45, 0.95))
        negatives += [(scene, each.axis) for each in found if _is_negative(each.axis, scene)]
    return negatives


@cache
def shipped_detector() -> StackDetector:
    return StackDetector(models.FOLDER, threads=1)


def _is_negative(axis: Axis, scene: TrainingScene) -> bool:
    # Clear of the border, or the grey beyond it would come to mean "no pyramid".
    inside = np.abs(axis.middle - SIDE / 2).max() < SIDE / 2 - axis.width / 2
    return bool(inside) and all(_is_clear(axis, stack) for stack in scene.stacks)


def _is_clear(axis: Axis, stack: Truth) -> bool:
    return stack.axis.distance_to(axis.middle) > _CLEAR_OF_STACKS * stack.axis.width
