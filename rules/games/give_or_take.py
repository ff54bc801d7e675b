"""Give or Take, by Andrew Looney: the die names a size, and you move one such piece between any two holders."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from rules.actions import Action, require
from rules.game import Game
from rules.gestures import Gesture, Tap, either_way
from rules.layout import Layout, Matters, Place, Site, upright
from rules.mechanics.areas import area, credited, round_the_table
from rules.mechanics.dice import PYRAMID_DIE, DieKind, Roll, Rolling, dice_place, listed, sizes_on
from rules.options import Basis, Option, Setup
from rules.pieces import Colour, Piece, Size
from rules.shifts import Shift, shifts
from rules.state import ImpossibleLayout, Outcome

BANK = "bank"

# Colour means nothing here, so it is used to tell the sizes apart.
_PIECES = {
    size: Piece(colour, size) for size, colour in zip(Size, (Colour.YELLOW, Colour.GREEN, Colour.RED), strict=True)
}
_SET, _BANK = (100.0, 64.0), (100.0, 100.0)


@dataclass(frozen=True)
class Move(Action):
    """A give or a take. The holders are `bank`, `set-1`, `set-2` and so on."""

    size: Size
    giver: str
    taker: str

    button = "Hand it over"

    def apply(self, state: "GiveOrTake") -> "GiveOrTake":
        state.check_holders(self.giver, self.taker)
        sizes = listed([size.name.title() for size in state.sizes], "or")
        require(self.size in state.sizes, f"The die says that a {sizes} must be given or taken.")
        return state.handed(self.size, self.giver, self.taker).finished()

    def sentence(self, state: "GiveOrTake") -> str:
        who, piece = state.name(self.seat), self.size.name.title()
        if state.holders.get(self.taker) == self.seat:
            return f"{who} takes a {piece} from {state.called(self.giver)}."
        if state.holders.get(self.giver) == self.seat:
            return f"{who} gives a {piece} to {state.called(self.taker)}."
        return f"{who} moves a {piece} from {state.called(self.giver)} to {state.called(self.taker)}."

    def gestures(self, state: "GiveOrTake") -> list[Gesture]:
        return [(Tap(self.giver, self.size), Tap(self.taker))]


@dataclass(frozen=True)
class Trade(Action):
    one: str
    gives: Size
    other: str
    gets: Size

    def apply(self, state: "GiveOrTake") -> "GiveOrTake":
        state.check_holders(self.one, self.other)
        require(len(state.sizes) == 2, "You may trade only when the die shows two sizes.")
        require({self.gives, self.gets} == set(state.sizes), "A trade is one piece of each of the sizes on the die.")
        pair = {state.holders[self.one], state.holders[self.other]}
        require(
            state.setup["bank-trades"] or None not in pair or self.seat in pair,
            "You may not make another player trade with the Bank.",
        )
        return state.handed(self.gives, self.one, self.other).handed(self.gets, self.other, self.one).finished()

    def sentence(self, state: "GiveOrTake") -> str:
        given = f"{state.called(self.one)}'s {self.gives.name.title()}"
        return f"{state.name(self.seat)} trades {given} for {state.called(self.other)}'s {self.gets.name.title()}."

    def gestures(self, state: "GiveOrTake") -> list[Gesture]:
        return either_way(Tap(self.one, self.gives), Tap(self.other, self.gets))


@dataclass(frozen=True, kw_only=True)
class GiveOrTake(Rolling):
    sets: tuple[tuple[Size, ...], ...]
    """Each seat's pieces, smallest first. The rest are in the Bank."""

    ACTIONS = (Roll, Move, Trade)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, sets=((),) * setup.players)

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else (PYRAMID_DIE,)

    @property
    def sizes(self) -> tuple[Size, ...]:
        return sizes_on("".join(self.dice))

    @property
    def holders(self) -> dict[str, int | None]:
        """The seat of each place that can hold pieces."""
        return {BANK: None, **{f"set-{seat}": seat for seat in self.setup.seats}}

    def called(self, holder: str) -> str:
        seat = self.holders.get(holder)
        return self.name(seat) if seat else "the Bank"

    def count(self, holder: str, size: Size) -> int:
        if seat := self.holders[holder]:
            return self.sets[seat - 1].count(size)
        return max(3, self.setup.players) - sum(held.count(size) for held in self.sets)

    def check_holders(self, one: str, other: str) -> None:
        require(one != other and {one, other} <= self.holders.keys(), "No passing: a piece must change hands.")

    def handed(self, size: Size, giver: str, taker: str) -> Self:
        require(self.count(giver, size), f"There is no {size.name.title()} to take from {self.called(giver)}.")
        sets = [list(held) for held in self.sets]
        if seat := self.holders[giver]:
            sets[seat - 1].remove(size)
        if seat := self.holders[taker]:
            sets[seat - 1].append(size)
        return self.but(sets=tuple(tuple(sorted(held)) for held in sets))

    def finished(self) -> Self:
        # The turn stays with whoever ended the game, because ties go to them.
        return self if self.result() else self.next_turn()

    def attempts(self, seat: int) -> Iterator[Action]:
        for one, other in itertools.permutations(self.holders, 2):
            yield from (Move(seat, size, one, other) for size in self.sizes if self.count(one, size))
            if len(self.sizes) == 2 and self.count(one, self.sizes[0]):
                yield Trade(seat, one, self.sizes[0], other, self.sizes[1])

    def steps_to_win(self, seat: int) -> int:
        """Pieces to gain, plus pieces to lose."""
        held = self.sets[seat - 1]
        return min(abs(3 - held.count(size)) + len(held) - held.count(size) for size in Size)

    def result(self) -> Outcome | None:
        matched = (seat for seat, held in enumerate(self.sets, 1) if len(held) == 3 and held[0] == held[2])
        if winners := credited(self, matched):
            names = listed([self.name(seat) for seat in winners])
            if len(winners) > 1 and self.setup["maker-wins"]:
                return Outcome((self.turn,), f"{self.name(self.turn)} wins by completing sets for {names} at once.")
            return Outcome(winners, f"Exactly three pieces of one size for {names}.")
        return None

    def evaluate(self, seat: int) -> float:
        nearest = min(self.steps_to_win(other) for other in self.setup.seats if other != seat)
        return nearest / 2 - self.steps_to_win(seat)

    def lay_out(self) -> Layout:
        spots = round_the_table(self.setup.players, _SET, _BANK)
        sets = []
        for seat, (held, at) in enumerate(zip(self.sets, spots, strict=True), 1):
            stacks = [upright(_PIECES[size]) for size in held]
            if len(held) > 6:
                stacks = [upright(*[_PIECES[size]] * count) for size, count in Counter(held).items()]
            sets.append(area(f"set-{seat}", f"{self.name(seat)}'s set", at, _SET, stacks, Matters.SIZE, seat))
        spare = tuple(upright(*[_PIECES[size]] * count) for size in Size if (count := self.count(BANK, size)))
        bank = Place(BANK, (0, 15), spare, Site.ASIDE, Matters.SIZE, _BANK[0], label="the Bank")
        return Layout((*sets, bank, dice_place((PYRAMID_DIE,), self.dice, (0, -35))))

    def rearranged(self, layout: Layout) -> Self:
        sets = tuple(tuple(sorted(piece.size for piece in layout[f"set-{seat}"].pieces)) for seat in self.setup.seats)
        after = self.but(sets=sets)
        for size in Size:
            if after.count(BANK, size) < 0:
                raise ImpossibleLayout(f"The players hold more {size.name.title()}s than the game is played with.")
        return after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        moves = [self.attempted(shift) for shift in shifts(before, after)]
        match moves:
            case [one, other] if (one.giver, one.taker) == (other.taker, other.giver):
                return [Trade(self.turn, one.giver, one.size, other.giver, other.size)]
        return moves

    def attempted(self, shift: Shift) -> Move:
        return Move(self.turn, shift.piece.size, shift.start or BANK, shift.end or BANK)


