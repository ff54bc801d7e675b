"""Pharaoh, by Andrew Looney: king of the hill, with movement points."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import Self

from rules.actions import Action, EndTurn, require
from rules.diagram import Diagram
from rules.game import Game
from rules.gestures import Gesture, Tap, either_way
from rules.grid import EVERY_WAY, Grid
from rules.layout import Layout, upright
from rules.mechanics.dice import Roll, RollAgain, dice_place
from rules.mechanics.movement_points import DOUBLES, TWO_DICE, MovingByPoints
from rules.mechanics.seating import seated, seating_option
from rules.mechanics.spaces import lone_pieces
from rules.mechanics.supplies import check_supplies, piece_of, seat_of, supply, supply_place
from rules.mechanics.unstacked import Unstacked
from rules.options import Basis, Option, Setup
from rules.pieces import Piece, Size
from rules.shifts import Shift, shifts
from rules.state import Outcome

GRID = Grid(5, 5)
EDGES = {
    "near": ("a1", "b1", "c1", "d1", "e1"),
    "left": ("a1", "a2", "a3", "a4", "a5"),
    "far": ("a5", "b5", "c5", "d5", "e5"),
    "right": ("e1", "e2", "e3", "e4", "e5"),
}
GOAL_LINES = (("b3", "c3", "d3"), ("c2", "c3", "c4"), ("b2", "c3", "d4"), ("b4", "c3", "d2"))

_CORNERS = ("a1", "e1", "a5", "e5")
_USUAL_EDGES = {2: ("near", "far"), 3: ("near", "left", "far"), 4: tuple(EDGES)}
_BESIDE = {"near": (0, -125), "left": (-125, 0), "far": (0, 125), "right": (125, 0)}
_GOAL_SHADES, _BLOCKED = ("#c9a648", "#e3cb85"), "#6b655c"


def _distance(start: str, end: str) -> int:
    """A diagonal step costs double, so it counts as two."""
    (x, y), (other_x, other_y) = GRID.squares[start], GRID.squares[end]
    return abs(x - other_x) + abs(y - other_y)


@dataclass(frozen=True)
class Enter(Action):
    size: Size
    end: str

    def apply(self, state: "Pharaoh") -> "Pharaoh":
        piece = piece_of(self.seat, self.size)
        require(piece not in state.board.values(), f"Your {self.size.word.title()} is already on the board.")
        require(self.end in EDGES[state.edge(self.seat)], "A piece enters on a square along your own edge.")
        state.check_landing(piece, self.end)
        require(state.setup["barge-on-entry"] or self.end not in state.board, "A piece must enter on an empty square.")
        return state.paying(self.size, f"Bringing on a {self.size.word.title()}").placing(piece, self.end)

    def sentence(self, state: "Pharaoh") -> str:
        return f"{state.name(self.seat)} brings the {self.size.word.title()} on at {state.arrival(self.end)}."

    def gestures(self, state: "Pharaoh") -> list[Gesture]:
        return either_way(Tap(f"supply-{self.seat}", self.size), Tap(self.end))


@dataclass(frozen=True)
class Move(Action):
    start: str
    end: str

    def apply(self, state: "Pharaoh") -> "Pharaoh":
        require(self.start in state.board, f"There is no piece on {self.start}.")
        piece = state.board[self.start]
        require(seat_of(piece) == self.seat, "You may move only your own pieces.")
        require(self.end in GRID.squares, "A piece leaves the board only when it is barged off.")
        state.check_landing(piece, self.end)
        require(self.end in GRID.neighbours(self.start, EVERY_WAY), "Pieces go a square at a time, and never jump.")
        steps = _distance(self.start, self.end)
        what = f"A {piece.size.word.title()}'s {'diagonal step' if steps == 2 else 'step'}"
        return state.paying(piece.size * steps, what).placing(piece, self.end)

    def sentence(self, state: "Pharaoh") -> str:
        piece = state.board.get(self.start)
        what = f"the {piece.size.word.title()}" if piece else "a piece"
        return f"{state.name(self.seat)} moves {what} from {self.start} to {state.arrival(self.end)}."


@dataclass(frozen=True, kw_only=True)
class Pharaoh(MovingByPoints, Unstacked):
    standing: frozenset[tuple[str, Piece]] = frozenset()

    ACTIONS = (Roll, RollAgain, Enter, Move, EndTurn)
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first)

    @cached_property
    def board(self) -> dict[str, Piece]:
        return dict(sorted(self.standing))

    @property
    def goal_lines(self) -> tuple[tuple[str, ...], ...]:
        return GOAL_LINES[: {2: 1, 3: 2, 4: 4 if self.setup["both-diagonals"] else 3}[self.setup.players]]

    def edge(self, seat: int) -> str:
        return seated(self.setup["edges"], _USUAL_EDGES[self.setup.players])[seat - 1]

    def check_landing(self, piece: Piece, square: str) -> None:
        require(square not in _CORNERS or not self.setup["blocked-corners"], "The corners are blocked in this game.")
        if there := self.board.get(square):
            require(there.colour != piece.colour, "You may never move onto one of your own pieces.")
            require(there.size <= piece.size, "A piece can barge only one of its own size or smaller.")

    def placing(self, piece: Piece, square: str) -> Self:
        others = [(at, other) for at, other in self.standing if at != square and other != piece]
        return self.but(standing=frozenset((*others, (square, piece))))

    def arrival(self, square: str) -> str:
        return f"{square}, barging the {self.board[square]}" if square in self.board else square

    def steps(self, seat: int) -> Iterator[Action]:
        for piece in supply(seat, self.board.values(), trios=1):
            yield from (Enter(seat, piece.size, end) for end in EDGES[self.edge(seat)])
        for start, piece in self.board.items():
            if seat_of(piece) == seat:
                yield from (Move(seat, start, end) for end in GRID.neighbours(start, EVERY_WAY))

    def result(self) -> Outcome | None:
        for line in self.goal_lines:
            pieces = [self.board[square] for square in line if square in self.board]
            if len(pieces) == 3 and len({piece.colour for piece in pieces}) == 1:
                seat = seat_of(pieces[0])
                return Outcome((seat,), f"{self.name(seat)} holds the goal line from {line[0]} to {line[-1]}.")
        return None

    def cost(self, piece: Piece, end: str) -> int:
        """The points that it takes to get there, if nothing is in the way."""
        start = next((at for at, other in self.standing if other == piece), None)
        if start:
            return piece.size * _distance(start, end)
        return piece.size * (1 + min(_distance(entry, end) for entry in EDGES[self.edge(seat_of(piece))]))

    def _points_to_go(self, seat: int) -> int:
        costs = {}
        for end in {square for line in self.goal_lines for square in line}:
            there = self.board.get(end)
            for size in Size:
                held = there and seat_of(there) != seat and there.size > size
                costs[size, end] = self.cost(piece_of(seat, size), end) + (6 if held else 0)
        orders = (order for line in self.goal_lines for order in itertools.permutations(line))
        return min(sum(map(costs.__getitem__, zip(Size, order, strict=True))) for order in orders)

    def evaluate(self, seat: int) -> float:
        rival = min(self._points_to_go(other) for other in self.setup.seats if other != seat)
        return 0.3 * rival - self._points_to_go(seat)

    def lay_out(self) -> Layout:
        fills = {square: _GOAL_SHADES[sum(GRID.squares[square]) % 2] for line in self.goal_lines for square in line}
        if self.setup["blocked-corners"]:
            fills |= dict.fromkeys(_CORNERS, _BLOCKED)
        squares = GRID.places({square: [upright(piece)] for square, piece in self.standing}, fills=fills)
        waiting = []
        for seat in self.setup.seats:
            x, y = _BESIDE[self.edge(seat)]
            waiting.append(supply_place(seat, supply(seat, self.board.values(), trios=1), (x, y), 32 if x else 100))
        return Layout((*squares, *waiting, dice_place(TWO_DICE, self.dice, (120, -120))), notes=(self.prompt(),))

    def diagram(self) -> Diagram:
        return Diagram(sides=[90 * list(EDGES).index(self.edge(seat)) for seat in self.setup.seats])

    def rearranged(self, layout: Layout) -> Self:
        board = lone_pieces(layout, GRID.squares)
        check_supplies(board.values(), self.setup.players, trios=1)
        return self.but(standing=frozenset(board.items()))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """The camera sees only where pieces stop, so take it that they went the cheapest way."""
        movers = {seat_of(shift.piece) for shift in shifts(before, after) if shift.end} or {self.turn}
        if len(movers) > 1 or not movers <= set(self.setup.seats):
            return []
        seen = frozenset((square, piece) for square in GRID.squares for piece in after[square].pieces)
        return _route(self.unrolled(), movers.pop(), seen) or super().interpret(before, after)

    def attempted(self, shift: Shift) -> Action | None:
        seat = seat_of(shift.piece)
        if shift.start:
            return Move(seat, shift.start, shift.end) if shift.end else None
        return Enter(seat, shift.piece.size, str(shift.end))

    def out_of_turn(self, action: Action) -> str:
        if action.seat == self.turn or not isinstance(action, Move | Enter):
            return super().out_of_turn(action)
        return f"It is {self.name(self.turn)}'s turn, and they may move only their own pieces."


@lru_cache(maxsize=32)
def _route(start: Pharaoh, seat: int, seen: frozenset[tuple[str, Piece]]) -> Sequence[Action]:
    def shortfall(state: Pharaoh) -> float:
        missing = seen - state.standing
        return sum(state.cost(piece, end) for end, piece in missing) or float(state.standing != seen)

    # A piece never leaves the board by its owner's move, so there is no way to look for.
    if any(seat_of(piece) == seat and piece not in dict(seen).values() for piece in start.board.values()):
        return ()
    return start.trace(lambda state: state.steps(seat), shortfall)


GAME = Game(
    id="pharaoh",
    name="Pharaoh",
    designer="Andrew Looney",
    players=(2, 4),
    state=Pharaoh,
    minutes=10,
    complexity="simple",
    gear=("Volcano board",),
    summary="Get your three pieces in a line through the centre before they are barged off.",
    equipment="One Trio for each player, a 5 by 5 board and two dice.",
    how_to_play="""Each player waits with a Trio beside their own edge; two players sit opposite. Roll to see who \
