"""A table top, a light, a box of pyramids and a camera: all that a picture needs besides the game."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Piece
from rules.table import Marking, Point, Stack, Table
from simulator import clutter
from simulator.bodies import PyramidSet, corners
from simulator.film import Film
from simulator.lighting import Lighting
from simulator.surfaces import Surface
from simulator.tracer import BODY, Array, trace
from simulator.viewpoint import Viewpoint

_EMPTY_TABLE = np.array([(-100.0, -100.0, 0.0), (100.0, 100.0, 0.0)])
_MARGIN = 0.9
_TO_SRGB = (np.linspace(0, 1, 4096) ** (1 / 2.2) * 255 + 0.5).astype(np.uint8)


@dataclass(frozen=True)
class Label:
    """The truth about one piece in a picture."""

    piece: Piece
    flat: bool
    stack: int
    level: int
    px: Point
    """On its axis, a quarter of the way from base to tip."""
    foot_px: Point
    tip_px: Point
    base_px: float
    shown: float
    """The share of its outline that nothing hides."""


@dataclass(frozen=True)
class Shot:
    picture: Array
    pieces: tuple[Label, ...]


@dataclass(frozen=True)
class Stage:
    viewpoint: Viewpoint
    surface: Surface
    lighting: Lighting
    pyramids: PyramidSet
    film: Film | None = None
    clutter: Array = field(default_factory=lambda: np.zeros(0, BODY))

    @staticmethod
    def around(
        tables: Iterable[Table], seed: int, size: tuple[int, int] = (1280, 960), elevation: float | None = None
    ) -> "Stage":
        """A random stage whose camera, mounted on seat 1's side, keeps all of `tables` in view."""
        rng = np.random.default_rng(seed)
        pyramids = PyramidSet.random(rng)
        extent = _extent(tables, pyramids)
        centre = (extent.min(0) + extent.max(0))[:2] / 2
        viewpoint = Viewpoint(
            size,
            focal=max(size) * rng.uniform(0.9, 1.45),
            distance=220,
            elevation=rng.uniform(45, 60) if elevation is None else elevation,
            bearing=rng.uniform(-5, 5),
            roll=rng.uniform(-2, 2),
            target=(centre[0], centre[1]),
        )
        while (np.abs(viewpoint.to_pixels(extent) / size - 0.5) > _MARGIN / 2).any():
            viewpoint = replace(viewpoint, distance=viewpoint.distance * 1.02)
        span = 2.6 * max(np.abs(extent[:, :2]).max(), 150)
        surface = Surface.random(rng, span, int(1.1 * max(size)))
        film = Film.random(rng, harshness=0.4)
        return Stage(viewpoint, surface, Lighting.random(rng), pyramids, film, _oddments(rng, extent))

    def bumped(self, seed: int) -> "Stage":
        rng, view = np.random.default_rng(seed), self.viewpoint
        x, y = view.target + rng.uniform(-8, 8, 2)
        turn, tilt, roll = rng.uniform(-3, 3, 3)
        moved = replace(view, target=(x, y), bearing=view.bearing + turn, elevation=view.elevation + tilt)
        return replace(self, viewpoint=replace(moved, roll=view.roll + roll / 2, distance=view.distance * 1.02))

    def relit(self, seed: int) -> "Stage":
        rng = np.random.default_rng(seed)
        return replace(self, lighting=Lighting.random(rng), film=Film.random(rng, harshness=0.4))

    def photograph(self, table: Table, hands: Sequence[Point] = ()) -> Shot:
        # The noise follows the table, so that one table always gives one picture and the next differs everywhere.
        rng = np.random.default_rng([int(abs(sum(stack.at)) * 100) for stack in table.stacks] + [len(hands)])
        view = self.viewpoint
        reaching = [
            clutter.hand(rng, at, math.copysign(90, view.target[1] - at[1]) + rng.normal(0, 20)) for at in hands
        ]
        bodies = np.concatenate([*map(self.pyramids.mould, table.stacks), self.clutter, *reaching]).astype(BODY)
        outlines = view.to_pixels(corners(bodies))
        boxes = np.c_[outlines.min(1) - 1, outlines.max(1) + 1]
        surface = self.surface.marked(table.markings) if table.markings else self.surface
        look = self.lighting.look.copy()
        look["span"] = surface.span
        shade = self.lighting.shade(surface, bodies, view.eye)
        linear, seen = trace(
            view.size[::-1], tuple(view.eye), view.axes, float(view.focal), bodies, boxes,
            surface.texels, shade, self.lighting.lamps, look,
        )  # fmt: skip
        picture = _TO_SRGB[(np.clip(linear, 0, 1) * (len(_TO_SRGB) - 1)).astype(np.int16)]
        if self.film:
            picture = self.film.develop(picture, rng)
        return Shot(picture, self._labels(table, bodies, outlines, seen))

    def _labels(self, table: Table, bodies: Array, outlines: Array, seen: Array) -> tuple[Label, ...]:
        showing = np.bincount(seen[seen >= 0], minlength=len(bodies))
        axes = bodies["axes"][:, 2] * bodies["reach"][:, 2:]
        points = self.viewpoint.to_pixels(bodies["origin"][:, None] + axes[:, None] * [[0.25], [0], [1]]).tolist()
        widths = 2 * bodies["reach"][:, 0] * self.viewpoint.focal / self.viewpoint.depth(bodies["origin"])
        labels: list[Label] = []
        for number, stack in enumerate(table.stacks):
            for level, piece in enumerate(stack.pieces):
                index = len(labels)
                area = cv2.contourArea(cv2.convexHull(outlines[index].astype(np.float32)))
                px, foot, tip = map(tuple, points[index])
                shown = float(showing[index] / max(area, 1))
                labels.append(Label(piece, stack.flat, number, level, px, foot, tip, float(widths[index]), shown))
        return tuple(labels)


def _extent(tables: Iterable[Table], pyramids: PyramidSet) -> Array:
    """Points that the camera must see."""
    stacks: set[Stack] = set()
    markings: set[Marking] = set()
    for table in tables:
        stacks.update(table.stacks)
        markings.update(table.markings)
    points = [corners(pyramids.mould(stack)).reshape(-1, 3) for stack in stacks]
    points += [np.array([(x, y, 0.0) for x, y in marking.outline]) for marking in markings]
    return np.concatenate(points) if points else _EMPTY_TABLE


def _oddments(rng: Generator, extent: Array) -> Array:
    """A few things left lying beside the game, clear of it."""
    low, high = extent.min(0), extent.max(0)
    things = [np.zeros(0, BODY)]
    for _ in range(rng.integers(0, 4)):
        beside = rng.uniform(75, 120)
        things.append(
            clutter.oddment(rng, (rng.choice([low[0] - beside, high[0] + beside]), rng.uniform(low[1], high[1])))
        )
    return np.concatenate(things)
