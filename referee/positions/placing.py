"""The ways that a known position may lie in a picture: where its board or its groups are, and where seat 1 is."""

import cmath
import math
from typing import NamedTuple

from referee.positions.belonging import spares
from referee.scene.boards import Placing
from referee.scene.evidence import Evidence
from referee.scene.groups import anchors, groups, placed
from referee.scene.motion import Motion
from referee.scene.registration import agree
from referee.scene.scene import Scene
from referee.scene.transform import Transform, apart, distances
from referee.scene.view import View
from rules.layout import Layout, Matters, Site
from rules.state import State
from rules.table import Table

SAME_SIDE = 25.0
"""Bearings this close are one."""
BEHIND = 60.0
"""A camera within this many degrees of a player stands behind them, and that player is seat 1."""

_AT_THE_SIDE, _OPPOSITE, _CARRIED = 1.0, 2.6, 6.0
_HEAP = 12
"""So many stacks together are a bank, even if they lie on their sides as ships do."""
_UNMARKED = 3.0
"""A board is not where the lines in the picture put it."""
_BESIDE_THE_BOARD = 20.0
"""Nor does it overlap them. A few pieces that look set up there are waiting to be put on it."""


class Hints(NamedTuple):
    """What is known of the camera beforehand."""

    bearing: float | None = None
    """Where it stood when this match was last watched."""
    board: Transform | None = None
    """Where a player has said that the board is."""


class Placed(NamedTuple):
    cost: float
    evidence: Evidence


def placings(
    state: State, view: View, hints: Hints, by_contents: bool = True, layout: Layout | None = None
) -> list[Placed]:
    """Without `by_contents`, the pieces may be anywhere, and the state gives only the board or the areas.

    `layout` is matched in place of the state's own.
    """
    layout = layout or state.layout()
    if any(place.site is Site.FIXED for place in layout):
        scenes = _on_a_board(layout, view, hints, by_contents)
    else:
        scenes = _in_groups(state, layout, view, by_contents)
    return [
        Placed(cost + _cost_of_side(scene.bearing, hints), Evidence(scene, view, Motion(Transform(), {})))
        for cost, scene in scenes
    ]


def _on_a_board(layout: Layout, view: View, hints: Hints, by_contents: bool) -> list[tuple[float, Scene]]:
    if hints.board:
        return [(0.0, Scene(layout, view, hints.board, marked=True))]
    board = view.board(layout)
    scenes = [(cost, Scene(layout, view, found, marked=True)) for cost, found in board.by_marks]
    occupied = sum(bool(place.stacks) for place in layout if place.site is Site.FIXED)
    by_pieces: list[Placing] = []
    if by_contents and occupied >= 3:
        by_pieces = board.by_known_pieces(layout)
    if not scenes and not by_pieces and (occupied >= 4 or not by_contents):
        by_pieces = board.by_any_pieces()
    marked = [scene.board for _, scene in scenes]
    for cost, found in by_pieces:
        if not any(agree(found, other, board.centres, board.pitch / 3) for other in marked):
            gaps = (distances(found(board.centres), other(board.centres)).min() for other in marked)
            handicap = _UNMARKED if min(gaps, default=0) < board.pitch else _BESIDE_THE_BOARD
            scenes.append((cost + handicap * bool(marked), Scene(layout, view, found)))
    return scenes or [(0.0, Scene(layout, view, turn, found=False)) for turn in _every_side() if by_contents]


def _in_groups(state: State, layout: Layout, view: View, by_contents: bool) -> list[tuple[float, Scene]]:
    found, own_grouping = groups(state, view), state.gather(state.setup, Table()) is not None
    if not by_contents:
        spare = spares(state, view.table.stacks)
        found = [group for group in found if not spare.issuperset(group)]
    scenes = []
    pointed = own_grouping or any(Matters.HEADING in place.matters for place in layout)
    for board in _every_side()[:: 1 if pointed else 2] if state.turn or not own_grouping else [Transform()]:
        cost, places = placed(layout, view, found, board, by_contents)
        # A game's own grouping has told its bank apart already, and spare Trees are no tower of anybody's.
        others = [group for group in found if own_grouping and 1 < len(group) < _HEAP and group not in places.values()]
        scenes.append((cost, Scene(layout, view, board, spots=anchors(places, others, view, board))))
    return scenes


def _every_side() -> list[Transform]:
    return [Transform.similar(cmath.rect(1, math.radians(degrees))) for degrees in range(0, 360, 45)]


def _cost_of_side(bearing: float, hints: Hints) -> float:
    if hints.bearing is not None and not hints.board:
        return _CARRIED * (apart(bearing, hints.bearing) > SAME_SIDE)
    return cost_of_standing(bearing)


def cost_of_standing(bearing: float) -> float:
    """With nothing else to go by."""
    off = apart(bearing, 0)
    return off / 500 + (0 if off <= BEHIND else _AT_THE_SIDE if off < 180 - BEHIND else _OPPOSITE)
