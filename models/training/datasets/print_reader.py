"""Training examples for the print reader, and their loss."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

import models
from models import PrintReaderOutput as Output
from models.training.datasets import Dataset, mean_where
from models.training.datasets.print_detector import harsh_effects
from models.training.networks import PrintReaderNet
from models.training.print_scenes import PrintScene, kind_of
from models.training.real_dice import real_dice, recoloured
from models.training.real_photos import Boxed
from rules.table import RANKS, SUITS, Card
from simulator.camera_effects import CameraEffects
from simulator.stage import Print
from vision.crops import Array
from vision.print_detector import PrintDetector
from vision.print_frames import SIDE, SQUARE, PrintKind, around, beyond, cut_square, half_side, quarter_turns, within
from vision.print_reader import FACES
from vision.scaling import Scaler

_SHARES = {
    PrintKind.INDEX: 0.36,
    PrintKind.CARD: 0.035,
    PrintKind.DIE: 0.38,
    PrintKind.TOKEN: 0.02,
    PrintKind.BACK: 0.02,
    PrintKind.NOTHING: 0.185,
}
_REAL_DICE = 0.18
_REAL_SEARCHED = 4
"""Real photos that each shard's hard negatives come from."""
_UNMARKED = -100


class PrintReaderDataset(Dataset):
    batch = 64
    per_scene = 56

    def __init__(self, scenes: Sequence[PrintScene], photos: Path | None, rng: Generator) -> None:
        self.prints: dict[PrintKind, list[tuple[PrintScene, Print]]] = {kind: [] for kind in PrintKind}
        self.negatives: list[tuple[PrintScene, Array]] = []
        real = real_dice(photos)
        self.real = [(scene, die, box) for scene in real for die, box in zip(scene.prints, scene.boxes, strict=True)]
        for scene in scenes:
            for found in scene.prints:
                least_shown = 0.7 if kind_of(found) in (PrintKind.INDEX, PrintKind.DIE) else 0.5
                if found.shown > least_shown and half_side(found.frame) > 5:
                    self.prints[kind_of(found)].append((scene, found))
        for scene in (*scenes, *(real[number] for number in rng.permutation(len(real))[:_REAL_SEARCHED])):
            scaler = Scaler(harsh_effects(rng).apply(scene.picture, rng))
            frames = (found.frame for found in _shipped_detector().detect_at(scaler, rng.uniform(0.4, 1.1)))
            self.negatives += [(scene, frame) for frame in frames if _is_negative(frame, scene)]

    @staticmethod
    def network() -> PrintReaderNet:
        return PrintReaderNet()

    @staticmethod
    def signature() -> tuple[dict[str, Tensor], dict[str, dict[int, str]]]:
        return {"crops": torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8)}, {"crops": {0: "n"}, "prints": {0: "n"}}

    def example(self, rng: Generator) -> tuple[Array, ...]:
        kind = PrintKind(rng.choice(len(PrintKind), p=[_SHARES[kind] for kind in PrintKind]))
        kind = kind if self.prints[kind] else PrintKind.NOTHING
        labels, error = np.array([kind, _UNMARKED, _UNMARKED, _UNMARKED]), np.full(6, np.nan, np.float32)
        if kind is PrintKind.NOTHING:
            scene, frame = self._nothing(rng)
            return photographed(rng, scene, as_detected(rng, frame, False)), labels, error
        scene, found = self._one(rng, kind)
        turns = [found.frame] if kind is PrintKind.INDEX else quarter_turns(found.frame)
        anyhow = 1.0 if isinstance(found, Boxed) else 0.3 * (kind in (PrintKind.DIE, PrintKind.TOKEN))
        frame = as_detected(rng, turns[rng.integers(len(turns))], rng.random() < anyhow)
        if scene.boxes and rng.random() < 0.5:
            frame, turns = frame[[0, 2, 1]], [turn[[0, 2, 1]] for turn in turns]
        # A round token has no sides to line up, and those of a box are not the die's.
        if kind is not PrintKind.TOKEN and not isinstance(found, Boxed):
            error[:] = min((within(turn, frame) - SQUARE for turn in turns), key=lambda off: (off**2).sum()).ravel()
        if isinstance(thing := found.thing, Card):
            labels[1:3] = (RANKS.index(thing.rank), SUITS.index(thing.suit)) if kind is PrintKind.INDEX else _UNMARKED
        elif kind is PrintKind.DIE:
            labels[3] = FACES.index((thing.kind, thing.face))
        return photographed(rng, scene, frame), labels, error

    def _one(self, rng: Generator, kind: PrintKind) -> tuple[PrintScene, Print]:
        if kind is PrintKind.DIE and self.real and rng.random() < _REAL_DICE:
            scene, die, box = self.real[rng.integers(len(self.real))]
            return scene, die if rng.random() < 0.7 else box
        return self.prints[kind][rng.integers(len(self.prints[kind]))]

    def _nothing(self, rng: Generator) -> tuple[PrintScene, Array]:
        """What the shipped detector mistakes for a print, an index on its head, or anywhere at all."""
        choice = rng.random()
        if choice < 0.55 and self.negatives:
            return self.negatives[rng.integers(len(self.negatives))]
        scene, index = self.prints[PrintKind.INDEX][rng.integers(len(self.prints[PrintKind.INDEX]))]
        if choice < 0.65:
            return scene, quarter_turns(index.frame)[rng.integers(1, 4)]
        assert index.card_px is not None
        middle = (
            rng.normal(index.card_px, 2 * half_side(index.frame))
            if choice < 0.85
            else rng.uniform(0, len(scene.picture), 2)
        )
        frame = np.r_[[middle], index.frame[1:] * rng.uniform(0.6, 2)]
        return (scene, frame) if _is_negative(frame, scene) else self._nothing(rng)

    @staticmethod
    def losses(network: PrintReaderNet, crops: Tensor, labels: Tensor, errors: Tensor) -> dict[str, Tensor]:
        given = network(crops)
        parts = {"kind": Output.KIND, "rank": Output.RANK, "suit": Output.SUIT, "face": Output.FACE}
        losses = {
            name: functional.cross_entropy(given[:, part], labels[:, column], reduction="sum", label_smoothing=0.005)
            / (len(crops) / 2)
            for column, (name, part) in enumerate(parts.items())
        }
        misses = (given[:, Output.FRAME] - errors.nan_to_num()).abs().mean(1)
        return losses | {"frame": 6 * mean_where(~errors[:, 0].isnan(), misses)}


