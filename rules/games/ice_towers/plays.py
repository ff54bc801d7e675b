"""What a player can do: cap, mine and split, and the three ways to stop."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, Source, require
from rules.games.ice_towers.towers import Held, Tower
from rules.gestures import Button, Gesture, Tap
from rules.layout import upright
from rules.pieces import Piece

if TYPE_CHECKING:
    from rules.games.ice_towers.state import IceTowers

_HANDS_FULL = "A mined piece must be played before its holder does anything else."


@dataclass(frozen=True)
class Play(Action):
    """The rule and the deed are apart, so that the camera's search can carry out a foul to see if it fits."""

    def apply(self, state: "IceTowers") -> "IceTowers":
        self.check(state)
        return self.carry_out(state)

    def check(self, state: "IceTowers") -> None:
        raise NotImplementedError

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        raise NotImplementedError


@dataclass(frozen=True)
class Cap(Play):
    lone: int
    onto: int

    def check(self, state: "IceTowers") -> None:
        mover, target = state.tower(self.lone), state.tower(self.onto)
        require(mover.lone, "Only a free-standing piece may be picked up, never a tower.")
        require(not state.holding(self.seat), _HANDS_FULL)
        _require_own(state, self.seat, mover.top)
        _require_fit(state, mover.top, target)

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        return state.rebuilt({self.lone: (), self.onto: state.tower(self.onto).pieces + state.tower(self.lone).pieces})

    def sentence(self, state: "IceTowers") -> str:
        return _capping(state, state.tower(self.lone).top, state.tower(self.onto))

    def gestures(self, state: "IceTowers") -> list[Gesture]:
        return [(Tap(str(self.lone)), Tap(str(self.onto)))]


@dataclass(frozen=True)
class Mine(Play):
    tower: int
    level: int
    """Counted from 1 at the bottom."""

    def check(self, state: "IceTowers") -> None:
        tower = state.tower(self.tower)
        require(1 <= self.level <= len(tower.pieces), "The tower has no piece at that level.")
        piece = tower.pieces[self.level - 1]
        require(not state.holding(self.seat), _HANDS_FULL)
        _require_own(state, self.seat, piece)
        if piece.colour == state.ghost:
            require(tower.top.colour != piece.colour, "The ghost cannot take a piece from a tower that it controls.")
        require(tower.top.colour != piece.colour, "You cannot take a piece from a tower that you control.")
        inside = sum(other.colour == piece.colour for other in tower.pieces)
        whose = "the ghost's" if piece.colour == state.ghost else "your"
        require(inside >= 2, f"You may mine a tower only if two or more of {whose} pieces are in it.")

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        pieces = list(state.tower(self.tower).pieces)
        held = Held(self.seat, pieces.pop(self.level - 1), self.tower)
        return state.rebuilt({self.tower: tuple(pieces)}, held=tuple(sorted((*state.held, held))))

    def sentence(self, state: "IceTowers") -> str:
        tower = state.tower(self.tower)
        piece = tower.pieces[self.level - 1]
        return f"{state.colour_name(piece.colour)} mines a {piece.size.name.title()} from {tower}."

    def gestures(self, state: "IceTowers") -> list[Gesture]:
        piece = upright(state.tower(self.tower).pieces[self.level - 1])
        return [(Tap(str(self.tower)), Button(f"Mine level {self.level}", (piece,)))]


@dataclass(frozen=True)
class Replay(Play):
    """Cap with the mined piece."""

    onto: int

    def check(self, state: "IceTowers") -> None:
        held = _held(state, self.seat)
        require(self.onto != held.mined_from, "No minebacks: a mined piece must cap a different tower.")
        _require_fit(state, held.piece, state.tower(self.onto))

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        held = _held(state, self.seat)
        others = tuple(other for other in state.held if other != held)
        return state.rebuilt({self.onto: (*state.tower(self.onto).pieces, held.piece)}, held=others)

    def sentence(self, state: "IceTowers") -> str:
        return _capping(state, _held(state, self.seat).piece, state.tower(self.onto))

    def gestures(self, state: "IceTowers") -> list[Gesture]:
        return [(Tap(f"hand-{self.seat}"), Tap(str(self.onto)))]


