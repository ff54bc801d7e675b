"""Games in which each player has a colour, and keeps the pieces of it that are not in play."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rules.actions import CHANCE
from rules.layout import Matters, Place, Site, upright
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout, State
from rules.table import Point

SEAT_COLOURS = tuple(
    map(Colour, ("red", "blue", "yellow", "green", "purple", "black", "white", "orange", "cyan", "clear"))
)
"""By seat. The colours that are easily mistaken for another come last."""


def colour_of(seat: int) -> Colour:
    return SEAT_COLOURS[seat - 1]


def seat_of(piece: Piece) -> int:
    return SEAT_COLOURS.index(piece.colour) + 1


def piece_of(seat: int, size: int) -> Piece:
    return Piece(colour_of(seat), Size(size))


def grown(piece: Piece) -> Piece | None:
    return Piece(piece.colour, Size(piece.size + 1)) if piece.size < Size.LARGE else None


def shrunk(piece: Piece) -> Piece | None:
    return Piece(piece.colour, Size(piece.size - 1)) if piece.size > Size.SMALL else None


def supply(seat: int, in_play: Iterable[Piece], trios: int = 3) -> list[Piece]:
    """What is left of a seat's Trios, smallest first."""
    used = Counter(in_play)
    return [piece for piece in (piece_of(seat, size) for size in Size) for _ in range(trios - used[piece])]


def supply_place(seat: int, pieces: Iterable[Piece], at: Point, width: float = 100) -> Place:
    label = f"{colour_of(seat).title()}'s supply"
    stacks = tuple(map(upright, pieces))
    return Place(f"supply-{seat}", at, stacks, Site.ASIDE, Matters.COLOUR, width, label=label, owner=seat)


def check_supplies(in_play: Iterable[Piece], players: int, trios: int = 3) -> None:
    """Raise ImpossibleLayout unless the players' Trios could provide these pieces."""
    for piece, count in Counter(in_play).items():
        if seat_of(piece) > players:
            raise ImpossibleLayout(f"Nobody is playing {piece.colour}.")
        if count > trios:
            raise ImpossibleLayout(f"There are {count} {piece}s in play, and the game has only {trios}.")


@dataclass(frozen=True, kw_only=True)
class ColouredSeats(State):
    """Players go by their colours."""

    def name(self, seat: int) -> str:
        return super().name(seat) if seat == CHANCE else colour_of(seat).title()
