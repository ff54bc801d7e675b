"""Suits and the signs on dice, each drawn a little differently by every maker."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from simulator.tracer import Array

SIDE = 64


class Sheet:
    """A square of ink, drawn on from -1 to 1 with y downwards."""

    def __init__(self) -> None:
        self.ink = np.zeros((SIDE, SIDE), np.uint8)

    def fill(self, points: ArrayLike, ink: int = 255) -> None:
        cv2.fillPoly(self.ink, [_fixed(points)], ink, cv2.LINE_AA, 4)

    def line(self, points: ArrayLike, weight: float, closed: bool = False) -> None:
        cv2.polylines(self.ink, [_fixed(points)], closed, 255, max(1, round(weight * SIDE / 2)), cv2.LINE_AA, 4)

    def disc(self, at: ArrayLike, radius: float, ink: int = 255) -> None:
        self.fill(ring(radius) + at, ink)


def ring(radius: ArrayLike, corners: int = 32, start: float = 0, sweep: float = 360) -> Array:
    angles = np.radians(start + sweep * np.arange(corners) / corners)
    return np.c_[np.sin(angles), -np.cos(angles)] * radius


def symbol(name: str, rng: Generator) -> Array:
    sheet, weight, some = Sheet(), rng.uniform(0.08, 0.2), rng.random()
    match name:
        case "hearts":
            sheet.fill(_heart(some))
        case "spades":
            sheet.fill(_heart(some) * (0.97, -rng.uniform(0.78, 0.86)) - (0, 0.16))
            sheet.fill(_stem(rng))
        case "clubs":
            lobe = rng.uniform(0.38, 0.48)
            for centre in ((0, lobe - 0.98), (lobe - 0.98, 0.1 + some / 6), (0.98 - lobe, 0.1 + some / 6)):
                sheet.disc(centre, lobe)
            sheet.disc((0, 0), 0.24)
            sheet.fill(_stem(rng))
        case "diamonds":
            sheet.fill(np.sign(ring(1)) * np.abs(ring(1)) ** (2 + 0.7 * some) * 0.98)
        case "stars":
            sheet.fill(ring(np.array([[1.04], [0.38 + some / 6]] * 5), 10) + np.array((0, 0.08)))
        case "spot":
            sheet.disc((0, 0), 0.7 + some / 4)
        case "atom":
            for spoke, way in enumerate(ring(1, 8, rng.uniform(0, 45)) + rng.normal(0, 0.03, (8, 2))):
                reach, knob = (0.78, 0.17 + some / 25) if spoke % 2 else (0.62 + some / 5, 0.11)
                sheet.line([(0, 0), way * reach], 0.45 * weight)
                sheet.disc(way * reach, knob)
            sheet.disc((0, 0), rng.uniform(0.28, 0.38))
        case "bolt":
            left = [(0.3, -0.98), (-0.25, -0.3), (0.0, -0.25), (-0.48, 0.3), (-0.25, 0.35), (-0.72, 0.98)]
            right = [(0.25, 0.15), (0.0, 0.1), (0.5, -0.45), (0.27, -0.5), (0.72, -0.98)]
            sheet.fill(np.r_[left, right] + rng.normal(0, 0.03, (11, 2)))
        case "split":
            gap = 0.14 + 0.06 * some
            half = ring((0.96 - gap * (weight > 0.14), 0.96), 25, 0, 187.5)
            half[:, 0] = np.clip(half[:, 0] + gap * (weight > 0.14), gap, None)
            sheet.fill(half)
            sheet.fill(half * (-1, 1))
        case "arrow":
            shaft, head, neck = rng.uniform(0.27, 0.38), rng.uniform(0.66, 0.82), some / 3 - 0.2
            side = np.array([(0, -0.98), (head, neck), (shaft, neck), (shaft, 0.98)])
            sheet.fill(np.r_[side, side[::-1] * (-1, 1)])
        case "recycle":
            way = (rng.choice([-1, 1]), 1)
            for start in (0, 180):
                bend = ring(0.66, 10, start, 130) * way
                sheet.line(bend, 0.12 + weight)
                sheet.fill([bend[-1] * 1.5, bend[-1] * 0.5, ring(0.66, 1, start + 160)[0] * way])
        case "pyramids":
            small = rng.uniform(0.66, 0.84)
            sheet.fill(triangle(0.1 + some / 5, 1.9, 0.95))
            sheet.fill(triangle(-0.45 - some / 8, small, small - rng.uniform(0.75, 0.95)))
        case "rocket":
            hull = np.array([(0, -0.98), (0.26, -0.45), (0.26, 0.3), (0.6, 0.85), (0.15, 0.62)])
            sheet.fill(np.r_[hull, hull[::-1] * (-1, 1)] * (0.8 + some / 2, 1))
            sheet.disc((0, -0.3), 0.11, 0)
        case _:
            raise ValueError(f"The simulator cannot draw {name}.")
    return sheet.ink


def triangle(x: float, height: float, ground: float = 0.8) -> Array:
    """A pyramid from the side."""
    return np.array([(x - 0.28 * height, ground), (x + 0.28 * height, ground), (x, ground - height)])


def _heart(plumpness: float) -> Array:
    lobe = ring(0.49, 20, -75, 195 + 15 * plumpness) + np.array((0.48, -0.48))
    side = np.r_[[(0, -0.5 + plumpness / 8)], lobe, [(0.34 + 0.12 * plumpness, 0.42), (0, 0.98)]]
    return np.r_[side, side[::-1] * (-1, 1)]


def _stem(rng: Generator) -> Array:
    side = np.array([(0.05, 0), (0.09, 0.6), (rng.uniform(0.18, 0.42), 0.98)])
    return np.r_[side, side[::-1] * (-1, 1)]


def _fixed(points: ArrayLike) -> Array:
    return ((np.asarray(points) + 1) * SIDE * 8 - 8).astype(np.int32)
