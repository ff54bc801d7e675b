"""The board of cards: what is next to what, and Power Blocks."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from rules.grid import EVERY_WAY, ORTHOGONAL, Step
from rules.mechanics.banks import Heap
from rules.mechanics.cards import number_of, suit_of
from rules.mechanics.spaces import groups
from rules.mechanics.supplies import seat_of
from rules.pieces import Piece

CENTRE = (0, 0)


@cache
def spot_name(spot: Step) -> str:
    """From the first card, as seat 1 sees it: `E2N1` is two to the right and one further away."""
    x, y = spot
    return f"{'WE'[x > 0]}{abs(x)}" * bool(x) + f"{'SN'[y > 0]}{abs(y)}" * bool(y) or "centre"


def spots_in_words(text: str) -> str:
    """`E2N1` becomes "2 east 1 north"."""
    ways = {"N": "north", "E": "east", "S": "south", "W": "west"}

    def in_words(spot: re.Match[str]) -> str:
        return " ".join(f"{count} {ways[way]}" for way, count in re.findall(r"(\D)(\d+)", spot[0]))

    return re.sub(r"\b(?:[NESW]\d+){1,2}\b", in_words, text)


def around(spot: Step, steps: Iterable[Step] = ORTHOGONAL) -> list[Step]:
    return [(spot[0] + dx, spot[1] + dy) for dx, dy in steps]


@lru_cache(maxsize=4096)
def is_power_block(*cards: str) -> bool:
    """Three of a kind, or a run in one suit in any order."""
    low, middle, high = sorted(map(number_of, cards))
    return low == high or (low + 1 == middle == high - 1 and len(set(map(suit_of, cards))) == 1)


class Lot(NamedTuple):
    """A card on the table."""

    spot: Step
    card: str
    pieces: Heap = ()

    @property
    def name(self) -> str:
        return spot_name(self.spot)

    @property
    def occupiers(self) -> set[int]:
        return set(map(seat_of, self.pieces))


@dataclass(frozen=True)
class City:
    lots: tuple[Lot, ...] = ()
    """Sorted."""

    @cached_property
    def named(self) -> dict[str, Lot]:
        return {lot.name: lot for lot in self.lots}

    @cached_property
    def by_spot(self) -> dict[Step, Lot]:
        return {lot.spot: lot for lot in self.lots}

    @cached_property
    def edge(self) -> dict[str, Step]:
        """Every gap that is side by side with a card. On a bare table, the centre."""
        spots = {spot for lot in self.lots for spot in around(lot.spot)} - set(self.by_spot)
        return {spot_name(spot): spot for spot in sorted(spots) or [CENTRE]}

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for lot in self.lots for piece in lot.pieces]

    def beside(self, spot: Step) -> list[Lot]:
        return [self.by_spot[other] for other in around(spot) if other in self.by_spot]

    def occupied_by(self, seat: int) -> list[Lot]:
        return [lot for lot in self.lots if lot.pieces and seat in lot.occupiers]

    def borders(self, seat: int, spot: Step) -> bool:
        return any(lot.pieces and seat in lot.occupiers for lot in self.beside(spot))

    def with_lot(self, lot: Lot) -> "City":
        return City(tuple(sorted((*self.without(lot).lots, lot))))

    def without(self, lot: Lot) -> "City":
        return City(tuple(other for other in self.lots if other.spot != lot.spot))

    def swapped(self, lot: Lot, leaving: Piece | None, coming: Piece | None) -> "City":
        pieces = list(lot.pieces)
        if leaving:
            pieces.remove(leaving)
        return self.with_lot(lot._replace(pieces=tuple(sorted([*pieces, coming] if coming else pieces))))

    def landings(self, lot: Lot) -> list[str]:
        """Where a card may fly and leave the board in one piece, counting cards that meet only at a corner."""
        rest = self.without(lot)
        parts = [set(part) for part in groups(rest.by_spot, lambda spot: around(spot, EVERY_WAY))]
        return [
            name
            for name, spot in rest.edge.items()
            if spot != lot.spot and not any(part.isdisjoint(around(spot, EVERY_WAY)) for part in parts)
        ]

    @cached_property
    def held_blocks(self) -> dict[int, tuple[Lot, Lot, Lot]]:
        """For each seat that is alone on a Power Block, that block."""
        controlled = City(tuple(lot for lot in self.lots if lot.pieces and len(lot.occupiers) == 1))
        owners = [({seat for lot in block for seat in lot.occupiers}, block) for block in controlled.blocks]
        return {min(seats): block for seats, block in owners if len(seats) == 1}

    def threes(self) -> Iterator[tuple[Lot, Lot, Lot]]:
        """Every three cards in a line or an L."""
        for lot in self.lots:
            for one, other in itertools.combinations(self.beside(lot.spot), 2):
                yield one, lot, other

    @cached_property
    def blocks(self) -> list[tuple[Lot, Lot, Lot]]:
        return [three for three in self.threes() if is_power_block(*(lot.card for lot in three))]
