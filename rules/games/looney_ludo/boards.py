"""The Ludo boards: how they lie, where their arrows lead, and how they are drawn.

A square is named for its board and its place on it, with the dot at the top left: `A:b2` is the centre of the first
player's board. It keeps that name however the board moves.
"""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rules.grid import ORTHOGONAL, Grid, Step
from rules.layout import Frame, Place, rectangle, upright
from rules.mechanics.seating import seated, seating_option
from rules.mechanics.shapes import arrowhead, circle
from rules.mechanics.spaces import distances, groups
from rules.mechanics.supplies import colour_of
from rules.options import Basis, Option, Setup
from rules.pieces import Colour, Piece
from rules.table import Marking

LETTERS = "ABCDEF"
GRID = Grid(3, 3, pitch=31.5)
SIDE_MM = 102.0

_COMPASS = "nesw"
_DOTS = ("nw", "ne", "se", "sw")
"""Where the dot is after each clockwise quarter turn."""
_BLOCK = ((0, 0), (0, 1), (1, 1), (1, 0))
_SHAPES = {4: _BLOCK, 5: ((1, 0), (0, 1), (1, 2), (2, 1), (1, 1)), 6: ((0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (1, 0))}
_USUAL_DOTS = ("ne", "se", "sw", "nw", "nw", "nw")
_SQUARE_MM = 24.0
_INK, _SQUARE, _TARGET, _UNCLAIMED = "#33302b", "#f1ece0", "#c9c0aa", "#b9b2a4"
_HOPPING = "#19a35a"
_TINTS = dict(
    zip(
        Colour,
        ("#dd8f88", "#e8b07c", "#e3d27a", "#92c493", "#8fd0d8", "#8ea8dc", "#b697d0", "#d5dde0", "#77777c", "#fbfbf8"),
        strict=True,
    )
)


class Tile(NamedTuple):
    """How one board lies."""

    x: int
    y: int
    turns: int
    """Clockwise quarter turns from having its dot at the far left."""

    @property
    def spot(self) -> Step:
        return (self.x, self.y)


Tiles = tuple[Tile, ...]


def _check_dots(text: str) -> None:
    if not set(text.lower().split()) <= set(_DOTS):
        raise ValueError("write nw, ne, se or sw for each board.")


def _check_arrows(text: str) -> None:
    if not all(re.fullmatch(r"\s*[nesw]{1,4}(\s+[nesw]{1,4}){8}\s*", board) for board in text.lower().split("/")):
        raise ValueError("write nine groups of the letters n, e, s and w, with a slash between boards that differ.")


OPTIONS = (
    seating_option(
        "boards",
        "The order of the boards",
        LETTERS.lower(),
        Basis.HOUSE_RULING,
        "Clockwise from the near left, with the middle of a plus sign last. The first seat's is a, the second's b.",
    ),
    Option(
        "dots",
        "Where the boards' dots are",
        "",
        Basis.UNKNOWN,
        help="The rules say only for four boards. Give each dot's corner, in the order of the boards: ne se sw nw nw.",
        players=(5, 6),
        check=_check_dots,
    ),
    Option(
        "arrows",
        "The arrows on the boards",
        "nes esw new new nes nes esw nesw new",
        Basis.UNKNOWN,
        help="Known for the four original boards only. The exits of each square, in reading order with the dot at the "
        "top left. If boards differ, give each in turn from a, with slashes between.",
        check=_check_arrows,
    ),
)


def home(seat: int) -> str:
    return f"{LETTERS[seat - 1]}:b2"


def opening(setup: Setup) -> Tiles:
    count = max(4, setup.players)
    usual = tuple(LETTERS[:count].lower())
    order = [letter for letter in seated(setup["boards"], tuple(LETTERS.lower())) if letter in usual]
    dots = setup["dots"].lower().split()
    dots += _USUAL_DOTS[len(dots) :]
    return tuple(Tile(*_SHAPES[count][n], _DOTS.index(dots[n])) for n in map(order.index, usual))


def beside(spot: Step) -> list[Step]:
    return [(spot[0] + dx, spot[1] + dy) for dx, dy in ORTHOGONAL]


def joined(tiles: Tiles) -> bool:
    return len(groups((tile.spot for tile in tiles), beside)) == 1


def _turned(step: Step, turns: int) -> Step:
    return _turned((step[1], -step[0]), turns - 1) if turns else step


@functools.cache
def _arrows(text: str, board: int) -> dict[str, list[Step]]:
    boards = text.lower().split("/")
    reading_order = [f"{file}{rank}" for rank in "321" for file in "abc"]
    exits = zip(reading_order, boards[min(board, len(boards) - 1)].split(), strict=True)
    return {square: [ORTHOGONAL[_COMPASS.index(way)] for way in dict.fromkeys(ways)] for square, ways in exits}


class Course:
    """Where each square leads, while the boards lie one way."""

    def __init__(self, tiles: Tiles, arrows: str) -> None:
        cells, ways = {}, {}
        for board, tile in enumerate(tiles):
            for square, (x, y) in GRID.squares.items():
                dx, dy = _turned((x - 1, y - 1), tile.turns)
                cell = (3 * tile.x + dx, 3 * tile.y + dy)
                cells[cell] = f"{LETTERS[board]}:{square}"
                ways[cell] = [_turned(way, tile.turns) for way in _arrows(arrows, board)[square]]
        self.exits = {
            name: [cells[x + dx, y + dy] for dx, dy in ways[x, y] if (x + dx, y + dy) in cells]
            for (x, y), name in cells.items()
        }
        self._entries: dict[str, list[str]] = {name: [] for name in self.exits}
        for start, ends in self.exits.items():
            for end in ends:
                self._entries[end].append(start)
        self._steps: dict[str, dict[str, int]] = {}

    def steps_to(self, end: str) -> dict[str, int]:
        """From each square that can get there."""
        if end not in self._steps:
            self._steps[end] = distances([end], self._entries.__getitem__)
        return self._steps[end]


course = functools.lru_cache(maxsize=64)(Course)


def board_name(letter: str, setup: Setup) -> str:
    seat = LETTERS.find(letter) + 1
    return f"{colour_of(seat).title()}'s board" if seat in setup.seats else f"board {letter}"


def square_name(square: str, setup: Setup) -> str:
    letter, _, name = square.partition(":")
    return f"{'the centre' if name == 'b2' else name} of {board_name(letter, setup)}"


def frames(tiles: Tiles, players: int) -> list[Frame]:
    """The middle of the opening shape stays at the origin, so boards that have not moved keep their place."""
    x, y = {5: (1.0, 1.0), 6: (1.0, 0.5)}.get(players, (0.5, 0.5))
    return [
        Frame(letter, ((tile.x - x) * SIDE_MM, (tile.y - y) * SIDE_MM), -90 * tile.turns % 360)
        for letter, tile in zip(LETTERS, tiles, strict=False)
    ]


def squares(frame: Frame, stacks: Mapping[str, Sequence[Piece]], setup: Setup) -> Iterator[Place]:
    for square in GRID.squares:
        name, centre = f"{frame.name}:{square}", GRID.centre(square)
        target, seat = square == "b2", LETTERS.index(frame.name) + 1
        yield Place(
            name,
            centre,
            (upright(*stacks[name]),) if name in stacks else (),
            outline=rectangle(centre, _SQUARE_MM, _SQUARE_MM),
            fill=_TARGET if target else _SQUARE,
            frame=frame,
            label=square_name(name, setup),
            owner=seat if target and seat in setup.seats else None,
        )


@functools.lru_cache(maxsize=64)
def print_on(frame: Frame, setup: Setup) -> tuple[Marking, ...]:
    """A board's colour, dot and arrows."""
    board = LETTERS.index(frame.name)
    colour = colour_of(board + 1)
    tint = _TINTS[dict(setup.stand_ins).get(colour, (colour,))[0]] if board < setup.players else _UNCLAIMED
    inked = [circle((-46.5, 46.5), 2.2)]
    for square, ways in _arrows(setup["arrows"], board).items():
        x, y = GRID.centre(square)
        # Each sits to the right of its square's axis, so that two arrows can pass in one gap.
        starts = [((x + 5 * dy, y - 5 * dx), (dx, dy)) for dx, dy in ways]
        inked += [arrowhead(at, (at[0] + dx, at[1] + dy), 3.6, _SQUARE_MM / 2 + 1.8) for at, (dx, dy) in starts]
    base = frame.marking(rectangle((0, 0), SIDE_MM - 1, SIDE_MM - 1), tint)
    return (base, *(frame.marking(outline, _INK) for outline in inked))


def sketch_of(tiles: Tiles, hopping: Tile, spot: Step) -> tuple[Marking, ...]:
    """The boards in outline, with one moved to a new spot and picked out."""
    staying = (Marking(rectangle(tile.spot, 0.9, 0.9), _UNCLAIMED) for tile in tiles if tile != hopping)
    return (*staying, Marking(rectangle(spot, 0.9, 0.9), _HOPPING))
