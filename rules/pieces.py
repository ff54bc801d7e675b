"""The pyramids: their colours, their sizes, and how they sit on one another."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum
from typing import NamedTuple

from rules.errors import Refused

RISE_MM = 9.0
"""How far a piece lifts the tip of the stack it joins. Real sets run from 7 to 10."""


class Colour(StrEnum):
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    CYAN = "cyan"
    BLUE = "blue"
    PURPLE = "purple"
    CLEAR = "clear"
    BLACK = "black"
    WHITE = "white"

    @property
    def opaque(self) -> bool:
        return self in (Colour.BLACK, Colour.WHITE)

    @property
    def letter(self) -> str:
        return _LETTERS[self]


_LETTERS = dict(zip(Colour, "roygcbpxkw", strict=True))


class Size(IntEnum):
    """The value is the number of pips."""

    SMALL = 1
    MEDIUM = 2
    LARGE = 3

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def base_mm(self) -> float:
        return (14.29, 19.84, 25.40)[self - 1]

    @property
    def height_mm(self) -> float:
        return (25.40, 34.93, 44.45)[self - 1]


class Piece(NamedTuple):
    colour: Colour
    size: Size

    def __str__(self) -> str:
        return f"{self.colour} {self.size.name.title()}"

    @property
    def code(self) -> str:
        """Two characters, such as `r3`. Clear is `x` and black is `k`."""
        return f"{self.colour.letter}{self.size.value}"

    @staticmethod
    def parse(code: str) -> "Piece":
        try:
            return _BY_CODE[code.lower()]
        except KeyError:
            raise Refused(f"{code!r} is not a piece: write a colour's letter and its pips, such as r3.") from None


PIECES = tuple(Piece(colour, size) for colour in Colour for size in Size)
_BY_CODE = {piece.code: piece for piece in PIECES}


def pips(pieces: Iterable[Piece]) -> int:
    return sum(piece.size for piece in pieces)


def base_heights(sizes: Iterable[Size], rise: float = RISE_MM) -> list[float]:
    """How far above the table each base of a stack stands, bottom first."""
    heights, tip = [], -rise
    for size in sizes:
        tip = max(size.height_mm, tip + rise)
        heights.append(tip - size.height_mm)
    return heights


def showing(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """The pieces of a stack, bottom first, less those that a larger one covers entirely."""
    return tuple(pieces[level] for level in levels_showing(pieces))


def levels_showing(pieces: Sequence[Piece]) -> list[int]:
    heights = base_heights(piece.size for piece in pieces)
    return [level for level, base in enumerate(heights) if all(up > base + RISE_MM / 2 for up in heights[level + 1 :])]
