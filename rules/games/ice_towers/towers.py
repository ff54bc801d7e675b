"""Towers, pieces in hand, and where on the table a tower is drawn."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from rules.pieces import Piece
from rules.table import Point

_ACROSS_MM, _BACK_MM = 72.0, 50.0


class Tower(NamedTuple):
    """A lone piece is a short tower. The number lasts while the tower stands, and `at` is only for drawing."""

    number: int
    pieces: tuple[Piece, ...]
    at: Point

    @property
    def top(self) -> Piece:
        return self.pieces[-1]

    @property
    def lone(self) -> bool:
        return len(self.pieces) == 1

    def __str__(self) -> str:
        return f"a lone {self.top}" if self.lone else f"the tower of {len(self.pieces)} topped by a {self.top}"


class Held(NamedTuple):
    """A piece that has been mined and not yet played again."""

    seat: int
    piece: Piece
    mined_from: int


@functools.lru_cache(maxsize=64)
def spots(count: int) -> tuple[Point, ...]:
    """Staggered rows, so that a tower hides little of what stands behind it."""
    across = math.ceil(math.sqrt(count))
    rows = math.ceil(count / across)
    return tuple(
        ((column - across / 2 + 0.25 + row % 2 / 2) * _ACROSS_MM, (row - (rows - 1) / 2) * _BACK_MM)
        for row in range(rows)
        for column in range(across)
    )


def clear_spot(towers: Sequence[Tower], pieces_in_game: int) -> Point:
    """The spot with most room. Room to the side counts double, since towers hide what is behind them."""

    def room(spot: Point) -> tuple[float, float]:
        gaps = [(spot[0] - tower.at[0], spot[1] - tower.at[1]) for tower in towers] or [(0, 0)]
        return min(_BACK_MM - 10, *(math.hypot(x, y) for x, y in gaps)), min(math.hypot(2 * x, y) for x, y in gaps)

    return max(spots(pieces_in_game), key=room)


def cells_of(towers: Sequence[Tower]) -> dict[str, tuple[int, int]]:
    """The row and column in which each stands. One whose cell is taken goes in the next free one to the right."""
    cells: dict[tuple[int, int], str] = {}
    for tower in towers:
        row, first = math.floor(tower.at[1] / _BACK_MM + 0.25), math.floor(tower.at[0] / _ACROSS_MM)
        column = next(column for column in itertools.count(first) if (row, column) not in cells)
        cells[row, column] = str(tower.number)
    return {name: cell for cell, name in cells.items()}
