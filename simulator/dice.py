"""Dice and the turn token: their bodies for the tracer, and the ink that goes on afterwards.

We have no pictures of the Arcade's own, so the signs are our drawings of their descriptions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rules.table import DIE_FACES, Die
from simulator.bodies import rng_at, turned
from simulator.lettering import Lettering
from simulator.surfaces import any_colour
from simulator.symbols import SIDE, Sheet, symbol, triangle
from simulator.tracer import BODY, BOX, DRUM, Array
from simulator.viewpoint import Viewpoint

TOKEN = "token"

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_PIPS = {"1": [(0, 0)], "2": _CORNERS[:2], "3": [(0, 0), *_CORNERS[:2]], "4": _CORNERS, "5": [(0, 0), *_CORNERS]}
_PIPS["6"] = [*_CORNERS, (-1, 0), (1, 0)]
_SUITS = {
    "red": ("hearts", (215, 30, 40)),
    "yellow": ("stars", (235, 195, 20)),
    "green": ("clubs", (25, 150, 60)),
    "cyan": ("diamonds", (20, 160, 220)),
    "purple": ("spades", (120, 45, 160)),
}
_LIGHT_INK, _DARK_INK = np.full(3, 240.0), np.full(3, 25.0)
_DARK = 0.55
"""Plastic that is less bright than this gets light ink."""
_HEIGHTS = {"S": 0.85, "M": 1.25, "L": 1.65}


@dataclass(frozen=True)
class DiceSet:
    seed: int
    lettering: Lettering
    assorted: bool = False
    """Whether each die is of a different make, and some are worn."""

    @staticmethod
    def random(rng: Generator, fonts: Sequence[Path] = ()) -> "DiceSet":
        return DiceSet(int(rng.integers(2**31)), Lettering.random(rng, fonts))

    def of(self, die: Die) -> "DiceSet":
        """The set that this die came from."""
        return replace(self, seed=int(rng_at(die.at).integers(2**31))) if self.assorted else self

    def mould(self, die: Die) -> Array:
        """A die of kind TOKEN is the turn token."""
        rng = self._maker(die.kind)
        half, colour = rng.uniform(6.5, 9.5), self._plastic(die.kind) ** 2.2
        shape, reach = (DRUM, (1.9 * half, 1.9 * half, 1.3)) if die.kind == TOKEN else (BOX, (half,) * 3)
        rounding = half * rng.uniform(1.27 if self.assorted else 1.33, 1.75) * (shape == BOX)
        origin, axes = (*die.at, reach[2] + 0.02), turned(rng_at(die.at).uniform(0, 360))
        opaque, absorbs = self._finish(die.kind) != "translucent", -np.log(np.maximum(colour, 0.01)) / 9
        return np.array([(shape, origin, axes, reach, 0, rounding, 0, opaque, colour, absorbs)], BODY)

    def ink(self, picture: Array, shows: Array, die: Die, body: Array, view: Viewpoint) -> None:
        """Print the die's faces onto the picture, wherever `shows` says that its body is seen."""
        sides = DIE_FACES.get(die.kind, ())
        names = [die.face, *rng_at(die.at).permutation([face for face in sides if face != die.face])]
        plastic = np.maximum(self._plastic(die.kind), 0.35)
        if self._finish(die.kind) == "marbled":
            _marble(picture, shows, self._maker(die.kind), rng_at(die.at))
        worn, through = rng_at(die.at).uniform((-2, 0), (0.6, 0.5)).clip(0) * self.assorted
        for name, (middle, across, down) in zip(names, faces_of(body), strict=False):
            # The far pips of a translucent die show through it.
            facing = np.cross(down, across) @ (view.eye - middle) > 0
            if not (strength := 1 - worn if facing else through * (not body["opaque"])):
                continue
            quad = view.to_pixels(middle + np.array([-across - down, across - down, across + down, down - across]))
            left, top, wide, high = cv2.boundingRect(np.maximum(quad, 0).astype(np.float32))
            part = picture[top : top + high, left : left + wide]
            if part.size:
                shape, colour = self._face(die.kind, str(name))
                cover = _warped(shape, quad - (left, top), part.shape) * shows[top : top + high, left : left + wide]
                # Ink takes the light that the plastic around it has.
                light = np.clip((part / plastic).mean(2, keepdims=True) / 255, 0.7, 1.05)
                part[:] = np.clip(part + strength * cover[..., None] * (colour * light - part), 0, 255)

    def _finish(self, kind: str) -> str:
        """Only ordinary dice come in fancy plastic."""
        finishes = ("plain", "plain", "marbled", "marbled", "translucent")
        return finishes[self.seed % len(finishes)] if kind == "standard" else "plain"

    def _maker(self, kind: str) -> Generator:
        return np.random.default_rng([self.seed, *kind.encode()])

    def _plastic(self, kind: str) -> Array:
        rng = np.random.default_rng([1, self.seed, *kind.encode()])
        light, dark = (
            rng.uniform(0.82, 0.97) - np.array([0, 0.01, 0.05]) * rng.random(),
            np.full(3, rng.uniform(0.06, 0.2)),
        )
        if kind in ("standard", TOKEN):
            if self._finish(kind) == "plain" and rng.random() < 0.45:
                return light
            return any_colour(rng, vivid=rng.random() < 0.7) if rng.random() < 0.88 else dark
        if kind == "treehouse" and rng.random() < 0.25:
            return light
        return dark if kind in ("lightning", "treehouse") else light

    def _face(self, kind: str, face: str) -> tuple[Array, Array]:
        rng, sheet = self._maker(kind), Sheet()
        brightness = float(self._plastic(kind) @ (0.3, 0.6, 0.1))
        colour = _LIGHT_INK if brightness < _DARK else _DARK_INK
        fill, some = rng.uniform(0.62, 0.85), rng.random()
        if kind == "standard":
            return _pips(face, rng), _pip_colour(face, rng, brightness)
        if kind == "pyramid":
            for size, x in zip(face, (0.0,) if len(face) == 1 else (-0.55, 0.4), strict=False):
                height = _HEIGHTS[size] * (0.75 + fill / 4)
                sheet.line(triangle(x, height, 0.72), 0.06 + 0.05 * some, closed=True)
                for pip in range("SML".index(size) + 1):
                    sheet.disc((x + 0.17 * pip - 0.085 * "SML".index(size), 0.54), 0.065)
            return _inset(sheet.ink, 0.9, 0.9), colour
        if kind == "treehouse" or face == "tails":
            word = self.lettering.word("MY TURN" if kind == TOKEN else face.upper())
            return _inset(word, min(0.9, fill + 0.04 * len(face)), 0.25 + 0.2 * some), colour
        name = {"wild": "atom", "heads": "rocket"}.get(face, face)
        if face in _SUITS:
            name, tint = _SUITS[face]
            name, colour = "spot" if some < 0.25 else name, np.clip(tint + rng.normal(0, 14, 3), 0, 255)
        return _inset(symbol(name, rng), fill, fill), colour


