"""Setting layouts out as people do: a little crooked, and touching only what has to move."""

import cmath
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from random import Random

from rules.actions import Action
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import PIECES, Piece, Size
from rules.table import Stack, Table

_SLOPPINESS_MM = 2.5
"""How far off a piece may be put."""


class Arranger:
    """Give it each layout of a game in turn."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._standing: dict[Hashable, Stack] = {}
        self._real: dict[str, list[Piece]] = {}
        """In a game that ignores colour, the pieces that are really in each place."""
        self._box = rng.sample(PIECES * 3, 3 * len(PIECES))

    def arrange(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        """`actions` led here. They show which piece was swapped for its like, which a layout cannot."""
        places = [place for place in layout if place.site is not Site.AWAY]
        if any(p.site is Site.FIXED for p in places) and not any(Matters.COLOUR in p.matters for p in places):
            places = self._in_any_colours(places, {word for action in actions for word in str(action).split()})
        wanted = {key: stack for place in places for key, stack in _identified(place)}
        standing = {key: replace(s, pieces=wanted[key].pieces) for key, s in self._standing.items() if key in wanted}
        for key, stack in wanted.items():
            if key not in standing:
                standing[key] = self._put(stack, list(standing.values()))
        self._standing = standing
        return replace(layout.tidy(), stacks=tuple(standing.values()))

    def aside(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        """Arrange a layout that will be put back: afterwards everything is where it was."""
        kept = self._standing, self._real, list(self._box)
        table = self.arrange(layout, actions)
        self._standing, self._real, self._box = kept
        return table

    def _put(self, stack: Stack, others: list[Stack]) -> Stack:
        """Near where it belongs, and clear of the rest."""
        for attempt in itertools.count():
            reach = _SLOPPINESS_MM + max(0, attempt - 8) * 0.5
            off = cmath.rect(reach * math.sqrt(self._rng.random()), self._rng.uniform(0, math.tau))
            at = (stack.at[0] + off.real, stack.at[1] + off.imag)
            placed = replace(stack, at=at, heading=(stack.heading + self._rng.uniform(-9, 9)) % 360)
            if not any(_touch(placed, other) for other in others):
                return placed
        raise AssertionError

    def _in_any_colours(self, places: list[Place], named: set[str]) -> list[Place]:
        lifted: list[tuple[str, Piece]] = []
        kept: dict[str, list[Piece | Size]] = {}
        for place in places:
            held, sizes = list(self._real.get(place.name, ())), [piece.size for piece in place.pieces]
            swapped = place.name in named and [piece.size for piece in held] == sizes
            kept[place.name] = [size if swapped else _take(held, size) or size for size in sizes]
            lifted += [(place.name, piece) for piece in held]
        self._real = {}
        for place in sorted(places, key=lambda place: place.site is Site.ASIDE):
            self._real[place.name] = [
                entry if isinstance(entry, Piece) else self._arrival(entry, place.name, lifted)
                for entry in kept[place.name]
            ]
        self._box += [piece for _, piece in lifted]
        return [_repainted(place, self._real[place.name]) for place in places]

    def _arrival(self, size: Size, place: str, lifted: list[tuple[str, Piece]]) -> Piece:
        for entry in sorted(lifted, key=lambda entry: entry[0] == place):
            if entry[1].size == size:
                lifted.remove(entry)
                return entry[1]
        return _take(self._box, size) or Piece(PIECES[0].colour, size)


def _identified(place: Place) -> Iterator[tuple[Hashable, Stack]]:
    """Each stack under a key that lasts until it has to be lifted. Nobody closes the gaps in a bank."""
    met: Counter[Piece] = Counter()
    for stack in place.tidy().stacks:
        met[bottom := stack.pieces[0]] += 1
        spot = met[bottom] if place.site is Site.ASIDE else (round(stack.at[0]), round(stack.at[1]))
        yield (place.name, spot, bottom, stack.flat, stack.heading), stack


def _take(pieces: list[Piece], size: Size) -> Piece | None:
    found = next((piece for piece in pieces if piece.size == size), None)
    if found:
        pieces.remove(found)
    return found


def _repainted(place: Place, pieces: list[Piece]) -> Place:
    supply = iter(pieces)
    return place.holding(replace(s, pieces=tuple(itertools.islice(supply, len(s.pieces)))) for s in place.stacks)


def _touch(one: Stack, other: Stack) -> bool:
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
