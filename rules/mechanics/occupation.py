"""Games in which a space holds one upright piece at most, and pieces grow and shrink out of their owner's supply."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from rules.actions import require
from rules.layout import Layout
from rules.mechanics.spaces import lone_pieces
from rules.mechanics.supplies import ColouredSeats, check_supplies, grown, seat_of, supply
from rules.pieces import Piece, Size


@dataclass(frozen=True, kw_only=True)
class Occupation(ColouredSeats):
    pieces: tuple[tuple[str, Piece], ...] = ()
    """Each occupied space and its piece, in the order of their names."""

    def at(self, space: str) -> Piece | None:
        return dict(self.pieces).get(space)

    def holder(self, space: str) -> int | None:
        piece = self.at(space)
        return seat_of(piece) if piece else None

    def held(self, seat: int) -> dict[str, Piece]:
        return {space: piece for space, piece in self.pieces if seat_of(piece) == seat}

    def called(self, space: str) -> str:
        return space

    def own(self, seat: int, space: str) -> Piece:
        """The seat's piece on a space, or IllegalAction."""
        mine = self.held(seat)
        require(space in mine, f"You may play only your own pieces, and you have none on {self.called(space)}.")
        return mine[space]

    def supply(self, seat: int) -> list[Piece]:
        return supply(seat, self.held(seat).values())

    def put(self, changes: Mapping[str, Piece | None]) -> Self:
        board = {**dict(self.pieces), **changes}
        return self.but(pieces=tuple(sorted((space, piece) for space, piece in board.items() if piece)))

    def put_from_supply(self, space: str, piece: Piece) -> Self:
        require(piece in self.supply(seat_of(piece)), f"All of your {piece.size.name.title()}s are already in play.")
        return self.put({space: piece})

    def grow(self, seat: int, space: str) -> Self:
        piece = self.own(seat, space)
        require(piece.size < Size.LARGE, "A Large cannot grow.")
        return self.put_from_supply(space, grown(piece) or piece)

    def crush(self, start: str, end: str) -> Self:
        """The piece on `end` takes the next size down that its owner has. With none, it gives way to the attacker."""
        victim = dict(self.pieces)[end]
        smaller = [piece for piece in self.supply(seat_of(victim)) if piece.size < victim.size]
        return self.put({end: smaller[-1]} if smaller else {start: None, end: self.at(start)})

    def occupied_as(self, layout: Layout, spaces: Iterable[str]) -> Self:
        pieces = lone_pieces(layout, spaces)
        check_supplies(pieces.values(), self.setup.players)
        return self.but(pieces=tuple(sorted(pieces.items())))