starts, and play clockwise.

Roll two dice: the higher is your movement points. Doubles may be kept or rolled again. A step costs a Small 1, a \
Medium 2 and a Large 3, and twice that on a diagonal. Coming onto a square of your own edge is a step too. Share the \
points among your pieces as you like, and leave any unspent.

Pieces never jump or stack. Step onto an enemy piece no bigger than yours to barge it off the board, from where it \
must start again. Larger enemies and your own pieces block you.

You win with your three pieces on a goal line: the centre and the squares on each side of it. Two players have only \
the line that runs between them. Three may use the line that crosses it too, and four the diagonals as well.""",
    taps="The roll, if you want it checked. Which square was meant, until the pieces show where the board lies.",
    options=(
        Option("blocked-corners", "Blocked corners", False, help="The older game kept pieces off the four corners."),
        DOUBLES,
        Option("barge-on-entry", "A piece may barge as it enters", True, Basis.HOUSE_RULING),
        Option(
            "both-diagonals",
            "Both diagonals are goal lines",
            True,
            Basis.HOUSE_RULING,
            help="Otherwise only the one from b2 to d4.",
            players=(4, 4),
        ),
        seating_option(
            "edges",
            "Each player's edge",
            tuple(EDGES),
            Basis.HOUSE_RULING,
            "In turn order, as the first seat sees them: near left right, say.",
            players=(3, 4),
        ),
    ),
    rulings=(
        "A piece may not leave the board by choice.",
        "A diagonal step may pass between two pieces.",
        "The pieces of a player who resigns stay until they are barged.",
    ),
)
