"""Games with no board, in which each player keeps pieces in front of them."""

import functools
import itertools
import math
from collections.abc import Iterable

from rules.layout import Matters, Place, Site, before_seat, rectangle
from rules.state import State
from rules.table import Point, Stack

Extent = tuple[float, float]
"""Width and depth."""

CLEAR_MM = 70.0
"""The space that lets a camera tell one group of pieces from the next."""


@functools.cache
def round_the_table(players: int, each: Extent, middle: Extent) -> tuple[Point, ...]:
    """A spot for each seat, on the smallest oval that keeps their areas clear of each other and of the middle."""

    def apart(one: tuple[Point, Extent], other: tuple[Point, Extent]) -> bool:
        gaps = (abs(one[0][axis] - other[0][axis]) - (one[1][axis] + other[1][axis]) / 2 for axis in (0, 1))
        return max(gaps) >= CLEAR_MM

    stretch = math.sqrt((each[0] + CLEAR_MM) / (each[1] + CLEAR_MM))
    radius = 0
    while True:
        radius += 5
        ring = (before_seat(seat, players, radius) for seat in range(1, players + 1))
        spots = tuple((round(x * stretch, 1), y) for x, y in ring)
        areas = [((0.0, 0.0), middle), *((spot, each) for spot in spots)]
        if all(itertools.starmap(apart, itertools.combinations(areas, 2))):
            return spots


def area(
    name: str, label: str, at: Point, extent: Extent, stacks: Iterable[Stack], matters: Matters, owner: int | None
) -> Place:
    """An unmarked part of the table. Its outline is for phones only."""
    outline = rectangle(at, extent[0] + 12, extent[1] + 12)
    return Place(name, at, tuple(stacks), Site.LOOSE, matters, extent[0], outline, label=label, owner=owner, stays=True)


def credited(state: State, seats: Iterable[int]) -> tuple[int, ...]:
    """Who wins when these seats meet the goal at once: the player whose turn it is if among them, or else all."""
    winners = tuple(seat for seat in seats if seat not in state.resigned)
    return (state.turn,) if state.turn in winners else winners
