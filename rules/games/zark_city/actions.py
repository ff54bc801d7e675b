"""The opening, and the eight things to do with a turn."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, DoubtfulAction, Source, require
from rules.games.zark_city.city import Lot
from rules.gestures import Button, Gesture, Tap
from rules.mechanics.cards import JOKER, NUMBERS, card_name, card_of, number_of
from rules.mechanics.dice import listed
from rules.mechanics.supplies import grown, piece_of, seat_of
from rules.pieces import Piece, Size

if TYPE_CHECKING:
    from rules.games.zark_city.state import ZarkCity

POINTS = {"K": 3, "Q": 2, "J": 1, "A": 1, JOKER: 1}

_BESIDE_A_CARD = "A card must go in a gap, side by side with another card."


def _points(cards: tuple[str, ...]) -> int:
    return sum(POINTS[card] for card in cards)


def _just_covers(cards: tuple[str, ...], size: Size) -> bool:
    return _points(cards) - min(POINTS[card] for card in cards) < size <= _points(cards)


PAYMENTS = {
    size: [
        cards
        for count in range(1, size + 1)
        for cards in itertools.combinations_with_replacement(POINTS, count)
        if _just_covers(cards, size)
    ]
    for size in Size
}


@dataclass(frozen=True)
class NoNumbers(Action):
    source = Source.PHONE
    button = "I have no number cards"

    def apply(self, state: "ZarkCity") -> "ZarkCity":
        require(state.choosing, "Extra cards are dealt only before the starter cards are shown.")
        others = sum(not number_of(card) for card in state.deck.unseen)
        possible = state.deck.held(self.seat) <= others and state.deck.pile >= len(state.playing())
        require(possible, "With that many cards, you must hold a number.")
        deck = state.deck
        for seat in state.playing():
            deck = deck.draw(seat)
        return state.but(deck=deck)

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} shows a hand with no numbers, so everyone draws a card."


@dataclass(frozen=True)
class ChooseStarter(Action):
    rank: str
    suit: str

    source = Source.PHONE
    secret = True
    button = "Choose a starter card"

    def apply(self, state: "ZarkCity") -> "ZarkCity":
        card = card_of(self.rank, self.suit)
        require(state.choosing, "The starter cards have been chosen.")
        require(self.rank in NUMBERS and card in state.deck.unseen, "Your starter must be a number card, 2 to 10.")
        return state.but(starters=state.starters.choose(self.seat, card)).revealed()

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} chooses a starter card."


@dataclass(frozen=True)
class LayStarter(Action):
    spot: str

    source = Source.PHONE
    button = "Lay it here"

    def apply(self, state: "ZarkCity") -> "ZarkCity":
        require(not state.choosing and self.seat in state.starters, "You have no starter card to lay now.")
        require(self.spot in state.city.edge, _BESIDE_A_CARD)
        lot = Lot(state.city.edge[self.spot], state.starters[self.seat], (piece_of(self.seat, Size.SMALL),))
        return state.but(city=state.city.with_lot(lot), starters=state.starters.without(self.seat)).next_turn()

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} lays their starter card at {self.spot}, with a Small on it."


@dataclass(frozen=True)
class TurnOption(Action):
    """The one action of an ordinary turn."""

    def apply(self, state: "ZarkCity") -> "ZarkCity":
        if state.choosing or state.starters.made:
            raise DoubtfulAction("First everyone chooses and lays a starter card. Tap each, and where it goes.")
        return self.carry_out(state).next_turn()

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        raise NotImplementedError


@dataclass(frozen=True)
class Draw(TurnOption):
    """It leaves no trace on the board, so the next player's move can be the first sign of it."""

    source = Source.PHONE
    implied = True
    button = "Draw three cards"

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        return state.but(deck=state.deck.draw(self.seat, 3))

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} draws three more cards."


@dataclass(frozen=True)
class Grow(TurnOption):
    spot: str
    size: Size

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        piece = piece_of(self.seat, self.size)
        lot, bigger = state.lot_with(self.spot, piece), grown(piece)
        require(bigger, "A Large cannot grow.")
        require(bigger in state.stash(self.seat), "To Grow, you need the next size up in your stash.")
        return state.but(city=state.city.swapped(lot, piece, bigger))

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} grows a {self.size.name.title()} on {state.called(self.spot)}."

    def gestures(self, state: "ZarkCity") -> list[Gesture]:
        return [(Tap(self.spot, piece_of(self.seat, self.size)),)]


@dataclass(frozen=True)
class Spawn(TurnOption):
    spot: str
    size: Size = Size.SMALL

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        lot, small = state.lot(self.spot), piece_of(self.seat, Size.SMALL)
        require(self.size == Size.SMALL, "A new piece starts as a Small, and grows one size a turn.")
        require(self.seat in lot.occupiers, "You may Spawn only on a card that you occupy.")
        require(small in state.stash(self.seat), "To Spawn, you need a Small in your stash.")
        return state.but(city=state.city.swapped(lot, None, small))

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} spawns a Small on {state.called(self.spot)}."


