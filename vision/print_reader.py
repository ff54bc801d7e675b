"""Reading each index, card, die and token from a crop of the full picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models import PrintReaderOutput as Output
from rules.table import DIE_FACES
from vision.crops import Array
from vision.network import open_network, softmax
from vision.print_detector import PrintDetection
from vision.print_frames import SQUARE, PrintKind, beyond, cut_square, half_side, quarter_turns

SURELY_THERE = 0.9
FACES = [(kind, face) for kind, faces in DIE_FACES.items() for face in faces]

_BATCH = 32
_HOPELESS = 0.02
_REAL = 0.5
_ZOOMS = (1.0, 1.08, 0.93)
"""The views after the first, each cut where the last one pointed."""


@dataclass(frozen=True)
class PrintPrediction:
    """Something printed, as the networks saw it. The chances run as RANKS, SUITS and FACES do."""

    kind: PrintKind
    frame: Array
    real: float
    ranks: Array
    suits: Array
    faces: Array
    card_px: Array


class PrintReader:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "prints.onnx", threads)

    def read(self, picture: Array, detections: Sequence[PrintDetection]) -> list[PrintPrediction]:
        # The detector sees an index too small to be sure which way up it is.
        tries = [(detection, frame) for detection in detections for frame in _ways_up(detection)]
        answers, frames = self._view(picture, [frame for _, frame in tries])
        hopeful = [n for n, (detection, _) in enumerate(tries) if _kinds(detection, answers[n]).sum() > _HOPELESS]
        detections, frames, views = [tries[n][0] for n in hopeful], [frames[n] for n in hopeful], []
        for zoom in _ZOOMS:
            # A die's top has no way up, so each view of it can be from another side.
            frames = [quarter_turns(f)[d.kind is PrintKind.DIE] for d, f in zip(detections, frames, strict=True)]
            answers, frames = self._view(picture, [frame * [[1], [zoom], [zoom]] for frame in frames])
            views.append(answers)
        prints = map(_combined, detections, frames, np.stack(views, 1))
        return distinct_prints([found for found in prints if found.real > _REAL])

    def _view(self, picture: Array, frames: Sequence[Array]) -> tuple[Array, list[Array]]:
        answers = [np.zeros((0, Output.CHANNELS))]
        for start in range(0, len(frames), _BATCH):
            crops = np.stack([cut_square(picture, frame) for frame in frames[start : start + _BATCH]])
            answers.append(self._network.run(None, {"crops": crops})[0])
        rows = np.concatenate(answers)
        errors = np.clip(rows[:, Output.FRAME], -0.6, 0.6).reshape(-1, 3, 2)
        return rows, [beyond(SQUARE + error, frame) for error, frame in zip(errors, frames, strict=True)]


def _ways_up(detection: PrintDetection) -> list[Array]:
    if detection.kind is not PrintKind.INDEX:
        return [detection.frame]
    # When it wavers between two ways, the sides that it gives shrink towards their mean.
    frame = detection.frame * [[1], *[[detection.half / max(half_side(detection.frame), 1e-6)]] * 2]
    return quarter_turns(frame)[:: 2 if half_side(detection.frame) > 0.7 * detection.half else 1]


def _kinds(detection: PrintDetection, answers: Array) -> Array:
    """The chance of each kind that the detector's allows."""
    allowed = [
        kind is detection.kind or (kind, detection.kind) == (PrintKind.BACK, PrintKind.CARD) for kind in PrintKind
    ]
    return softmax(answers[..., Output.KIND]) * allowed


def _combined(detection: PrintDetection, frame: Array, answers: Array) -> PrintPrediction:
    kinds = _kinds(detection, answers).mean(0)
    read, peak = np.clip(kinds.sum(), 1e-4, 0.998), min(detection.peak, 0.9)
    odds = read / (1 - read) * (peak / (1 - peak)) ** 2 / 2
    ranks, suits, faces = (softmax(answers[:, part]).mean(0) for part in (Output.RANK, Output.SUIT, Output.FACE))
    return PrintPrediction(
        PrintKind(kinds.argmax()), frame, float(odds / (1 + odds)), ranks, suits, faces, detection.card_px
    )


def distinct_prints(prints: Sequence[PrintPrediction]) -> list[PrintPrediction]:
    kept: list[tuple[PrintPrediction, complex, float]] = []
    for found in sorted(prints, key=lambda found: -found.real):
        middle, half = complex(*found.frame[0]), half_side(found.frame)
        reach = _apart(found) * half
        if all(abs(middle - other) > reach for _, other, its_half in kept if 0.5 < half / its_half < 2):
            kept.append((found, middle, half))
    return [found for found, _, _ in kept]


def _apart(found: PrintPrediction) -> float:
    """How many half sides away another of its size can be. Cards overlap, and dice do not."""
    return 0.3 if found.kind in (PrintKind.CARD, PrintKind.BACK) else 0.7 if found.kind is PrintKind.INDEX else 1.1
