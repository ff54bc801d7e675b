"""Twin Win, by Andrew Looney: anyone may move any piece, and each player has two secret goals."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Self

from rules.actions import Action, Source, require
from rules.game import Game
from rules.gestures import Button, Gesture
from rules.grid import Grid
from rules.jottings import Jotting
from rules.layout import Layout, rectangle, upright
from rules.mechanics.dice import DIE_COLOURS as COLOURS
from rules.mechanics.shapes import arrowhead, circle, polar
from rules.mechanics.spaces import Graph, Space
from rules.mechanics.trios import nest, tree, trios_of
from rules.options import Basis, Option, Setup
from rules.pieces import Colour, Piece, Size, showing
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome, State
from rules.table import Marking

Pile = tuple[Piece, ...]

RING = ("b3", "c3", "c2", "c1", "b1", "a1", "a2", "a3")
"""Clockwise from the far side, so the sides and the Corners alternate."""
CENTRE = "b2"
GOALS = {(colour, shape): built(colour) for colour in COLOURS for shape, built in (("tree", tree), ("nest", nest))}

_GRID = Grid(3, 3, pitch=52)
_ONE_WAY = tuple(zip(RING, (*RING[1:], RING[0]), strict=True))
_TWO_WAY = tuple(link for side in RING[::2] for link in ((side, CENTRE), (CENTRE, side)))
_SPACE, _BOARD, _ARROW = "#e6dcc6", "#b9a888", "#5b4a32"


def goal_name(goal: tuple[Colour, str]) -> str:
    return f"{goal[0]} {goal[1].title()}"


@functools.cache
def _board(shape: str) -> Graph:
    if shape == "round":
        spots = {name: polar(66, 45 * number) for number, name in enumerate(RING)} | {CENTRE: (0.0, 0.0)}
        spaces = [Space(name, spots[name], circle(spots[name], 19), _SPACE) for name in _GRID.squares]
    else:
        spots = {name: _GRID.centre(name) for name in _GRID.squares}
        spaces = [Space(name, at, rectangle(at, 38, 38), _SPACE) for name, at in spots.items()]
    return Graph(spaces, _ONE_WAY + _TWO_WAY, one_way=True)


@dataclass(frozen=True)
class Move(Action):
    """One piece, one space. Two spaces are two of these."""

    piece: Piece
    start: str
    end: str

    def apply(self, state: "TwinWin") -> "TwinWin":
        state.check_turn(self)
        require(self.start in state.board and self.end in state.board, "Pieces move from space to space.")
        require(state.at(self.start)[-1:] == (self.piece,), "Only the top piece of a stack may move.")
        require(
            self.end in state.board.neighbours(self.start),
            "An action moves a piece one space along an arrow: clockwise round the outside, or between the centre "
            "and a side.",
        )
        changed = {self.start: state.at(self.start)[:-1], self.end: (*state.at(self.end), self.piece)}
        return state.but(piles=tuple(changed.get(name, state.at(name)) for name in state.board.spaces)).acted()

    def sentence(self, state: "TwinWin") -> str:
        return f"{state.name(self.seat)} moves the {self.piece} from {self.start} to {self.end}."


@dataclass(frozen=True)
class ChangeGoal(Action):
    source = Source.PHONE
    button = "Change a goal"

    def apply(self, state: "TwinWin") -> "TwinWin":
        state.check_turn(self)
        return state.acted()

    def sentence(self, state: "TwinWin") -> str:
        return f"{state.name(self.seat)} draws a new goal, then puts an old one under the pile."


@dataclass(frozen=True)
class ShowGoal(Action):
    """Open to everyone at any moment. The other players see the card, so nobody tells a phone their goals."""

    colour: Colour
    shape: str

    source = Source.PHONE

    def apply(self, state: "TwinWin") -> "TwinWin":
        require(
            (self.colour, self.shape) in state.standing(),
            "A goal wins only while its Tree or Nest stands: one colour, in order, with nothing in between.",
        )
        return state.but(shown=(self.seat, self.colour, self.shape))

    def sentence(self, state: "TwinWin") -> str:
        return f"{state.name(self.seat)} shows the card of the {self.colour} {self.shape.title()}."

    def gestures(self, state: "TwinWin") -> list[Gesture]:
        goal = (self.colour, self.shape)
        return [(Button(f"Show the {goal_name(goal)}", (upright(*GOALS[goal]),)),)]


@dataclass(frozen=True, kw_only=True)
class TwinWin(State):
    piles: tuple[Pile, ...]
    """The stack on each space, in the board's order."""
    left: int = 2
    """Actions, this turn."""
    shown: tuple[int, Colour, str] | None = None

    ACTIONS = (Move, ChangeGoal, ShowGoal)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        trees = {
            name: tuple(Piece(COLOURS[(number + level) % 5], size) for level, size in enumerate(reversed(Size)))
            for number, name in enumerate((*RING[1::2], CENTRE))
        }
        return cls(setup=setup, turn=setup.first, piles=tuple(trees.get(name, ()) for name in _GRID.squares))

    @property
    def board(self) -> Graph:
        return _board(self.setup["board"])

    def at(self, space: str) -> Pile:
        return self.piles[self.board.index[space]]

    def standing(self) -> list[tuple[Colour, str]]:
        """The goals that are on the board now."""
        threes = {pile[level : level + 3] for pile in self.piles for level in range(len(pile) - 2)}
        return [goal for goal, pattern in GOALS.items() if pattern in threes]

    def check_turn(self, action: Action) -> None:
        require(action.seat == self.turn, self.out_of_turn(action))

    def out_of_turn(self, action: Action) -> str:
        return f"It is {self.name(self.turn)}'s turn. A turn is exactly two actions; tap a change of goal on a phone."

    def acted(self) -> Self:
        return self.but(left=1) if self.left == 2 else self.next_turn()

    def next_turn(self) -> Self:
        return super().next_turn().but(left=2)

    def to_act(self) -> Sequence[int]:
        others = [seat for seat in self.playing() if seat != self.turn] if self.standing() else []
        return [self.turn, *others]

    def legal(self, seat: int) -> Iterator[Action]:
        if seat == self.turn:
            for start, end in self.board.links:
                if pile := self.at(start):
                    yield Move(seat, pile[-1], start, end)
            yield ChangeGoal(seat)
        for colour, shape in self.standing():
            yield ShowGoal(seat, colour, shape)

    def result(self) -> Outcome | None:
        if not self.shown:
            return None
        seat, colour, shape = self.shown
        return Outcome((seat,), f"{self.name(seat)} holds the goal of the {colour} {shape.title()}, and it stands.")

    def evaluate(self, seat: int) -> float:
        """Goals are never known, so this is how near any of them is to standing."""
        return max(map(self.progress, GOALS.values()))

    def progress(self, pattern: Pile) -> float:
        """The pieces already in order, less the digging and walking that the next one needs."""
        spaces = self.board.spaces
        home = next(name for name in spaces if pattern[0] in self.at(name))
        upper = self.at(home)[self.at(home).index(pattern[0]) :]
        built = max(count for count in (1, 2, 3) if upper[:count] == pattern[:count])
        if built == 3:
            return built
        source = next(name for name in spaces if pattern[built] in self.at(name))
        buried = self.at(source)[::-1].index(pattern[built])
        return built - (len(upper) - built + buried + len(self._route(source, home))) / 10

    def _route(self, start: str, end: str) -> list[str]:
        """The spaces after `start` on a shortest way."""
        routes = [[start]]
        for route in routes:
            if route[-1] == end:
                return route[1:]
            routes += [[*route, step] for step in self.board.neighbours(route[-1]) if step not in route]
        return []

    def jottings(self, seat: int) -> Sequence[Jotting]:
        return [Jotting("goals", "Your two goals", tuple(map(goal_name, GOALS)), 2)]

    def lay_out(self) -> Layout:
        board = self.board
        stacks = {name: [upright(*self.at(name))] for name in board.spaces if self.at(name)}
        whole = circle((0, 0), 90) if self.setup["board"] == "round" else rectangle((0, 0), 156, 156)
        arrows = [
            arrowhead(board.spaces[start].at, board.spaces[end].at, 4, 0.56 if (start, end) in _TWO_WAY else 0.5)
            for start, end in board.links
        ]
        standing = [f"The {colour} {shape.title()} stands: show its card to win." for colour, shape in self.standing()]
        return Layout(
            board.places(stacks),
            markings=(Marking(whole, _BOARD),),
            overlays=tuple(Marking(arrow, _ARROW) for arrow in arrows),
            notes=() if self.shown else (f"Actions left: {self.left}", *standing),
        )

    def rearranged(self, layout: Layout) -> Self:
        seen = {name: layout[name].pieces for name in self.board.spaces}
        pieces = [piece for pile in seen.values() for piece in pile]
        stock = trios_of(COLOURS, 1)
        for piece in pieces:
            if pieces.count(piece) > stock[piece]:
                raise ImpossibleLayout(f"There is a {piece} too many.")
        for piece in sorted(set(stock) - set(pieces), key=lambda piece: (-piece.size, piece)):
            name, pile = self._hiding(piece, seen)
            seen[name] = pile
        return self.but(piles=tuple(seen.values()))

    def _hiding(self, piece: Piece, seen: dict[str, Pile]) -> tuple[str, Pile]:
        """Where a piece that does not show must be: where it last was, or in the only place that would cover it."""
        ways = [
            (name, guess)
            for name, pile in seen.items()
            for level in range(len(pile))
            if showing(guess := (*pile[:level], piece, *pile[level:])) == showing(pile)
        ]
        stayed = [(name, guess) for name, guess in ways if piece in self.at(name)]
        if stayed:
            return min(stayed, key=lambda way: abs(way[1].index(piece) - self.at(way[0]).index(piece)))
        if len(ways) != 1:
            raise ImpossibleLayout(f"The {piece} is out of sight, and there is no telling where it is.")
        return ways[0]

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Only a piece seen to arrive has moved: others may just have been covered or uncovered."""
        moves: list[Move] = []
        for piece, _, end in shifts(before, after):
            start = next((name for name in self.board.spaces if piece in self.at(name)), None)
            if start and end and start != end:
                route = self._route(start, end)
                stops = [start, *route] if len(route) <= self.left else [start, end]
                moves += [Move(self.turn, piece, *step) for step in pairwise(stops)]

        def must_wait(move: Move) -> tuple[bool, bool]:
            covers = any(move.end == other.start and move.piece != other.piece for other in moves)
            return self.at(move.start)[-1:] != (move.piece,), covers

        return sorted(moves, key=must_wait)


GAME = Game(
    id="twin-win",
    name="Twin Win",
    designer="Andrew Looney",
    players=(2, 3),
    state=TwinWin,
    minutes=10,
    complexity="simple",
    gear=("Twin Win board", "Twin Win cards"),
    summary="Build one of your two secret goals from pieces that everyone moves.",
    equipment="One Trio in each of five colours, their ten Twin Win cards, and the board or any 3 by 3 grid.",
    how_to_play="""Stand five Trees, each of three different colours, on the four Corners and the centre. Shuffle the \
ten goal cards and deal two to each player, who keeps them secret. A twin starts; otherwise a Gemini; otherwise \
someone born on the 2nd. If there is none, everyone rolls two dice, and a double or else the highest roll starts.

A turn is exactly two actions. An action may move the top piece of any stack one space, onto whatever is there: \
clockwise round the outside, or between the centre and the middle of a side. Or it may change a goal: draw a card, \
then put one of yours under the pile unseen.

A goal is a Tree or a Nest of one colour. Other pieces may be above or below it, but not inside it. Whenever one of \
yours stands, even on another player's turn, show the card and win.""",
    taps="Changing a goal, showing a winning goal, and a move into the centre and straight back. "
    "For hints, note your goals on your own phone.",
    options=(
        Option(
            "board",
            "Shape of the board",
            "grid",
            Basis.UNKNOWN,
            choices=("grid", "round"),
            help="Any 3 by 3 grid will do. The printed board is round, and our spacing on it is a guess.",
        ),
    ),
    rulings=(
        "A piece may move into the centre and straight back.",
        "If two goals stand at once, the first card shown wins.",
    ),
)