@dataclass(frozen=True)
class SetDown(Play):
    def check(self, state: "IceTowers") -> None:
        require(
            not state.replays(_held(state, self.seat)),
            "A mined piece must cap another tower if it can. It may be set down alone only if it cannot.",
        )

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        return state.set_down([_held(state, self.seat)])

    def sentence(self, state: "IceTowers") -> str:
        piece = _held(state, self.seat).piece
        return f"{state.colour_name(piece.colour)} sets a {piece.size.name.title()} down alone."


@dataclass(frozen=True)
class Split(Play):
    tower: int
    level: int
    """How many pieces stay in the lower half."""

    def check(self, state: "IceTowers") -> None:
        pieces = state.tower(self.tower).pieces
        require(1 <= self.level < len(pieces), "A split leaves at least one piece in each half.")
        require(not state.holding(self.seat), _HANDS_FULL)
        below, above = pieces[self.level - 1 : self.level + 1]
        require(below.colour == above.colour, "A tower may be split only between two touching pieces of one colour.")
        require(below.colour != state.colours[self.seat - 1], "You cannot split your own colour.")

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        pieces = state.tower(self.tower).pieces
        return state.rebuilt({self.tower: pieces[: self.level]}, new=[pieces[self.level :]])

    def sentence(self, state: "IceTowers") -> str:
        # No camera can tell whose hand it was.
        tower = state.tower(self.tower)
        return f"{tower} is split above a {tower.pieces[self.level - 1]}.".replace("the", "The", 1)

    def gestures(self, state: "IceTowers") -> list[Gesture]:
        pieces = state.tower(self.tower).pieces
        halves = (upright(*pieces[: self.level]), upright(*pieces[self.level :]))
        return [(Tap(str(self.tower)), Button("Split", halves))]


@dataclass(frozen=True)
class Showdown(Play):
    def check(self, state: "IceTowers") -> None:
        require(
            state.holding(self.seat) and len(state.held) >= 2, "A showdown is between players who each hold a piece."
        )
        require(state.standoff(), "A showdown comes only when nobody can cap or mine.")

    def carry_out(self, state: "IceTowers") -> "IceTowers":
        return state.stopped("The last pieces went down together in a showdown")

    def sentence(self, state: "IceTowers") -> str:
        return "Final piece showdown: the held pieces go down together."


@dataclass(frozen=True)
class Done(Action):
    """The game ends once everyone has said so. Any play withdraws what was said."""

    source = Source.PHONE
    button = "No more plays"

    def apply(self, state: "IceTowers") -> "IceTowers":
        require(self.seat not in state.done, "You have already said that you are done.")
        return state.but(done=state.done | {self.seat}).stopped_if_agreed()

    def sentence(self, state: "IceTowers") -> str:
        return f"{state.name(self.seat)} will make no more plays."


@dataclass(frozen=True)
class TimeUp(Action):
    source = Source.CLOCK

    def apply(self, state: "IceTowers") -> "IceTowers":
        require(state.setup["minutes"], "This game is played without a timer.")
        return state.stopped("Time is up")

    def sentence(self, state: "IceTowers") -> str:
        return "Time is up. Set down any piece in your hand."


def _held(state: "IceTowers", seat: int) -> Held:
    held = state.holding(seat)
    require(held, "You are not holding a mined piece.")
    assert held
    return held


def _require_own(state: "IceTowers", seat: int, piece: Piece) -> None:
    require(piece.colour in state.moves_for(seat), "You may move only the pieces of your own colour.")


def _require_fit(state: "IceTowers", piece: Piece, tower: Tower) -> None:
    objection = state.objection(piece, tower)
    require(not objection, objection)


def _capping(state: "IceTowers", piece: Piece, tower: Tower) -> str:
    return f"{state.colour_name(piece.colour)} caps {tower} with a {piece.size.name.title()}."