def _pips(face: str, rng: Generator) -> Array:
    sheet, spread = Sheet(), rng.uniform(0.38, 0.57)
    radius, large_one = min(rng.uniform(0.12, 0.24), 0.47 * spread), rng.random() < 0.15
    way, glint = rng.choice([-1, 1]), int(rng.uniform(40, 255))
    for spot in np.multiply(_PIPS[face], (way * spread, spread)):
        sheet.disc(spot, radius * (1.7 if large_one and face == "1" else 1))
        # A pip is a dimple, and catches the light on one side.
        sheet.disc(spot + radius * 0.3, radius * 0.35, glint)
    return sheet.ink


def _pip_colour(face: str, rng: Generator, brightness: float) -> Array:
    kind = rng.random()
    if brightness < _DARK:
        gold = np.array([225, rng.uniform(170, 210), rng.uniform(60, 140)])
        return gold if kind < 0.35 and brightness < 0.7 * _DARK else _LIGHT_INK
    if kind < 0.15:
        return np.array([200, 25, 30]) if face in "14" else np.array([25, 35, 110])
    return 150 * any_colour(rng, vivid=True) if kind < 0.3 else _DARK_INK


def _marble(picture: Array, shows: Array, maker: Generator, thrown: Generator) -> None:
    """Swirl or speckle a second plastic into a die."""
    left, top, wide, high = cv2.boundingRect(shows.view(np.uint8))
    if wide:
        part, grain = picture[top : top + high, left : left + wide], int(maker.choice([3, 4, 6, 9, 20]))
        noise = cv2.resize(thrown.normal(size=(grain, grain)), (wide, high), interpolation=cv2.INTER_CUBIC)
        share = np.clip(0.3 + noise, 0, 1) * maker.uniform(0.2, 0.9) * shows[top : top + high, left : left + wide]
        light = part.mean(2, keepdims=True) + 10
        other = any_colour(maker, vivid=maker.random() < 0.5) * 200 * light / light.mean()
        part[:] = np.clip(part + share[..., None] * (other - part), 0, 255)


def faces_of(body: Array) -> Iterator[Array]:
    """Each face's middle and its half sides rightwards and downwards, the top first."""
    x, y, z = body["axes"] * body["reach"][:, None]
    for out, across, down in ((z, x, -y), (x, y, -z), (y, -x, -z), (-x, -y, -z), (-y, x, -z)):
        yield np.array([body["origin"] + out, across, down])


def _inset(shape: Array, wide: float, high: float) -> Array:
    across, down, ink = round(SIDE * wide), round(SIDE * high), np.zeros((SIDE, SIDE), np.uint8)
    top, left = (SIDE - down) // 2, (SIDE - across) // 2
    ink[top : top + down, left : left + across] = cv2.resize(shape, (across, down), interpolation=cv2.INTER_AREA)
    return ink


def _warped(shape: Array, quad: Array, size: tuple[int, ...]) -> Array:
    """Drawn three times too large and averaged down, for smooth edges."""
    square = np.array([(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE)], np.float32) - 0.5
    warp = cv2.getPerspectiveTransform(square, (3 * quad - 0.5).astype(np.float32))
    large = cv2.warpPerspective(shape, warp, (3 * size[1], 3 * size[0]))
    return cv2.resize(large, size[1::-1], interpolation=cv2.INTER_AREA) / 255
