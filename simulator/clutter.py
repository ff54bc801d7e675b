"""The other things on a games table, which must never be read as pyramids."""

import colorsys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from rules.table import Point
from simulator.bodies import turned
from simulator.surfaces import any_colour
from simulator.tracer import BALL, BODY, BOX, DRUM, Array

Part = tuple[int, tuple[float, float, float], tuple[float, float, float]]
"""A shape, its centre and its reach."""


def oddment(rng: Generator, at: Point, dice: bool = False) -> Array:
    """A coin, stone, pawn, mug, pen or heap of bricks, or if `dice` perhaps a die with no proper faces."""
    makers: list[Callable[[Generator], list[Part]]] = [_coin, _stone, _stone, _pawn, _mug, _pen, _bricks]
    makers = [_die, _die] * dice + makers
    maker = makers[rng.integers(len(makers))]
    colour = any_colour(rng, vivid=True) if rng.random() < 0.6 else np.full(3, rng.choice([0.08, 0.6, 0.92]))
    glassy = maker in (_die, _stone) and rng.random() < 0.3
    return _assemble(maker(rng), at, rng.uniform(0, 360), colour, opaque=not glassy, pips=maker is _die)


def hand(rng: Generator, at: Point, heading: float) -> Array:
    """A hand over `at`, pointing along `heading`, with its arm behind it."""
    height = rng.uniform(55, 90)
    parts: list[Part] = [(BALL, (-60, 0, height), (52, 42, 17)), (BALL, (-45, 48, height - 10), (34, 11, 10))]
    parts += [(BALL, (rng.uniform(-15, 5), side, height - 8), (44, 10, 10)) for side in (-30, -10, 10, 30)]
    skin = np.array(colorsys.hsv_to_rgb(rng.uniform(0.02, 0.08), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95)))
    arm: list[Part] = [(BALL, (-250, 0, height + 10), (190, 40, 32))]
    sleeve = any_colour(rng) if rng.random() < 0.5 else skin
    return np.concatenate([_assemble(parts, at, heading, skin), _assemble(arm, at, heading, sleeve)])


def _assemble(
    parts: list[Part], at: Point, heading: float, colour: Array, opaque: bool = True, pips: bool = False
) -> Array:
    axes, tint = turned(heading), colour**2.2
    absorbs = -np.log(np.maximum(tint, 0.004)) / 10
    origin = np.array([*at, 0.02])
    return np.array(
        [
            (shape, origin + centre @ axes, axes, reach, 0, 0, pips, opaque, tint, absorbs)
            for shape, centre, reach in parts
        ],
        BODY,
    )


def _standing(shape: int, across: float, half_height: float, lift: float = 0) -> Part:
    return shape, (0, 0, lift + half_height), (across, across, half_height)


def _die(rng: Generator) -> list[Part]:
    half = rng.uniform(5, 11)
    return [_standing(BOX, half, half)]


def _coin(rng: Generator) -> list[Part]:
    return [_standing(DRUM, rng.uniform(8, 20), rng.uniform(1, 4))]


def _stone(rng: Generator) -> list[Part]:
    across = rng.uniform(6, 13)
    return [_standing(BALL, across, across * rng.uniform(0.35, 1))]


def _pawn(rng: Generator) -> list[Part]:
    across, half = rng.uniform(4, 8), rng.uniform(6, 14)
    return [
        _standing(DRUM, across * 1.4, 2),
        _standing(DRUM, across * 0.8, half),
        _standing(BALL, across, across, 2 * half - 2),
    ]


def _mug(rng: Generator) -> list[Part]:
    across, half = rng.uniform(18, 40), rng.uniform(15, 42)
    return [_standing(DRUM, across, half), (BALL, (across, 0, half), (across * 0.6, 5, half * 0.6))]


def _pen(rng: Generator) -> list[Part]:
    return [(BALL if rng.random() < 0.5 else BOX, (0, 0, 4), (rng.uniform(20, 65), rng.uniform(3, 6), 4))]


def _bricks(rng: Generator) -> list[Part]:
    unit = rng.uniform(4, 13)
    parts: list[Part] = []
    for level in range(rng.integers(1, 5)):
        x, y = rng.integers(-1, 2, 2) * unit
        long, wide = rng.integers(1, 4, 2) * unit
        parts.append((BOX, (x, y, unit * (1.4 * level + 0.7)), (long, wide, unit * 0.7)))
    return parts
