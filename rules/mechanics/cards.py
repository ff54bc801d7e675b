"""Playing cards, and a real deck that nobody shows the referee.

A card is a text such as `10-hearts` or `Q-stars`. Where the suit plays no part it may be the rank alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from rules.actions import require
from rules.layout import Place
from rules.options import Basis, Option
from rules.state import ImpossibleLayout
from rules.table import Card, Point

NUMBERS = tuple(str(number) for number in range(2, 11))
COURT = ("J", "Q", "K", "A")
JOKER = "joker"
SUITS = ("hearts", "stars", "clubs", "diamonds", "spades")

_RANK_NAMES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace", JOKER: "Joker"}


def card_of(rank: str, suit: str) -> str:
    return f"{rank}-{suit}"


def pack(ranks: Iterable[str] = NUMBERS + COURT, suits: Sequence[str] = SUITS) -> tuple[str, ...]:
    return tuple(card_of(rank, suit) for rank in ranks for suit in suits)


def suit_of(card: str) -> str:
    return card.partition("-")[2]


def rank_of(card: str) -> str:
    return card.partition("-")[0]


@lru_cache(maxsize=256)
def number_of(card: str) -> int:
    """From 2 to 10, and 0 for any other card."""
    return int(rank_of(card)) if rank_of(card) in NUMBERS else 0


def card_name(card: str) -> str:
    rank = _RANK_NAMES.get(rank_of(card), rank_of(card))
    return f"{rank} of {suit_of(card)}" if suit_of(card) else rank


def laid(card: str | None, at: Point = (0.0, 0.0), heading: float = 90.0, size: Point = Card.size) -> Card:
    """The card on the table, face down if it is not known."""
    if card is None:
        return Card("", "", at, heading, False, size)
    return Card(rank_of(card), suit_of(card), at, heading, size=size)


def cards_in(place: Place, count: int) -> tuple[str, ...]:
    """The cards of a corrected place. One can be renamed there, but only play adds or removes one."""
    if len(place.cards) != count:
        raise ImpossibleLayout(f"Cards can be renamed, but not added or removed: {place} holds {count}.")
    return tuple(card_of(card.rank, card.suit) for card in place.cards)


def card_width(default: int) -> Option:
    """The option `card-width`, which sets the scale of a board made of cards."""

    def check(width: int) -> None:
        if not 55 <= width <= 120:
            raise ValueError("give a width from 55 to 120.")

    return Option(
        "card-width", "Width of a card in mm", default, Basis.UNKNOWN, help="Our guess. Measure yours.", check=check
    )


@dataclass(frozen=True)
class Deck:
    """What an onlooker knows: which cards have not been shown, and how many of them each player holds.

    It keeps no secret, so it cannot leak one. A player may show any card that could be in their hand.
    """

    unseen: tuple[str, ...]
    """In the pile, in a hand or discarded unnamed. Sorted."""
    hands: tuple[int, ...] = ()
    discards: tuple[str | None, ...] = ()

    @classmethod
    def of(cls, cards: Iterable[str], players: int = 0, each: int = 0) -> Self:
        return cls(tuple(sorted(cards)), (each,) * players)

    @property
    def pile(self) -> int:
        return len(self.unseen) - sum(self.hands) - self.discards.count(None)

    def held(self, seat: int) -> int:
        return self.hands[seat - 1]

    def could_hold(self, seat: int, cards: Sequence[str]) -> bool:
        return len(cards) <= self.held(seat) and all(cards.count(card) <= self.unseen.count(card) for card in cards)

    def restocked(self) -> Self:
        """With the discards shuffled into a new pile, if the old one has run out."""
        if self.pile:
            return self
        return replace(self, unseen=tuple(sorted((*self.unseen, *filter(None, self.discards)))), discards=())

    def draw(self, seat: int, count: int = 1) -> Self:
        """That many cards go unseen into a hand, or as many as there are."""
        deck = self
        for _ in range(count):
            deck = deck.restocked()
            deck = deck._with_hand(seat, min(1, deck.pile))
        return deck

    def turn_up(self, card: str) -> Self:
        """The top card of the pile proves to be this one, and leaves the deck."""
        deck = self.restocked()
        require(deck.pile, "There are no cards left to draw.")
        return deck._without(card)

    def show(self, seat: int, *cards: str) -> Self:
        """These cards are played from a hand, and leave the deck."""
        require(len(cards) <= self.held(seat), "You do not hold that many cards.")
        deck = self._with_hand(seat, -len(cards))
        for card in cards:
            deck = deck._without(card)
        return deck

    def discard(self, *cards: str) -> Self:
        """Cards that had left the deck go onto the discards."""
        return replace(self, discards=(*self.discards, *cards))

    def shed(self, seat: int, count: int) -> Self:
        """That many cards go from a hand to the discards without being named."""
        return replace(self._with_hand(seat, -count), discards=self.discards + (None,) * count)

    def misread(self, old: Sequence[str], new: Sequence[str]) -> Self:
        """The cards that were taken to have left the deck were really these others."""
        deck = replace(self, unseen=tuple(sorted((*self.unseen, *old))))
        for card in new:
            deck = deck._without(card)
        return deck

    def _with_hand(self, seat: int, change: int) -> Self:
        return replace(self, hands=tuple(n + change * (s == seat) for s, n in enumerate(self.hands, start=1)))

    def _without(self, card: str) -> Self:
        require(card in self.unseen, f"No {card_name(card)} is left in the deck or in anyone's hand.")
        index = self.unseen.index(card)
        return replace(self, unseen=self.unseen[:index] + self.unseen[index + 1 :])
