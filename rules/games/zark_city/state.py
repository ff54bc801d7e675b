"""The course of a game: starter cards, turns, the hand limit and winning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from rules.actions import Action, DoubtfulAction, require
from rules.games.zark_city import actions as do
from rules.games.zark_city.city import City, Lot, spots_in_words
from rules.games.zark_city.drawing import drawn
from rules.games.zark_city.tactics import promise, sensible
from rules.jottings import Jotting
from rules.layout import Layout
from rules.mechanics.areas import credited
from rules.mechanics.banks import heap
from rules.mechanics.cards import (
    COURT,
    JOKER,
    NUMBERS,
    SUITS,
    Deck,
    card_name,
    cards_in,
    number_of,
    pack,
    rank_of,
    suit_of,
)
from rules.mechanics.dice import listed
from rules.mechanics.secrets import NO_SECRETS, Secrets
from rules.mechanics.supplies import ColouredSeats, check_supplies, grown, seat_of, supply
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import Shift, shifts
from rules.state import ImpossibleLayout, Outcome

HAND_LIMIT = 6


@dataclass(frozen=True, kw_only=True)
class ZarkCity(ColouredSeats):
    """The card that starts a turn and the discards that end it are counted without anyone tapping."""

    deck: Deck
    """The suit of an Ace or a face card never matters, so those go by rank alone."""
    city: City
    starters: Secrets = NO_SECRETS
    """Chosen and not yet laid."""
    over_limit: tuple[int, int] | None = None
    """Who had too many cards when the last turn ended, and by how many."""

    CARDS = True
    ACTIONS = (
        *(do.NoNumbers, do.ChooseStarter, do.LayStarter),
        *(do.Draw, do.Grow, do.Spawn, do.Build, do.Move, do.Demolish, do.Convert, do.Fly, do.Hatch),
    )
    TERMS: ClassVar = {
        "Power Block": "Three cards in a line or an L that are three of a kind, or a run in one suit.",
        "Demolish": "Discard face cards worth a rival piece's pips to remove it.",
        "Convert": "Discard face cards worth a rival piece's pips to replace it with one of yours.",
    }

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        suits = [suit for suit in SUITS if suit != "stars" or not setup["standard-deck"]]
        jokers = (JOKER,) * setup["jokers"] if setup["standard-deck"] else ()
        cards = (*pack(NUMBERS, suits), *COURT * len(suits), *jokers)
        return cls(setup=setup, turn=0, deck=Deck.of(cards, setup.players, each=3), city=City())

    @property
    def choosing(self) -> bool:
        return not self.turn

    def stash(self, seat: int) -> list[Piece]:
        return supply(seat, self.city.pieces)

    def lot(self, spot: str) -> Lot:
        if spot not in self.city.named:
            raise DoubtfulAction("Pieces stand only on cards. If one was built, hatched or flown there, tap that.")
        return self.city.named[spot]

    def lot_with(self, spot: str, piece: Piece) -> Lot:
        require(piece in self.lot(spot).pieces, f"There is no {piece} on {self.called(spot)}.")
        return self.lot(spot)

    def called(self, spot: str) -> str:
        return f"the {card_name(self.city.named[spot].card)}" if spot in self.city.named else spot

    def numbers_unseen(self) -> list[str]:
        return [card for card in self.deck.unseen if number_of(card)]

    def revealed(self) -> Self:
        """Once all have chosen, the highest starts, and of equals whoever chose first."""
        if self.starters.awaited(self.playing()):
            return self
        cards = [card for _, card in self.starters.made]
        require(all(cards), "The other starter cards are not known.")
        # Refusing a card that another has named would give theirs away, so both are asked again now.
        if clash := [seat for seat, card in self.starters.made if cards.count(card) > 1]:
            return self.but(starters=self.starters.without(*clash))
        deck = self.deck
        for seat, card in self.starters.made:
            deck = deck.show(seat, card)
        return self.but(deck=deck, turn=max(self.starters.made, key=lambda pair: number_of(pair[1]))[0])

    def next_turn(self) -> Self:
        if self.result():
            return self
        after = super().next_turn()
        if self.starters.made:
            # After a foul that stands, the next player may have laid theirs already.
            return after if after.turn in self.starters else after.but(turn=self.starters.made[0][0])
        excess = max(0, self.deck.held(self.turn) - HAND_LIMIT)
        deck = self.deck.shed(self.turn, excess).draw(after.turn)
        return after.but(deck=deck, over_limit=(self.turn, excess) if excess else None)

    def without(self, seat: int) -> Self:
        after = self.but(starters=self.starters.without(seat), deck=self.deck.shed(seat, self.deck.held(seat)))
        if self.choosing:
            return after.revealed()
        return after.next_turn() if self.turn == seat else after

    def to_act(self) -> Sequence[int]:
        return self.starters.awaited(self.playing()) if self.choosing else (self.turn,)

    def out_of_turn(self, action: Action) -> str:
        if self.choosing:
            return "You have chosen your starter card. Wait for the others."
        return f"It is {self.name(self.turn)}'s turn. If they drew or played a card, tap that on a phone first."

    def closes_turn(self, action: Action, after: Self) -> bool:
        return not after.choosing or after.outcome() is not None

    def legal(self, seat: int) -> Iterator[Action]:
        cards = [(rank_of(card), suit_of(card)) for card in self.numbers_unseen()]
        if self.choosing:
            yield from (do.ChooseStarter(seat, *card) for card in cards)
            yield from filter(self.allows, [do.NoNumbers(seat)])
        elif self.starters.made:
            yield from (do.LayStarter(seat, spot) for spot in self.city.edge)
        else:
            yield from (*self.free_actions(seat), *self.attacks(seat), *self.flights(seat))
            yield from (kind(seat, spot, *card) for kind, spot in self.sites(seat) for card in cards)

    def free_actions(self, seat: int) -> Iterator[Action]:
        """Those that need no card."""
        yield do.Draw(seat)
        spare = {piece.size for piece in self.stash(seat)}
        for lot in self.city.occupied_by(seat):
            if Size.SMALL in spare:
                yield do.Spawn(seat, lot.name)
            for size in sorted({piece.size for piece in lot.pieces if seat_of(piece) == seat}):
                if size + 1 in spare:
                    yield do.Grow(seat, lot.name, size)
                yield from (do.Move(seat, lot.name, other.name, size) for other in self.city.beside(lot.spot))

    def sites(self, seat: int) -> list[tuple[type[do.Build], str]]:
        if not self.deck.held(seat):
            return []
        if not self.city.occupied_by(seat):
            return [(do.Hatch, name) for name in self.city.edge]
        return [(do.Build, name) for name, spot in self.city.edge.items() if self.city.borders(seat, spot)]

    def attacks(self, seat: int) -> Iterator[do.Demolish]:
        sizes = sorted({piece.size for piece in self.stash(seat)})
        for lot in self.city.lots:
            if lot.pieces and (seat in lot.occupiers or self.city.borders(seat, lot.spot)):
                for target in sorted({piece for piece in lot.pieces if seat_of(piece) != seat}):
                    for cards in filter(lambda cards: self.deck.could_hold(seat, cards), do.PAYMENTS[target.size]):
                        yield do.Demolish(seat, lot.name, target, cards)
                        yield from (do.Convert(seat, lot.name, target, cards, s) for s in sizes if s <= target.size)

    def flights(self, seat: int) -> Iterator[do.Fly]:
        if self.deck.could_hold(seat, ["A"]):
            for lot in self.city.occupied_by(seat):
                yield from (do.Fly(seat, lot.name, end) for end in self.city.landings(lot))

    def result(self) -> Outcome | None:
        blocks = self.city.held_blocks
        winners = credited(self, sorted(blocks))
        if not winners:
            return None
        deeds = [f"{self.name(s)} controls {listed([self.called(lot.name) for lot in blocks[s]])}." for s in winners]
        return Outcome(winners, " ".join(deeds))

    def view(self, seat: int | None) -> Self:
        return self.but(starters=self.starters.view(seat)) if self.choosing else self

    def without_secret(self, seat: int) -> Self:
        return self.but(starters=self.starters.without(seat))

    def sample(self, rng: Random) -> Self:
        return self.but(starters=self.starters.sample(rng, lambda seat: self.numbers_unseen()))

    def jottings(self, seat: int) -> Sequence[Jotting]:
        cards = sorted(set(self.deck.unseen), key=lambda card: (suit_of(card), number_of(card), card))
        held = self.deck.held(seat)
        return [Jotting("hand", f"The {held} cards in your hand", tuple(map(card_name, cards)), held)] if held else []

    def evaluate(self, seat: int) -> float:
        rivals = [promise(self.city, other) for other in self.playing() if other != seat]
        return promise(self.city, seat) - max(rivals, default=0) / 2 + min(self.deck.held(seat), 4) / 20

    def suggest(self, seat: int, rng: Random) -> Action | None:
        return sensible(self, seat, rng)

    def lay_out(self) -> Layout:
        return drawn(self)

    @classmethod
    def spoken(cls, text: str) -> str:
        return spots_in_words(text)

    def rearranged(self, layout: Layout) -> Self:
        for place in layout:
            if place.name in self.city.edge and place.pieces:
                raise ImpossibleLayout(f"A piece stands at {place}, where no phone has reported a card.")
        city = City(tuple(lot._replace(pieces=heap(layout[lot.name].pieces)) for lot in self.city.lots))
        check_supplies(city.pieces, self.setup.players)
        return self.but(city=city)

    def with_corrected_layout(self, layout: Layout) -> Self:
        after = self.rearranged(layout)
        cards = [card for lot in after.city.lots for card in cards_in(layout[lot.name], 1)]
        if not all(map(number_of, cards)):
            raise ImpossibleLayout("Only number cards, 2 to 10, are built.")
        lots = tuple(lot._replace(card=card) for lot, card in zip(after.city.lots, cards, strict=True))
        return after.but(city=City(lots), deck=self.deck.misread([lot.card for lot in self.city.lots], cards))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """One piece in place of another is a Grow or a Convert."""
        match shifts(before, after):
            case [Shift(new, None, str(spot)), Shift(old, start, None)] if start == spot:
                if new == grown(old):
                    return [do.Grow(seat_of(old), spot, old.size)]
                if new.colour != old.colour:
                    return [do.Convert(seat_of(new), spot, old, (), new.size)]
        return super().interpret(before, after)

    def attempted(self, shift: Shift) -> Action | None:
        piece, start, end = shift
        if start and end:
            return do.Move(seat_of(piece), start, end, piece.size)
        if end:
            return do.Spawn(seat_of(piece), end, piece.size)
        return do.Demolish(self.turn, start, piece, ()) if start else None

    def position(self) -> str:
        lots = self.city.lots
        return "; ".join(" ".join([f"{lot.name}={lot.card}", *(piece.code for piece in lot.pieces)]) for lot in lots)
