"""Where things lie in a training scene, and which."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from rules.pieces import Colour, Piece, Size
from rules.table import DIE_FACES, RANKS, SUITS, Card, Die, Point, Stack
from simulator.bodies import Leaning, turned
from simulator.viewpoint import Viewpoint
from vision.crops import MOST_LAYERS, Array

_COLOURS = list(Colour)
# The four colours of Homeworlds turn up on more tables than the rest.
_COLOUR_ODDS = np.array([3, 2, 3, 3, 2, 3, 2, 2, 2.2, 1.6]) / 23.8


def anywhere(rng: Generator, view: Viewpoint) -> Point:
    x, y = view.to_table(rng.uniform((0.02, 0.08), (0.98, 1.02)) * view.size)
    return x, y


def _spots(rng: Generator, view: Viewpoint) -> Iterator[Point]:
    """Loose, or in the rows and grids that boards, banks and fleets make."""
    turn = np.radians(view.bearing + (rng.normal(0, 8) if rng.random() < 0.6 else rng.uniform(0, 90)))
    grid = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))]) * rng.uniform(27, 42)
    on_grid = rng.random() < 0.35
    for _ in range(rng.integers(8, 70)):
        at = np.array(anywhere(rng, view))
        x, y = np.round(at @ np.linalg.inv(grid)) @ grid + rng.normal(0, 1.2, 2) if on_grid else at
        yield x, y


def scatter(rng: Generator, view: Viewpoint, taken: list[tuple[Point, float]]) -> Iterator[Stack]:
    towers, flats = rng.choice([0.1, 0.45, 0.85], p=[0.2, 0.4, 0.4]), rng.choice([0.02, 0.2, 0.55])
    room = rng.choice([0.8, 1.15, 1.6], p=[0.35, 0.35, 0.3])
    # A bank or a fleet is all of one or two colours, so that only edges part its pieces.
    bank = [_any_colour(rng) for _ in range(rng.integers(1, 3))] if rng.random() < 0.18 else []
    squared_up = view.bearing if rng.random() < 0.4 else None
    for at in _spots(rng, view):
        flat = rng.random() < flats
        pieces = _tower(rng) if rng.random() < (0.07 if flat else towers) else (_any_piece(rng),)
        pieces = pieces[:3] if flat else pieces
        if bank:
            colour = bank[rng.integers(len(bank))]
            pieces = tuple(Piece(colour, piece.size) for piece in pieces[:3])
        widest = max(piece.size for piece in pieces)
        radius = (widest.height_mm * 0.42 if flat else widest.base_mm * 0.66) * room
        if np.hypot(*at) > 900 or any(np.hypot(at[0] - x, at[1] - y) < radius + r for (x, y), r in taken):
            continue
        taken.append((at, radius))
        heading = rng.uniform(0, 360) if squared_up is None else squared_up + 90 * rng.integers(4) + rng.normal(0, 8)
        yield Stack(pieces, at, flat, heading)


def huddle(rng: Generator, view: Viewpoint, taken: list[tuple[Point, float]]) -> Iterator[Stack]:
    """Flat pieces packed round upright ones, as ships lie round a star. From the side they hide one another."""
    colours = [_any_colour(rng) for _ in range(rng.integers(2, 6))]
    line = view.bearing + rng.normal(0, 15) if rng.random() < 0.5 else rng.uniform(0, 360)
    askew = rng.choice([4, 12, 90], p=[0.35, 0.45, 0.2])
    covered = [_square(at, 1.6 * radius, 0) for at, radius in taken]

    def piece() -> Piece:
        return Piece(colours[rng.integers(len(colours))], Size(int(rng.integers(1, 4))))

    for _ in range(rng.integers(2, 8)):
        middle = np.array(anywhere(rng, view))
        star = sorted((piece() for _ in range(rng.choice([1, 2, 3], p=[0.4, 0.5, 0.1]))), key=lambda p: -p.size)
        ships = [
            Stack((piece(),), (0, 0), True, line + 180 * rng.integers(2) + rng.normal(0, askew))
            for _ in range(rng.integers(1, 7))
        ]
        for stack in (Stack(tuple(star), (0, 0), False, rng.uniform(0, 360)), *ships):
            way = np.radians(line + 90 + 180 * rng.integers(2) + rng.normal(0, 30) if stack.flat else line)
            outwards, outline = np.array([np.cos(way), np.sin(way)]), _footprint(stack)
            spots = (middle + outwards * reach for reach in range(0, 110 if stack.flat else 1, 2))
            at = next((at for at in spots if _is_free(outline + at, covered)), None)
            if at is None or np.hypot(*at) > 900:
                break
            looser = at + outwards * rng.exponential(5)
            x, y = at = looser if _is_free(outline + looser, covered) else at
            covered.append(outline + at)
            yield Stack(stack.pieces, (x, y), stack.flat, stack.heading)


def bank(rng: Generator, view: Viewpoint, taken: list[tuple[Point, float]]) -> Iterator[Stack]:
    """A close row of piles for each colour. Seen along a row, one pile's tip runs into the foot of the next."""
    turn = (
        view.bearing + (rng.normal(0, 12) if rng.random() < 0.7 else rng.uniform(0, 180)) + 180 * (rng.random() < 0.3)
    )
    across, along = turned(turn)[:2, :2]
    pitch, askew = rng.uniform((32, 27), (50, 44)), rng.choice([3, 15, 45])
    corner = np.array(view.target) + rng.normal(0, 20, 2) - 2 * pitch[0] * across - 1.5 * pitch[1] * along
    tallest, trees = rng.choice([3, 5], p=[0.75, 0.25]), rng.random() < 0.55
    nests = trees and rng.random() < 0.5
    # Trees and Nests are often pushed together, with no regard to colour.
    mixed, pitch = (True, rng.uniform(27, 34, 2)) if trees and rng.random() < 0.6 else (False, pitch)
    for row in range(5):
        colour = _any_colour(rng)
        for place, size in enumerate([*reversed(Size), Size(int(rng.integers(1, 4)))][: rng.integers(3, 5)]):
            sizes = [*reversed(Size)] if trees else [size] * tallest
            colour = _any_colour(rng) if mixed else colour
            x, y = corner + row * pitch[0] * across + place * pitch[1] * along + rng.normal(0, 1.2, 2)
            if all(np.hypot(x - at[0], y - at[1]) > 16 + radius for at, radius in taken) and rng.random() < 0.93:
                pieces = tuple(Piece(colour, each) for each in sizes[: rng.integers(1, len(sizes) + 1)])
                pieces = _nest(rng, colour) if nests else pieces
                yield Stack(pieces, (x, y), False, turn + rng.normal(0, askew if pitch[1] > 33 else 3))


