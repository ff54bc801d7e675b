"""What the dice allow, and the guess. Locks and Keys are numbered by column, from Player 1's left."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from rules.actions import CHANCE, Action, Source, require
from rules.gestures import Button, Gesture, Tap, either_way
from rules.layout import upright
from rules.mechanics.banks import with_seat
from rules.pieces import Colour, Piece, Size

if TYPE_CHECKING:
    from rules.games.black_ice.state import BlackIce

T = TypeVar("T")


def _swapped(row: tuple[T, ...], one: int, other: int) -> tuple[T, ...]:
    return with_seat(with_seat(row, one, row[other - 1]), other, row[one - 1])


@dataclass(frozen=True)
class Peek(Action):
    column: int

    source = Source.PHONE

    def apply(self, state: "BlackIce") -> "BlackIce":
        lock = state.lock(self.column)
        return state.paid("peek").with_lock(self.column, lock._replace(seen_by=lock.seen_by | {self.seat}))

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} peeks under Lock {self.column}."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        return [(Tap(f"lock-{self.column}"),)]


@dataclass(frozen=True)
class Reset(Action):
    column: int

    source = Source.PHONE

    def apply(self, state: "BlackIce") -> "BlackIce":
        serial = 1 + max(lock.serial for lock in state.locks)
        return state.paid("reset").with_lock(
            self.column, state.lock(self.column)._replace(seen_by=frozenset(), serial=serial)
        )

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} resets Lock {self.column}: show its Code, load a new one, then bag the old."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        return [(Tap(f"lock-{self.column}"),)]


@dataclass(frozen=True)
class SwapLocks(Action):
    one: int
    other: int

    source = Source.PHONE

    def apply(self, state: "BlackIce") -> "BlackIce":
        state.check_columns(self.one, self.other)
        return state.paid("swap").but(locks=_swapped(state.locks, self.one, self.other))

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} swaps Locks {self.one} and {self.other}."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        return either_way(Tap(f"lock-{self.one}"), Tap(f"lock-{self.other}"))


@dataclass(frozen=True)
class SwapKeys(Action):
    one: int
    other: int

    def apply(self, state: "BlackIce") -> "BlackIce":
        state.check_columns(self.one, self.other)
        keys = state.keys[self.seat - 1]
        require(keys[self.one - 1] != keys[self.other - 1], "Those two Keys are alike, so swapping changes nothing.")
        return state.paid("swap").with_keys(self.seat, _swapped(keys, self.one, self.other))

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} swaps their Keys {self.one} and {self.other}."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        return either_way(Tap(f"key-{self.seat}-{self.one}"), Tap(f"key-{self.seat}-{self.other}"))


@dataclass(frozen=True)
class Cap(Action):
    """A Set, or a Copy when the opponent has that colour in the same column."""

    column: int
    colour: Colour

    def apply(self, state: "BlackIce") -> "BlackIce":
        state.check_columns(self.column)
        keys = state.keys[self.seat - 1]
        key = keys[self.column - 1]
        require(key.cap != self.colour, f"That Key is already capped {self.colour}.")
        require(self.colour in state.spare_caps(self.seat), f"You have no spare {self.colour} Keycap.")
        paid = state.paid("set", copying=(self.column, self.colour) in state.copies())
        return paid.with_keys(self.seat, with_seat(keys, self.column, key._replace(cap=self.colour)))

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} caps Key {self.column} with {self.colour}."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        cap = Piece(self.colour, Size(self.seat + 1))
        return either_way(Tap(f"caps-{self.seat}", cap), Tap(f"key-{self.seat}-{self.column}"))


@dataclass(frozen=True)
class Guess(Action):
    """It ends the turn, passing on any dice that are left."""

    source = Source.PHONE
    button = "Claim the win"

    def apply(self, state: "BlackIce") -> "BlackIce":
        require(state.dice and not state.guessed, "A guess comes at the end of your own turn.")
        require(all(key.cap for key in state.keys[self.seat - 1]), "Cap every one of your Keys before you guess.")
        return state.but(guessed=True, left=frozenset())

    def sentence(self, state: "BlackIce") -> str:
        return f"{state.name(self.seat)} claims the win. Lift the Locks."


@dataclass(frozen=True)
class Reveal(Action):
    column: int
    colour: Colour

    def apply(self, state: "BlackIce") -> "BlackIce":
        require(state.guessed and self.seat == CHANCE, "The Locks stay shut until someone guesses.")
        lock = state.lock(self.column)
        require(not lock.code, f"Lock {self.column} is already open.")
        require(self.colour in state.unseen_codes(), f"There is no {self.colour} Code left to find.")
        return state.with_lock(self.column, lock._replace(code=self.colour))

    def sentence(self, state: "BlackIce") -> str:
        return f"The Code under Lock {self.column} is {self.colour}."

    def gestures(self, state: "BlackIce") -> list[Gesture]:
        code = upright(Piece(self.colour, Size.SMALL))
        return [(Tap(f"lock-{self.column}"), Button(self.colour, (code,)))]
