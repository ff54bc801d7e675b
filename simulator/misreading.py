"""A stand-in for the camera and the networks, which costs nothing to run: a true Table in, a flawed reading out."""

import cmath
import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from rules.pieces import PIECES, Colour, Piece, Size, showing
from rules.table import Card, Die, PieceOdds, Point, Stack, StackOdds, Table

_Value = TypeVar("_Value")
_Printed = TypeVar("_Printed", Card, Die)


@dataclass(frozen=True)
class Flaws:
    """The chances are for each piece. Most errors recur for as long as the piece is left alone."""

    misread: float = 0.02
    misread_in_stack: float = 0.06
    missed: float = 0.007
    imagined: float = 0.03
    """For each reading."""
    drift_mm: float = 4.0
    turn: float = 1.0
    scale: float = 0.02
    jitter_mm: float = 0.6


NONE = Flaws(0, 0, 0, 0, 0, 0, 0, 0)
USUAL = Flaws()
HANDHELD = Flaws(drift_mm=40, turn=10, scale=0.04, jitter_mm=1.2)


def misread(table: Table, rng: Random, flaws: Flaws = USUAL) -> Table:
    spin = cmath.rect(1 + rng.gauss(0, flaws.scale), math.radians(rng.gauss(0, flaws.turn)))
    shift = complex(rng.gauss(0, flaws.drift_mm), rng.gauss(0, flaws.drift_mm))
    stacks = []
    for stack in table.stacks:
        luck = Random(repr(stack)) if rng.random() < 0.75 else rng
        if luck.random() >= flaws.missed:
            stacks.append(_read(stack, luck, flaws))
    if stacks and rng.random() < flaws.imagined:
        x, y = rng.choice(stacks).at
        ghost = Stack((rng.choice(PIECES),), (x + rng.choice((-32, 32)), y + rng.uniform(-30, 30)))
        stacks.append(_read(ghost, rng, flaws, real=rng.uniform(0.3, 0.6)))
    moved = []
    for stack in stacks:
        at = spin * complex(*stack.at) + shift + complex(rng.gauss(0, flaws.jitter_mm), rng.gauss(0, flaws.jitter_mm))
        heading = stack.heading + math.degrees(cmath.phase(spin)) + rng.gauss(0, 5 * flaws.jitter_mm)
        moved.append(replace(stack, at=(at.real, at.imag), heading=heading % 360))

    def drifted(thing: _Printed) -> _Printed:
        at = spin * complex(*thing.at) + shift
        return replace(thing, at=(at.real, at.imag))

    outlines = ([spin * complex(*corner) + shift for corner in marking.outline] for marking in table.markings)
    edges = (ends for outline in outlines for ends in itertools.pairwise([*outline, outline[0]]))
    return Table(
        tuple(rng.sample(moved, len(moved))),
        tuple(map(drifted, table.cards)),
        tuple(map(drifted, table.dice)),
        lines=tuple(((one.real, one.imag), (other.real, other.imag)) for one, other in edges),
    )


def seen_from(table: Table, bearing: float) -> Table:
    """As a camera has it that stands so many degrees anticlockwise round the table from seat 1."""
    spin = cmath.rect(1, -math.radians(bearing))

    def moved(point: Point) -> Point:
        spot = complex(*point) * spin
        return spot.real, spot.imag

    return Table(
        tuple(replace(stack, at=moved(stack.at), heading=(stack.heading - bearing) % 360) for stack in table.stacks),
        tuple(replace(card, at=moved(card.at), heading=(card.heading - bearing) % 360) for card in table.cards),
        tuple(replace(die, at=moved(die.at)) for die in table.dice),
        tuple(replace(marking, outline=tuple(map(moved, marking.outline))) for marking in table.markings),
        table.token and moved(table.token),
        tuple(tuple(map(moved, outline)) for outline in table.hidden),
    )


def _read(stack: Stack, luck: Random, flaws: Flaws, real: float = 0.97) -> Stack:
    pieces = list(showing(stack.pieces))
    chance = flaws.misread if len(pieces) == 1 else flaws.misread_in_stack
    height = len(pieces)
    if height > 1 and luck.random() < chance:
        del pieces[luck.randrange(height - 1)]
    layers = tuple(_layer(piece, luck, chance) for piece in pieces)
    heights = _odds(range(1, 20), height, len(pieces), luck)
    odds = StackOdds(real, 0.995 if stack.flat else 0.005, heights, layers)
    return replace(stack, pieces=tuple(layer.likeliest for layer in layers), odds=odds)


def _layer(piece: Piece, luck: Random, chance: float) -> PieceOdds:
    colour, size = piece
    if luck.random() < chance:
        if luck.random() < 0.5:
            colour = luck.choice([other for other in Colour if other != colour])
        else:
            size = Size.MEDIUM if size != Size.MEDIUM else luck.choice((Size.SMALL, Size.LARGE))
    return PieceOdds(_odds(Colour, piece.colour, colour, luck), _odds(Size, piece.size, size, luck))


def _odds(values: Iterable[_Value], true: _Value, read: _Value, luck: Random) -> dict[_Value, float]:
    """A wrong reading leaves the truth anything from nearly even odds to one in a hundred."""
    doubt = 10 ** luck.uniform(-2, -0.35)
    return dict.fromkeys(values, 0.003) | ({true: 0.99} if read == true else {true: doubt, read: 1 - doubt})
