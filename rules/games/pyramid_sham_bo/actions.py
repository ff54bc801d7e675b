"""Challenging, throwing and paying."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, DoubtfulAction, Source, require
from rules.games.pyramid_sham_bo.payments import Purse, ways_to_pay
from rules.gestures import Button, Gesture, Tap
from rules.layout import upright
from rules.mechanics.dice import listed
from rules.mechanics.supplies import SEAT_COLOURS
from rules.pieces import Colour, Piece, pips

if TYPE_CHECKING:
    from rules.games.pyramid_sham_bo.state import PyramidShamBo

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
_BY_HAND = Button("We threw by hand")


def seat_in(colour: Colour) -> int:
    """Actions name players by colour, as the players themselves do."""
    return SEAT_COLOURS.index(colour) + 1


def in_pips(count: int) -> str:
    return f"{count} pip{'s' * (count != 1)}"


def _showing(label: str, pieces: Purse) -> Button:
    return Button(label, tuple(map(upright, sorted(pieces))))


def _named(pieces: Purse) -> str:
    return listed([f"the {piece}" for piece in sorted(pieces)]) or "nothing"


@dataclass(frozen=True)
class Challenge(Action):
    opponent: Colour

    source = Source.PHONE

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        require(not state.opponent, "A turn is one challenge, and this one is not settled yet.")
        opponent = seat_in(self.opponent)
        require(opponent != self.seat and opponent in state.playing(), "Challenge someone who is still in.")
        return state.but(opponent=opponent, shown=())

    def sentence(self, state: "PyramidShamBo") -> str:
        return f"{state.name(self.seat)} challenges {self.opponent.title()}."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        return [(Tap(self.opponent.value),)]


@dataclass(frozen=True)
class Throw(Action):
    """A throw made on a phone. Throws made by hand are reported with `Tie` and `Result`."""

    sign: str

    source = Source.PHONE
    secret = True

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        state.check_duelling()
        require(self.sign in BEATS, "Throw rock, paper or scissors.")
        throws = state.throws.choose(self.seat, self.sign)
        if throws.awaited(state.duellists):
            return state.but(throws=throws)
        other = throws.made[0][0]
        require(throws[other], "The other throw is not known.")
        after = state.but(shown=tuple(sorted(throws.made)))
        if throws[other] == self.sign:
            return after.tied()
        return after.won_by(self.seat if BEATS[self.sign] == throws[other] else other)

    def sentence(self, state: "PyramidShamBo") -> str:
        return f"{state.name(self.seat)} throws."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        return [(Button(self.sign),)]


@dataclass(frozen=True)
class Tie(Action):
    source = Source.PHONE

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        state.check_duelling()
        return state.but(shown=()).tied()

    def sentence(self, state: "PyramidShamBo") -> str:
        return f"A tie: the fee rises to {in_pips(state.tied().fee)}."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        return [(_BY_HAND, Button("A tie"))]


@dataclass(frozen=True)
class Result(Action):
    winner: Colour

    source = Source.PHONE

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        state.check_duelling()
        require(seat_in(self.winner) in state.duellists, "Only the two in the challenge can win it.")
        return state.but(shown=()).won_by(seat_in(self.winner))

    def sentence(self, state: "PyramidShamBo") -> str:
        return f"{self.winner.title()} wins the throw, and {in_pips(state.fee)}."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        return [(_BY_HAND, Button(f"{self.winner.title()} won"))]


@dataclass(frozen=True)
class Pay(Action):
    """A fee or a Knock-Out Bonus. Its seat is the player who decides, who need not be the payer."""

    payer: Colour
    pieces: frozenset[Piece]
    change: frozenset[Piece] = frozenset()

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        if not state.winner:
            raise DoubtfulAction("Pieces have changed hands, but no phone has said who won the challenge.")
        payer = seat_in(self.payer)
        require(payer in state.debtors, "Pieces change hands only to pay what a challenge has cost.")
        mine, theirs, owed = state.purse(payer), state.purse(state.winner), state.owed
        require(self.pieces <= mine and self.change <= theirs, "Pay and make change with the pieces that you hold.")
        require(not any(state.changes(payer)), "These two cannot make change, so another player must.")
        ways = ways_to_pay(mine, theirs, owed)
        due = pips(ways[0][0]) - pips(ways[0][1])
        require(pips(self.pieces) - pips(self.change) == due, f"The payment must come to {in_pips(due)}.")
        require(ways[0][1] or not self.change, "You must pay without change when you can.")
        require((self.pieces, self.change) in ways, "Hand over no more pieces than it takes to make change.")
        return state.traded(payer, self.pieces, state.winner, self.change).paid(payer)

    def sentence(self, state: "PyramidShamBo") -> str:
        change = f", and gets {_named(self.change)} back" * bool(self.change)
        return f"{self.payer.title()} pays {_named(self.pieces)}{change}."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        change = [_showing("Get this back", self.change)] if self.change else []
        ways: list[Gesture] = [(_showing("Pay", self.pieces), *change)]
        if len(self.pieces) == 1 and not self.change:
            ways.append((Tap(self.payer.value, min(self.pieces)), Tap(SEAT_COLOURS[state.winner - 1].value)))
        return ways


@dataclass(frozen=True)
class MakeChange(Action):
    """An even swap with a third player, so that a payment can be exact."""

    player: Colour
    helper: Colour
    pieces: frozenset[Piece]
    change: frozenset[Piece]

    def apply(self, state: "PyramidShamBo") -> "PyramidShamBo":
        require(
            any(self in state.changes(payer) for payer in state.debtors),
            "A third player makes change, pip for pip, only when a payment cannot be exact without it.",
        )
        return state.traded(seat_in(self.player), self.pieces, seat_in(self.helper), self.change)

    def sentence(self, state: "PyramidShamBo") -> str:
        helper, player = self.helper.title(), self.player.title()
        return f"{helper} gives {player} {_named(self.change)} for {_named(self.pieces)}."

    def gestures(self, state: "PyramidShamBo") -> list[Gesture]:
        gives = _showing(f"{self.player.title()} gives", self.pieces)
        return [(Button("Make change"), gives, _showing(f"{self.helper.title()} gives", self.change))]
