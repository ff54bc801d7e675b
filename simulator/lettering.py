"""Ranks and words in a made-up typeface, so that no reader can learn one maker's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from simulator.tracer import Array

_HEIGHT = 56
_MARGIN = 40

Stroke = list[tuple[float, float]]


@dataclass(frozen=True)
class Lettering:
    """Pen strokes of a random build, or else a font file. Ink is 255, and each picture is cut to its ink."""

    seed: int
    font: Path | None = None

    @staticmethod
    def random(rng: Generator, fonts: Sequence[Path] = ()) -> "Lettering":
        font = fonts[int(rng.integers(len(fonts)))] if fonts and rng.random() < 0.65 else None
        return Lettering(int(rng.integers(2**31)), font)

    def rank(self, rank: str) -> Array:
        return self.word(rank) if self.font else _penned(rank, np.random.default_rng(self.seed))

    def word(self, text: str) -> Array:
        font = ImageFont.truetype(self.font, _HEIGHT) if self.font else ImageFont.load_default(_HEIGHT)
        sheet = Image.new("L", (_HEIGHT * (len(text) + 1), 2 * _HEIGHT))
        ImageDraw.Draw(sheet).text((8, 8), text, 255, font, stroke_width=max(0, self.seed % 4 - 1))
        return _trimmed(np.asarray(sheet))


def _trimmed(ink: Array) -> Array:
    x, y, across, down = cv2.boundingRect(ink)
    return ink[y : y + down, x : x + across]


def _penned(rank: str, rng: Generator) -> Array:
    weight, width = int(rng.uniform(5, 12.5)), rng.uniform(28, 42)
    serif = rng.uniform(0.12, 0.26) if rng.random() < 0.6 else 0.0
    strokes, feet = _skeleton(rank, rng, squareness=rng.uniform(0.45, 1))
    strokes += [[(x - serif, y), (x + serif, y)] for x, y in feet if serif]
    ink = np.zeros((_HEIGHT + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN + 20), np.uint8)
    lines = [((np.array(stroke) * (width, _HEIGHT) + _MARGIN) * 16).astype(np.int32) for stroke in strokes]
    # A broad nib makes the uprights thicker than the bars.
    nib = int(rng.uniform(0, 0.5) * weight) if rng.random() < 0.4 else 0
    cv2.polylines(ink, lines, False, 255, weight - nib, cv2.LINE_AA, 4)
    return _trimmed(cv2.dilate(ink, np.ones((1, nib + 1))))


def _skeleton(rank: str, rng: Generator, squareness: float) -> tuple[list[Stroke], Stroke]:
    """The strokes in a unit square with y downwards, and the points that take a serif."""

    def arc(left: float, top: float, right: float, bottom: float, start: float = 0, end: float = 360) -> Stroke:
        angles = np.radians(np.linspace(start, end, 28))
        x, y = (np.sign(part) * np.abs(part) ** squareness for part in (np.cos(angles), np.sin(angles)))
        return list(zip(left + (right - left) * (1 + x) / 2, top + (bottom - top) * (1 + y) / 2, strict=True))

    waist, either, some = rng.uniform(0.36, 0.5), rng.random() < 0.5, rng.random()
    bowl = arc(0, waist, 1, 1, -130, 150 + 25 * some)
    six = [arc(0, waist, 1, 1), [(0, 0.72), *arc(0, 0, 1, 0.6 + 0.6 * either, 180, 290 + 45 * some)]]
    tails: list[Stroke] = [
        [(0.5, 0.72), (1.15, 1.08)],
        [(-0.15, 0.72), (0.3, 0.64), (0.6, 0.72), (0.85, 1.0), (1.2, 1.0)],
        [(0.45, 1), (0.7, 1.15), (1.1, 1.15)],
        [(0.15, 0.75), (0.5, 0.68), (0.8, 0.85), (1, 1.12), (1.2, 1.05)],
    ]
    one, gap = rng.uniform(-0.45, -0.25), rng.uniform(0.65, 0.95)
    skeletons: dict[str, tuple[list[Stroke], Stroke]] = {
        "A": ([[(0, 1), (0.5, 0), (1, 1)], [(0.17, 0.62 + some / 8), (0.83, 0.62 + some / 8)]], [(0, 1), (1, 1)]),
        "2": ([[*arc(0, 0, 1, 0.55, 180, 395), (0.1, 0.8 + some / 6), (0, 1), (1, 1), (1, 1 - either / 7)]], []),
        "3": ([[(0, some / 7), (0, 0), (0.95, 0), (0.35, waist)] if either else arc(0.05, 0, 0.95, waist, -170, 100),
               bowl], []),
        "4": ([[(0.75, 1), (0.75, 0), (-0.05, 0.62 + some / 8), (1.05, 0.62 + some / 8)]], [(0.75, 1)]),
        "5": ([[(0.92, 0), (0.1, 0), (0.04, waist + 0.06)], arc(0, waist - 0.03, 1, 1, -150, 150 + 25 * some)], []),
        "6": (six, []),
        "7": ([[(0, either / 7), (0, 0), (1, 0), (0.62 - some / 8, 0.5), (0.35, 1)]], []),
        "8": ([arc(0.07, 0, 0.93, waist + 0.03), arc(0, waist + 0.03, 1, 1)], []),
        "9": ([[(1 - x, 1 - y) for x, y in stroke] for stroke in six], []),
        "10": ([[(one - (some < 0.4) / 5, (some < 0.4) / 6), (one, 0), (one, 1)], arc(0.08, 0, 0.08 + gap, 1)], []),
        "J": ([[(0.8, 0), *arc(0, 0.45 + some / 6, 0.8, 1, 0, 165 + 20 * some)]], [(0.8, 0)]),
        "Q": ([arc(0, 0, 1, 1), tails[int(rng.integers(len(tails)))]], []),
        "K": ([[(0.08, 0), (0.08, 1)], [(0.92, 0), (0.08, 0.62)], [(0.36, 0.42), (0.96, 1)]],
              [(0.08, 0), (0.08, 1), (0.92, 0), (0.96, 1)]),
    }  # fmt: skip
    return skeletons[rank]
