"""The chessboard with a home row off each edge, and the influence that pieces spread over it.

The home rows are `a0` to `h0` in the south, `a9` to `h9` in the north, `west1` to `west8` and `east1` to `east8`.
"""

from collections import deque
from collections.abc import Container, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from rules.grid import ORTHOGONAL, Grid
from rules.layout import rectangle
from rules.mechanics.spaces import Graph, Space
from rules.pieces import Piece
from rules.table import Stack

_GRID = Grid(10, 10, pitch=50)
"""A square is a little longer than a Large that lies in it."""
_FILES = ("west", *"abcdefgh", "east")
_NAMES = {square: f"{_FILES[x]}{y}" for square, (x, y) in _GRID.squares.items() if not (x in (0, 9) and y in (0, 9))}
_FILLS = {"dark": "#b9a888", "light": "#e6dcc6", "home": "#c5cbc4", "other home": "#d6dbd5"}


class Direction(StrEnum):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"

    @property
    def heading(self) -> float:
        return (90 - 90 * list(Direction).index(self)) % 360

    @staticmethod
    def of(stack: Stack) -> "Direction | None":
        """The way that a piece points, to the nearest quarter turn. None if it stands upright."""
        return list(Direction)[round((90 - stack.heading) / 90) % 4] if stack.flat else None


class Pointer(NamedTuple):
    piece: Piece
    direction: Direction


def _space(square: str) -> Space:
    x, y = _GRID.squares[square]
    shades = ("home", "other home") if {x, y} & {0, 9} else ("dark", "light")
    centre = _GRID.centre(square)
    return Space(_NAMES[square], centre, rectangle(centre, _GRID.pitch, _GRID.pitch), _FILLS[shades[(x + y) % 2]])


RAYS = {
    (name, direction): [_NAMES[other] for other in _GRID.ray(square, step) if other in _NAMES]
    for square, name in _NAMES.items()
    for direction, step in zip(Direction, ORTHOGONAL, strict=True)
}
BOARD = Graph(map(_space, _NAMES), [(name, ray[0]) for (name, _), ray in RAYS.items() if ray], one_way=True)
HOME_ROWS = {
    Direction.SOUTH: frozenset(f"{file}0" for file in _FILES[1:-1]),
    Direction.NORTH: frozenset(f"{file}9" for file in _FILES[1:-1]),
    Direction.WEST: frozenset(f"west{rank}" for rank in range(1, 9)),
    Direction.EAST: frozenset(f"east{rank}" for rank in range(1, 9)),
}

Axis = tuple[Direction, Direction]
SOUTH_NORTH: Axis = (Direction.SOUTH, Direction.NORTH)
WEST_EAST: Axis = (Direction.WEST, Direction.EAST)
BARRED = {
    SOUTH_NORTH: HOME_ROWS[Direction.WEST] | HOME_ROWS[Direction.EAST],
    WEST_EAST: HOME_ROWS[Direction.SOUTH] | HOME_ROWS[Direction.NORTH],
}
"""The opponent's home rows."""


def influence(square: str, board: Mapping[str, Pointer]) -> list[str]:
    piece, direction = board[square]
    reached = [square]
    for other in RAYS[square, direction][: piece.size]:
        reached.append(other)
        if other in board:
            break
    return reached


def lines_of_travel(square: str, piece: Piece) -> Sequence[list[str]]:
    return [RAYS[square, direction][: 4 - piece.size] for direction in Direction]


def gap(axis: Axis, influenced: Container[str]) -> int:
    """How many more squares a player must influence to join their home rows. 0 wins."""
    barred, goal = BARRED[axis], HOME_ROWS[axis[1]]
    starts = sorted((square not in influenced, square) for square in HOME_ROWS[axis[0]])
    waiting = deque((int(cost), square) for cost, square in starts)
    met = {square for _, square in starts}
    while True:
        cost, square = waiting.popleft()
        if square in goal:
            return cost
        for other in BOARD.neighbours(square):
            if other not in met and other not in barred:
                met.add(other)
                if other in influenced:
                    waiting.appendleft((cost, other))
                else:
                    waiting.append((cost + 1, other))
