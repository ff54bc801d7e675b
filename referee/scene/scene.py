"""What is believed to stand on the table, as it is carried from one picture to the next."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from referee.scene.transform import Array, Transform
from referee.scene.view import View
from rules.appearance import ItemKey
from rules.layout import Layout
from rules.pieces import Colour, Piece
from rules.table import Die

ASIDE = ""
"""The place of all that is not in play: banks, captures, and the rest of the box."""


class Role(NamedTuple):
    """What one find was taken for."""

    place: str | None = None
    """None for something imagined."""
    items: frozenset[ItemKey] = frozenset()
    spare: frozenset[int] = frozenset()
    """Its levels that were taken for nothing in play."""


class Unseen(NamedTuple):
    """Something in play that the picture did not show."""

    copies: int = 0
    cost: float = 0.0
    """What has been paid for that. It is not paid again until there is a better view."""
    spots: tuple[complex, ...] = ()
    """Where it was last seen, in the layout's millimetres."""


class Sighting(NamedTuple):
    piece: Piece
    read_as: Colour | None
    """None if it was missed, though nothing hid it."""


class Count(Enum):
    """What a picture shows of the pieces aside, beside what play should have done to them."""

    SEEN = auto()
    NOT_SEEN = auto()
    """Of each piece that should have come or gone."""
    NOTHING_ELSE = auto()
    UNEXPECTED = auto()
    """Of each picture."""


@dataclass(frozen=True, eq=False)
class Scene:
    layout: Layout
    """How the table lies."""
    view: View
    board: Transform
    """From the layout's millimetres to the view's."""
    found: bool = True
    """False while a board's place is only a guess."""
    marked: bool = False
    """Whether it is known from lines, cards or a player's taps, which pieces cannot better."""
    roles: tuple[Role, ...] = ()
    """Of each find in the view. Empty until the view has been weighed."""
    spots: Mapping[str, Array] = field(default_factory=dict)
    """In the layout's millimetres: where each loose place, and what is aside, last had its stacks."""
    unseen: Mapping[ItemKey, Unseen] = field(default_factory=dict)
    dice: tuple[Die, ...] = ()
    """As they last fell, in the layout's millimetres."""
    sightings: Counter[Sighting] = field(default_factory=Counter)
    """Of the pieces in play, in this match."""
    counts_aside: Counter[Count] = field(default_factory=Counter)
    """How the pieces aside have been counted in this match."""

    def cost_of_missing(self, piece: Piece) -> float:
        """Going by this match alone. A camera may be blind to a piece, as to a white Small on a white board."""
        if (missed := self.sightings[Sighting(piece, None)]) < 2:
            return math.inf
        return math.log(sum(count for each, count in self.sightings.items() if each.piece == piece) / (missed - 1))

    @cached_property
    def costs_of_seeming(self) -> dict[Colour, dict[Colour, float]]:
        """Going by this match alone, of a piece of each colour being read as each other. A cloth may tint them all."""
        readings = defaultdict[Colour, Counter[Colour]](Counter)
        for (piece, read_as), count in self.sightings.items():
            if read_as:
                readings[piece.colour][read_as] += count
        return {
            colour: {other: math.log((read.total() + 1) / n) for other, n in read.items() if other is not colour}
            for colour, read in readings.items()
        }

    @property
    def aside(self) -> list[int]:
        """The stacks that are, by index."""
        return [index for index, role in enumerate(self.roles[: len(self.view.table.stacks)]) if role.place == ASIDE]

    @property
    def bearing(self) -> float:
        """Where the camera stands, in degrees anticlockwise round the table from seat 1."""
        return -self.board.turn % 360
