"""What is believed to stand on the table, as it is carried from one picture to the next."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from referee.scene.transform import Array, Transform
from referee.scene.view import View
from rules.appearance import ItemKey
from rules.layout import Layout
from rules.pieces import Piece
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

    copies: int
    cost: float
    """What has been paid for that. It is not paid again until there is a better view."""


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
    sightings: Counter[tuple[Piece, bool]] = field(default_factory=Counter)
    """How often each piece in play has been found in this match, and how often missed where nothing hid it."""
    counts_aside: Counter[Count] = field(default_factory=Counter)
    """How the pieces aside have been counted in this match."""

    def cost_of_missing(self, piece: Piece) -> float:
        """Going by this match alone. A camera may be blind to a piece, as to a white Small on a white board."""
        found, missed = self.sightings[piece, True], self.sightings[piece, False]
        return math.log((found + missed) / (missed - 1)) if missed > 1 else math.inf

    @property
    def aside(self) -> int:
        """How many stacks are."""
        return sum(role.place == ASIDE for role in self.roles)

    @property
    def bearing(self) -> float:
        """Where the camera stands, in degrees anticlockwise round the table from seat 1."""
        return -self.board.turn % 360
