"""What players do in Looney Ludo. Tip and Dig are no actions of their own: a move that needs one uses it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rules.actions import Action, DoubtfulAction, IllegalAction, Source, require
from rules.games.looney_ludo.boards import Tile, board_name, joined, sketch_of, square_name
from rules.gestures import Button, Gesture, Tap, either_way
from rules.pieces import Piece

if TYPE_CHECKING:
    from rules.games.looney_ludo.state import Ludo

_TURNED = {1: "a quarter turn clockwise", 2: "half a turn", 3: "a quarter turn anticlockwise"}


@dataclass(frozen=True)
class Move(Action):
    piece: Piece
    end: str

    def apply(self, state: "Ludo") -> "Ludo":
        start = state.square_of(self.piece)
        require(state.stacks[start][-1] == self.piece, "A covered piece must climb to the top before it can leave.")
        if self.end not in state.course.exits[start]:
            rule = "A piece moves one square at a time, along an arrow."
            if any(map(state.may_use, ("swap", "hop", "aim"))):
                raise DoubtfulAction(f"{rule} If a board has been moved or turned, tap that in first.")
            raise IllegalAction(rule)
        return state.stepping(self.seat, self.piece, self.end)

    def sentence(self, state: "Ludo") -> str:
        return f"{state.name(self.seat)} moves the {self.piece} to {square_name(self.end, state.setup)}."

    def gestures(self, state: "Ludo") -> list[Gesture]:
        return [(Tap(state.square_of(self.piece), self.piece), Tap(self.end))]


@dataclass(frozen=True)
class Climb(Action):
    piece: Piece

    button = "Climb to the top"

    def apply(self, state: "Ludo") -> "Ludo":
        square = state.square_of(self.piece)
        require(state.stacks[square][-1] != self.piece, "That piece is on top already.")
        return state.stepping(self.seat, self.piece, square)

    def sentence(self, state: "Ludo") -> str:
        return f"{state.name(self.seat)} brings the {self.piece} to the top of its stack."

    def gestures(self, state: "Ludo") -> list[Gesture]:
        return [(Tap(state.square_of(self.piece), self.piece),)]


@dataclass(frozen=True)
class Swap(Action):
    boards: frozenset[str]

    source = Source.PHONE

    def apply(self, state: "Ludo") -> "Ludo":
        require(len(self.boards) == 2, "A Swap exchanges two boards.")
        one, other = self.boards
        first, second = state.tile(one), state.tile(other)
        return state.using("swap").laying(
            {one: Tile(*second.spot, first.turns), other: Tile(*first.spot, second.turns)}
        )

    def sentence(self, state: "Ludo") -> str:
        boards = " and ".join(board_name(board, state.setup) for board in sorted(self.boards))
        return f"{state.name(self.seat)} swaps {boards}."

    def gestures(self, state: "Ludo") -> list[Gesture]:
        centres = (Tap(f"{board}:b2") for board in sorted(self.boards))
        return [(Button("Swap two boards"), *pair) for pair in either_way(*centres)]


@dataclass(frozen=True)
class Hop(Action):
    board: str
    right: int
    away: int
    """How many boards' widths it goes, as the first seat sees it."""
    turns: int
    """Clockwise quarter turns."""

    source = Source.PHONE

    def apply(self, state: "Ludo") -> "Ludo":
        old = state.tile(self.board)
        require(self.turns in range(4), "A board turns by up to three quarter turns.")
        new = Tile(old.x + self.right, old.y + self.away, (old.turns + self.turns) % 4)
        require(new != old, "A Hop moves a board, or turns it.")
        require(all(tile == old or tile.spot != new.spot for tile in state.tiles), "Another board lies there.")
        after = state.using("hop").laying({self.board: new})
        require(joined(after.tiles), "After a Hop all the boards must be joined, side to side.")
        return after

    def sentence(self, state: "Ludo") -> str:
        ways = ((self.right, "right", "left"), (self.away, "up", "down"))
        where = " and ".join(f"{abs(n)} {more if n > 0 else less}" for n, more, less in ways if n) or "on the spot"
        turned = f", with {_TURNED[self.turns]}" if self.turns in _TURNED else ""
        return f"{state.name(self.seat)} hops {board_name(self.board, state.setup)} {where}{turned}."

    def gestures(self, state: "Ludo") -> list[Gesture]:
        tile = state.tile(self.board)
        sketch = sketch_of(state.tiles, tile, (tile.x + self.right, tile.y + self.away))
        turn = Button(_TURNED.get(self.turns, "no turn"))
        return [(Button("Hop a board"), Tap(f"{self.board}:b2"), Button("to here", shapes=sketch), turn)]


@dataclass(frozen=True)
class Aim(Action):
    """One board of an Aim. Others may follow, until a piece moves."""

    board: str
    turns: int

    source = Source.PHONE

    def apply(self, state: "Ludo") -> "Ludo":
        old = state.tile(self.board)
        require(self.turns in _TURNED, "A board turns by one, two or three quarter turns.")
        require(state.used != "aim" or state.aimed, "All your aiming is done at once, with no move in between.")
        require(self.board not in state.aimed, "That board has been aimed already.")
        after = state if state.aimed else state.using("aim")
        turned = Tile(*old.spot, (old.turns + self.turns) % 4)
        return after.laying({self.board: turned}).but(aimed=state.aimed | {self.board})

    def sentence(self, state: "Ludo") -> str:
        turn = _TURNED.get(self.turns, "a turn")
        return f"{state.name(self.seat)} aims {board_name(self.board, state.setup)}, giving it {turn}."

    def gestures(self, state: "Ludo") -> list[Gesture]:
        return [(Button("Aim a board"), Tap(f"{self.board}:b2"), Button(_TURNED[self.turns]))]
