"""Which pieces are really on the table, in a game whose rules ignore colour."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from rules.actions import Action
from rules.layout import Matters, Place, Site
from rules.pieces import PIECES, Piece, Size


class RealColours:
    """Give it the places of each layout of a game in turn."""

    def __init__(self, rng: Random) -> None:
        self._real: dict[str, list[Piece]] = {}
        self._box = rng.sample(PIECES * 3, 3 * len(PIECES))

    def painted(self, places: list[Place], actions: Iterable[Action]) -> list[Place]:
        """`actions` led here. They show which piece was swapped for its like, which a layout cannot."""
        if any(Matters.COLOUR in place.matters for place in places if place.stacks or place.site is not Site.ASIDE):
            return places
        named = {word for action in actions for word in str(action).split()}
        lifted: list[tuple[str, Piece]] = []
        kept: dict[str, list[Piece | Size]] = {}
        for place in places:
            held, sizes = list(self._real.get(place.name, ())), [piece.size for piece in place.pieces]
            swapped = place.name in named and place.site is Site.FIXED and [piece.size for piece in held] == sizes
            kept[place.name] = [size if swapped else _take(held, size) or size for size in sizes]
            lifted += [(place.name, piece) for piece in held]
        self._real, self._box = {}, list(self._box)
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


def _take(pieces: list[Piece], size: Size) -> Piece | None:
    found = next((piece for piece in pieces if piece.size == size), None)
    if found:
        pieces.remove(found)
    return found


def _repainted(place: Place, pieces: list[Piece]) -> Place:
    supply = iter(pieces)
    return place.holding(replace(s, pieces=tuple(itertools.islice(supply, len(s.pieces)))) for s in place.stacks)
