"""The two moons. A space is named for its moon's owner and its place there, clockwise from the far side: `2:F0`."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules.layout import Frame, Matters, Place, upright
from rules.mechanics.shapes import circle, polar, polygon
from rules.mechanics.spaces import Graph, Space
from rules.mechanics.supplies import colour_of, piece_of
from rules.options import Basis, Option, Setup
from rules.pieces import Piece
from rules.table import Marking

Unit = tuple[Piece, ...]
"""Bottom first, so largest first."""

RADIUS_MM = 60.0
FRAMES = {1: Frame("1", (0, -75)), 2: Frame("2", (0, 75))}

_SIDES = ("far", "right", "near", "left")
_CORNERS = ("far right", "near right", "near left", "far left")
_GROUND, _LINK, _PAD, _FACTORY, _CONTROL = "#cfd0d4", "#6d7078", "#a9cfd6", "#efe9d8", "#e2c58a"


def _check_ring(percent: int) -> None:
    if not 60 <= percent <= 85:
        raise ValueError("give a percentage from 60 to 85.")


OPTIONS = (
    Option(
        "spokes",
        "The pad is linked to",
        "factories",
        Basis.UNKNOWN,
        choices=("factories", "control points"),
        help="The Factories, on the board that this game grew from. Look at the lines on yours.",
    ),
    Option(
        "side",
        "The side with two Smalls",
        "front",
        Basis.UNKNOWN,
        choices=("front", "right", "back", "left"),
        help="Of your own moon, as you see it. The front faces the enemy.",
    ),
    Option(
        "ring",
        "The ring's radius, in percent of the moon's",
        70,
        Basis.UNKNOWN,
        help="Measured to the middle of a Factory.",
        check=_check_ring,
    ),
)


def moon_of(space: str) -> int:
    return int(space[0])


def pad(moon: int) -> str:
    return f"{moon}:PAD"


def control_points(moon: int) -> list[str]:
    return [f"{moon}:C{n}" for n in range(4)]


FLANKS = {f"{moon}:F{n}": (f"{moon}:C{(n - 1) % 4}", f"{moon}:C{n}") for moon in FRAMES for n in range(4)}
"""The Control Points on each side of each Factory."""


def landings(moon: int) -> list[str]:
    return [f"{moon}:{kind}{n}" for n in range(4) for kind in "FC"]


@functools.cache
def _moon(spokes: str, ring: int) -> Graph:
    spaces = [Space("PAD", (0, 0), circle((0, 0), 15), _PAD, "the Teleport Pad")]
    links = []
    for n in range(4):
        factory, point = (polar(RADIUS_MM * ring / 100, 90 * n + turn) for turn in (0, 45))
        spaces.append(Space(f"F{n}", factory, polygon(factory, 17, 4, 45), _FACTORY, f"the {_SIDES[n]} Factory"))
        triangle = polygon(point, 17, 3, 90 * n + 45)
        spaces.append(Space(f"C{n}", point, triangle, _CONTROL, f"the {_CORNERS[n]} Control Point"))
        links += [(f"F{n}", f"C{n}"), (f"C{n}", f"F{(n + 1) % 4}"), ("PAD", f"{spokes[0].upper()}{n}")]
    return Graph(spaces, links)


def _graph(setup: Setup) -> Graph:
    return _moon(setup["spokes"], setup["ring"])


@functools.cache
def _links(graph: Graph) -> dict[str, list[str]]:
    return {f"{m}:{name}": [f"{m}:{end}" for end in graph.neighbours(name)] for m in FRAMES for name in graph.spaces}


def links(setup: Setup) -> Mapping[str, list[str]]:
    """Every space of both moons, and those that it is linked to."""
    return _links(_graph(setup))


def called(space: str, setup: Setup) -> str:
    if space not in links(setup):
        return space
    return f"{_graph(setup).spaces[space[2:]].label} of {colour_of(moon_of(space)).title()}'s moon"


def opening(setup: Setup) -> Iterator[tuple[str, Unit]]:
    for seat in FRAMES:
        front = ("front", "right", "back", "left").index(setup["side"]) + 2 * (seat - 1)
        for side, (middle, flank) in ((front, (2, 1)), (front + 2, (1, 2))):
            factory = f"{seat}:F{side % 4}"
            yield factory, (piece_of(seat, middle),)
            yield from ((point, (piece_of(seat, flank),)) for point in FLANKS[factory])


def places(units: Mapping[str, Unit], setup: Setup) -> Iterator[Place]:
    for moon, frame in FRAMES.items():
        here = {space[2:]: [upright(*unit)] for space, unit in units.items() if moon_of(space) == moon}
        for place in _graph(setup).places(here, Matters.COLOUR, frame):
            yield replace(place, label=called(place.name, setup))


@functools.lru_cache(maxsize=16)
def markings(setup: Setup) -> tuple[Marking, ...]:
    disc, graph = polygon((0, 0), RADIUS_MM, 48), _graph(setup)
    moons = ((frame.marking(disc, _GROUND), *graph.lines(_LINK, 3, frame)) for frame in FRAMES.values())
    return tuple(marking for moon in moons for marking in moon)
