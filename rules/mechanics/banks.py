"""Banks, bags and other heaps in which order means nothing. A heap is a sorted tuple, so equal heaps compare equal."""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from rules.layout import Matters, Place, Site, upright
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout
from rules.table import Point

Heap = tuple[Piece, ...]
T = TypeVar("T")

_PITCH_MM = 36.0


def heap(pieces: Iterable[Piece]) -> Heap:
    return tuple(sorted(pieces))


def stock_of(colours: Iterable[Colour], trios: int) -> Heap:
    """So many Trios of each colour."""
    return heap(Piece(colour, size) for colour in colours for size in Size for _ in range(trios))


def plus(pieces: Heap, *more: Piece) -> Heap:
    return heap((*pieces, *more))


def minus(pieces: Heap, *gone: Piece) -> Heap:
    """Less one piece for each named, as far as it has them."""
    left = list(pieces)
    for piece in gone:
        if piece in left:
            left.remove(piece)
    return tuple(left)


def rest_of(stock: Heap, *held: Iterable[Piece]) -> Heap:
    """What is in the bank or bag when these heaps are out of it. ImpossibleLayout if they hold more than there is."""
    left = Counter(stock)
    left.subtract(itertools.chain(*held))
    for piece, count in left.items():
        if count < 0:
            raise ImpossibleLayout(f"This game has {stock.count(piece) or 'no'} {piece}s, and there are more in play.")
    return heap(left.elements())


def with_seat(each: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    """A tuple that has an item for each seat, with one seat's replaced."""
    return (*each[: seat - 1], value, *each[seat:])


def bank_place(pieces: Iterable[Piece], stock: Heap, at: Point, name: str = "bank", label: str = "the Bank") -> Place:
    """Like pieces stacked, a column for each colour of the stock and Smalls nearest: 36 mm a column, 108 mm deep."""
    colours = sorted({piece.colour for piece in stock}, key=list(Colour).index)
    stacks = tuple(
        upright(*[piece] * count, at=grid_spot(colours.index(piece.colour), len(colours), piece.size - 2))
        for piece, count in sorted(Counter(pieces).items())
    )
    return Place(name, at, stacks, Site.ASIDE, Matters.COLOUR, width=_PITCH_MM * len(colours), label=label)


def grid_spot(column: int, columns: int, row: int) -> Point:
    """Where a stack stands in a sorted heap. Row 0 is the middle one."""
    return ((column - (columns - 1) / 2) * _PITCH_MM, row * _PITCH_MM)


def bag_place(pieces: Iterable[Piece]) -> Place:
    inside = heap(pieces)
    return Place("bag", (0, 0), (upright(*inside),) if inside else (), Site.AWAY, Matters.COLOUR, label="the bag")
