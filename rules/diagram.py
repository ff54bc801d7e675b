"""What a phone draws besides the layout. It is kept apart so that layouts stay quick to make, for the tracker."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.pieces import Colour
from rules.table import Point


class Caution(NamedTuple):
    short: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Diagram:
    """Places are given by name."""

    sides: Sequence[float] = ()
    """For each seat, the quarter turns in degrees that bring its side nearest. By default seats are evenly spaced."""
    captions: Mapping[str, str] = field(default_factory=dict)
    """What to write on a place. By default a short name is written, unless the board's edges give it."""
    regions: Sequence[tuple[str, Point]] = ()
    """Names to write across the board."""
    stretch: float = 1.0
    """How much deeper than it is to draw the board, to suit an upright screen."""
    cells: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """A row, counted from seat 1, and a column for each loose place, so that it holds still as others come and go."""
    rows: Collection[int] = ()
    """The rows of cells that keep their room while they are empty."""
    starry: bool = False
    """The cells are star systems: upright pieces are drawn from above, as stars."""
    links: Sequence[tuple[str, str]] = ()
    cautions: Mapping[str, Sequence[Caution]] = field(default_factory=dict)
    renamable: Collection[str] = ()
    """The places that players may give names of their own."""
    banks: Mapping[str, Sequence[Colour]] = field(default_factory=dict)
    """The places that are drawn with a slot for each size of these colours."""
    counters: Collection[str] = ()
    """The places whose dice only stand in for counters."""
    hidden: Collection[str] = ()
    """The places beside the game that would tell a player nothing."""
