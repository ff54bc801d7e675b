"""Where the shipped finder sees a stack in the scenes and none is. The stack reader learns to refuse these."""

import pickle
from pathlib import Path

import numpy as np

import models
from models.training.scenes import SIDE, Scene, Truth
from simulator.film import Film
from vision.crops import Axis
from vision.finder import StackFinder
from vision.scaling import Scaler

_CLEAR_OF_STACKS = 0.55
"""In base widths."""


def find_lures(shard: Path) -> None:
    path = shard.with_suffix(".lures")
    if not path.exists():
        rng, finder = np.random.default_rng([4, int(shard.stem)]), StackFinder(models.FOLDER, threads=1)
        lures = []
        for scene in pickle.loads(shard.read_bytes()):
            finds = finder.look(Scaler(Film.random(rng).develop(scene.picture, rng)), rng.uniform(0.5, 0.85))
            lures.append([find.axis for find in finds if _is_lure(find.axis, scene)])
        draft = shard.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(lures))
        draft.replace(path)


def load_lures(folder: Path) -> list[list[Axis]]:
    """A list for each scene."""
    shards = sorted(folder.glob("*.shard"))
    return [lures for shard in shards for lures in pickle.loads(shard.with_suffix(".lures").read_bytes())]


def _is_lure(axis: Axis, scene: Scene) -> bool:
    # Clear of the border, or the grey beyond it would come to mean "no pyramid".
    inside = np.abs(axis.middle - SIDE / 2).max() < SIDE / 2 - axis.width / 2
    return bool(inside) and all(_is_clear(axis, stack) for stack in scene.stacks)


def _is_clear(axis: Axis, stack: Truth) -> bool:
    return stack.axis.distance_to(axis.middle) > _CLEAR_OF_STACKS * stack.axis.width
