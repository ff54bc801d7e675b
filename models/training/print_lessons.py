"""What the print reader is shown, and how its answers are marked."""

from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

import models
from models import Prints
from models.training.networks import PrintNet
from models.training.print_scenes import PrintScene, kind_of
from models.training.scenes import SIDE as SCENE_SIDE
from models.training.shards import load_shards
from models.training.spotter_lessons import harsh_film
from rules.table import RANKS, SUITS, Card
from simulator.stage import Print
from vision.crops import Array
from vision.frames import SIDE, SQUARE, Kind, around, beyond, cut_square, half_side, quarter_turns, within
from vision.prints import FACES
from vision.scaling import Scaler
from vision.spotter import PrintSpotter

_SHARES = {Kind.INDEX: 0.46, Kind.CARD: 0.04, Kind.DIE: 0.27, Kind.TOKEN: 0.02, Kind.BACK: 0.03, Kind.NOTHING: 0.18}
_UNMARKED = -100


class PrintLessons:
    batch = 64

    def __init__(self, folder: Path) -> None:
        self.scenes: list[PrintScene] = load_shards(folder / "prints")
        self.prints: dict[Kind, list[tuple[PrintScene, Print]]] = {kind: [] for kind in Kind}
        self.lures: list[tuple[PrintScene, Array]] = []
        rng, spotter = np.random.default_rng(5), PrintSpotter(models.FOLDER, threads=1)
        for scene in self.scenes:
            for found in scene.prints:
                if found.shown > (0.7 if kind_of(found) in (Kind.INDEX, Kind.DIE) else 0.5):
                    self.prints[kind_of(found)].append((scene, found))
            spots = spotter.look(Scaler(harsh_film(rng).develop(scene.picture, rng)), rng.uniform(0.45, 1.1))
            self.lures += [(scene, spot.frame) for spot in spots if _is_lure(spot.frame, scene)]

    @staticmethod
    def network() -> PrintNet:
        return PrintNet()

    @staticmethod
    def signature() -> tuple[dict[str, Tensor], dict[str, dict[int, str]]]:
        """Example inputs, and the axes of inputs and outputs that may vary."""
        return {"crops": torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8)}, {"crops": {0: "n"}, "prints": {0: "n"}}

    def example(self, rng: Generator) -> tuple[Array, ...]:
        kind = Kind(rng.choice(len(Kind), p=[_SHARES[kind] for kind in Kind]))
        labels, error = np.array([kind, _UNMARKED, _UNMARKED, _UNMARKED]), np.zeros(6, np.float32)
        if kind is Kind.NOTHING:
            scene, frame = self._nothing(rng)
            return _photographed(rng, scene, _as_spotted(rng, frame, False)), labels, error
        scene, found = self.prints[kind][rng.integers(len(self.prints[kind]))]
        turns = [found.frame] if kind is Kind.INDEX else quarter_turns(found.frame)
        frame = _as_spotted(rng, turns[rng.integers(len(turns))], kind in (Kind.DIE, Kind.TOKEN))
        error[:] = min((within(turn, frame) - SQUARE for turn in turns), key=lambda off: (off**2).sum()).ravel()
        if isinstance(thing := found.thing, Card):
            labels[1:3] = (RANKS.index(thing.rank), SUITS.index(thing.suit)) if kind is Kind.INDEX else _UNMARKED
        elif kind is Kind.DIE:
            labels[3] = FACES.index((thing.kind, thing.face))
        return _photographed(rng, scene, frame), labels, error

    def _nothing(self, rng: Generator) -> tuple[PrintScene, Array]:
        """What the shipped spotter mistakes for a print, an index on its head, or anywhere at all."""
        choice = rng.random()
        if choice < 0.55:
            return self.lures[rng.integers(len(self.lures))]
        scene, index = self.prints[Kind.INDEX][rng.integers(len(self.prints[Kind.INDEX]))]
        if choice < 0.65:
            return scene, quarter_turns(index.frame)[rng.integers(1, 4)]
        assert index.card_px is not None
        middle = (
            rng.normal(index.card_px, 2 * half_side(index.frame)) if choice < 0.85 else rng.uniform(0, SCENE_SIDE, 2)
        )
        frame = np.r_[[middle], index.frame[1:] * rng.uniform(0.6, 2)]
        return (scene, frame) if _is_lure(frame, scene) else self._nothing(rng)

    @staticmethod
    def losses(network: PrintNet, crops: Tensor, labels: Tensor, errors: Tensor) -> dict[str, Tensor]:
        given = network(crops)
        parts = {"kind": Prints.KIND, "rank": Prints.RANK, "suit": Prints.SUIT, "face": Prints.FACE}
        losses = {
            name: functional.cross_entropy(given[:, part], labels[:, column], reduction="sum", label_smoothing=0.005)
            / (len(crops) / 2)
            for column, (name, part) in enumerate(parts.items())
        }
        # A round token has no sides to line up.
        framed = (labels[:, 0] != Kind.NOTHING) & (labels[:, 0] != Kind.TOKEN)
        return losses | {"frame": 6 * (given[:, Prints.FRAME] - errors)[framed].abs().mean()}


def _is_lure(frame: Array, scene: PrintScene) -> bool:
    half = half_side(frame)
    inside = half > 3 and np.abs(frame[0] - SCENE_SIDE / 2).max() < SCENE_SIDE / 2 - half / 2
    return bool(inside) and not any(
        np.hypot(*(found.frame[0] - frame[0])) < 0.7 * half_side(found.frame)
        and 0.5 < half / half_side(found.frame) < 2
        for found in scene.prints
    )


def _as_spotted(rng: Generator, frame: Array, any_way_up: bool) -> Array:
    """With the errors that the spotter makes: mostly slight, now and then gross."""
    error = rng.choice([0.035, 0.08, 0.16], p=[0.45, 0.4, 0.15])
    turn = rng.uniform(-0.8, 0.8) if any_way_up and rng.random() < 0.3 else rng.normal(0, 1.3 * error)
    turned = np.array([(0, 0), (np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
    return beyond(turned * np.exp(rng.normal(0, error)) + rng.normal(0, error, (3, 2)) * [[1.3], [0.7], [0.7]], frame)


def _photographed(rng: Generator, scene: PrintScene, frame: Array) -> Array:
    finest = SIDE / 2 if rng.random() < 0.75 else rng.uniform(6, 13)
    part, frame = around(scene.picture, frame, max(1.0, half_side(frame) / finest))
    if rng.random() < 0.12:
        # A shaken camera.
        streak = np.zeros((5, 5), np.float32)
        x, y = rng.integers(-1 - (half_side(frame) > 14), 2 + (half_side(frame) > 14), 2).tolist()
        cv2.line(streak, (2 - x, 2 - y), (2 + x, 2 + y), 1)
        part = cv2.filter2D(part, -1, streak / streak.sum())
    return cut_square(harsh_film(rng).develop(np.ascontiguousarray(part), rng), frame)
