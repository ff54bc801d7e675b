"""Random labelled scenes of pyramids to train on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from models.training.placing import any_die, anywhere, bank, huddle, leaning, scatter, strew_cards
from models.training.real_photos import RealPhotos
from rules.pieces import Colour, Size, levels_showing
from rules.table import Point, Stack, Table
from simulator import clutter
from simulator.bodies import PyramidSet
from simulator.decks import DeckStyle
from simulator.dice import DiceSet
from simulator.lighting import Lighting
from simulator.stage import Label, Stage
from simulator.surfaces import Surface, cutting
from simulator.tracer import BODY, Array
from simulator.viewpoint import FIELDS, Viewpoint, any_lens
from vision.crops import Axis

SIDE = 384
_LARGE_PX = (26, 62)
_REAL, _EMPTY = 0.07, 0.12
_WITH_LEANING = 0.2
_WITH_CARDS = 0.18
_ON_THEIR_OWN_COLOUR = 0.12
_PLACINGS, _PLACING_ODDS = (scatter, huddle, bank), (0.55, 0.25, 0.2)
_COLOURS = list(Colour)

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
class TrainingScene:
    picture: Array
    stacks: tuple[Truth, ...]


def random_scene(rng: Generator, photos: RealPhotos) -> TrainingScene:
    if rng.random() < _REAL:
        return TrainingScene(cutting(rng, photos.surfaces, SIDE, least=0.15), ())
    empty = rng.random() < _EMPTY
    least, most = (15, 150) if empty else _LARGE_PX
    per_mm = np.exp(rng.uniform(np.log(least), np.log(most))) / Size.LARGE.base_mm
    elevation = min(89.9, rng.uniform(14, 96) if rng.random() < 0.55 else rng.uniform(30, 68))
    # Towards the edges of a close picture from above, upright pieces point every way.
    roll = rng.normal(0, 10) if elevation < 60 and rng.random() < 0.95 else rng.normal(0, 20 + 3 * abs(elevation - 60))
    view = any_view(rng, per_mm, elevation, roll)
    span = SIDE / per_mm * min(2.4, 1.35 / np.sin(np.radians(elevation)))
    litter = int(rng.integers(0, 22)) if rng.random() < 0.45 else 0
    surface = Surface.random(rng, span, 640, photos.surfaces)
    board = rng.random()
    surface = surface.chequered(rng) if board < 0.14 else surface.ruled(rng) if board < 0.26 else surface
    surface = surface.littered(rng, litter, photos.surfaces)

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
    stacks += tuple(leaning(rng, stacks)) if rng.random() < _WITH_LEANING else ()
    hands = [anywhere(rng, view)] if rng.random() < (0.3 if empty else 0.03) else []
    pyramids = replace(PyramidSet.random(rng), askew=rng.choice([0, 1.5, 4.5], p=[0.4, 0.4, 0.2]))
    makes = DeckStyle.random(rng), DiceSet.random(rng)
    if stacks and rng.random() < _ON_THEIR_OWN_COLOUR:
        surface = surface.patched(rng, [pyramids.tints[stack.pieces[0].colour] ** (1 / 2.2) for stack in stacks])
    stage = Stage(view, surface, _light(rng, view, pyramids, stacks), pyramids, None, np.concatenate(oddments), *makes)
    shot = stage.photograph(Table(stacks, cards, dice), hands)
    truths = (_truth(stack, [p for p in shot.pieces if p.stack == number]) for number, stack in enumerate(stacks))
    return TrainingScene(unevenly_lit(rng, shot.picture), tuple(truths))


def any_view(rng: Generator, per_mm: float, elevation: float, roll: float) -> Viewpoint:
    """A scene is a small part of a picture, taken from close by or far off, through any lens."""
    distance = float(np.exp(rng.uniform(np.log(max(150, 1.15 * SIDE / per_mm)), np.log(1000))))
    reach, barrel = any_lens(rng, rng.uniform(*FIELDS))
    x, y = rng.uniform(-1, 1, 2) * (1, 0.7) * max(0.0, reach - SIDE / 2 / per_mm / distance)
    bearing = rng.uniform(0, 360)
    view = Viewpoint((SIDE, SIDE), 1, distance, elevation, bearing, roll, barrel=barrel, off_axis=(x, y))
    return replace(view, focal=per_mm / float(view.per_mm((0, 0, 0))))


def _light(rng: Generator, view: Viewpoint, pyramids: PyramidSet, stacks: Sequence[Stack]) -> Lighting:
    lighting, flat = Lighting.random(rng), [stack for stack in stacks if stack.flat]
    lighting = lighting.with_flaws(rng) if rng.random() < 0.75 else lighting
    if rng.random() < 0.13:
        return lighting.with_flash(rng, view.eye)
    return lighting.with_glare(rng, view.eye, pyramids.mould(flat[0])[0]) if flat and rng.random() < 0.25 else lighting


def _truth(stack: Stack, labels: list[Label]) -> Truth:
    layers = [
        (_COLOURS.index(each.piece.colour), each.piece.size - 1, each.foot_px, each.tip_px, each.base_px, each.shown)
        for each in (labels[level] for level in levels_showing(stack.pieces))
    ]
    return Truth(np.array(layers[::-1], LAYER), stack.flat)


def unevenly_lit(rng: Generator, picture: Array) -> Array:
    light = 1 + rng.normal(0, rng.uniform(0, 0.14), (3, 3, 1)) + rng.normal(0, 0.015, (3, 3, 3))
    return cv2.multiply(picture, cv2.resize(light.astype(np.float32), (SIDE, SIDE)), dtype=cv2.CV_8U)
