"""The ways that one Trio can stand in a line, and what each of the five actions makes of them."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from rules.actions import Unreadable


class Way(StrEnum):
    LEFT = "left"
    UP = "up"
    RIGHT = "right"


class Spot(NamedTuple):
    """A lone piece or a stack."""

    sizes: str
    """S, M and L, bottom first."""
    way: Way = Way.UP

    def __str__(self) -> str:
        if len(self.sizes) > 1:
            return f"[{' '.join(self.sizes)}]"
        return {Way.LEFT: "<{}", Way.UP: "{}", Way.RIGHT: "{}>"}[self.way].format(self.sizes)


Line = tuple[Spot, ...]
"""From left to right, as seat 1 sees the table."""


def written(line: Line) -> str:
    return " ".join(map(str, line))


def parse(text: str) -> Line:
    """From `<L S M>` or `[L M] S`."""
    words = re.findall(r"\[[^\[\]]*\]|\S+", text.upper())
    for line in ARRANGEMENTS:
        if list(map(str, line)) == words:
            return line
    raise Unreadable(f"{text.strip()!r} is not a line of S, M and L: write <L S M> or [L M] S.")


def mirrored(line: Line) -> Line:
    flip = {Way.LEFT: Way.RIGHT, Way.RIGHT: Way.LEFT, Way.UP: Way.UP}
    return tuple(Spot(sizes, flip[way]) for sizes, way in reversed(line))


def _arrangements() -> Iterator[Line]:
    for a, b, c in itertools.permutations("SML"):
        yield (Spot(a + b + c),)
        for way in Way:
            yield from ((Spot(a + b), Spot(c, way)), (Spot(c, way), Spot(a + b)))
        for ways in itertools.product(Way, repeat=3):
            yield tuple(map(Spot, (a, b, c), ways))


ARRANGEMENTS = tuple(_arrangements())


def _put(line: Line, index: int, *spots: Spot) -> Line:
    """The line with these in place of one spot."""
    return (*line[:index], *spots, *line[index + 1 :])


def _tip(line: Line) -> Iterator[Line]:
    for index, (sizes, way) in enumerate(line):
        if way is Way.UP:
            fallen = tuple(Spot(size, Way.RIGHT) for size in sizes)
            yield from (_put(line, index, *fallen), _put(line, index, *mirrored(fallen)))


def _aim(line: Line) -> Iterator[Line]:
    for index, spot in enumerate(line):
        if len(spot.sizes) == 1:
            yield from (_put(line, index, Spot(spot.sizes, way)) for way in Way)


def _hop(line: Line) -> Iterator[Line]:
    for index, (sizes, way) in enumerate(line):
        for level in range(len(sizes) if way is Way.UP else 0):
            stay, go = sizes[:level], sizes[level:]
            rest = _put(line, index, Spot(stay)) if stay else _put(line, index)
            yield from ((*rest[:gap], Spot(go), *rest[gap:]) for gap in range(len(rest) + 1))
            yield from (_put(rest, onto, Spot(spot.sizes + go)) for onto, spot in enumerate(rest))


def _dig(line: Line) -> Iterator[Line]:
    yield from _dig_rightward(line)
    yield from map(mirrored, _dig_rightward(mirrored(line)))


def _dig_rightward(line: Line) -> Iterator[Line]:
    for index, (size, way) in enumerate(line):
        if way is Way.RIGHT:
            rest = _put(line, index)
            yield from ((*rest[:gap], Spot(size), *rest[gap:]) for gap in range(index, len(rest) + 1))
            yield from (_put(rest, under, Spot(size + rest[under].sizes)) for under in range(index, len(rest)))


def _swap(line: Line) -> Iterator[Line]:
    ways = {size: spot.way for spot in line for size in spot.sizes}
    for one, other in itertools.combinations("SML", 2):
        swapped = (spot.sizes.translate(str.maketrans(one + other, other + one)) for spot in line)
        yield tuple(Spot(sizes, ways.get(sizes, Way.UP)) for sizes in swapped)


ACTIONS: dict[str, Callable[[Line], Iterator[Line]]] = {
    "tip": _tip,
    "aim": _aim,
    "hop": _hop,
    "dig": _dig,
    "swap": _swap,
}


@functools.cache
def results(line: Line, *actions: str) -> tuple[Line, ...]:
    """Every other line that one of these actions makes of this one."""
    return tuple(dict.fromkeys(made for action in actions for made in ACTIONS[action](line) if made != line))


@functools.cache
def steps_from(line: Line) -> dict[Line, int]:
    """The fewest actions from this line to each of the others."""
    steps, queue = {line: 0}, [line]
    for here in queue:
        for there in results(here, *ACTIONS):
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps
