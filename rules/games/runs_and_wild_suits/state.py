"""The cards, the pieces on them, and how far the turn has got."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from random import Random
from typing import Self

from rules.actions import CHANCE, Action, EndTurn, require
from rules.diagram import Diagram
from rules.games.runs_and_wild_suits import actions as do
from rules.games.runs_and_wild_suits.hands import combination, has_power, matches, useful
from rules.games.runs_and_wild_suits.movement import GRID, reach
from rules.games.runs_and_wild_suits.seating import drawn, home_row, wild_suits
from rules.layout import Layout
from rules.mechanics.banks import with_seat
from rules.mechanics.cards import SUITS, Deck, card_name, cards_in, pack, rank_of, suit_of
from rules.mechanics.dice import DIE_COLOURS
from rules.mechanics.spaces import lone_pieces
from rules.mechanics.unstacked import Unstacked
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.shifts import Shift, shifts
from rules.state import ImpossibleLayout, Outcome

HAND = 5

_SQUARES = tuple(GRID.squares)
_DEALING_ORDER = sorted(_SQUARES, key=lambda square: (-GRID.squares[square][1], square))
"""As a page is read, from seat 1."""


@dataclass(frozen=True, kw_only=True)
class RunsAndWildSuits(Unstacked):
    deck: Deck
    hands: tuple[tuple[str, ...], ...]
    board: tuple[str, ...] = ("",) * len(_SQUARES)
    """The card on each square, in the grid's order. Empty while one is to be dealt."""
    pieces: tuple[tuple[str, Piece], ...] = ()
    matched: str = ""
    """Where this turn's move ended with a match."""

    CARDS = True
    ACTIONS = (do.Deal, do.Enter, do.Move, do.Bump, do.Pass, do.Exchange, do.Steal, do.Fetch, do.Rotate, EndTurn)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        state = cls(setup=setup, turn=setup.first, deck=Deck.of(pack()), hands=((),) * setup.players)
        if setup["start"] == "off the board":
            return state
        rows = [zip(state.home_row(seat)[1:4], state.waiting(seat), strict=True) for seat in setup.seats]
        return state.with_pieces({square: piece for row in rows for square, piece in row})

    def wild_suit(self, seat: int) -> str:
        return wild_suits(self.setup["suits"])[seat - 1]

    def colour(self, seat: int) -> Colour:
        return DIE_COLOURS[SUITS.index(self.wild_suit(seat))]

    def name(self, seat: int) -> str:
        return self.colour(seat).title() if seat in self.setup.seats else super().name(seat)

    def home_row(self, seat: int) -> list[str]:
        return home_row(seat, self.setup.players)

    def hand(self, seat: int) -> tuple[str, ...]:
        return self.hands[seat - 1]

    def card(self, square: str) -> str:
        return self.board[_SQUARES.index(square)]

    def called(self, square: str) -> str:
        return f"the {card_name(self.card(square))}" if square in _SQUARES else "a card"

    @cached_property
    def standing(self) -> dict[str, Piece]:
        return dict(self.pieces)

    def squares_of(self, seat: int) -> list[str]:
        return [square for square, piece in self.pieces if piece.colour == self.colour(seat)]

    def owned(self, seat: int) -> list[Piece]:
        return [Piece(self.colour(seat), size) for size in ([Size.LARGE] * 3 if self.setup["one-size"] else Size)]

    def waiting(self, seat: int) -> list[Piece]:
        return list((Counter(self.owned(seat)) - Counter(self.standing.values())).elements())

    @property
    def power(self) -> str:
        """The rank of the Ace, King or Queen that may be used now."""
        card = self.card(self.matched) if self.matched else ""
        return rank_of(card) if has_power(card) else ""

    def with_pieces(self, pieces: Mapping[str, Piece]) -> Self:
        return self.but(pieces=tuple(sorted(pieces.items())))

    def with_card(self, seat: int, old: str, new: str) -> Self:
        return self.but(hands=with_seat(self.hands, seat, tuple(new if c == old else c for c in self.hand(seat))))

    def _laying(self, card: str, squares: Iterable[str]) -> Self:
        return self.but(board=tuple(card if s in squares else old for s, old in zip(_SQUARES, self.board, strict=True)))

    def _short_hand(self) -> int:
        return next((seat for seat in self.setup.seats if len(self.hand(seat)) < HAND), 0)

    def gap(self) -> str:
        """Where the next card is dealt: the hands fill first."""
        if seat := self._short_hand():
            return f"{self.name(seat)}'s five"
        return next((square for square in _DEALING_ORDER if not self.card(square)), "")

    def dealt(self, card: str) -> Self:
        if seat := self._short_hand():
            after = self.but(hands=with_seat(self.hands, seat, (*self.hand(seat), card)))
            if combination(after.hand(seat), self.wild_suit(seat)):
                return self.but(deck=Deck.of(pack()), hands=((),) * self.setup.players)
            return after
        after = self._laying(card, [self.gap()])
        return after.next_turn() if self.matched and all(after.board) else after

    def check_may_move(self) -> None:
        require(all(self.board), "The cards are dealt first.")
        require(not self.matched, "A turn is one move, and yours has been made.")

    def landed(self, start: str, end: str) -> Self:
        return self.but(matched=end) if matches(self.card(start), self.card(end)) else self.next_turn()

    def check_may_give(self, seat: int, card: str, forced: bool) -> None:
        require(seat == self.turn and card in self.hand(seat), "Give up one of your own five cards.")
        in_order = has_power(card) or not any(map(has_power, self.hand(seat)))
        require(in_order or not forced, "Any King, Queen or Ace among your five must be given up first.")

    def exchanged(self, seat: int, give: str, square: str, forced: bool = True) -> Self:
        self.check_may_give(seat, give, forced)
        return self.with_card(seat, give, self.card(square))._laying(give, [square])

    def used(self, squares: Sequence[str]) -> Self:
        """These cards are discarded, and the turn ends when they have been replaced."""
        return self._laying("", squares).but(deck=self.deck.discard(*map(self.card, squares)))

    def kings_reach(self) -> dict[str, tuple[str, ...]]:
        """Each card that the matched King reaches, with the fewest Kings that it takes."""
        found: dict[str, tuple[str, ...]] = {}
        chains: list[tuple[str, ...]] = [(self.matched,)]
        for chain in chains:
            for square in GRID.neighbours(chain[-1]):
                if square not in found and square != self.matched:
                    found[square] = chain
                    chains += [(*chain, square)] if rank_of(self.card(square)) == "K" else []
        return found

    def check_turn_may_end(self) -> None:
        require(self.matched, "You must move or enter a piece if you can.")
        require(self.power, "A match on a number card or a Jack must be taken. Tap the card that you give up.")

    def next_turn(self) -> Self:
        return super().next_turn().but(matched="")

    def to_act(self) -> Sequence[int]:
        return (self.turn,) if all(self.board) else (CHANCE,)

    def out_of_turn(self, action: Action) -> str:
        if self.gap():
            return f"First tap the card that was dealt to {self.gap()}."
        return (
            f"{self.name(self.turn)} must first tap what they do with the match."
            if self.matched
            else (super().out_of_turn(action))
        )

    def moves(self, seat: int) -> Iterator[Action]:
        for piece in dict.fromkeys(self.waiting(seat)):
            yield from (do.Enter(seat, piece.size, s) for s in self.home_row(seat) if s not in self.standing)
        for start in self.squares_of(seat):
            stops, bumps = reach(self.standing, start)
            yield from (do.Move(seat, start, end) for end in stops)
            yield from (do.Bump(seat, start, *bump) for bump in bumps)

    def legal(self, seat: int) -> Iterable[Action]:
        if seat == CHANCE:
            return [do.Deal(CHANCE, rank_of(card), suit_of(card)) for card in self.deck.restocked().unseen]
        return super().legal(seat) if self.matched else [*self.moves(seat)] or [do.Pass(seat)]

    def attempts(self, seat: int) -> Iterator[Action]:
        hand = self.hand(seat)
        if self.power == "A":
            yield from (do.Steal(seat, take, give) for other in self.hands for take in other for give in hand)
        elif self.power == "K":
            yield from (do.Fetch(seat, square, give) for square in self.kings_reach() for give in hand)
        elif self.power == "Q":
            yield from (do.Rotate(seat, way) for way in do.WAYS)
        else:
            yield from (do.Exchange(seat, give) for give in hand)
        yield EndTurn(seat)

    def result(self) -> Outcome | None:
        wins = {seat: how for seat in self.playing() if (how := combination(self.hand(seat), self.wild_suit(seat)))}
        # Two hands can be completed at once only by an Ace, whose turn is still under way.
        winner = self.turn if self.turn in wins else next(iter(wins), 0)
        return Outcome((winner,), f"{self.name(winner)} holds {wins[winner]}.") if wins else None

    def evaluate(self, seat: int) -> float:
        hand = self.hand(seat)
        standing = useful(tuple(sorted(hand)), self.wild_suit(seat)) - sum(map(has_power, hand)) / 2
        return standing + len(self.squares_of(seat)) / 5

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """Look as far as the end of the turn."""

        def worth(state: Self) -> float:
            if state.matched and all(state.board) and not state.result():
                return max(worth(state.play(action)) for action in state.legal(seat))
            return state.evaluate(seat)

        return max(self.legal(seat), key=lambda action: worth(self.play(action)) + rng.random() / 10)

    def lay_out(self) -> Layout:
        return drawn(self)

    def diagram(self) -> Diagram:
        return Diagram(sides=(0, 180) if self.setup.players == 2 else (0, 90, 180, 270)[: self.setup.players])

    def rearranged(self, layout: Layout) -> Self:
        pieces = lone_pieces(layout, _SQUARES)
        stock = Counter(piece for seat in self.setup.seats for piece in self.owned(seat))
        for piece in Counter(pieces.values()) - stock:
            raise ImpossibleLayout(f"There is a {piece} too many.")
        return self.with_pieces(pieces)

    def with_corrected_layout(self, layout: Layout) -> Self:
        board = tuple("".join(cards_in(layout[square], int(bool(self.card(square))))) for square in _SQUARES)
        hands = tuple(cards_in(layout[f"hand-{seat}"], len(self.hand(seat))) for seat in self.setup.seats)
        old, new = ([c for row in rows for c in row if c] for rows in ((self.board, *self.hands), (board, *hands)))
        return self.rearranged(layout).but(board=board, hands=hands, deck=self.deck.misread(old, new))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """A piece that lands where another has just left has bumped it."""
        moved = shifts(before, after)
        for (_, start, end), (_, origin, onto) in permutations(moved, 2) if len(moved) == 2 else ():
            if start and end and end == origin and start in self.squares_of(self.turn):
                return [do.Bump(self.turn, start, end, onto)]
        return super().interpret(before, after)

    def attempted(self, shift: Shift) -> Action | None:
        piece, start, end = shift
        seat = next((seat for seat in self.setup.seats if self.colour(seat) == piece.colour), None)
        if not seat or not end:
            return None
        return do.Move(seat, start, end) if start else do.Enter(seat, piece.size, end)

    def position(self) -> str:
        hands = (f"hand-{seat}={','.join(self.hand(seat))}" for seat in self.setup.seats if self.hand(seat))
        return "; ".join(filter(None, (super().position(), *hands)))
