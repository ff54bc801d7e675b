"""What a camera can tell of a layout: no covered pieces, and nothing that the rules do not read."""

import functools
import math
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Colour, Piece, showing
from rules.state import State
from rules.table import Stack

IN_PLAY = (Site.FIXED, Site.LOOSE)

layout_of = functools.lru_cache(64)(State.layout)
"""For the few positions that a game is asked about again with each picture."""

_showing = functools.lru_cache(4096)(showing)


@functools.lru_cache(4096)
def _colourless(pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """Where the rules ignore colour, a layout may draw the same piece in another from one position to the next."""
    return tuple(Piece(Colour.CLEAR, piece.size) for piece in pieces)


class ItemKey(NamedTuple):
    """Equal for items that stand for the same thing in two layouts."""

    place: str
    pieces: tuple[Piece, ...]
    flat: bool
    heading: float | None


class Item(NamedTuple):
    """One thing to look for: a whole stack where order matters, and otherwise a single piece at any level."""

    place: Place
    stack: Stack
    whole: bool

    @property
    def shown(self) -> tuple[Piece, ...]:
        return _showing(self.stack.pieces)

    @property
    def key(self) -> ItemKey:
        pieces = self.stack.pieces if Matters.COLOUR in self.place.matters else _colourless(self.stack.pieces)
        return ItemKey(self.place.name, pieces, self.stack.flat, self.heading)

    @property
    def heading(self) -> float | None:
        """Which way it must point in the layout as a whole, if that matters."""
        if self.stack.flat and Matters.HEADING in self.place.matters:
            return (self.stack.heading + self.place.frame.turn) % 360
        return None


def items(place: Place) -> Iterator[Item]:
    whole = Matters.ORDER in place.matters and place.site is not Site.ASIDE
    for stack in place.stacks:
        if len(stack.pieces) == 1 or (whole and stack.pieces):
            yield Item(place, stack, whole)
        else:
            yield from (Item(place, Stack((piece,), stack.at, stack.flat), False) for piece in stack.pieces)


def signature(layout: Layout) -> Hashable:
    """Equal for layouts that no camera could tell apart, wherever their loose places lie."""
    places = Counter(
        (place.centre if place.site is Site.FIXED else place.owner, _contents(place))
        for place in layout
        if place.stacks and place.site in IN_PLAY
    )
    return frozenset(places.items())


def look_alike(one: State, other: State) -> bool:
    return signature(layout_of(one)) == signature(layout_of(other))


def _contents(place: Place) -> Hashable:
    coloured, posed = Matters.COLOUR in place.matters, Matters.POSE in place.matters
    looks = [
        (item.shown if coloured else tuple(piece.size for piece in item.shown), posed and item.stack.flat, item.heading)
        for item in items(place)
    ]
    return tuple(looks) if Matters.SEQUENCE in place.matters else frozenset(Counter(looks).items())


def span(place: Place) -> float:
    """How wide a fixed place is."""
    corner = max((math.dist(point, place.at) for point in place.outline), default=0.0)
    return max(place.width, math.sqrt(2) * corner)


def describe(stack: Stack, matters: Matters) -> str:
    """In words, with an article: a red Small."""
    names = [str(piece) if Matters.COLOUR in matters else piece.size.name.title() for piece in stack.pieces]
    if len(names) > 1:
        return f"a stack of {', '.join(names)}"
    name = f"flat {names[0]}" if stack.flat and Matters.POSE in matters else names[0]
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
