"""How an action is entered on a phone: a run of taps, each on the table or on a button under it."""

from typing import NamedTuple

from rules.pieces import Piece, Size
from rules.table import Die, Marking, Stack


class Tap(NamedTuple):
    """Anywhere in a place, or on a thing there: a piece, any piece of a size, or a card such as `7-clubs`."""

    place: str
    thing: Piece | Size | str | None = None
    heading: float | None = None
    """Tells a flat piece from like ones that stand or point elsewhere."""


class Button(NamedTuple):
    """It shows its picture, if it has one, turned as the table is."""

    label: str
    stacks: tuple[Stack, ...] = ()
    shapes: tuple[Marking, ...] = ()
    die: Die | None = None
    plain: bool = False
    """The colours of its stacks mean nothing."""
    question: str = ""
    """What it answers, if its label leaves that unclear: "Rank"."""


Gesture = tuple[Tap | Button, ...]


def either_way(one: Tap, other: Tap) -> list[Gesture]:
    return [(one, other), (other, one)]
