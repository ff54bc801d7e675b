"""How a state lies on the table. Phones draw it, the simulator renders it and the tracker compares it.

Positions are in millimetres, with the axes of `rules.table`. Put the middle of the game near (0, 0).
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Flag, StrEnum, auto
from typing import NamedTuple

from rules.pieces import Piece
from rules.table import Card, Die, Marking, Point, Stack, Table

_GAP_MM = 8.0
_CARD_PITCH_MM = 68.0
_DIE_PITCH_MM = 24.0


class Site(StrEnum):
    """How the camera finds a place. Whatever the site, `at` is where it is drawn."""

    FIXED = "fixed"
    """Where its frame puts it: a square, a petal, a card in a grid."""
    LOOSE = "loose"
    """Its stacks stay together, wherever the players like: a star system, a vault, a tower."""
    ASIDE = "aside"
    """Anywhere clear of play, stacked anyhow, perhaps out of view: a bank, captures. Never evidence of a foul."""
    AWAY = "away"
    """Not on the table: a bag, a hand, the box, or pieces whose whereabouts are unknown."""


class Matters(Flag):
    """What the rules read in a place. Sizes always matter."""

    SIZE = 0
    COLOUR = auto()
    ORDER = auto()
    """Which piece is on which. Without it the place holds an unordered set, and restacking is no move."""
    POSE = auto()
    HEADING = auto()
    """Which way flat pieces point, to the nearest quarter turn."""
    SEQUENCE = auto()
    """The order of the stacks from left to right."""


USUAL = Matters.COLOUR | Matters.ORDER | Matters.POSE


class Frame(NamedTuple):
    """A board or tile: where its origin lies, and how far it is turned. The rules may move it."""

    name: str = "board"
    at: Point = (0.0, 0.0)
    turn: float = 0.0

    def to_table(self, point: Point) -> Point:
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return (self.at[0] + cos * point[0] - sin * point[1], self.at[1] + sin * point[0] + cos * point[1])

    def from_table(self, point: Point) -> Point:
        return Frame(turn=-self.turn).to_table((point[0] - self.at[0], point[1] - self.at[1]))

    def marking(self, outline: Iterable[Point], fill: str) -> Marking:
        return Marking(tuple(map(self.to_table, outline)), fill)


BOARD = Frame()


def upright(*pieces: Piece, at: Point = (0.0, 0.0)) -> Stack:
    return Stack(pieces, at)


def lying(piece: Piece, heading: float, at: Point = (0.0, 0.0)) -> Stack:
    return Stack((piece,), at, flat=True, heading=heading)


def rectangle(centre: Point, width: float, depth: float) -> tuple[Point, ...]:
    x, y = centre
    return tuple((x + dx * width / 2, y + dy * depth / 2) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


def facing(seat: int, players: int) -> float:
    """The heading that points away from a seat. Seats run clockwise from the near side."""
    return (90 - 360 * (seat - 1) / players) % 360


def before_seat(seat: int, players: int, distance: float) -> Point:
    """The point that far from the middle, toward a seat."""
    x, y = Frame(turn=facing(seat, players)).to_table((-distance, 0))
    return (round(x, 1), round(y, 1))


@dataclass(frozen=True)
class Place:
    """A square, a system, a bank. Its name is unique in the layout and stays the same from state to state.

    What it holds is positioned from its centre. Things left at (0, 0) are set out in rows `width` wide.
    """

    name: str
    at: Point
    stacks: tuple[Stack, ...] = ()
    site: Site = Site.FIXED
    matters: Matters = USUAL
    width: float = 32.0
    outline: tuple[Point, ...] = ()
    """Its shape in its frame, if it has one."""
    fill: str | None = None
    """The `#rrggbb` of its outline, if that is printed."""
    frame: Frame = BOARD
    cards: tuple[Card, ...] = ()
    dice: tuple[Die, ...] = ()
    label: str = ""
    """What players call it, if not its name: "Player 1's captures"."""
    owner: int | None = None
    stays: bool = False
    """Of a loose place: it keeps to one part of the table, even when empty, as a player's own area does."""

    def __str__(self) -> str:
        return self.label or self.name

    @property
    def centre(self) -> Point:
        """Where it is in the layout as a whole."""
        return self.frame.to_table(self.at)

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(piece for stack in self.stacks for piece in stack.pieces)

    def holding(self, stacks: Iterable[Stack]) -> "Place":
        return replace(self, stacks=tuple(stacks))

    def tidy(self) -> Table:
        """What it holds and shows, positioned in the layout as a whole. Stacks keep their order."""
        here = Frame(at=self.centre, turn=self.frame.turn)
        stacks = zip(self.stacks, _stack_spots(self.stacks, self.width), strict=True)
        cards = zip(self.cards, _spots(self.cards, _CARD_PITCH_MM, self.width), strict=True)
        dice = zip(self.dice, _spots(self.dice, _DIE_PITCH_MM, self.width), strict=True)
        return Table(
            tuple(Stack(s.pieces, here.to_table(at), s.flat, (s.heading + here.turn) % 360) for s, at in stacks),
            tuple(replace(card, at=here.to_table(at), heading=card.heading + here.turn) for card, at in cards),
            tuple(replace(die, at=here.to_table(at)) for die, at in dice),
            (self.frame.marking(self.outline, self.fill),) if self.fill and self.outline else (),
        )


