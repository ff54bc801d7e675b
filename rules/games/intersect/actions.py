"""Placing pieces, choosing cards and taking pieces."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, Source, require
from rules.gestures import Gesture, Tap, either_way
from rules.mechanics.banks import heap
from rules.mechanics.supplies import piece_of, seat_of
from rules.pieces import Size

if TYPE_CHECKING:
    from rules.games.intersect.state import Intersect

_PLACEMENT_OVER = "The placement stage is over."


@dataclass(frozen=True)
class Put(Action):
    size: Size
    square: str

    def apply(self, state: "Intersect") -> "Intersect":
        piece, column = piece_of(self.seat, self.size), state.column_due(self.seat)
        require(state.placing, _PLACEMENT_OVER)
        require(piece in state.stash(self.seat), f"You have no {self.size.name.title()} left to place.")
        require(self.square in state.column(self.seat, column), f"This turn you must play in your column {column}.")
        pile = state.at(self.square)
        require(not pile or pile[-1].size >= self.size, "A piece cannot go on top of a smaller one.")
        return state.with_pile(self.square, (*pile, piece)).next_turn()

    def sentence(self, state: "Intersect") -> str:
        return f"{state.name(self.seat)} puts a {self.size.name.title()} on {self.square}."

    def gestures(self, state: "Intersect") -> list[Gesture]:
        return either_way(Tap(f"supply-{self.seat}", self.size), Tap(self.square))


@dataclass(frozen=True)
class Pass(Action):
    discarding: Size

    source = Source.PHONE
    button = "Discard it and pass"

    def apply(self, state: "Intersect") -> "Intersect":
        piece = piece_of(self.seat, self.discarding)
        require(state.placing, _PLACEMENT_OVER)
        require(not any(map(state.allows, state.puts(self.seat))), "You may pass only if no piece of yours fits.")
        require(piece in state.stash(self.seat), "Discard a piece that you have not placed.")
        return state.but(lost=heap((*state.lost, piece))).next_turn()

    def sentence(self, state: "Intersect") -> str:
        return f"{state.name(self.seat)} cannot place, and loses a {self.discarding.name.title()}."

    def gestures(self, state: "Intersect") -> list[Gesture]:
        return [(Tap(f"supply-{self.seat}", self.discarding),)]


@dataclass(frozen=True)
class Choose(Action):
    card: int

    source = Source.PHONE
    secret = True

    def apply(self, state: "Intersect") -> "Intersect":
        require(not state.placing, "Cards are played only when every piece has been placed.")
        require(not state.prize and not state.discarding, "First take the piece that was won, and discard a card.")
        state.check_holds(self.seat, self.card)
        after = state.but(chosen=state.chosen.choose(self.seat, str(self.card)))
        return after if after.chosen.awaited(state.setup.seats) else after.revealed()

    def sentence(self, state: "Intersect") -> str:
        return f"{state.name(self.seat)} chooses a card."

    def gestures(self, state: "Intersect") -> list[Gesture]:
        return [(Tap(f"card-{self.seat}-{self.card}"),)]


@dataclass(frozen=True)
class Take(Action):
    square: str

    def apply(self, state: "Intersect") -> "Intersect":
        require(self.square == state.prize, "A piece leaves the grid only where the two chosen columns cross.")
        *rest, piece = state.at(self.square)
        require(seat_of(piece) == self.seat, "The top piece goes to its owner.")
        return state.with_pile(self.square, tuple(rest)).but(won=heap((*state.won, piece)), prize=None)

    def sentence(self, state: "Intersect") -> str:
        return f"{state.name(self.seat)} takes the top piece from {self.square}."


@dataclass(frozen=True)
class Discard(Action):
    card: int

    source = Source.PHONE

    def apply(self, state: "Intersect") -> "Intersect":
        require(state.discarding == self.seat, "You discard a card only when you win a piece.")
        state.check_holds(self.seat, self.card)
        return state.spent(self.seat, self.card).but(discarding=0)

    def sentence(self, state: "Intersect") -> str:
        return f"{state.name(self.seat)} discards the {self.card}."

    def gestures(self, state: "Intersect") -> list[Gesture]:
        return [(Tap(f"card-{self.seat}-{self.card}"),)]
