"""Who holds what, the challenge under way, and knock-outs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from rules.actions import Action, require
from rules.games.pyramid_sham_bo.actions import BEATS, Challenge, MakeChange, Pay, Result, Throw, Tie, in_pips
from rules.games.pyramid_sham_bo.payments import Purse, can_pay, ways_to_change, ways_to_pay
from rules.layout import Layout, Matters, Place, Site, upright
from rules.mechanics.areas import area, round_the_table
from rules.mechanics.banks import with_seat
from rules.mechanics.dice import listed
from rules.mechanics.secrets import NO_SECRETS, Secrets
from rules.mechanics.supplies import ColouredSeats, check_supplies, colour_of, seat_of
from rules.mechanics.trios import as_trees, nest
from rules.options import Setup
from rules.pieces import pips
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome
from rules.table import Stack

_HAND_MM = (95.0, 60.0)
_MIDDLE_MM = (130.0, 30.0)


@dataclass(frozen=True, kw_only=True)
class PyramidShamBo(ColouredSeats):
    purses: tuple[Purse, ...]
    out: frozenset[int] = frozenset()
    opponent: int = 0
    ties: int = 0
    throws: Secrets = NO_SECRETS
    shown: tuple[tuple[int, str], ...] = ()
    """The last two throws, if phones made them."""
    winner: int = 0
    """Of the challenge, while it is being paid for."""
    debtors: tuple[int, ...] = ()
    bonus: bool = False
    """The debts are the Knock-Out Bonus, not the fee."""

    ACTIONS = (Challenge, Throw, Tie, Result, Pay, MakeChange)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        purses = tuple(frozenset(nest(colour_of(seat))) for seat in setup.seats)
        return cls(setup=setup, turn=setup.first, purses=purses)._ready()

    def purse(self, seat: int) -> Purse:
        return self.purses[seat - 1]

    def playing(self) -> list[int]:
        return [seat for seat in super().playing() if seat not in self.out]

    @property
    def duellists(self) -> tuple[int, int]:
        return (self.turn, self.opponent)

    @property
    def fee(self) -> int:
        return (self.ties + 1) * (2 if len(self.playing()) == 2 else 1)

    @property
    def owed(self) -> int:
        return 1 if self.bonus else self.fee

    @property
    def decider(self) -> int:
        """The active player, or the winner in place of one who has been knocked out."""
        return self.winner if self.bonus else self.turn

    def check_duelling(self) -> None:
        require(self.opponent, "Choose an opponent first.")
        require(not self.winner, "The throws are over, and it is time to pay.")

    def tied(self) -> Self:
        return self.but(ties=self.ties + 1, throws=NO_SECRETS)

    def won_by(self, winner: int) -> Self:
        return self.but(winner=winner, debtors=tuple(set(self.duellists) - {winner}), throws=NO_SECRETS)

    def traded(self, one: int, gives: Purse, other: int, returns: Purse) -> Self:
        purses = with_seat(self.purses, one, self.purse(one) - gives | returns)
        return self.but(purses=with_seat(purses, other, self.purse(other) - returns | gives))

    def changes(self, payer: int) -> Iterator[MakeChange]:
        """The swaps with a third player that would let a debt be paid exactly, if it cannot be as things are."""
        if pips(self.purse(payer)) <= self.owed or self._exact(payer):
            return
        for helper in self.playing():
            for player in () if helper in (payer, self.winner) else (payer, self.winner):
                for pieces, change in ways_to_change(self.purse(player), self.purse(helper)):
                    if self.traded(player, pieces, helper, change)._exact(payer):
                        yield MakeChange(self.decider, colour_of(player), colour_of(helper), pieces, change)

    def _exact(self, payer: int) -> bool:
        return can_pay(self.purse(payer), self.purse(self.winner), self.owed)

    def paid(self, payer: int) -> Self:
        after = self.but(debtors=tuple(seat for seat in self.debtors if seat != payer))
        if after.debtors:
            return after
        after = after._cleared()
        if not self.bonus and payer in after.out and self.winner not in after.out:
            after = after.but(bonus=True, debtors=tuple(seat for seat in after.playing() if seat != self.winner))
        return after if after.debtors else after.next_turn()

    def _cleared(self) -> Self:
        """Everyone with nothing goes out, and their colour with them, until the rest all hold something."""
        state = self
        while broke := {seat for seat in self.setup.seats if not state.purse(seat)} - state.out:
            out = state.out | broke
            purses = tuple(frozenset(piece for piece in purse if seat_of(piece) not in out) for purse in state.purses)
            state = state.but(out=out, purses=purses)
        if not state.playing():
            return state.but(out=state.out - {self.winner or self.seat_after(self.turn)})
        return state

    def next_turn(self) -> Self:
        return super().next_turn()._afresh()

    def _afresh(self) -> Self:
        return self.but(opponent=0, ties=0, throws=NO_SECRETS, winner=0, debtors=(), bonus=False)._ready()

    def _ready(self) -> Self:
        """With two left there is nobody to choose."""
        return self.but(opponent=self.seat_after(self.turn)) if len(self.playing()) == 2 else self

    def without(self, seat: int) -> Self:
        after = self.but(purses=with_seat(self.purses, seat, frozenset()))._cleared()
        return after.next_turn() if self.winner or self.turn in after.out else after._afresh()

    def to_act(self) -> Sequence[int]:
        if self.opponent and not self.winner:
            return self.throws.awaited(self.duellists)
        return (self.decider,)

    def out_of_turn(self, action: Action) -> str:
        if self.opponent and not self.winner:
            return f"Wait for {listed([*map(self.name, self.to_act())])} to throw."
        return super().out_of_turn(action)

    def legal(self, seat: int) -> list[Action]:
        if not self.opponent:
            return [Challenge(seat, colour_of(other)) for other in self.playing() if other != seat]
        if not self.winner:
            results = [Result(seat, colour_of(winner)) for winner in self.duellists]
            return [*(Throw(seat, sign) for sign in BEATS), Tie(seat), *results]
        actions: list[Action] = []
        for payer in self.debtors:
            ways = ways_to_pay(self.purse(payer), self.purse(self.winner), self.owed)
            actions += [*self.changes(payer)] or [Pay(seat, colour_of(payer), *way) for way in ways]
        return list(dict.fromkeys(actions))

    def scores(self) -> dict[int, int]:
        return {seat: pips(self.purse(seat)) for seat in self.setup.seats}

    def result(self) -> Outcome | None:
        left = self.playing()
        return Outcome(tuple(left), f"{self.name(left[0])} is the last player left.") if len(left) == 1 else None

    def view(self, seat: int | None) -> Self:
        return self.but(throws=self.throws.view(seat))

    def without_secret(self, seat: int) -> Self:
        return self.but(throws=self.throws.without(seat))

    def sample(self, rng: Random) -> Self:
        return self.but(throws=self.throws.sample(rng, lambda seat: list(BEATS)))

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """Pick on the poorest, and leave the rest to luck."""
        if not self.opponent:
            others = [other for other in self.playing() if other != seat]
            return Challenge(seat, colour_of(min(others, key=lambda other: pips(self.purse(other)) + rng.random())))
        if self.throws.made:
            return Throw(seat, rng.choice(list(BEATS)))
        return rng.choice([action for action in self.legal(seat) if not isinstance(action, Throw)])

    def lay_out(self) -> Layout:
        spots = round_the_table(self.setup.players, _HAND_MM, _MIDDLE_MM)
        places = [
            area(colour_of(seat).value, self.name(seat), at, _HAND_MM, self._stacks(seat), Matters.COLOUR, seat)
            for seat, at in enumerate(spots, start=1)
        ]
        gone = {piece for seat in self.setup.seats for piece in nest(colour_of(seat))}.difference(*self.purses)
        stacks = tuple(upright(*stack) for stack in as_trees(gone))
        removed = Place("removed", (0, 0), stacks, Site.ASIDE, Matters.COLOUR, width=130, label="Out of the game")
        return Layout((*places, removed), notes=() if self.result() else tuple(self._notes()))

    def _stacks(self, seat: int) -> Iterator[Stack]:
        """Side by side, unless that would take too much room."""
        purse = self.purse(seat)
        piles = as_trees(purse) if len(purse) > 6 else [(piece,) for piece in sorted(purse)]
        return (upright(*pile) for pile in piles)

    def _notes(self) -> Iterator[str]:
        if self.shown:
            yield " ".join(f"{self.name(seat)} threw {sign}." for seat, sign in self.shown)
        if self.winner:
            payers = listed(list(map(self.name, self.debtors)))
            what = "Knock-Out Bonus" if self.bonus else "Fee"
            yield f"{what}: {in_pips(self.owed)} from {payers} to {self.name(self.winner)}."
            yield f"{self.name(self.decider)} chooses the pieces."
        elif self.opponent:
            names = " against ".join(map(self.name, self.duellists))
            yield f"{names} for {in_pips(self.fee)}. Throw on {self.setup['count']}"
            yield from self.throws.reminders()

    def rearranged(self, layout: Layout) -> Self:
        hands = [layout[colour_of(seat)].pieces for seat in self.setup.seats]
        check_supplies((piece for hand in hands for piece in hand), self.setup.players, 1)
        purses = tuple(map(frozenset, hands))
        if purses == self.purses:
            return self
        if not any(purses):
            raise ImpossibleLayout("Nobody's pieces are on the table.")
        after = self.but(purses=purses, out=self.resigned)._cleared()
        return after.next_turn() if self.winner or self.turn in after.out else after._afresh()

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """What passed between each debtor and the winner."""
        seats: dict[str | None, int] = {colour_of(seat).value: seat for seat in self.setup.seats}
        moved = [(s.piece, seats[s.start], seats[s.end]) for s in shifts(before, after) if {s.start, s.end} <= {*seats}]
        if moved and not self.winner:
            piece, giver, _ = moved[0]
            return [Pay(self.turn, colour_of(giver), frozenset({piece}))]
        # A player who pays their last pip takes back their colour, and may well keep it in front of them.
        for pay in self.legal(self.decider) if self.winner else ():
            left = (paid := self.play(pay)).playing()
            as_seen = (paid.purse(seat) == {*after[colour_of(seat).value].pieces} for seat in left)
            if left != self.playing() and all(as_seen):
                return [pay]

        def passed(giver: int, taker: int) -> Purse:
            return frozenset(piece for piece, *route in moved if route == [giver, taker])

        if any({giver, taker} - {self.winner, *self.debtors} for _, giver, taker in moved):
            return []
        payers = [payer for payer in self.debtors if passed(payer, self.winner)]
        return [Pay(self.decider, colour_of(p), passed(p, self.winner), passed(self.winner, p)) for p in payers]
