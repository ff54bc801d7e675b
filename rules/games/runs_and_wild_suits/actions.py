"""Dealing, moving, and what a match allows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from rules.actions import CHANCE, Action, Source, require
from rules.games.runs_and_wild_suits.hands import has_power
from rules.games.runs_and_wild_suits.movement import GRID, reach
from rules.gestures import Button, Gesture, Tap, either_way
from rules.mechanics.cards import card_name, card_of
from rules.mechanics.shapes import arrowhead
from rules.pieces import Piece, Size
from rules.table import Marking

if TYPE_CHECKING:
    from rules.games.runs_and_wild_suits.state import RunsAndWildSuits

WAYS = {"left": (-1, 0), "right": (1, 0), "away": (0, 1), "nearer": (0, -1)}
"""As seat 1 sees it."""


@dataclass(frozen=True)
class Deal(Action):
    """The top card of the pile, for the next gap in a hand or on the board."""

    rank: str
    suit: str

    source = Source.PHONE

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        require(self.seat == CHANCE, "No card is to be dealt now.")
        card = card_of(self.rank, self.suit)
        return state.but(deck=state.deck.turn_up(card)).dealt(card)

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"The {card_name(card_of(self.rank, self.suit))} goes to {state.gap()}."


@dataclass(frozen=True)
class Enter(Action):
    size: Size
    square: str

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        state.check_may_move()
        piece = Piece(state.colour(self.seat), self.size)
        require(piece in state.waiting(self.seat), "You have no such piece off the board.")
        require(self.square in state.home_row(self.seat), "A piece enters on the row nearest you.")
        require(self.square not in state.standing, "A piece enters on a vacant card.")
        return state.with_pieces(state.standing | {self.square: piece}).next_turn()

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"{state.name(self.seat)} enters a {self.size.name.title()} on {self.square}."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        return either_way(Tap(f"off-{self.seat}", self.size), Tap(self.square))


@dataclass(frozen=True)
class Move(Action):
    start: str
    end: str

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        pieces = self._lifted(state)
        require(self.end not in pieces, "Pieces never stack, and only a larger piece can bump a smaller one.")
        require(
            self.end in reach(state.standing, self.start)[0],
            "A piece moves along a clear row or column, and turns only where a larger piece blocks it.",
        )
        return self._landed(state, pieces)

    def _lifted(self, state: "RunsAndWildSuits") -> dict[str, Piece]:
        state.check_may_move()
        require(self.start in state.squares_of(self.seat), "Move one of your own pieces.")
        return {square: piece for square, piece in state.standing.items() if square != self.start}

    def _landed(self, state: "RunsAndWildSuits", pieces: dict[str, Piece]) -> "RunsAndWildSuits":
        return state.with_pieces(pieces | {self.end: state.standing[self.start]}).landed(self.start, self.end)

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"{state.name(self.seat)} moves from {self.start} to {self.end}."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        return [(Tap(self.start), Tap(self.end))]


@dataclass(frozen=True)
class Bump(Move):
    onto: str | None
    """Where the smaller piece goes. None is off the board."""

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        pieces = self._lifted(state)
        require(
            (self.end, self.onto) in reach(state.standing, self.start)[1],
            "A bump pushes a smaller piece one card straight on, or off the edge, and not if a piece is behind it.",
        )
        return self._landed(state, pieces | ({self.onto: pieces[self.end]} if self.onto else {}))

    def sentence(self, state: "RunsAndWildSuits") -> str:
        where = f"to {self.onto}" if self.onto else "off the board"
        return f"{state.name(self.seat)} moves from {self.start} to {self.end}, and bumps a piece {where}."


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        state.check_may_move()
        require(not any(state.moves(self.seat)), "You must move or enter a piece if you can.")
        return state.next_turn()

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"{state.name(self.seat)} cannot move, and passes."


@dataclass(frozen=True)
class Exchange(Action):
    give: str

    source = Source.PHONE

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        require(state.matched and not state.power, "You take a number card or a Jack by landing on it with a match.")
        return state.exchanged(self.seat, self.give, state.matched).next_turn()

    def sentence(self, state: "RunsAndWildSuits") -> str:
        taken = state.called(state.matched)
        return f"{state.name(self.seat)} takes {taken}, and leaves the {card_name(self.give)}."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        return either_way(Tap(f"hand-{self.seat}", self.give), Tap(state.matched))


@dataclass(frozen=True)
class Steal(Action):
    """The Ace's power."""

    take: str
    give: str

    source = Source.PHONE

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        require(state.power == "A", "To swap with an opponent, land on an Ace with a match.")
        victim = next((seat for seat in state.playing() if self.take in state.hand(seat)), self.seat)
        require(victim != self.seat, "An Ace takes a card from an opponent's five.")
        state.check_may_give(self.seat, self.give, forced=state.setup["powers-first"])
        after = state.with_card(self.seat, self.give, self.take).with_card(victim, self.take, self.give)
        return after.used([state.matched])

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"{state.name(self.seat)} swaps the {card_name(self.give)} for the {card_name(self.take)}."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        holder = next(seat for seat in state.setup.seats if self.take in state.hand(seat))
        return either_way(Tap(f"hand-{self.seat}", self.give), Tap(f"hand-{holder}", self.take))


@dataclass(frozen=True)
class Fetch(Action):
    """The King's power."""

    square: str
    give: str

    source = Source.PHONE

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        require(state.power == "K", "To fetch a card, land on a King with a match.")
        kings = state.kings_reach().get(self.square)
        require(kings, "A King reaches the cards that share a side with it, or with a King that it touches.")
        require(not has_power(state.card(self.square)), "A King fetches only a number card or a Jack.")
        after = state.exchanged(self.seat, self.give, self.square, forced=state.setup["powers-first"])
        return after.used(kings or ())

    def sentence(self, state: "RunsAndWildSuits") -> str:
        return f"{state.name(self.seat)} fetches {state.called(self.square)}, and leaves the {card_name(self.give)}."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        return either_way(Tap(f"hand-{self.seat}", self.give), Tap(self.square))


@dataclass(frozen=True)
class Rotate(Action):
    """The Queen's power."""

    way: str

    source = Source.PHONE

    def apply(self, state: "RunsAndWildSuits") -> "RunsAndWildSuits":
        require(state.power == "Q", "To rotate a row or a column, land on a Queen with a match.")
        require(self.way in WAYS, "A Queen moves its row or its column by one card.")
        (dx, dy), (x, y) = WAYS[self.way], GRID.squares[state.matched]
        line = [((x + n * dx) % 5, (y + n * dy) % 5) for n in range(6)]
        goes = {GRID.names[here]: GRID.names[there] for here, there in pairwise(line)}
        cards = {goes.get(square, square): state.card(square) for square in GRID.squares}
        after = state.with_pieces({goes.get(square, square): piece for square, piece in state.pieces})
        return after.but(board=tuple(cards[square] for square in GRID.squares)).used([goes[state.matched]])

    def sentence(self, state: "RunsAndWildSuits") -> str:
        line = "row" if self.way in ("left", "right") else "column"
        return f"{state.name(self.seat)} moves the Queen's {line} one card {self.way}, as seat 1 sees it."

    def gestures(self, state: "RunsAndWildSuits") -> list[Gesture]:
        arrow = Marking(arrowhead((0, 0), WAYS[self.way], 1), "#5b7fb8")
        return [(Button("Shift the line", shapes=(arrow,)),)]
