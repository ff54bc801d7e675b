"""In a game with no board, which stacks stand together, and which place each group is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata
from scipy.optimize import linear_sum_assignment

from referee.scene.scene import ASIDE
from referee.scene.transform import Array, Transform, points
from referee.scene.view import View
from rules.appearance import items
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Size
from rules.state import State
from rules.table import Stack, Table

_APART_MM = 58.0
"""Between the middles of the nearest stacks of two groups."""
_MISCOUNT, _ADDED = 3.0, 1.5
_SPARE_TREES = 3.0


def gathered(state: State, table: Table) -> dict[int, Place] | None:
    """The place that a game's own grouping gives each stack of the table, if it has one."""
    if (layout := state.gather(state.setup, table)) is None:
        return None
    seen, found = points(stack.at for stack in table.stacks), {}
    for place in layout:
        for stack in place.stacks if place.site is not Site.AWAY else ():
            gaps = np.abs(seen - complex(*place.centre) - complex(*stack.at))
            if gaps.min(initial=np.inf) < 1:
                found[int(gaps.argmin())] = place
    return found


def groups(state: State, view: View) -> list[list[int]]:
    """Those that may be in play, each as the indexes of its stacks."""
    count = len(view.table.stacks)
    if (places := gathered(state, view.table)) is not None:
        labels = [places[n].name if n in places and places[n].site is Site.LOOSE else None for n in range(count)]
    elif count > 1:
        spots = np.c_[view.middles.real, view.middles.imag][:count]
        labels = list(map(str, fclusterdata(spots, _APART_MM, "distance")))
    else:
        labels = ["alone"] * count
    return [[n for n in range(count) if labels[n] == label] for label in dict.fromkeys(labels) if label]


def placed(
    layout: Layout, view: View, found: Sequence[list[int]], board: Transform, by_contents: bool
) -> tuple[float, dict[str, list[int]]]:
    """Which group each loose place is, and the cost of that. An area is known by whom it is near, too."""
    loose = [place for place in layout if place.site is Site.LOOSE and (place.stacks or not by_contents)]
    if not (loose and found):
        return 0.0, {}
    spots = board.back(np.array([view.middles[group].mean() for group in found]))
    looks = np.array([[_unlike(place, view, group, by_contents) for group in found] for place in loose])
    drawn, stays = points(place.centre for place in loose), np.array([[place.stays] for place in loose])
    # A place may have been emptied since, and is then none of the groups.
    emptied = np.array([[_MISCOUNT * (len(place.pieces) + 1) if by_contents else np.inf] for place in loose])
    middle = 0j
    for _ in range(3):
        costs = looks + stays * np.minimum((np.abs(spots - middle - drawn[:, None]) / 90) ** 2 / 2, 6)
        rows, columns = linear_sum_assignment(np.minimum(costs, emptied))
        total, kept = np.minimum(costs, emptied)[rows, columns].sum(), (costs < emptied)[rows, columns]
        rows, columns = rows[kept], columns[kept]
        middle = (spots[columns] - drawn[rows]).mean() if len(rows) > 1 else 0j
    return float(total), {loose[r].name: found[c] for r, c in zip(rows, columns, strict=True)}


def anchors(
    places: dict[str, list[int]], others: Sequence[list[int]], view: View, board: Transform
) -> dict[str, Array]:
    """For `Scene.spots`. `others` are in play, though in no place that is known."""
    named = places | {f"?{number}": group for number, group in enumerate(others)}
    aside = sorted({*range(len(view.table.stacks))} - {index for group in named.values() for index in group})
    return {name: board.back(view.middles[group]) for name, group in (named | {ASIDE: aside}).items()}


def is_tree(stack: Stack) -> bool:
    """As the pieces that are not in use are kept: one of each size and all of a colour."""
    sizes = [piece.size for piece in stack.pieces]
    return sizes == sorted(Size, reverse=True) and len({piece.colour for piece in stack.pieces}) == 1


def _unlike(place: Place, view: View, group: list[int], by_contents: bool) -> float:
    stacks = [view.finds[index] for index in group]
    if not by_contents:
        return _SPARE_TREES * (len(stacks) > 1 and sum(map(is_tree, stacks)) >= len(stacks) / 2)
    coloured, posed = Matters.COLOUR in place.matters, Matters.POSE in place.matters
    wanted = Counter((p.size, coloured and p.colour, posed and i.stack.flat) for i in items(place) for p in i.shown)
    seen = Counter((piece.size, coloured and piece.colour, posed and s.flat) for s in stacks for piece in s.pieces)
    missing, extra = (wanted - seen).total(), (seen - wanted).total()
    return _MISCOUNT * missing + _ADDED * max(0, extra - missing)
