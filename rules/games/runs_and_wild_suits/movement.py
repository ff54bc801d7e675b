"""Rook moves, caroms and bumps."""

from collections.abc import Mapping

from rules.grid import ORTHOGONAL, Grid, Step
from rules.pieces import Piece

GRID = Grid(5, 5)


def reach(pieces: Mapping[str, Piece], start: str) -> tuple[list[str], list[tuple[str, str | None]]]:
    """The empty cards where a piece can stop; and those it can bump from, each with where the bumped piece goes."""
    size = pieces[start].size
    others = {square: piece for square, piece in pieces.items() if square != start}
    stops, bumps = set(), set()
    ways: list[tuple[str, Step]] = [(start, step) for step in ORTHOGONAL]
    for square, (dx, dy) in ways:
        ahead = GRID.step(square, (dx, dy))
        onward = []
        if ahead is None:
            continue
        if ahead not in others:
            stops.add(ahead)
            onward = [(ahead, (dx, dy))]
        elif others[ahead].size > size:
            onward = [(square, (-dy, dx)), (square, (dy, -dx))]
        elif others[ahead].size < size and (behind := GRID.step(ahead, (dx, dy))) not in others:
            bumps.add((ahead, behind))
        ways += [way for way in onward if way not in ways]
    return sorted(stops - {start}), sorted(bumps, key=str)
