"""Scenes on disk, in numbered shards, so that rendering can stop and resume."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

SHARD_SCENES = 25


def render_shard(folder: Path, number: int, random_scene: Callable[[Generator], object]) -> Path:
    path = folder / f"{number:04}.shard"
    if not path.exists():
        rng = np.random.default_rng([3, number])
        scenes = [random_scene(rng) for _ in range(SHARD_SCENES)]
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(scenes))
        draft.replace(path)
    return path


def load_shards(folder: Path) -> list[Any]:
    return [scene for path in sorted(folder.glob("*.shard")) for scene in pickle.loads(path.read_bytes())]
