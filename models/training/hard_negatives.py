"""Where the last detector sees a stack in the scenes and none is. The stack reader learns to refuse these."""

import pickle
from pathlib import Path

import numpy as np

from models.training.scenes import SIDE, TrainingScene, Truth
from simulator.camera_effects import CameraEffects
from vision.crops import Axis
from vision.scaling import Scaler
from vision.stack_detector import StackDetector

_CLEAR_OF_STACKS = 0.55
"""In base widths."""


def mine_negatives(shard: Path, networks: Path) -> None:
    path = shard.with_suffix(".negatives")
    if not path.exists():
        rng, detector = np.random.default_rng([4, int(shard.stem)]), StackDetector(networks, threads=1)
        negatives = []
        for scene in pickle.loads(shard.read_bytes()):
            detections = detector.detect_at(
                Scaler(CameraEffects.random(rng).apply(scene.picture, rng)), rng.uniform(0.45, 0.95)
            )
            negatives.append([detection.axis for detection in detections if _is_negative(detection.axis, scene)])
        draft = shard.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(negatives))
        draft.replace(path)


def load_negatives(folder: Path) -> list[list[Axis]]:
    """A list for each scene."""
    shards = sorted(folder.glob("*.shard"))
    return [negatives for shard in shards for negatives in pickle.loads(shard.with_suffix(".negatives").read_bytes())]


def _is_negative(axis: Axis, scene: TrainingScene) -> bool:
    # Clear of the border, or the grey beyond it would come to mean "no pyramid".
    inside = np.abs(axis.middle - SIDE / 2).max() < SIDE / 2 - axis.width / 2
    return bool(inside) and all(_is_clear(axis, stack) for stack in scene.stacks)


def _is_clear(axis: Axis, stack: Truth) -> bool:
    return stack.axis.distance_to(axis.middle) > _CLEAR_OF_STACKS * stack.axis.width