GAME = Game(
    id="give-or-take",
    name="Give or Take",
    designer="Andrew Looney",
    players=(2, 10),
    state=GiveOrTake,
    complexity="simple",
    gear=("Pyramid die",),
    minutes=5,
    summary="Pass pieces about until you hold just three of one size.",
    equipment="The Pyramid die, and a Trio for each player in any colours: three Trios at least.",
    how_to_play="""Every piece starts in the Bank, and colour means nothing. You want to hold three pieces of one \
size and nothing else.

Roll the die, then move one piece of that size from any holder to any other. The holders are you, each opponent and \
the Bank, so you can help yourself, rob someone, or land them with a piece that they do not want. You cannot pass.

If the die shows two sizes, pick either, or have two holders trade a piece of the one size for a piece of the other.

A set wins the moment it is complete, on anyone's turn. If a move completes yours and someone else's, you win.""",
    taps="The roll of the die.",
    options=(
        Option(
            "bank-trades",
            "You may make another player trade with the Bank",
            True,
            Basis.HOUSE_RULING,
            help="The rulebook lists your own trades, and trades between two other players.",
        ),
        Option(
            "maker-wins",
            "Completing two other players' sets at once wins for you",
            False,
            Basis.HOUSE_RULING,
            players=(3, 10),
            help="Otherwise those two share the win. The rulebook gives a tie to the mover, and we take that to mean "
            "a mover who has one of the sets.",
        ),
    ),
    rulings=("The pieces of a player who resigns stay on the table, and can still be given and taken.",),
)
