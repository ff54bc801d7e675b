"""The board: its stacks, its caps, and how it erupts."""

from collections import Counter
from collections.abc import Container, Iterator
from random import Random
from typing import NamedTuple

from rules.grid import EVERY_WAY, Grid
from rules.mechanics.trios import TRANSLUCENT, nest, trios_of
from rules.pieces import Colour, Piece, Size

GRID = Grid(5, 5)
CALDERA = "c3"
INDEX = {square: number for number, square in enumerate(GRID.squares)}
LAVA = trios_of(TRANSLUCENT)
CAP_ON = {Colour.RED: Piece(Colour.BLACK, Size.SMALL), Colour.ORANGE: Piece(Colour.WHITE, Size.SMALL)}
ALL_CAPS = Counter(dict.fromkeys(CAP_ON.values(), 3))

BEYOND: dict[str, dict[str, list[str]]] = {
    square: {ray[0]: ray[1:] for step in EVERY_WAY if (ray := list(GRID.ray(square, step)))} for square in GRID.squares
}
"""For each step that a cap can take, the squares on which its eruption would land."""

Stacks = tuple[tuple[Piece, ...], ...]
"""In the grid's order, each bottom first, without the caps."""
Caps = tuple[tuple[str, Piece], ...]
"""Each capped square and its cap, in the order of their names."""


class Eruption(NamedTuple):
    stacks: Stacks
    captured: tuple[Piece, ...]


def random_nests(rng: Random) -> Stacks:
    while True:
        colours = rng.sample(TRANSLUCENT * 3, 3 * len(TRANSLUCENT))
        stacks = tuple(() if square == CALDERA else nest(colours.pop()) for square in GRID.squares)
        if not matching_neighbours(stacks):
            return stacks


def matching_neighbours(stacks: Stacks) -> tuple[str, str] | None:
    """Two Nests of a colour that share a side, which a set-up should not have."""
    pairs = ((square, other) for square in GRID.squares for other in GRID.neighbours(square))
    return next(((a, b) for a, b in pairs if stacks[INDEX[a]] == stacks[INDEX[b]]), None)


def cap_steps(capped: Container[str]) -> Iterator[tuple[str, str]]:
    return ((start, end) for start in BEYOND if start in capped for end in BEYOND[start] if end not in capped)


def erupts(stacks: Stacks, capped: Container[str], start: str, end: str) -> bool:
    landings = BEYOND[start][end]
    return bool(landings and stacks[INDEX[start]] and landings[0] not in capped)


def erupt(stacks: Stacks, capped: Container[str], start: str, end: str) -> Eruption:
    after, source, captured = list(stacks), list(stacks[INDEX[start]]), []
    for square in BEYOND[start][end]:
        if square in capped or not source:
            break
        piece, below = source.pop(), after[INDEX[square]]
        if below and below[-1].size == piece.size:
            captured.append(piece)
        else:
            after[INDEX[square]] = (*below, piece)
    after[INDEX[start]] = tuple(source)
    return Eruption(tuple(after), tuple(captured))


def topped(stacks: Stacks, square: str, piece: Piece) -> Stacks:
    return tuple((*stack, piece) if number == INDEX[square] else stack for number, stack in enumerate(stacks))


def moved(caps: Caps, start: str, end: str) -> Caps:
    return tuple(sorted((end if square == start else square, cap) for square, cap in caps))


_APART = {
    (one, other): max(abs(x - u), abs(y - v))
    for one, (x, y) in GRID.squares.items()
    for other, (u, v) in GRID.squares.items()
}


def steps_left(caps: Caps, goal: Caps) -> int:
    """The fewest steps that could bring the caps to `goal`, were nothing in the way."""
    astray = [cap for cap in caps if cap not in goal]
    return sum(
        min(_APART[square, wanted] for square, cap in astray if cap == kind)
        for wanted, kind in goal
        if (wanted, kind) not in caps
    )
