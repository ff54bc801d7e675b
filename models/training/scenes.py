"""Random labelled scenes to train on, rendered in numbered shards so that the work can stop and resume."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Colour, Piece, Size, showing
from rules.table import Point, Stack, Table
from simulator import clutter
from simulator.bodies import PyramidSet
from simulator.lighting import Lighting
from simulator.stage import Label, Stage
from simulator.surfaces import Surface
from simulator.tracer import BODY, Array
from simulator.viewpoint import Viewpoint
from vision.crops import MOST_LAYERS, Axis

SIDE = 384
SHARD_SCENES = 100
_LARGE_PX = (26, 62)
_COLOURS = list(Colour)
# The four colours of Homeworlds turn up on more tables than the rest.
_COLOUR_ODDS = np.array([3, 2, 3, 3, 2, 3, 2, 2, 2.2, 1.6]) / 23.8
_PHOTOS = "astronaut coffee chelsea rocket brick grass gravel page text coins camera immunohistochemistry"

LAYER = np.dtype(
    [("colour", "i8"), ("size", "i8"), ("foot", "f4", 2), ("tip", "f4", 2), ("width", "f4"), ("shown", "f4")]
)


@dataclass(frozen=True)
class Truth:
    """One stack as it shows in a scene."""

    layers: Array
    """Top first, less the pieces that larger ones cover."""
    flat: bool

    @property
    def axis(self) -> Axis:
        return Axis(self.layers[-1]["foot"], self.layers[0]["tip"], float(self.layers["width"].max()))


@dataclass(frozen=True)
class Scene:
    picture: Array
    stacks: tuple[Truth, ...]


def render_shard(folder: Path, number: int) -> Path:
    path = folder / f"{number:04}.shard"
    if not path.exists():
        rng = np.random.default_rng([3, number])
        scenes = [random_scene(rng) for _ in range(SHARD_SCENES)]
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(scenes))
        draft.replace(path)
    return path


def load_scenes(folder: Path) -> list[Scene]:
    return [scene for path in sorted(folder.glob("*.shard")) for scene in pickle.loads(path.read_bytes())]


def random_scene(rng: Generator) -> Scene:
    empty = rng.random() < 0.1
    least, most = (15, 150) if empty else _LARGE_PX
    per_mm = np.exp(rng.uniform(np.log(least), np.log(most))) / Size.LARGE.base_mm
    elevation = min(89.9, rng.uniform(18, 96) if rng.random() < 0.5 else rng.uniform(33, 68))
    distance = rng.uniform(220, 900)
    # Towards the edges of a close picture from above, upright pieces point every way.
    roll = rng.normal(0, 10) if elevation < 60 and rng.random() < 0.95 else rng.normal(0, 20 + 3 * abs(elevation - 60))
    view = Viewpoint((SIDE, SIDE), per_mm * distance, distance, elevation, rng.uniform(0, 360), roll)
    span = SIDE / per_mm * min(2.4, 1.35 / np.sin(np.radians(elevation)))
    litter = int(rng.integers(0, 22)) if rng.random() < 0.55 else 0
    surface = Surface.random(rng, span, 640, _photos())
    surface = (surface.chequered(rng) if rng.random() < 0.14 else surface).littered(rng, litter, _photos())

    taken: list[tuple[Point, float]] = []
    oddments = [np.zeros(0, BODY)]
    for _ in range(rng.integers(3, 14) if empty else rng.integers(0, 5)):
        at = _anywhere(rng, view)
        thing = clutter.oddment(rng, at)
        oddments.append(thing)
        taken.append((at, thing["reach"][:, :2].max() * 1.1))
    stacks = () if empty else tuple(_scatter(rng, view, taken))
    hands = [_anywhere(rng, view)] if rng.random() < (0.3 if empty else 0.03) else []
    lighting = Lighting.random(rng)
    lighting = lighting.with_flash(rng, view.eye) if rng.random() < 0.12 else lighting
    stage = Stage(view, surface, lighting, PyramidSet.random(rng), None, np.concatenate(oddments))
    shot = stage.photograph(Table(stacks), hands)
    truths = (_truth(stack, [p for p in shot.pieces if p.stack == number]) for number, stack in enumerate(stacks))
    return Scene(_unevenly_lit(rng, shot.picture), tuple(truths))


@cache
def _photos() -> tuple[Array, ...]:
    """Real photographs, so that the networks have seen real texture that is not a pyramid."""
    import skimage.data

    return tuple(getattr(skimage.data, name)() for name in _PHOTOS.split())


def _anywhere(rng: Generator, view: Viewpoint) -> Point:
    x, y = view.to_table(rng.uniform((0.02, 0.08), (0.98, 1.02)) * SIDE)
    return x, y


def _spots(rng: Generator, view: Viewpoint) -> Iterator[Point]:
    """Loose, or in the rows and grids that boards, banks and fleets make."""
    turn = np.radians(view.bearing + (rng.normal(0, 8) if rng.random() < 0.6 else rng.uniform(0, 90)))
    grid = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))]) * rng.uniform(27, 42)
    on_grid = rng.random() < 0.35
    for _ in range(rng.integers(8, 70)):
        at = np.array(_anywhere(rng, view))
        x, y = np.round(at @ np.linalg.inv(grid)) @ grid + rng.normal(0, 1.2, 2) if on_grid else at
        yield x, y


def _scatter(rng: Generator, view: Viewpoint, taken: list[tuple[Point, float]]) -> Iterator[Stack]:
    towers, flats = rng.choice([0.1, 0.45, 0.85], p=[0.2, 0.4, 0.4]), rng.choice([0.02, 0.2, 0.55])
    room = rng.choice([0.85, 1.15, 1.6], p=[0.35, 0.4, 0.25])
    # A bank or a fleet is all of one or two colours, so that only edges part its pieces.
    bank = [_any_colour(rng) for _ in range(rng.integers(1, 3))] if rng.random() < 0.12 else []
    squared_up = view.bearing if rng.random() < 0.4 else None
    for at in _spots(rng, view):
        flat = rng.random() < flats
        pieces = _tower(rng) if rng.random() < (0.03 if flat else towers) else (_any_piece(rng),)
        pieces = pieces[:2] if flat else pieces
        if bank:
            colour = bank[rng.integers(len(bank))]
            pieces = tuple(Piece(colour, piece.size) for piece in pieces[:3])
        widest = max(piece.size for piece in pieces)
        radius = (widest.height_mm * 0.42 if flat else widest.base_mm * 0.66) * room
        if np.hypot(*at) > 900 or any(np.hypot(at[0] - x, at[1] - y) < radius + r for (x, y), r in taken):
            continue
        taken.append((at, radius))
        heading = rng.uniform(0, 360) if squared_up is None else squared_up + 90 * rng.integers(4) + rng.normal(0, 8)
        yield Stack(pieces, at, flat, heading)


def _any_colour(rng: Generator) -> Colour:
    return _COLOURS[rng.choice(len(_COLOURS), p=_COLOUR_ODDS)]


def _any_piece(rng: Generator) -> Piece:
    return Piece(_any_colour(rng), Size(int(rng.integers(1, 4))))


def _tower(rng: Generator) -> tuple[Piece, ...]:
    kind = rng.random()
    if kind < 0.15:  # a bank's stack of equals
        return (_any_piece(rng),) * int(rng.integers(2, 4))
    if kind < 0.27:  # a tree or part of one
        colour = _any_colour(rng)
        sizes = sorted(rng.choice(3, rng.integers(2, 4), replace=False) + 1, reverse=True)
        return tuple(Piece(colour, Size(int(size))) for size in sizes)
    if kind < 0.35:  # any order, so that some pieces are covered
        return tuple(_any_piece(rng) for _ in range(rng.integers(2, 5)))
    players = [_any_colour(rng) for _ in range(rng.integers(2, 7))]
    height = min(MOST_LAYERS, 1 + int(rng.geometric(0.36)))
    colours = [players[rng.integers(len(players))]]
    while len(colours) < height:
        colour = players[rng.integers(len(players))]
        colours.append(_any_colour(rng) if colour is colours[-1] and rng.random() < 0.6 else colour)
    sizes = sorted(rng.integers(1, 4, height), reverse=True)
    return tuple(Piece(colour, Size(int(size))) for colour, size in zip(colours, sizes, strict=True))


def _truth(stack: Stack, labels: list[Label]) -> Truth:
    # A covered piece is a different object from an equal one that shows, so `is` tells them apart.
    copies = [Piece(*piece) for piece in stack.pieces]
    visible = showing(copies)
    layers = [
        (_COLOURS.index(piece.colour), piece.size - 1, label.foot_px, label.tip_px, label.base_px, label.shown)
        for piece, label in zip(copies, labels, strict=True)
        if any(piece is other for other in visible)
    ]
    return Truth(np.array(layers[::-1], LAYER), stack.flat)


def _unevenly_lit(rng: Generator, picture: Array) -> Array:
    light = 1 + rng.normal(0, rng.uniform(0, 0.14), (3, 3, 1)) + rng.normal(0, 0.015, (3, 3, 3))
    return cv2.multiply(picture, cv2.resize(light.astype(np.float32), (SIDE, SIDE)), dtype=cv2.CV_8U)
