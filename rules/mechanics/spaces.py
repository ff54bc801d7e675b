"""Boards that are spaces joined by links, and ways to walk any board. For squares see `rules.grid`."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from rules.layout import BOARD, USUAL, Frame, Layout, Matters, Place
from rules.mechanics.shapes import Outline, line
from rules.pieces import Piece
from rules.state import ImpossibleLayout
from rules.table import Marking, Point, Stack

Spot = TypeVar("Spot", bound=Hashable)
Link = tuple[str, str]


class Space(NamedTuple):
    name: str
    at: Point
    outline: Outline
    fill: str
    label: str = ""


class Graph:
    """Links run both ways, unless `one_way`."""

    def __init__(self, spaces: Iterable[Space], links: Iterable[Link], one_way: bool = False) -> None:
        self.spaces = {space.name: space for space in spaces}
        self.links = tuple(links)
        self.index = {name: number for number, name in enumerate(self.spaces)}
        exits = self.links if one_way else (*self.links, *((end, start) for start, end in self.links))
        self._exits = {name: tuple(end for start, end in exits if start == name) for name in self.spaces}

    def __contains__(self, name: object) -> bool:
        return name in self.spaces

    def neighbours(self, name: str) -> tuple[str, ...]:
        """Where one step leads. Nowhere, from a name that is not a space."""
        return self._exits.get(name, ())

    def places(
        self, stacks: Mapping[str, Iterable[Stack]], matters: Matters = USUAL, frame: Frame | None = None
    ) -> tuple[Place, ...]:
        """A place for every space. In a frame of its own, `F0` is named `frame:F0`."""
        return tuple(
            Place(
                f"{frame.name}:{name}" if frame else name,
                space.at,
                tuple(stacks.get(name, ())),
                matters=matters,
                outline=space.outline,
                fill=space.fill,
                frame=frame or BOARD,
                label=space.label,
            )
            for name, space in self.spaces.items()
        )

    def lines(self, fill: str, width: float = 2.0, frame: Frame = BOARD) -> tuple[Marking, ...]:
        """The links, drawn from centre to centre."""
        return tuple(frame.marking(line(self.spaces[a].at, self.spaces[b].at, width), fill) for a, b in self.links)


def distances(starts: Iterable[Spot], neighbours: Callable[[Spot], Iterable[Spot]]) -> dict[Spot, int]:
    """The fewest steps to everywhere that can be reached, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for spot in queue:
        for other in neighbours(spot):
            if other not in steps:
                steps[other] = steps[spot] + 1
                queue.append(other)
    return steps


def groups(spots: Iterable[Spot], neighbours: Callable[[Spot], Iterable[Spot]]) -> list[list[Spot]]:
    """These spots, split into the clumps that connect without passing through any other."""
    left = dict.fromkeys(spots)
    found = []
    while left:
        found.append(list(distances([next(iter(left))], lambda spot: filter(left.__contains__, neighbours(spot)))))
        for spot in found[-1]:
            del left[spot]
    return found


def lone_pieces(layout: Layout, names: Iterable[str]) -> dict[str, Piece]:
    """The piece on each occupied space of a board that allows one to a space, or ImpossibleLayout."""
    found = {}
    for place in map(layout.__getitem__, names):
        if len(place.pieces) > 1:
            raise ImpossibleLayout(f"There is more than one piece on {place}.")
        if place.pieces:
            found[place.name] = place.pieces[0]
    return found
