"""A table top, a light, a box of pyramids and a camera: all that a picture needs besides the game."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Piece
from rules.table import Card, Die, Point, Stack, Table
from simulator import clutter
from simulator.bodies import PyramidSet, corners, turned
from simulator.camera_effects import CameraEffects
from simulator.decks import DeckStyle
from simulator.dice import TOKEN, DiceSet, faces_of
from simulator.lighting import Lighting
from simulator.surfaces import Surface
from simulator.tracer import BODY, Array, trace
from simulator.viewpoint import Viewpoint, any_lens

_EMPTY_TABLE = np.array([(-100.0, -100.0, 0.0), (100.0, 100.0, 0.0)])
_MARGIN = 0.9
_SAMPLES = np.mgrid[-0.8:0.8:5j, -0.8:0.8:5j].reshape(2, -1).T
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
class Print:
    """The truth about a card, one of its corner indices, the top of a die, or the token."""

    thing: Card | Die
    frame: Array
    """In pixels: its middle, and its half sides rightwards and downwards."""
    shown: float
    card_px: Array | None = None
    """Of an index, the middle of its card."""


@dataclass(frozen=True)
class Shot:
    picture: Array
    pieces: tuple[Label, ...]
    prints: tuple[Print, ...] = ()


@dataclass(frozen=True)
class Stage:
    viewpoint: Viewpoint
    surface: Surface
    lighting: Lighting
    pyramids: PyramidSet
    effects: CameraEffects | None = None
    clutter: Array = field(default_factory=lambda: np.zeros(0, BODY))
    deck: DeckStyle = field(default_factory=lambda: DeckStyle.random(np.random.default_rng(0)))
    dice: DiceSet = field(default_factory=lambda: DiceSet.random(np.random.default_rng(0)))

    @staticmethod
    def around(
        tables: Iterable[Table],
        seed: int,
        size: tuple[int, int] = (1280, 960),
        elevation: float | None = None,
        bearing: float = 0.0,
        lens: float | None = None,
    ) -> "Stage":
        """A random stage whose camera, about `bearing` degrees round from seat 1, keeps all of `tables` in view.

        `lens` is its field in degrees, with some barrel distortion. Without it the lens is ordinary and straight.
        """
        rng = np.random.default_rng(seed)
        pyramids = PyramidSet.random(rng)
        extent = _extent(tables, pyramids)
        centre = (extent.min(0) + extent.max(0))[:2] / 2
        viewpoint = Viewpoint(
            size,
            focal=max(size) * rng.uniform(0.9, 1.45),
            distance=220,
            elevation=rng.uniform(45, 60) if elevation is None else elevation,
            bearing=bearing + rng.uniform(-5, 5),
            roll=rng.uniform(-2, 2),
            target=(centre[0], centre[1]),
        )
        if lens:
            reach, barrel = any_lens(rng.spawn(1)[0], lens)
            viewpoint = replace(viewpoint, focal=max(size) / 2 / reach, barrel=barrel)
        viewpoint = _backed_off(viewpoint, extent)
        span = 2.6 * max(np.abs(extent[:, :2]).max(), 150)
        surface = Surface.random(rng, span, int(1.1 * max(size)))
        effects = CameraEffects.random(rng, harshness=0.4)
        lighting, oddments = Lighting.random(rng), _oddments(rng, extent)
        return Stage(
            viewpoint, surface, lighting, pyramids, effects, oddments, DeckStyle.random(rng), DiceSet.random(rng)
        )

    def bumped(self, seed: int) -> "Stage":
        rng, view = np.random.default_rng(seed), self.viewpoint
        x, y = view.target + rng.uniform(-8, 8, 2)
        turn, tilt, roll = rng.uniform(-3, 3, 3)
        moved = replace(view, target=(x, y), bearing=view.bearing + turn, elevation=view.elevation + tilt)
        return replace(self, viewpoint=replace(moved, roll=view.roll + roll / 2, distance=view.distance * 1.02))

    def by_hand(self, table: Table, bearing: float, seed: int) -> "Stage":
        """With a phone held up about `bearing` degrees round from seat 1, to take in this table."""
        rng, extent = np.random.default_rng(seed), _extent([table], self.pyramids)
        x, y = (extent.min(0) + extent.max(0))[:2] / 2 + rng.uniform(-15, 15, 2)
        turn, tilt, roll = rng.uniform((-15, 46, -5), (15, 60, 5)).tolist()
        held = replace(self.viewpoint, distance=330, target=(x, y), bearing=bearing + turn, elevation=tilt, roll=roll)
        return replace(self, viewpoint=_backed_off(held, extent))

    def relit(self, seed: int) -> "Stage":
        rng = np.random.default_rng(seed)
        return replace(self, lighting=Lighting.random(rng), effects=CameraEffects.random(rng, harshness=0.4))

    def photograph(self, table: Table, hands: Sequence[Point] = ()) -> Shot:
        # The noise follows the table, so that one table always gives one picture and the next differs everywhere.
        rng = np.random.default_rng([int(abs(sum(stack.at)) * 100) for stack in table.stacks] + [len(hands)])
        view = self.viewpoint
        reaching = [
            clutter.hand(rng, at, math.copysign(90, view.target[1] - at[1]) + rng.normal(0, 20)) for at in hands
        ]
        dice = [*table.dice, *([Die(TOKEN, rng.choice(["heads", "tails"]), table.token)] if table.token else [])]
        thrown = (self.dice.of(die).mould(die) for die in dice)
        moulded = [*map(self.pyramids.mould, table.stacks), self.clutter, *reaching, *thrown]
        bodies = np.concatenate(moulded).astype(BODY)
        outlines = view.to_pixels(corners(bodies))
        boxes = np.c_[outlines.min(1) - 1, outlines.max(1) + 1]
        surface = self._laid(table)
        look = self.lighting.look.copy()
        look["span"] = surface.span
        shade = self.lighting.shade(surface, bodies, view.eye)
        lens = tuple(map(float, (*view.axis_px, view.focal, view.barrel)))
        linear, seen = trace(
            view.size[::-1], tuple(view.eye), view.axes, lens, bodies, boxes,
            surface.texels, shade, self.lighting.lamps, look,
        )  # fmt: skip
        picture = _TO_SRGB[(np.clip(linear, 0, 1) * (len(_TO_SRGB) - 1)).astype(np.int16)]
        prints = list(self._card_prints(table.cards, seen))
        for index, die in enumerate(dice, len(bodies) - len(dice)):
            self.dice.of(die).ink(picture, seen == index, die, bodies[index], view)
            top = next(faces_of(bodies[index]))
            prints.append(Print(die, self._in_pixels(top), float((self._over(seen, top) == index).mean())))
        if self.effects:
            picture = self.effects.apply(picture, rng)
        return Shot(picture, self._labels(table, bodies, outlines, seen), tuple(prints))

    def _laid(self, table: Table) -> Surface:
        if not (table.markings or table.cards):
            return self.surface
        per_mm = 1.2 * self.viewpoint.focal / self.viewpoint.distance if table.cards else 0
        surface = self.surface.finer(per_mm).marked(table.markings)
        for card in table.cards:
            surface.lay(self.deck.picture(card), _on_table(card, _whole(card)))
        return surface

    def _card_prints(self, cards: Sequence[Card], seen: Array) -> Iterator[Print]:
        for number, card in enumerate(cards):
            middle = self.viewpoint.to_pixels((*card.at, 0))
            for part, card_px in ((_whole(card), None), *((index, middle) for index in self.deck.indices(card))):
                frame = _on_table(card, part)
                # An index is only half as wide as its frame.
                inked = frame if card_px is None else frame * [[1], [0.45], [1]]
                clear = self._over(seen, inked) == -1
                for above in cards[number + 1 :]:
                    outer = _on_table(above, _whole(above))[:, :2]
                    clear &= np.abs((_spread(inked)[:, :2] - outer[0]) @ np.linalg.inv(outer[1:])).max(1) > 1
                yield Print(card, self._in_pixels(frame), float(clear.mean()), card_px)

    def _in_pixels(self, frame: Array) -> Array:
        ahead, behind = (self.viewpoint.to_pixels(frame[0] + way * frame[1:]) for way in (1, -1))
        return np.r_[[self.viewpoint.to_pixels(frame[0])], (ahead - behind) / 2]

    def _over(self, seen: Array, frame: Array) -> Array:
        """The body that shows at each of some points of a frame: -1 for none, and -2 beyond the picture."""
        x, y = self.viewpoint.to_pixels(_spread(frame)).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < seen.shape[1]) & (y < seen.shape[0])
        return np.where(inside, seen[y * inside, x * inside], -2)

    def _labels(self, table: Table, bodies: Array, outlines: Array, seen: Array) -> tuple[Label, ...]:
        showing = np.bincount(seen[seen >= 0], minlength=len(bodies))
        axes = bodies["axes"][:, 2] * bodies["reach"][:, 2:]
        points = self.viewpoint.to_pixels(bodies["origin"][:, None] + axes[:, None] * [[0.25], [0], [1]]).tolist()
        widths = 2 * bodies["reach"][:, 0] * self.viewpoint.per_mm(bodies["origin"])
        labels: list[Label] = []
        for number, stack in enumerate(table.stacks):
            for level, piece in enumerate(stack.pieces):
                index = len(labels)
                area = cv2.contourArea(cv2.convexHull(outlines[index].astype(np.float32)))
                px, foot, tip = map(tuple, points[index])
                shown = float(showing[index] / max(area, 1))
                labels.append(Label(piece, stack.flat, number, level, px, foot, tip, float(widths[index]), shown))
        return tuple(labels)


def _backed_off(viewpoint: Viewpoint, extent: Array) -> Viewpoint:
    while (np.abs(viewpoint.to_pixels(extent) / viewpoint.size - 0.5) > _MARGIN / 2).any():
        viewpoint = replace(viewpoint, distance=viewpoint.distance * 1.02)
    return viewpoint


def _whole(card: Card) -> Array:
    return np.r_[[(0, 0)], np.diag(card.size) / 2]


def _on_table(card: Card, frame: Array) -> Array:
    """From a card's own millimetres, with y downwards."""
    right, up, _ = turned(card.heading - 90)
    return frame @ np.array([right, -up]) + [(*card.at, 0), (0, 0, 0), (0, 0, 0)]


def _spread(frame: Array) -> Array:
    return frame[0] + _SAMPLES @ frame[1:]


def _square(middle: Point, side: float) -> list[Point]:
    return [(middle[0] + x * side, middle[1] + y * side) for x in (-0.5, 0.5) for y in (-0.5, 0.5)]


def _extent(tables: Iterable[Table], pyramids: PyramidSet) -> Array:
    """Points that the camera must see."""
    stacks: set[Stack] = set()
    flat: set[Point] = set()
    for table in tables:
        stacks.update(table.stacks)
        flat.update(point for marking in table.markings for point in marking.outline)
        flat.update(point for card in table.cards for point in _square(card.at, max(card.size)))
        flat.update(point for die in table.dice for point in _square(die.at, 40))
        flat.update(_square(table.token, 50) if table.token else ())
    points = [corners(pyramids.mould(stack)).reshape(-1, 3) for stack in stacks]
    points += [np.array([(x, y, 0.0)]) for x, y in flat]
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
