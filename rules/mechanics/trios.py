"""Trios: one piece of each size. Stacks are written bottom first."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rules.pieces import Colour, Piece, Size

TRANSLUCENT = tuple(colour for colour in Colour if not colour.opaque)


def nest(colour: Colour) -> tuple[Piece, ...]:
    return tuple(Piece(colour, size) for size in Size)


def tree(colour: Colour) -> tuple[Piece, ...]:
    return nest(colour)[::-1]


def trios_of(colours: Iterable[Colour], each: int = 3) -> Counter[Piece]:
    """So many Trios of each colour. The box holds three."""
    return Counter({piece: each for colour in colours for piece in nest(colour)})


def is_nest(stack: Sequence[Piece]) -> bool:
    return [piece.size for piece in stack] == list(Size)


def count_trios(pieces: Iterable[Piece]) -> int:
    """How many Trios these make at once, whatever their colours."""
    sizes = Counter(piece.size for piece in pieces)
    return min(sizes[size] for size in Size)


def monochrome_trios(pieces: Iterable[Piece]) -> list[Colour]:
    """The colour of each one-colour Trio that these make at once."""
    held = Counter(pieces)
    colours = sorted({piece.colour for piece in held})
    return [colour for colour in colours for _ in range(min(held[piece] for piece in nest(colour)))]


def as_trees(pieces: Iterable[Piece]) -> list[tuple[Piece, ...]]:
    """A collection stacked to be counted at a glance: one-colour Trees, mixed Trees, then what is left over."""
    left = sorted(pieces)
    stacks = [tree(colour) for colour in monochrome_trios(left)]
    for piece in (piece for stack in stacks for piece in stack):
        left.remove(piece)
    by_size = [[piece for piece in left if piece.size == size] for size in reversed(Size)]
    return stacks + [tuple(row[n] for row in by_size if n < len(row)) for n in range(max(map(len, by_size)))]
