"""An endless supply of examples, made by other processes. A shard is those that are cut from a few new scenes."""

import os
import pickle
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
import torch
from numpy.random import Generator

from models.training.datasets import Dataset
from models.training.real_photos import RealPhotos, real_photos
from vision.crops import Array

SHARD_SCENES = 25
_MOST_WORKERS = {True: 24, False: 3}
"""With a GPU to feed, and without."""

Scenery = Callable[[Generator, RealPhotos], Any]
Shard = dict[type[Dataset], list[Array]]


class Shards:
    def __init__(
        self, random_scene: Scenery, datasets: Sequence[type[Dataset]], photos: Path | None, seed: int
    ) -> None:
        self._recipe = random_scene, datasets, photos, seed
        self._workers = max(1, min((os.cpu_count() or 1) - 1, _MOST_WORKERS[torch.cuda.is_available()]))
        self._executor = ProcessPoolExecutor(self._workers, initializer=cv2.setNumThreads, initargs=(1,))
        # Files, since a pipe is too slow for what a GPU takes.
        self._folder = tempfile.TemporaryDirectory()
        self._making: list[Future[Path]] = []
        self.asked = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def start(self, number: int) -> None:
        self.asked = number
        for _ in range(self._workers + self._workers // 2):
            self._ask()

    @property
    def ready(self) -> bool:
        return any(each.done() for each in self._making)

    def next(self) -> Shard:
        made = wait(self._making, return_when=FIRST_COMPLETED).done.pop()
        self._making.remove(made)
        self._ask()
        with made.result().open("rb") as file:
            made.result().unlink()
            return pickle.load(file)

    def _ask(self) -> None:
        self._making.append(self._executor.submit(_write, *self._recipe, self.asked, Path(self._folder.name)))
        self.asked += 1


def _write(
    random_scene: Scenery, datasets: Sequence[type[Dataset]], photos: Path | None, seed: int, number: int, folder: Path
) -> Path:
    rng, real, shard = np.random.default_rng([3, seed, number]), real_photos(photos), {}
    scenes = [random_scene(rng, real) for _ in range(SHARD_SCENES)]
    for kind in datasets:
        dataset = kind(scenes, photos, rng)
        examples = (dataset.example(rng) for _ in range(kind.per_scene * SHARD_SCENES))
        shard[kind] = [np.stack(part) for part in zip(*examples, strict=True)]
    with (folder / f"{number}.shard").open("wb") as file:
        pickle.dump(shard, file, pickle.HIGHEST_PROTOCOL)
    return Path(file.name)