def leaning(rng: Generator, stacks: Sequence[Stack]) -> Iterator[Stack]:
    """Pieces propped against some of the lone upright ones, or hung askew on their tips."""
    for stack in stacks:
        if stack.flat or len(stack.pieces) > 1 or rng.random() < 0.6:
            continue
        piece, under, heading = _any_piece(rng), stack.pieces[0].size, rng.uniform(0, 360)
        if rng.random() < 0.5:
            rise = rng.uniform(5, 40)
            away, lift = -0.72 * piece.size.height_mm * np.cos(np.radians(rise)) - 0.15 * under.base_mm, 0.0
        else:
            rise = rng.uniform(25, 60)
            away, lift = 0.12 * piece.size.height_mm, under.height_mm - 0.62 * piece.size.base_mm
        x, y = stack.at + away * turned(heading)[0, :2]
        yield Leaning((piece,), (x, y), True, heading, rise=rise, lift=lift)


def _footprint(stack: Stack) -> Array:
    size = stack.pieces[0].size
    if not stack.flat:
        return _square((0, 0), size.base_mm, stack.heading)
    back, side = -0.27 * size.height_mm, size.base_mm / 2
    return np.array([(back, -side), (0.75 * size.height_mm, 0), (back, side)]) @ turned(stack.heading)[:2, :2]


def _square(at: Point, side: float, heading: float) -> Array:
    return at + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side / 2 @ turned(heading)[:2, :2]


def _is_free(outline: Array, covered: list[Array]) -> bool:
    return not any(cv2.intersectConvexConvex(*(o.astype(np.float32) for o in (outline, c)))[0] for c in covered)