@dataclass(frozen=True)
class Move(TurnOption):
    start: str
    end: str
    size: Size

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        piece = piece_of(self.seat, self.size)
        start, end = state.lot_with(self.start, piece), state.lot(self.end)
        require(end in state.city.beside(start.spot), "A piece moves to a card that shares a side with its own.")
        return state.but(city=state.city.swapped(start, piece, None).swapped(end, None, piece))

    def sentence(self, state: "ZarkCity") -> str:
        route = f"from {state.called(self.start)} to {state.called(self.end)}"
        return f"{state.name(self.seat)} moves a {self.size.name.title()} {route}."

    def gestures(self, state: "ZarkCity") -> list[Gesture]:
        return [(Tap(self.start, piece_of(self.seat, self.size)), Tap(self.end))]


@dataclass(frozen=True)
class Build(TurnOption):
    spot: str
    rank: str
    suit: str

    source = Source.PHONE

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        card = card_of(self.rank, self.suit)
        require(self.rank in NUMBERS, "Only number cards, 2 to 10, go on the board.")
        require(self.spot in state.city.edge, _BESIDE_A_CARD)
        lot = self.founded(state, Lot(state.city.edge[self.spot], card))
        return state.but(city=state.city.with_lot(lot), deck=state.deck.show(self.seat, card))

    def founded(self, state: "ZarkCity", lot: Lot) -> Lot:
        require(state.city.borders(self.seat, lot.spot), "You may Build only beside a card that you occupy.")
        return lot

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} builds the {self.rank} of {self.suit} at {self.spot}."


@dataclass(frozen=True)
class Hatch(Build):
    def founded(self, state: "ZarkCity", lot: Lot) -> Lot:
        require(not state.city.occupied_by(self.seat), "You may Hatch only when you have no pieces on the board.")
        return lot._replace(pieces=(piece_of(self.seat, Size.SMALL),))

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} hatches a Small on the {self.rank} of {self.suit} at {self.spot}."


@dataclass(frozen=True)
class Demolish(TurnOption):
    spot: str
    target: Piece
    cards: tuple[str, ...]

    source = Source.PHONE

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        lot = state.lot_with(self.spot, self.target)
        require(seat_of(self.target) != self.seat, "You cannot Demolish or Convert your own piece.")
        near = self.seat in lot.occupiers or state.city.borders(self.seat, lot.spot)
        require(near, "The target must be on a card that you occupy, or on one beside it.")
        city = state.city.swapped(lot, self.target, self.replacement(state))
        if not self.cards:
            raise DoubtfulAction("To Demolish or Convert costs face cards. Tap which were discarded.")
        require(set(self.cards) <= set(POINTS), "Number cards cannot pay for a Demolish or a Convert.")
        spare = _points(self.cards) - self.target.size
        require(spare >= 0, "The cards must cover the target's pips: a King is 3, a Queen 2, a Jack or an Ace 1.")
        require(_just_covers(self.cards, self.target.size), "You may not discard a card that is not needed.")
        deck = state.deck.show(self.seat, *self.cards).discard(*sorted(self.cards))
        return state.but(city=city, deck=deck.draw(self.seat, spare))

    def replacement(self, state: "ZarkCity") -> Piece | None:
        return None

    def sentence(self, state: "ZarkCity") -> str:
        spare = sum(POINTS.get(card, 0) for card in self.cards) - self.target.size
        paid = f", discarding {listed(list(map(card_name, self.cards)))}" * bool(self.cards)
        drawn = f", and draws {spare}" * (spare > 0)
        return f"{state.name(self.seat)} {self.deed(state.called(self.spot))}{paid}{drawn}."

    def deed(self, card: str) -> str:
        return f"demolishes the {self.target} on {card}"


@dataclass(frozen=True)
class Convert(Demolish):
    size: Size

    def replacement(self, state: "ZarkCity") -> Piece:
        piece = piece_of(self.seat, self.size)
        require(self.size <= self.target.size, "A piece converts to one of the same size or smaller.")
        require(piece in state.stash(self.seat), "To Convert, you need that size in your stash.")
        return piece

    def deed(self, card: str) -> str:
        return f"converts the {self.target} on {card} to a {self.size.name.title()}"


@dataclass(frozen=True)
class Fly(TurnOption):
    start: str
    end: str

    source = Source.PHONE

    def carry_out(self, state: "ZarkCity") -> "ZarkCity":
        lot = state.lot(self.start)
        require(self.seat in lot.occupiers, "You may Fly only a card that you occupy.")
        rest = state.city.without(lot)
        require(self.end != self.start and self.end in rest.edge, _BESIDE_A_CARD)
        require(
            self.end in state.city.landings(lot),
            "A flight may not cut the board in two. Cards that meet at a corner are joined.",
        )
        city = rest.with_lot(lot._replace(spot=rest.edge[self.end]))
        return state.but(city=city, deck=state.deck.show(self.seat, "A").discard("A"))

    def sentence(self, state: "ZarkCity") -> str:
        return f"{state.name(self.seat)} discards an Ace, and flies {state.called(self.start)} to {self.end}."

    def gestures(self, state: "ZarkCity") -> list[Gesture]:
        return [(Tap(self.start), Button("Fly"), Tap(self.end))]
