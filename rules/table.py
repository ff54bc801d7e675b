"""What lies on a table, in millimetres on its plane.

Seen from above, x runs to seat 1's right and y away from them. Angles are degrees anticlockwise from x, so a piece
that points away from seat 1 has heading 90. A reading comes as if the camera were seat 1.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rules.pieces import Colour, Piece, Size

Point = tuple[float, float]

RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
SUITS = ("hearts", "diamonds", "clubs", "spades", "stars")
DIE_FACES = {
    "standard": tuple("123456"),
    "pyramid": ("S", "M", "L", "SM", "SL", "ML"),
    "colour": ("red", "yellow", "green", "cyan", "purple", "wild"),
    "treehouse": ("tip", "aim", "hop", "dig", "swap", "wild"),
    "lightning": ("split", "pyramids", "recycle", "arrow", "bolt", "wild"),
}
"""What is printed on each kind of die. `wild` is the Atom, or the word."""

_FLOOR = 0.002
"""The least chance granted to any alternative, because a network can be sure and wrong."""
_GAP = 1.5
"""The surprise of a layer that has no partner when two stacks of different heights are compared."""


@dataclass(frozen=True)
class PieceOdds:
    """The chance of each colour and each size for one piece that the camera saw."""

    colours: Mapping[Colour, float]
    sizes: Mapping[Size, float]

    @property
    def likeliest(self) -> Piece:
        return Piece(max(self.colours, key=self.colours.__getitem__), max(self.sizes, key=self.sizes.__getitem__))

    def surprise(self, piece: Piece, any_colour: bool = False) -> float:
        """Minus the log of the chance that it is this piece."""
        return _surprise(self.sizes[piece.size]) + (0.0 if any_colour else _surprise(self.colours[piece.colour]))


@dataclass(frozen=True)
class StackOdds:
    """Every alternative for one stack that the camera saw."""

    real: float
    """The chance that there are pyramids here at all."""
    flat: float
    heights: Mapping[int, float]
    """The chance of each number of pieces showing."""
    layers: tuple[PieceOdds, ...]
    """The pieces of the likeliest height, bottom first."""


@dataclass(frozen=True)
class Stack:
    """One piece or several, bottom first. `at` is under the axis, a quarter of the way from base to tip."""

    pieces: tuple[Piece, ...]
    at: Point
    flat: bool = False
    heading: float = 0.0
    """Where a flat piece points. No game reads that of an upright one."""
    odds: StackOdds | None = field(default=None, compare=False, repr=False)
    """Set on what a camera saw. Without it the stack is known for certain."""

    def surprise(self, pieces: Sequence[Piece], flat: bool | None = None, any_colour: bool = False) -> float:
        """Minus the log of the chance that this stack really shows `pieces`: near 0 if so, 6 a sure difference.

        Pass `showing(pieces)` for a stack that may cover some. `flat` of None accepts either pose.
        """
        odds = self.chances
        pose = 0.0 if flat is None else _surprise(odds.flat if flat else 1 - odds.flat)
        height = _surprise(odds.heights.get(len(pieces), 0.0))
        return pose + height + _aligned(odds.layers, pieces, any_colour)

    @property
    def chances(self) -> StackOdds:
        """The camera's odds, or those of a stack that is known for certain."""
        if self.odds:
            return self.odds
        layers = tuple(
            PieceOdds({c: float(c == piece.colour) for c in Colour}, {s: float(s == piece.size) for s in Size})
            for piece in self.pieces
        )
        return StackOdds(1.0, float(self.flat), {len(layers): 1.0}, layers)


@dataclass(frozen=True)
class Card:
    """`heading` is where its top points. One that is face down, or could not be read, has no rank or suit."""

    rank: str
    suit: str
    at: Point
    heading: float = 90.0
    face_up: bool = True
    size: Point = (63.0, 88.0)
    confidence: float = field(default=1.0, compare=False)

    def __str__(self) -> str:
        if not self.rank:
            return "a card" if self.face_up else "a card, face down"
        return f"{self.rank} of {self.suit}" if self.suit else self.rank


@dataclass(frozen=True)
class Die:
    kind: str
    face: str
    at: Point
    confidence: float = field(default=1.0, compare=False)

    def __str__(self) -> str:
        return f"{self.kind} die: {self.face}"


@dataclass(frozen=True)
class Marking:
    """A printed shape, such as a square of a board. `fill` is `#rrggbb`."""

    outline: tuple[Point, ...]
    fill: str


@dataclass(frozen=True)
class Table:
    stacks: tuple[Stack, ...] = ()
    cards: tuple[Card, ...] = ()
    dice: tuple[Die, ...] = ()
    markings: tuple[Marking, ...] = ()
    token: Point | None = None
    """Where the turn token lies."""
    hidden: tuple[tuple[Point, ...], ...] = ()
    """The outlines of what hands hid from the camera. Within them the table is given as it was last seen."""
    eye: tuple[float, float, float] = (0.0, -400.0, 560.0)
    """Where the camera was, with its height last."""
    view: tuple[Point, ...] = ()
    """The outline of what the picture took in. With none, that is everything."""
    faint: tuple[Stack, ...] = field(default=(), compare=False)
    """Finds that are more likely not to be pyramids."""
    lines: tuple[tuple[Point, Point], ...] = field(default=(), compare=False, repr=False)
    """The ends of each straight edge that may be printed or drawn on the table."""


def _surprise(chance: float) -> float:
    return -math.log(max(chance, _FLOOR))


def _aligned(layers: Sequence[PieceOdds], pieces: Sequence[Piece], any_colour: bool) -> float:
    """The cheapest pairing in order, since a miscount is most often a layer lost or doubled inside the stack."""
    if len(layers) == len(pieces):
        return sum(layer.surprise(piece, any_colour) for layer, piece in zip(layers, pieces, strict=True))
    if not pieces:
        return _GAP * len(layers)
    row = [_GAP * count for count in range(len(pieces))]
    for layer in layers[:-1]:
        above, row = row, [row[0] + _GAP]
        for index, piece in enumerate(pieces[:-1]):
            row.append(min(above[index] + layer.surprise(piece, any_colour), min(above[index + 1], row[index]) + _GAP))
    # The top piece is in plain view, so it is never the one that was lost or imagined.
    return row[-1] + layers[-1].surprise(pieces[-1], any_colour)
