"""Setting layouts out neatly: where they are drawn, a little crooked, and touching only what has to move."""

import cmath
import copy
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from random import Random

from rules.actions import Action
from rules.layout import Layout, Place, Site
from rules.pieces import Piece
from rules.table import Point, Stack, Table
from simulator.real_colours import RealColours

_SLOPPINESS_MM = 2.5
"""How far off a piece may be put."""


class Arranger:
    """Give it each layout of a game in turn."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._standing: dict[Hashable, Stack] = {}
        self._colours = RealColours(rng)

    def arrange(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        """`actions` led here."""
        places = [place for place in layout if place.site is not Site.AWAY]
        if any(place.site is Site.FIXED for place in places):
            places = self._colours.painted(places, actions)
        wanted = {key: stack for place in places for key, stack in _identified(place)}
        standing = {key: replace(s, pieces=wanted[key].pieces) for key, s in self._standing.items() if key in wanted}
        for key, stack in wanted.items():
            if key not in standing:
                standing[key] = self._put(stack, list(standing.values()))
        self._standing = standing
        return replace(layout.tidy(), stacks=tuple(standing.values()))

    def aside(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        """Arrange a layout that will be put back: afterwards everything is where it was."""
        other = copy.copy(self)
        other._colours = copy.copy(self._colours)
        return other.arrange(layout, actions)

    def dice_spot(self, layout: Layout) -> Point:
        """Where the players throw."""
        return next((place.centre for place in layout if place.name == "dice"), (0.0, 0.0))

    def _put(self, stack: Stack, others: list[Stack]) -> Stack:
        """Near where it belongs, and clear of the rest."""
        for attempt in itertools.count():
            reach = _SLOPPINESS_MM + max(0, attempt - 8) * 0.5
            off = cmath.rect(reach * math.sqrt(self._rng.random()), self._rng.uniform(0, math.tau))
            at = (stack.at[0] + off.real, stack.at[1] + off.imag)
            placed = replace(stack, at=at, heading=(stack.heading + self._rng.uniform(-9, 9)) % 360)
            if not any(touch(placed, other) for other in others):
                return placed
        raise AssertionError


def _identified(place: Place) -> Iterator[tuple[Hashable, Stack]]:
    """Each stack under a key that lasts until it has to be lifted. Nobody closes the gaps in a bank."""
    met: Counter[Piece] = Counter()
    for stack in place.tidy().stacks:
        met[bottom := stack.pieces[0]] += 1
        spot = met[bottom] if place.site is Site.ASIDE else (round(stack.at[0]), round(stack.at[1]))
        yield (place.name, spot, bottom, stack.flat, stack.heading), stack


def touch(one: Stack, other: Stack) -> bool:
    if math.dist(one.at, other.at) > 75:
        return False
    return any(abs(a - b) < r + s for (a, r), (b, s) in itertools.product(_footprint(one), _footprint(other)))


def _footprint(stack: Stack) -> list[tuple[complex, float]]:
    """Discs that about cover it."""
    size, at = max(piece.size for piece in stack.pieces), complex(*stack.at)
    if not stack.flat:
        return [(at, size.base_mm / 2 + 0.5)]
    along = cmath.rect(size.height_mm, math.radians(stack.heading))
    return [(at + along * part, size.base_mm / 2 * (0.75 - part)) for part in (-0.1, 0.2, 0.5)]