@cache
def _shipped_detector() -> PrintDetector:
    return PrintDetector(models.FOLDER, threads=1)


def _is_negative(frame: Array, scene: PrintScene) -> bool:
    half, middle = half_side(frame), len(scene.picture) / 2
    inside = half > 3 and np.abs(frame[0] - middle).max() < middle - half / 2
    clear = 0.7 if not scene.boxes else 1.2 if scene.complete else 5
    return bool(inside) and not any(
        np.hypot(*(found.frame[0] - frame[0])) < clear * half_side(found.frame)
        and 0.5 < half / half_side(found.frame) < 2
        for found in scene.prints
    )


def as_detected(rng: Generator, frame: Array, any_way_up: bool) -> Array:
    """With the errors that the detector makes: mostly slight, now and then gross."""
    error = rng.choice([0.035, 0.08, 0.16], p=[0.45, 0.4, 0.15])
    turn = rng.uniform(-0.8, 0.8) if any_way_up else rng.normal(0, 1.3 * error)
    turned = np.array([(0, 0), (np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
    return beyond(turned * np.exp(rng.normal(0, error)) + rng.normal(0, error, (3, 2)) * [[1.3], [0.7], [0.7]], frame)


def photographed(rng: Generator, scene: PrintScene, frame: Array) -> Array:
    finest = SIDE / 2 if scene.boxes or rng.random() < 0.75 else rng.uniform(6, 13)
    part, frame = around(scene.picture, frame, max(1.0, half_side(frame) / finest))
    part = np.ascontiguousarray(part)
    if scene.boxes:
        return cut_square(CameraEffects.random(rng, harshness=0.6).apply(recoloured(rng, part), rng), frame)
    return cut_square(harsh_effects(rng).apply(part, rng), frame)
