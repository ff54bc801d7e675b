"""What players do in Launchpad 23."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, Source, require
from rules.games.launchpad_23.site import FACTORY, GRID, STOCK
from rules.gestures import Gesture, Tap
from rules.pieces import Piece

if TYPE_CHECKING:
    from rules.games.launchpad_23.state import Launchpad


@dataclass(frozen=True)
class Choose(Action):
    """The first part, hidden in a fist."""

    part: Piece

    secret = True

    def apply(self, state: "Launchpad") -> "Launchpad":
        require(state.fists is not None, "First parts are chosen only before the first turn.")
        require(self.part in STOCK, f"The game has no {self.part.colour} parts.")
        taken = [part for part in state.held.values() if part.colour == self.part.colour]
        require(len(taken) < 2, f"Both {self.part.colour} Trios have been taken.")
        return state.choosing(self.seat, self.part)

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} chooses a first part."

    def gestures(self, state: "Launchpad") -> list[Gesture]:
        return [(Tap("bank", self.part),)]


@dataclass(frozen=True)
class Add(Action):
    part: Piece

    def apply(self, state: "Launchpad") -> "Launchpad":
        state.check_delivery(self.part)
        require(self.part in state.bank, f"The Bank has no {self.part}.")
        return state.carrying(self.part, None, FACTORY).delivered()

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} adds a {self.part} to the Factory."

    def gestures(self, state: "Launchpad") -> list[Gesture]:
        return [(Tap("bank", self.part), Tap(FACTORY))]


@dataclass(frozen=True)
class Steal(Action):
    part: Piece
    start: str

    def apply(self, state: "Launchpad") -> "Launchpad":
        state.check_delivery(self.part)
        require(self.part in state.shortages, "You may steal a part only when the Bank has run out of it.")
        require(self.part in state.at(self.start), f"There is no {self.part} on {self.start}.")
        return state.carrying(self.part, self.start, FACTORY).delivered()

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} steals the {self.part} from {state.called(self.start)} for the Factory."

    def gestures(self, state: "Launchpad") -> list[Gesture]:
        return [(Tap(self.start, self.part), Tap(FACTORY))]


@dataclass(frozen=True)
class StealInPlace(Action):
    """Stealing a part that is on the Factory already, which no camera can see."""

    source = Source.PHONE
    implied = True
    button = "Steal from the Factory"

    def apply(self, state: "Launchpad") -> "Launchpad":
        there = [part for part in state.shortages if part in state.at(FACTORY)]
        require(there, "No part that you may steal is on the Factory.")
        return Steal(self.seat, there[0], FACTORY).apply(state)

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} steals a part that is on the Factory already."


@dataclass(frozen=True)
class Move(Action):
    part: Piece
    start: str
    end: str

    def apply(self, state: "Launchpad") -> "Launchpad":
        require(self.part in state.at(self.start), f"There is no {self.part} on {self.start}.")
        require(state.pads.get(self.start, self.seat) == self.seat, "You may not move a part off another player's pad.")
        require(self.end in GRID.neighbours(self.start), "A part moves one square at a time, and never diagonally.")
        return state.using_a_move().carrying(self.part, self.start, self.end)

    def sentence(self, state: "Launchpad") -> str:
        start, end = state.called(self.start), state.called(self.end)
        return f"{state.name(self.seat)} moves a {self.part} from {start} to {end}."


@dataclass(frozen=True)
class TotalSystemFailure(Action):
    button = "Total System Failure"

    def apply(self, state: "Launchpad") -> "Launchpad":
        after, pad = state.using_a_move(), state.pad(self.seat)
        require(state.at(pad), "Your pad is empty already.")
        for part in state.at(pad):
            after = after.carrying(part, pad, None)
        return after

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} has a Total System Failure: the whole pad goes back to the Bank."


@dataclass(frozen=True)
class Launch(Action):
    source = Source.PHONE

    def apply(self, state: "Launchpad") -> "Launchpad":
        require(self.seat in state.ready, "A rocket is exactly five parts, all one size and each a different colour.")
        return state.but(launched=self.seat)

    def sentence(self, state: "Launchpad") -> str:
        return f"{state.name(self.seat)} launches the rocket, noises and all."
