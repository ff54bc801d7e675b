"""Outlines for drawing boards, in millimetres. A bearing is degrees clockwise from the far side, as on a clock."""

import math
from collections.abc import Sequence

from rules.layout import Frame, rectangle
from rules.table import Point

Outline = tuple[Point, ...]


def polar(radius: float, bearing: float, centre: Point = (0.0, 0.0)) -> Point:
    return Frame(at=centre, turn=-bearing).to_table((0, radius))


def polygon(centre: Point, radius: float, sides: int, bearing: float = 0.0) -> Outline:
    """A regular polygon with a corner on that bearing."""
    return tuple(polar(radius, bearing - 360 * corner / sides, centre) for corner in range(sides))


def circle(centre: Point, radius: float) -> Outline:
    return polygon(centre, radius, 24)


def line(start: Point, end: Point, width: float = 2.0) -> Outline:
    along = Frame(at=middle((start, end)), turn=_heading(start, end))
    return tuple(map(along.to_table, rectangle((0, 0), math.dist(start, end), width)))


def arrowhead(start: Point, end: Point, size: float = 4.0, along: float = 0.5) -> Outline:
    """A triangle that far along the way from `start` to `end`, pointing at `end`."""
    at = (start[0] + (end[0] - start[0]) * along, start[1] + (end[1] - start[1]) * along)
    return polygon(at, size, 3, 90 - _heading(start, end))


def middle(points: Sequence[Point]) -> Point:
    return (sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points))


def _heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