@dataclass(frozen=True)
class Layout:
    places: tuple[Place, ...]
    markings: tuple[Marking, ...] = ()
    """Printed under the places: the board itself, a canal, links."""
    overlays: tuple[Marking, ...] = ()
    """Printed over the places: arrows, targets."""
    notes: tuple[str, ...] = ()
    """Short lines about what the table does not show: "3 points left"."""

    def __getitem__(self, name: str) -> Place:
        for place in self.places:
            if place.name == name:
                return place
        raise KeyError(name)

    def __iter__(self) -> Iterator[Place]:
        return iter(self.places)

    def pieces(self) -> Counter[Piece]:
        """Every piece of the game, those away from the table included."""
        return Counter(piece for place in self.places for piece in place.pieces)

    def tidy(self) -> Table:
        """The table as a neat player would set it out."""
        parts = [place.tidy() for place in self.places if place.site is not Site.AWAY]
        return Table(
            tuple(stack for part in parts for stack in part.stacks),
            tuple(card for part in parts for card in part.cards),
            tuple(die for part in parts for die in part.dice),
            (*self.markings, *(marking for part in parts for marking in part.markings), *self.overlays),
        )


def _stack_spots(stacks: tuple[Stack, ...], width: float) -> list[Point]:
    if not stacks or any(stack.at != (0, 0) for stack in stacks):
        return [stack.at for stack in stacks]
    reach = max(p.size.height_mm if stack.flat else p.size.base_mm for stack in stacks for p in stack.pieces)
    # A flat piece's `at` is a quarter of the way along it, so step back to centre it on its spot.
    return [
        Frame(at=spot, turn=stack.heading).to_table((-stack.pieces[0].size.height_mm / 4, 0)) if stack.flat else spot
        for stack, spot in zip(stacks, _rows(len(stacks), reach + _GAP_MM, width), strict=True)
    ]


def _spots(things: tuple[Card, ...] | tuple[Die, ...], pitch: float, width: float) -> list[Point]:
    given = [thing.at for thing in things]
    return given if any(at != (0, 0) for at in given) else _rows(len(things), pitch, width)


def _rows(count: int, pitch: float, width: float) -> list[Point]:
    across = max(1, min(count, int((width + _GAP_MM) // pitch)))
    rows = math.ceil(count / across)
    return [((i % across - (across - 1) / 2) * pitch, ((rows - 1) / 2 - i // across) * pitch) for i in range(count)]