def _any_colour(rng: Generator) -> Colour:
    return _COLOURS[rng.choice(len(_COLOURS), p=_COLOUR_ODDS)]


def _any_piece(rng: Generator) -> Piece:
    return Piece(_any_colour(rng), Size(int(rng.integers(1, 4))))


def _nest(rng: Generator, colour: Colour) -> tuple[Piece, ...]:
    """With whatever has landed on it. The rims inside show through, and must not be counted as layers."""
    sizes = [size for size in Size if rng.random() < 0.85] or [Size.SMALL]
    landed = rng.choice(3, p=[0.7, 0.2, 0.1])
    return (*(Piece(colour, size) for size in sizes), *(_any_piece(rng) for _ in range(landed)))


def _tower(rng: Generator) -> tuple[Piece, ...]:
    kind = rng.random()
    if kind < 0.15:  # a bank's stack of equals
        return (_any_piece(rng),) * int(rng.integers(2, 4))
    if kind < 0.27:  # a tree or part of one
        colour = _any_colour(rng)
        sizes = sorted(rng.choice(3, rng.integers(2, 4), replace=False) + 1, reverse=True)
        return tuple(Piece(colour, Size(int(size))) for size in sizes)
    if kind < 0.39:
        return _nest(rng, _any_colour(rng))
    if kind < 0.46:  # any order, so that some pieces are covered
        return tuple(_any_piece(rng) for _ in range(rng.integers(2, 5)))
    players = [_any_colour(rng) for _ in range(rng.integers(2, 7))]
    height = min(MOST_LAYERS, 1 + int(rng.geometric(0.36)))
    colours = [players[rng.integers(len(players))]]
    while len(colours) < height:
        colour = players[rng.integers(len(players))]
        colours.append(_any_colour(rng) if colour is colours[-1] and rng.random() < 0.6 else colour)
    sizes = sorted(rng.integers(1, 4, height), reverse=True)
    return tuple(Piece(colour, Size(int(size))) for colour, size in zip(colours, sizes, strict=True))


def any_die(rng: Generator, at: Point) -> Die:
    kind = "standard" if rng.random() < 0.42 else str(rng.choice(list(DIE_FACES)))
    return Die(kind, str(rng.choice(DIE_FACES[kind])), at)


def strew_cards(rng: Generator, view: Viewpoint) -> list[Card]:
    """In a grid, in fans, or dropped anyhow."""
    width = rng.uniform(56, 66)
    size = (width, width if rng.random() < 0.25 else rng.uniform(85, 91))
    style, turn, backs = rng.random(), rng.uniform(0, 360), rng.choice([0.05, 0.4], p=[0.8, 0.2])
    up = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))])
    axes = np.array([(up[1], -up[0]), up])
    spots: list[tuple[Array, float]] = []
    if style < 0.4:
        pitch, start = np.add(size, rng.uniform(0.5, 14)), rng.uniform(-0.5, 0.5, 2)
        for cell in np.ndindex(5, 5):
            at = ((np.add(cell, start) - 2) * pitch + rng.normal(0, 1.2, 2)) @ axes
            seen = np.abs(view.to_pixels((*at, 0)) / view.size - 0.5).max() < 0.7
            spots += [(at, turn + rng.normal(0, 2.5) + 180 * rng.integers(2))] * bool(seen and rng.random() < 0.9)
    elif style < 0.6:
        for _ in range(rng.integers(1, 3)):
            at, step, fan = np.array(anywhere(rng, view)), rng.uniform((11, -8), (30, 2)) @ axes, rng.uniform(0, 9)
            spots += [(at + step * n, turn - fan * n) for n in range(-2, rng.integers(0, 4))]
    else:
        apart = rng.choice([25, 70, 95])
        for _ in range(rng.integers(2, 16)):
            at = np.array(anywhere(rng, view))
            spots += [(at, rng.uniform(0, 360))] * all(np.hypot(*(at - other)) > apart for other, _ in spots)
    return [
        Card(
            str(rng.choice(RANKS)) if rng.random() < 0.96 else f"art {rng.integers(1000)}",
            str(rng.choice(SUITS, p=[0.22] * 4 + [0.12])), (at[0], at[1]), heading, rng.random() > backs, size,
        )
        for at, heading in spots
    ]  # fmt: skip
