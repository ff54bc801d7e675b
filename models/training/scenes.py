"""Random labelled scenes of pyramids to train on."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from models.training.placing import any_die, anywhere, bank, huddle, scatter, strew_cards
from rules.pieces import Colour, Piece, Size, showing
from rules.table import Point, Stack, Table
from simulator import clutter
from simulator.bodies import PyramidSet
from simulator.decks import DeckStyle
from simulator.dice import DiceSet
from simulator.lighting import Lighting
from simulator.stage import Label, Stage
from simulator.surfaces import Surface
from simulator.tracer import BODY, Array
from simulator.viewpoint import Viewpoint
from vision.crops import Axis

SIDE = 384
_LARGE_PX = (26, 62)
_EMPTY = 0.18
_WITH_CARDS = 0.18
_PLACINGS, _PLACING_ODDS = (scatter, huddle, bank), (0.47, 0.35, 0.18)
_COLOURS = list(Colour)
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


def random_scene(rng: Generator) -> Scene:
    empty = rng.random() < _EMPTY
    least, most = (15, 150) if empty else _LARGE_PX
    per_mm = np.exp(rng.uniform(np.log(least), np.log(most))) / Size.LARGE.base_mm
    elevation = min(89.9, rng.uniform(18, 96) if rng.random() < 0.5 else rng.uniform(33, 68))
    distance = rng.uniform(220, 900)
    # Towards the edges of a close picture from above, upright pieces point every way.
    roll = rng.normal(0, 10) if elevation < 60 and rng.random() < 0.95 else rng.normal(0, 20 + 3 * abs(elevation - 60))
    view = Viewpoint((SIDE, SIDE), per_mm * distance, distance, elevation, rng.uniform(0, 360), roll)
    span = SIDE / per_mm * min(2.4, 1.35 / np.sin(np.radians(elevation)))
    litter = int(rng.integers(0, 22)) if rng.random() < 0.55 else 0
    surface = Surface.random(rng, span, 640, photos())
    surface = (surface.chequered(rng) if rng.random() < 0.14 else surface).littered(rng, litter, photos())

    taken: list[tuple[Point, float]] = []
    oddments = [np.zeros(0, BODY)]
    for _ in range(rng.integers(3, 14) if empty else rng.integers(0, 5)):
        at = anywhere(rng, view)
        thing = clutter.oddment(rng, at, dice=True)
        oddments.append(thing)
        taken.append((at, thing["reach"][:, :2].max() * 1.1))
    # Seen close, the pips of a card pass for pyramids.
    dealt = rng.random() < _WITH_CARDS * (3 if empty else 1)
    cards = tuple(strew_cards(rng, view)) if dealt else ()
    dice = tuple(any_die(rng, anywhere(rng, view)) for _ in range(rng.integers(0, 4) * dealt))
    taken += [(die.at, 12) for die in dice]
    stacks = () if empty else tuple(_PLACINGS[rng.choice(len(_PLACINGS), p=_PLACING_ODDS)](rng, view, taken))
    hands = [anywhere(rng, view)] if rng.random() < (0.3 if empty else 0.03) else []
    lighting = Lighting.random(rng)
    lighting = lighting.with_flash(rng, view.eye) if rng.random() < 0.12 else lighting
    makes = DeckStyle.random(rng), DiceSet.random(rng)
    stage = Stage(view, surface, lighting, PyramidSet.random(rng), None, np.concatenate(oddments), *makes)
    shot = stage.photograph(Table(stacks, cards, dice), hands)
    truths = (_truth(stack, [p for p in shot.pieces if p.stack == number]) for number, stack in enumerate(stacks))
    return Scene(unevenly_lit(rng, shot.picture), tuple(truths))


@cache
def photos() -> tuple[Array, ...]:
    """Real photographs, so that the networks have seen real texture that is not a pyramid."""
    import skimage.data

    return tuple(getattr(skimage.data, name)() for name in _PHOTOS.split())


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


def unevenly_lit(rng: Generator, picture: Array) -> Array:
    light = 1 + rng.normal(0, rng.uniform(0, 0.14), (3, 3, 1)) + rng.normal(0, 0.015, (3, 3, 3))
    return cv2.multiply(picture, cv2.resize(light.astype(np.float32), (SIDE, SIDE)), dtype=cv2.CV_8U)
