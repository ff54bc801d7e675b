"""One picture's reading: what it shows, how far to believe that, and what it could not see."""

import cmath
import math
from collections.abc import Collection, Hashable
from functools import cached_property

import cv2
import numpy as np

from referee.scene import error_rates
from referee.scene.boards import Board
from referee.scene.transform import Array, distances, points
from rules.layout import Layout, Site
from rules.pieces import Colour, Piece, base_heights
from rules.table import Card, Die, PieceOdds, Stack, Table

_LEVELS = np.array([0.1, 0.35, 0.6])
"""The shares of a stack's height at which it is tested for being behind another."""
_ON_CUE = 3.5
"""The fitted odds are of any find. One that is imagined seldom falls just where a move would put it."""
_FOREIGN = 0.1
_CROWDED_MM = 24.0
_ONE_SPOT_MM, _SPOT_TAKEN = 14.0, 6.0
"""A faint find this near a sure one is another reading of that, and no second stack."""
_BESIDE_MM = np.array([cmath.rect((20, 30)[step % 2], step * math.tau / 12) for step in range(12)])
_ON_A_CARD_MM = 22.0, 34.0
_SUREST = 0.9995
_DOUBTFUL = 0.9


class View:
    """Its finds are the table's stacks and then its faint ones. They are named by their index."""

    def __init__(self, table: Table, colours: Collection[Colour] = tuple(Colour)) -> None:
        """`colours` are those of the game."""
        self.table, self.colours = table, colours
        self.finds = (*table.stacks, *table.faint)
        self.middles = np.array([middle(stack) for stack in self.finds], complex)
        self.layers = [(index, level) for index, stack in enumerate(self.finds) for level in range(len(stack.pieces))]
        self.find_of = np.array([index for index, _ in self.layers], int)
        self.bottoms = np.array([number for number, (_, level) in enumerate(self.layers) if not level], int)
        self.tops = np.array([level == len(self.finds[index].pieces) - 1 for index, level in self.layers], bool)
        self.foreign = np.array(
            [all(is_foreign(layer, colours) for layer in s.chances.layers) for s in self.finds], bool
        )
        self._misread: dict[Hashable, Array] = {}
        self._boards: dict[Hashable, Board] = {}

    def __reduce__(self) -> tuple[type["View"], tuple[Table, Collection[Colour]]]:
        return View, (self.table, self.colours)

    def board(self, layout: Layout) -> Board:
        """It is costly to look for, and most layouts of a game have the same one."""
        key = tuple((place.centre, place.cards) for place in layout if place.site is Site.FIXED)
        if key not in self._boards:
            self._boards[key] = Board(layout, self.table)
        return self._boards[key]

    def has_the_marks_of(self, other: "View") -> bool:
        """Whether all that a board may be found by is just as it was."""
        return (self.table.cards, self.table.lines) == (other.table.cards, other.table.lines)

    def covering(self, spots: Array, heights: Array) -> Array:
        """For a stack of some height at each spot: whether each stack of the table hides each of its levels."""
        x, y, up = self.table.eye
        eye, count = complex(x, y), len(self.table.stacks)
        # Everything is compared by its shadow on the table, as if the camera were a lamp.
        shadows = eye + (spots - eye)[:, None] * up / np.maximum(up - heights[:, None] * _LEVELS, 1)
        feet, tall = self.middles[:count], self._heights[:count]
        lengths = (feet - eye) * tall / np.maximum(up - tall, 1) + 1e-6
        within = (shadows[..., None] - feet) / lengths
        taper = np.clip((1 - within.real) * tall / self._top_heights, 0, 1)
        beside = np.abs(within.imag * lengths) < 0.62 * self._widths * taper + 2
        nearer = np.abs(spots - eye)[:, None] - np.abs(feet - eye) > 9
        return beside & (within.real < 1) & nearer[:, None]

    def close_by(self, spots: Array) -> Array:
        """For a stack at each spot: whether it would all but touch each stack of the table."""
        gaps = distances(spots, self.middles[: len(self.table.stacks)])
        return (gaps > _ONE_SPOT_MM) & (gaps < _CROWDED_MM)

    def room_beside(self, spots: Array) -> Array:
        """Where a piece might be put, to join the stacks on these spots."""
        around = (spots[:, None] + _BESIDE_MM).ravel()
        return around[distances(around, self.middles[: len(self.table.stacks)]).min(1, initial=np.inf) > _ONE_SPOT_MM]

    def is_faint(self, index: int) -> bool:
        return index >= len(self.table.stacks)

    def takes_in(self, spot: complex) -> bool:
        return not self.table.view or cv2.pointPolygonTest(self._outline, (spot.real, spot.imag), measureDist=True) > 10

    @cached_property
    def awkward(self) -> Array:
        """Whether each find is several pieces, or hides another, or is hidden."""
        hides = np.asarray(self.covering(self.middles, self._heights).any(1))
        in_front = np.r_[hides[: len(self.table.stacks)].any(0), np.zeros(len(self.table.faint), bool)]
        return hides.any(1) | in_front | np.array([len(stack.pieces) > 1 for stack in self.finds], bool)

    @cached_property
    def imagined(self) -> Array:
        """The cost of each find being nothing at all. Below 0, it costs that much to believe in it."""
        real = np.clip([stack.chances.real for stack in self.finds], 1 - _SUREST, _SUREST)
        level, slope = np.array(error_rates.IMAGINED)[self.crowded.astype(int)].T
        costs = level + slope * np.log(real / (1 - real)) + _ON_CUE * real**4
        sure, faint = (points(stack.at for stack in each) for each in (self.table.stacks, self.table.faint))
        return costs - _SPOT_TAKEN * np.r_[np.zeros(len(sure)), (distances(faint, sure) < _ONE_SPOT_MM).any(1)]

    @cached_property
    def is_doubtful(self) -> Array:
        """Whether each find may be no stack at all. Pieces seldom lie nested on their sides, but shadows seem to."""
        return np.array([s.chances.real < _DOUBTFUL or (s.flat and len(s.pieces) > 1) for s in self.finds], bool)

    @cached_property
    def difficulty(self) -> Array:
        """Each find's index in `error_rates.MISREAD`: plain, awkward, or weak, which is both faint and in doubt."""
        weak = self.is_doubtful & (np.arange(len(self.finds)) >= len(self.table.stacks))
        return np.where(weak, 2, self.awkward)

    @cached_property
    def crowded(self) -> Array:
        """Whether each find is so near another stack that it may be part of that one."""
        near = distances(self.middles, self.middles[: len(self.table.stacks)]) < _CROWDED_MM
        return near.sum(1) > (np.arange(len(self.finds)) < len(self.table.stacks))

    @cached_property
    def on_a_card(self) -> Array:
        """From 1 for a find that is well within a card to 0 for one that is past its sides."""
        gaps = distances(self.middles, points(card.at for card in self.table.cards)).min(1, initial=np.inf)
        return np.interp(gaps, _ON_A_CARD_MM, (1, 0))

    def misread(self, pieces: tuple[Piece, ...], flat: bool | None, any_colour: bool, whole: bool) -> Array:
        """For each layer, the cost of its being this piece, or if `whole`, of its stack showing these pieces."""
        key = (pieces, flat, any_colour, whole)
        if key not in self._misread:
            if whole:
                surprises = np.array([stack.surprise(pieces, None, any_colour) for stack in self.finds])[self.find_of]
            else:
                surprises = np.array([layer.surprise(pieces[0], any_colour) for layer in self._odds])
            surprises = surprises - self._as_read[whole, any_colour] + self._posed[flat]
            self._misread[key] = self.cost_of(surprises)
        return self._misread[key]

    def cost_of(self, surprises: Array) -> Array:
        """For each layer. It grows slowly, because a stack that is misread at all is often misread in several ways."""
        slopes = np.take(error_rates.MISREAD, self.difficulty[self.find_of])
        return slopes * np.log1p(np.maximum(surprises, 0))

    @cached_property
    def _odds(self) -> list[PieceOdds]:
        return [layer for stack in self.finds for layer in stack.chances.layers]

    @cached_property
    def _as_read(self) -> dict[tuple[bool, bool], Array]:
        """The surprise of each layer's being what it was read as: by `whole`, and `any_colour`."""
        pieces, found = [piece for stack in self.finds for piece in stack.pieces], {}
        for blind in (False, True):
            found[False, blind] = np.array(
                [odds.surprise(p, blind) for odds, p in zip(self._odds, pieces, strict=True)]
            )
            found[True, blind] = np.array([s.surprise(s.pieces, None, blind) for s in self.finds])[self.find_of]
        return found

    @cached_property
    def _posed(self) -> dict[bool | None, Array | float]:
        """For each layer, how much more surprising each pose is than the one that was read."""
        other = np.array([s.surprise(s.pieces, not s.flat) - s.surprise(s.pieces, s.flat) for s in self.finds])
        flat = np.array([stack.flat for stack in self.finds], bool)
        return {None: 0.0, True: (other * ~flat)[self.find_of], False: (other * flat)[self.find_of]}

    @cached_property
    def _heights(self) -> Array:
        return np.array([height(stack) for stack in self.finds])

    @cached_property
    def _top_heights(self) -> Array:
        return np.array([min(height(stack), stack.pieces[-1].size.height_mm) for stack in self.table.stacks])

    @cached_property
    def _widths(self) -> Array:
        return np.array([max(piece.size for piece in stack.pieces).base_mm for stack in self.table.stacks])

    @cached_property
    def _outline(self) -> Array:
        return np.array(self.table.view, np.float32)

    @property
    def things(self) -> tuple[Stack | Card | Die, ...]:
        """What another picture of the same table can be fitted to."""
        return (*self.table.stacks, *self.table.cards, *self.table.dice)

    @cached_property
    def landmarks(self) -> Array:
        return points(thing.at for thing in self.things)


def is_foreign(layer: PieceOdds, colours: Collection[Colour]) -> bool:
    return sum(layer.colours[colour] for colour in colours) < _FOREIGN


def weakness(stack: Stack) -> float:
    """From 0 for a sure find to 1 for one that was hardly made."""
    return max(0.0, 1 + math.log10(max(1 - stack.chances.real, 1e-9)) / 2)


def middle(stack: Stack) -> complex:
    forward = stack.pieces[0].size.height_mm / 4 if stack.flat else 0
    return complex(*stack.at) + cmath.rect(forward, math.radians(stack.heading))


def height(stack: Stack) -> float:
    if stack.flat:
        return 0.7 * stack.pieces[0].size.base_mm
    return base_heights(piece.size for piece in stack.pieces)[-1] + stack.pieces[-1].size.height_mm
