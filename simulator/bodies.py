"""Pyramids as solid bodies for the tracer, moulded from one randomly drawn set of plastics."""

import colorsys
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Colour, Piece, base_heights
from rules.table import Point, Stack
from simulator.tracer import BODY, PYRAMID, Array

# The ranges of hue, saturation and value that a piece shows on white paper.
_TINTS = {
    Colour.RED: ((-0.035, 0.012), (0.82, 1), (0.55, 1)),
    Colour.ORANGE: ((0.045, 0.085), (0.85, 1), (0.88, 1)),
    Colour.YELLOW: ((0.12, 0.17), (0.55, 1), (0.8, 1)),
    Colour.GREEN: ((0.28, 0.44), (0.6, 1), (0.38, 0.88)),
    Colour.CYAN: ((0.475, 0.555), (0.45, 1), (0.7, 1)),
    Colour.BLUE: ((0.59, 0.675), (0.65, 1), (0.5, 0.98)),
    Colour.PURPLE: ((0.735, 0.86), (0.45, 0.92), (0.35, 0.8)),
    Colour.CLEAR: ((0, 1), (0, 0.04), (0.93, 1)),
    Colour.BLACK: ((0, 1), (0, 0.2), (0.03, 0.19)),
    Colour.WHITE: ((0.08, 0.16), (0, 0.08), (0.8, 1)),
}
_BOX_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_PYRAMID_CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), *[(0, 0, 1)] * 4], float)


def turned(degrees: float) -> Array:
    """The axes of a body that stands on the table."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])


def rng_at(at: Point) -> Generator:
    """How a thing fell follows from where, so that one which nobody touches stays as it is."""
    return np.random.default_rng([int(abs(part) * 100) for part in at])


def corners(bodies: Array) -> Array:
    """Eight points that enclose each body; a pyramid's last four are its tip."""
    unit = np.where((bodies["shape"] == PYRAMID)[:, None, None], _PYRAMID_CORNERS, _BOX_CORNERS)
    return bodies["origin"][:, None] + (unit * bodies["reach"][:, None]) @ bodies["axes"]


def _tip_over(body: Array, turn: Array) -> None:
    """By a rotation vector, about where the tip of the piece beneath holds it."""
    held = 0.65 * body["reach"][2]
    pivot = body["origin"] + body["axes"][2] * held
    body["axes"] = body["axes"] @ cv2.Rodrigues(turn)[0]
    body["origin"] = pivot - body["axes"][2] * held


@dataclass(frozen=True)
class Leaning(Stack):
    """A flat stack that rests on another piece."""

    rise: float = 0.0
    """Degrees from level at which its axis points."""
    lift: float = 0.0
    """Millimetres from the table to the lowest edge of its base."""


@dataclass(frozen=True)
class PyramidSet:
    """One box of pyramids. Sets differ in tint, in how deep the dye is, in their walls and in their tips."""

    tints: Mapping[Colour, Array]
    depths: Mapping[Colour, float]
    """The millimetres of plastic that give the tint."""
    rise: float
    wall: float
    blunt: float
    askew: float = 0.0
    """Degrees by which a piece is apt to sit off the axis of the one beneath."""

    @staticmethod
    def random(rng: Generator) -> "PyramidSet":
        tints = {}
        for colour, ranges in _TINTS.items():
            hue, saturation, value = (rng.uniform(*limits) for limits in ranges)
            tints[colour] = np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)) ** 2.2
        depth, rise = rng.uniform(2.5, 8), rng.uniform(7, 10)
        depths = {colour: depth * rng.uniform(0.8, 1.25) for colour in Colour}
        # A wall any thicker than 0.28 of the rise would run into the piece below.
        return PyramidSet(tints, depths, rise, rise * rng.uniform(0.18, 0.275), rng.choice([0.4, 1.2, 2.6]))

    def mould(self, stack: Stack) -> Array:
        """A body for each piece, bottom first."""
        bottom = stack.pieces[0].size
        axes, origin = turned(stack.heading), np.array([*stack.at, 0.02])
        if stack.flat:
            tilt = np.arctan(bottom.base_mm / 2 / bottom.height_mm) / (1 + 0.3 * (len(stack.pieces) - 1))
            if isinstance(stack, Leaning):
                tilt, origin[2] = -np.radians(stack.rise), stack.lift
            pointing = axes[0] * np.cos(tilt) - axes[2] * np.sin(tilt)
            origin += axes[2] * bottom.base_mm / 2 * np.cos(tilt) - axes[0] * np.cos(tilt) * bottom.height_mm / 4
            axes = np.array([np.cross(axes[1], pointing), axes[1], pointing])
        heights = base_heights((piece.size for piece in stack.pieces), self.rise)
        layers = zip(stack.pieces, heights, strict=True)
        bodies = np.array([self._body(piece, origin + axes[2] * height, axes) for piece, height in layers], BODY)
        if self.askew:
            rng = rng_at(stack.at)
            for body in bodies[1:]:
                _tip_over(body, rng.normal(0, np.radians(self.askew), 3))
        return bodies

    def _body(self, piece: Piece, origin: Array, axes: Array) -> tuple[object, ...]:
        colour, size = piece
        tint = self.tints[colour]
        reach = (size.base_mm / 2, size.base_mm / 2, size.height_mm)
        absorbs = -np.log(np.maximum(tint, 0.004)) / self.depths[colour]
        glow = tint * (0.55 if colour is Colour.CLEAR else 1)
        return PYRAMID, origin, axes, reach, self.wall, self.blunt, size.value, colour.opaque, glow, absorbs
