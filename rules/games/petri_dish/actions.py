"""The five actions of Petri Dish. Spawning is the second way to Grow."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rules.actions import Action, require
from rules.mechanics.supplies import grown, piece_of, seat_of, shrunk
from rules.mechanics.wheel import WHEEL_ACROSS as DISH
from rules.pieces import Piece, Size

if TYPE_CHECKING:
    from rules.games.petri_dish.state import PetriDish

Changes = dict[str, Piece | None]


@dataclass(frozen=True)
class GermAction(Action):
    space: str

    face: ClassVar[str]
    """The die that pays for it."""

    def changes(self, state: "PetriDish") -> Changes:
        """What it does to the dish, whatever the dice say, or IllegalAction."""
        raise NotImplementedError

    def apply(self, state: "PetriDish") -> "PetriDish":
        return state.acting(self.face, self.changes(state))

    def _target(self, state: "PetriDish") -> Piece:
        require(self.space in state.dish, f"There is no piece on {self.space}.")
        return state.dish[self.space]

    def _own(self, state: "PetriDish") -> Piece:
        piece = self._target(state)
        require(seat_of(piece) == self.seat, f"You may {self.face.title()} only your own pieces.")
        return piece

    def _named(self, state: "PetriDish") -> str:
        return f"the {state.dish.get(self.space, 'piece')} on {self.space}"


def _from_supply(state: "PetriDish", piece: Piece | None, otherwise: str = "", count: int = 1) -> Piece | None:
    require(piece or not otherwise, otherwise)
    if piece and state.spare(piece) < count:
        needed = f"two {piece}s" if count == 2 else f"a {piece}"
        require(False, f"That needs {needed} from the supply, which has {state.spare(piece) or 'none'}.")
    return piece


@dataclass(frozen=True)
class Divide(GermAction):
    into: str

    face = "divide"

    def changes(self, state: "PetriDish") -> Changes:
        half = _from_supply(state, shrunk(self._own(state)), "A Small cannot Divide.", count=2)
        require(
            self.into in state.room_beside([self.space]), "The second piece needs an empty space next to the first."
        )
        return {self.space: half, self.into: half}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} divides {self._named(state)} into {self.into}."


@dataclass(frozen=True)
class Grow(GermAction):
    face = "grow"

    def changes(self, state: "PetriDish") -> Changes:
        return {self.space: _from_supply(state, grown(self._own(state)), "A Large can grow no bigger.")}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} grows {self._named(state)}."


@dataclass(frozen=True)
class Spawn(GermAction):
    face = "grow"

    def changes(self, state: "PetriDish") -> Changes:
        beside = piece_of(self.seat, Size.LARGE) in map(state.dish.get, DISH.neighbours(self.space))
        require(beside and self.space not in state.dish, "A new Small needs an empty space beside one of your Larges.")
        return {self.space: _from_supply(state, piece_of(self.seat, Size.SMALL))}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} spawns a Small on {self.space}."


@dataclass(frozen=True)
class Infect(GermAction):
    face = "infect"

    def changes(self, state: "PetriDish") -> Changes:
        target = self._target(state)
        require(seat_of(target) != self.seat, "You may Infect only another player's piece.")
        touching = any(space in state.colony(self.seat) for space in DISH.neighbours(self.space))
        require(touching, "You may Infect only a piece that one of yours is touching.")
        return {self.space: _from_supply(state, piece_of(self.seat, target.size))}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} infects {self._named(state)}."


@dataclass(frozen=True)
class Move(GermAction):
    end: str

    face = "move"

    def changes(self, state: "PetriDish") -> Changes:
        piece = self._own(state)
        require(self.end in state.reach[self.space], "A piece moves to an empty space that touches it or its group.")
        return {self.space: None, self.end: piece}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} moves {self._named(state)} to {self.end}."


@dataclass(frozen=True)
class Zap(GermAction):
    face = "zap"

    def changes(self, state: "PetriDish") -> Changes:
        return {self.space: _from_supply(state, shrunk(self._target(state)))}

    def sentence(self, state: "PetriDish") -> str:
        return f"{state.name(self.seat)} zaps {self._named(state)}."
