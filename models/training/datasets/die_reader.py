"""Training examples for the die reader, and their loss."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from models import PrintReaderOutput as Output
from models.training.datasets import Dataset
from models.training.datasets.print_reader import PrintReaderDataset, as_detected, photographed
from models.training.networks import PrintReaderNet
from models.training.print_scenes import PrintScene, kind_of
from models.training.real_dice import real_dice, recoloured
from rules.table import Die
from simulator.camera_effects import CameraEffects
from simulator.stage import Print
from vision.crops import Array
from vision.print_frames import SIDE, PrintKind, around, cut_square, half_side, quarter_turns
from vision.print_reader import FACES

_REAL = 0.25


class DieReaderDataset(Dataset):
    batch = 64
    per_scene = 40
    network = staticmethod(PrintReaderDataset.network)
    signature = staticmethod(PrintReaderDataset.signature)

    def __init__(self, scenes: Sequence[PrintScene], photos: Path | None, _rng: Generator) -> None:
        self.real = [(scene, die) for scene in real_dice(photos) for die in scene.prints]
        self.rendered = [
            (scene, found)
            for scene in scenes
            for found in scene.prints
            if kind_of(found) is PrintKind.DIE and found.shown > 0.7 and half_side(found.frame) > 5
            for _ in range(_worth(found))
        ]

    def example(self, rng: Generator) -> tuple[Array, np.int64]:
        dice = self.real if self.real and rng.random() < _REAL else self.rendered
        scene, found = dice[rng.integers(len(dice))]
        die = found.thing
        assert isinstance(die, Die)
        frame = as_detected(rng, quarter_turns(found.frame)[rng.integers(4)], any_way_up=rng.random() < 0.2)
        if die.kind == "standard" and rng.random() < 0.5:
            frame = frame[[0, 2, 1]]
        crop = _retaken(rng, scene, frame) if scene.boxes else photographed(rng, scene, frame)
        return crop, np.int64(FACES.index((die.kind, die.face)))

    @staticmethod
    def losses(network: PrintReaderNet, crops: Tensor, faces: Tensor) -> dict[str, Tensor]:
        return {"face": functional.cross_entropy(network(crops)[:, Output.FACE], faces, label_smoothing=0.005)}


def _worth(found: Print) -> int:
    """It is asked only about dice that seem to have pips."""
    return 6 if isinstance(found.thing, Die) and found.thing.kind == "standard" else 1


def _retaken(rng: Generator, scene: PrintScene, frame: Array) -> Array:
    """A real photo has a camera's faults already, and more would often wipe out faint pips."""
    finest = SIDE / 2 if rng.random() < 0.8 else rng.uniform(7, 14)
    part, frame = around(scene.picture, frame, max(1.0, half_side(frame) / finest))
    part = recoloured(rng, np.ascontiguousarray(255 - part if rng.random() < 0.15 else part))
    if rng.random() < 0.5:
        part = CameraEffects.random(rng, harshness=rng.uniform(0, 0.7)).apply(part, rng)
    return cut_square(part, frame)
