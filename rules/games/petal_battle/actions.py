"""Choosing a stack, and the actions that it pays for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING

from rules.actions import Action, Source, require
from rules.games.petal_battle.daisy import DAISY, OPPOSITE, reach
from rules.gestures import Button, Gesture
from rules.layout import upright
from rules.mechanics.supplies import piece_of, seat_of
from rules.pieces import Piece, Size

if TYPE_CHECKING:
    from rules.games.petal_battle.state import PetalBattle

ORDERS = tuple(permutations(Size))


@dataclass(frozen=True)
class Order(Action):
    """A player's sequencing stack."""

    top: Size
    middle: Size
    bottom: Size

    source = Source.PHONE
    secret = True

    def apply(self, state: "PetalBattle") -> "PetalBattle":
        order = (self.top, self.middle, self.bottom)
        require(not state.turn, "Stacks are chosen only between sets of three rounds.")
        require(order in ORDERS, "Your sequencing stack has one piece of each size.")
        after = state.but(orders=state.orders.choose(self.seat, digits(order)))
        if after.to_act():
            return after
        # The digits compare as the stacks do, and `min` keeps the first of equals, who was ready first.
        return after.but(turn=min(after.orders.made, key=lambda made: made[1])[0])

    def sentence(self, state: "PetalBattle") -> str:
        return f"{state.name(self.seat)} has a sequencing stack ready."

    def gestures(self, state: "PetalBattle") -> list[Gesture]:
        order = (self.top, self.middle, self.bottom)
        stack = upright(*(piece_of(self.seat, size) for size in reversed(order)))
        return [(Button(", ".join(digits(order)), (stack,), plain=True),)]


@dataclass(frozen=True)
class Play(Action):
    """One of the actions that a turn's pips pay for."""

    def apply(self, state: "PetalBattle") -> "PetalBattle":
        require(state.turn, "Both players must choose their sequencing stacks first.")
        after = self.carry_out(state).but(used=state.used + 1)
        return after if after.actions_left or after.result() else after.next_turn()

    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        raise NotImplementedError


@dataclass(frozen=True)
class Spawn(Play):
    petal: str

    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        beside = map(state.at, DAISY.neighbours(self.petal))
        require(piece_of(self.seat, Size.LARGE) in beside, "A new Small must go next to one of your Larges.")
        require(not state.at(self.petal), "A new Small must go on an empty petal.")
        return state.put_from_supply(self.petal, piece_of(self.seat, Size.SMALL))

    def sentence(self, state: "PetalBattle") -> str:
        return f"{state.name(self.seat)} spawns a Small on {self.petal}."


@dataclass(frozen=True)
class Grow(Play):
    petal: str

    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        return state.grow(self.seat, self.petal)

    def sentence(self, state: "PetalBattle") -> str:
        return f"{state.name(self.seat)} grows the piece on {self.petal}."


@dataclass(frozen=True)
class Move(Play):
    """A Slide or a Flip onto an empty petal."""

    start: str
    end: str

    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        mover = self.mover(state)
        require(not state.at(self.end), "A petal holds one piece: the one that is there must be Bumped.")
        return state.put({self.start: None, self.end: mover})

    def mover(self, state: "PetalBattle") -> Piece:
        piece = state.own(self.seat, self.start)
        require(self.end in reach(self.start), "A piece Slides to the next petal or Flips to the opposite one.")
        return piece

    def pieces_meeting(self, state: "PetalBattle") -> tuple[Piece, Piece]:
        mover, board = self.mover(state), dict(state.pieces)
        require(self.end in board, f"There is no piece on {self.end} to Bump.")
        require(board[self.end].size <= mover.size, "A piece cannot Bump or Squish a larger one.")
        return mover, board[self.end]

    def sentence(self, state: "PetalBattle") -> str:
        return f"{self.clause(state)}."

    def clause(self, state: "PetalBattle") -> str:
        verb = "flips" if OPPOSITE.get(self.start) == self.end else "slides"
        return f"{state.name(self.seat)} {verb} from {self.start} to {self.end}"


@dataclass(frozen=True)
class Bump(Move):
    aside: str

    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        mover, bumped = self.pieces_meeting(state)
        require(
            self.aside in state.room(self.end),
            "A Bumped piece Slides to an empty petal beside it, and not to the one that the Bumper left.",
        )
        return state.put({self.start: None, self.end: mover, self.aside: bumped})

    def sentence(self, state: "PetalBattle") -> str:
        return f"{self.clause(state)}, bumping that piece to {self.aside}."


@dataclass(frozen=True)
class Squish(Move):
    def carry_out(self, state: "PetalBattle") -> "PetalBattle":
        mover, victim = self.pieces_meeting(state)
        require(not state.room(self.end), "A piece with an empty petal to go to is Bumped, not Squished.")
        require(seat_of(victim) != self.seat, "You cannot Squish your own pieces.")
        if victim.size == mover.size:
            return state.crush(self.start, self.end)
        return state.put({self.start: None, self.end: mover})

    def sentence(self, state: "PetalBattle") -> str:
        return f"{state.name(self.seat)} squishes the piece on {self.end} from {self.start}."


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "PetalBattle") -> "PetalBattle":
        require(state.turn and not any(map(state.allows, state.plays(self.seat))), "You must use all of your actions.")
        return state.next_turn()

    def sentence(self, state: "PetalBattle") -> str:
        return f"{state.name(self.seat)} has no action to take."


def digits(order: Sequence[Size]) -> str:
    return "".join(str(size.value) for size in order)
