"""The steps of a turn: a draw, then reactions or a Meltdown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import CHANCE, Action, Source, require
from rules.games.powerhouse.reactions import Step, is_protected
from rules.gestures import Button, Gesture, Tap
from rules.layout import upright
from rules.mechanics.banks import minus, plus, with_seat
from rules.pieces import Colour, Piece, Size

if TYPE_CHECKING:
    from rules.games.powerhouse.state import Powerhouse

CUBES = 3


@dataclass(frozen=True)
class FeelFor(Action):
    """The size is the player's choice, and only the colour is chance."""

    size: Size

    source = Source.PHONE
    implied = True

    def apply(self, state: "Powerhouse") -> "Powerhouse":
        state.check_may_draw()
        require(any(piece.size == self.size for piece in state.bag), f"No {self.size.name.title()} is left in the bag.")
        return state.but(feeling=self.size)

    def sentence(self, state: "Powerhouse") -> str:
        return f"{state.name(self.seat)} feels in the bag for a {self.size.name.title()}."

    def gestures(self, state: "Powerhouse") -> list[Gesture]:
        piece = upright(Piece(Colour.CLEAR, self.size))
        return [(Button(f"Feel for a {self.size.name.title()}", (piece,), plain=True),)]


@dataclass(frozen=True)
class Draw(Action):
    piece: Piece

    def apply(self, state: "Powerhouse") -> "Powerhouse":
        require(self.seat == CHANCE and state.feeling, "You draw once, at the start of your turn.")
        require(self.piece.size == state.feeling, "That is not the size that was felt for.")
        require(self.piece in state.bag, f"There is no {self.piece} in the bag.")
        after = state.with_grid(state.turn, plus(state.grid(state.turn), self.piece))
        return after.but(feeling=None, drawn=True).settled()

    def sentence(self, state: "Powerhouse") -> str:
        return f"{state.name(state.turn)} draws a {self.piece}."


@dataclass(frozen=True)
class DrawCube(Action):
    source = Source.PHONE
    button = "Draw a cube"

    def apply(self, state: "Powerhouse") -> "Powerhouse":
        state.check_may_draw()
        limit, caused = state.setup["meltdowns"], state.meltdowns[self.seat - 1]
        require(not limit or caused < limit or not state.bag, f"Each player may choose only {limit} Meltdowns.")
        after = state.but(
            cubes=(state.cubes + 1) % CUBES,
            owed=tuple(min(state.cubes + 1, len(grid)) for grid in state.grids),
            meltdowns=with_seat(state.meltdowns, self.seat, caused + 1 if limit else 0),
        )
        return after.melted()

    def sentence(self, state: "Powerhouse") -> str:
        loss = ("one piece", "two pieces", "three pieces, and the cubes go back in the bag")[state.cubes]
        return f"{state.name(self.seat)} draws a cube. Meltdown: everyone dumps {loss}."


@dataclass(frozen=True)
class Dump(Action):
    """A camera cannot be sure whether a piece went into the bag or is merely hidden, so a phone says."""

    piece: Piece

    source = Source.PHONE

    def apply(self, state: "Powerhouse") -> "Powerhouse":
        grid = state.grid(self.seat)
        require(self.piece in grid, f"You have no {self.piece} to dump.")
        if any(state.owed):
            owed = with_seat(state.owed, self.seat, state.owed[self.seat - 1] - 1)
            return state.with_grid(self.seat, minus(grid, self.piece)).but(owed=owed).melted()
        return state.reacted(Step.DUMP, self.piece).settled()

    def sentence(self, state: "Powerhouse") -> str:
        return f"{state.name(self.seat)} dumps a {self.piece}."

    def gestures(self, state: "Powerhouse") -> list[Gesture]:
        return [(Tap(f"grid-{self.seat}", self.piece),)]


@dataclass(frozen=True)
class Transform(Action):
    """A piece goes to another Grid, `grid-2`, for one of theirs, or for nothing: into vapour."""

    piece: Piece
    grid: str
    taken: Piece | None

    def apply(self, state: "Powerhouse") -> "Powerhouse":
        require(not any(state.owed), "A Meltdown ends the turn: there are no reactions after it.")
        require(self.piece in state.grid(self.seat), f"You have no {self.piece} to Transform.")
        other = state.owners.get(self.grid, self.seat)
        require(other != self.seat and other in state.playing(), "A Transformed piece goes to another player.")
        after, theirs = state.reacted(Step.TRANSFORM, self.piece), state.grid(other)
        if self.taken:
            require(self.taken != self.piece, "You may not take back a piece just like the one you gave.")
            require(self.taken in theirs, f"{state.name(other)} has no {self.taken}.")
            require(not is_protected(theirs, self.taken), "A Transform may not break up another player's Powerhouse.")
            after, theirs = (
                after.with_grid(self.seat, plus(after.grid(self.seat), self.taken)),
                minus(theirs, self.taken),
            )
        return after.with_grid(other, plus(theirs, self.piece)).settled()

    def sentence(self, state: "Powerhouse") -> str:
        other = state.name(state.owners.get(self.grid, self.seat))
        back = f"a {self.taken}" if self.taken else "nothing"
        return f"{state.name(self.seat)} gives {other} a {self.piece} and takes {back}."

    def gestures(self, state: "Powerhouse") -> list[Gesture]:
        for_nothing = Button(f"Give it to {state.name(state.owners[self.grid])} for nothing")
        return [(Tap(f"grid-{self.seat}", self.piece), Tap(self.grid, self.taken) if self.taken else for_nothing)]
