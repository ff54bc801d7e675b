"""What a Grid holds, and which reactions explain a Dump or a Transform.

Players do not say which reaction they are using, and one piece may belong to several. So every reading that fits the
steps so far is kept, and a step is legal while one remains.
"""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from rules.mechanics.banks import Heap, minus
from rules.mechanics.trios import nest
from rules.pieces import Colour, Piece, Size

COLOURS = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE, Colour.PURPLE)


class Step(StrEnum):
    DUMP = "dump"
    TRANSFORM = "transform"


class Reading(NamedTuple):
    """A reaction under way: the step that continues it, and with which pieces."""

    step: Step = Step.DUMP
    pieces: Heap = ()
    owed: bool = False
    """Half of a Battery must be finished at once. A Major Flush may stop at any point."""


AT_REST = Reading()


def powerhouses(grid: Heap) -> list[Size]:
    """The size of each Powerhouse."""
    held = Counter(grid)
    return [size for size in Size for _ in range(min(held[Piece(colour, size)] for colour in COLOURS))]


def is_clean(grid: Heap) -> bool:
    return len(grid) == len(COLOURS) and bool(powerhouses(grid))


def is_protected(grid: Heap, piece: Piece) -> bool:
    return powerhouses(minus(grid, piece)) != powerhouses(grid)


def unstable_reactors(grid: Heap) -> list[Piece]:
    return [piece for piece, count in Counter(grid).items() if count == 2]


def readings_after(readings: frozenset[Reading], grid: Heap, step: Step, piece: Piece) -> frozenset[Reading]:
    """What may be under way after this step. Nothing, if no reaction allows it."""
    return frozenset(after for reading in readings for after in _continued(reading, grid, step, piece))


def _continued(reading: Reading, grid: Heap, step: Step, piece: Piece) -> Iterator[Reading]:
    if step is reading.step and piece in reading.pieces:
        yield AT_REST if reading.owed else Reading(step, minus(reading.pieces, piece))
    if reading.owed:
        return
    if step is Step.TRANSFORM and grid.count(piece) >= 2:
        yield AT_REST
    if set(nest(piece.colour)).issubset(grid):
        other = Step.DUMP if step is Step.TRANSFORM else Step.TRANSFORM
        yield Reading(other, minus(nest(piece.colour), piece), owed=True)
    if step is Step.DUMP and len(sizes := powerhouses(grid)) >= 2 and piece.size in sizes:
        yield Reading(step, tuple(Piece(colour, piece.size) for colour in COLOURS if colour != piece.colour))


def distance(grid: Heap) -> float:
    """Roughly how far a Grid is from a Clean Powerhouse. A piece is harder to find than to lose."""
    best = max(Counter(piece.size for piece in set(grid)).values(), default=0)
    return len(COLOURS) - best + (len(grid) - best) / 2
