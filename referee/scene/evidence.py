"""The chance of a new picture, given how the table lay and how it lies now. Costs are minus the log of a chance.

A camera tells change far better than it reads: what stands where it stood, and is read as it was, is no new evidence,
whether it was read rightly or not. So a misreading is paid for once.
"""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from referee.scene import error_rates
from referee.scene.dice import Throw, throw_between
from referee.scene.motion import Motion
from referee.scene.scene import ASIDE, Role, Scene
from referee.scene.transform import Array, apart, points
from referee.scene.view import View, height
from referee.scene.whereabouts import Whereabouts
from rules.appearance import IN_PLAY, Item, items
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece, Size
from rules.table import PieceOdds, Stack

_UNTOUCHED = 3.5
"""A stack that looks just as it did, on just the same spot, has been changed all the same."""
_SAME_SPOT = 2.5
"""Another piece has been put on just the spot where one stood."""
_UNTOUCHED_MM = 0.6
_MISPOINTED = 11.0
_RUN_TOGETHER = (3.0, 4.0)
"""If a stack is expected behind it, and if one may only have been put there."""
_NESTED = 3.0
"""A piece is under a larger one, in a place where that is not recorded."""
_FOREIGN = 0.9
"""Something of a colour that the game lacks is no part of it, wherever it stands."""
_OUT_OF_VIEW = 0.5
_UNEXPECTED, _FROM_NOWHERE, _NOT_SEEN, _MOST_ASIDE = 1.3, 2.2, 0.6, 4.5
"""For each piece aside: it comes or goes for no reason; more if it is put down; it fails to. And for any number."""
_FROM_ANOTHER_ANGLE = 0.7


class Row(NamedTuple):
    """An item, and what it costs unseen, as each layer, and at each find. `gain` is what a pairing saves."""

    item: Item
    missed: float
    misread: Array
    misplaced: Array
    gain: Array


class Evidence:
    """`expected` has the spaces, if they are not those of `before`. With `corrected`, that was misread."""

    def __init__(
        self, before: Scene, view: View, motion: Motion, expected: Layout | None = None, corrected: bool = False
    ) -> None:
        self.before, self.view, self.motion = before, view, motion
        expected, board = expected or before.layout, before.board.then(motion.transform)
        self._expected = expected
        as_it_was = before.view is view or (
            before.found and motion.steady and view.table.cards == before.view.table.cards
        )
        cost, marked = (0.0, None) if as_it_was else view.board(expected).nearest(board, before.found)
        self.cost = motion.cost + cost
        """Of the camera and the board being where this takes them to be."""
        self.board = board = marked or board
        self.found = before.found or bool(marked)
        self.marked = bool(marked) or (before.marked and (motion.steady or before.view is view))
        throw = throw_between(before.dice, view.table.dice, board)
        # Dice that lie there when the table is first seen are no roll.
        self.throw = Throw(throw.lying) if before.view is view else throw
        count = len(view.finds)
        stood = motion.stood if before.roles else {}
        self.roles: list[Role | None] = [before.roles[stood[j]] if j in stood else None for j in range(count)]
        self.where = Whereabouts(before, expected, board.back(view.middles), self.roles, self.found, motion.steady)
        self.same = np.array([j in stood and not corrected and self._reads_the_same(j) for j in range(count)], bool)
        gaps = (
            np.abs(view.middles - motion.transform(before.view.middles)[[stood.get(j, 0) for j in range(count)]])
            if stood
            else math.inf
        )
        self._unmoved = (
            np.array([role is not None for role in self.roles], bool) & motion.steady & (gaps < _UNTOUCHED_MM)
        )
        self._untouched = self.same & self._unmoved
        self._bases = [{key.pieces[0] for key in role.items} if role else set() for role in self.roles]
        self._repeated = 1.0 if motion.steady else error_rates.REPEATED
        self.spare = self._cost_spare()
        """Of each layer being nothing in play."""
        whole = np.bincount(view.find_of, self.spare, count)
        self.may_be_aside = [j for j in range(len(view.table.stacks)) if self.where.aside[j] <= whole[j] + 1e-6]
        self._spare_stack = np.where(view.tops, whole[view.find_of], -math.inf)
        self._none = np.zeros(count, bool)
        self._kept: dict[Hashable, Array] = {}
        """For each item, the finds that stand where it was seen."""
        for index, role in enumerate(self.roles):
            for key in role.items if role else ():
                self._kept.setdefault(key, self._none.copy())[index] = True
        self._rows: dict[Hashable, list[Row]] = {}
        self._row_of: dict[Hashable, Row] = {}
        self._costs_in: dict[Hashable, Array] = {}

    def _reads_the_same(self, index: int) -> bool:
        now, was = self.view.finds[index], self.before.view.finds[self.motion.stood[index]]
        points_alike = not now.flat or apart(now.heading, was.heading + self.motion.transform.turn) < 30
        as_sure = (index < len(self.view.table.stacks)) == (
            self.motion.stood[index] < len(self.before.view.table.stacks)
        )
        return (now.pieces, now.flat) == (was.pieces, was.flat) and points_alike and as_sure

    def _again(self, costs: Array) -> Array:
        """For a mistake that was made last time too."""
        return -np.log(self._repeated + (1 - self._repeated) * np.exp(-costs))

    def _cost_spare(self) -> Array:
        view = self.view
        surprises = [_fewer(view, index) for index, _ in view.layers]
        imagined = np.maximum(view.imagined, 0)[view.find_of]
        costs = np.where(view.tops, imagined, np.minimum(imagined, 1 + view.cost_of(np.array(surprises))))
        again = [self.same[j] and level in (self.roles[j] or Role()).spare for j, level in view.layers]
        # What a whole stack costs to set aside is shared among its layers.
        aside = (self.where.aside / np.bincount(view.find_of, minlength=len(view.finds)))[view.find_of]
        costs = np.where(again, self._again(costs), costs)
        return np.minimum(np.minimum(costs, aside), np.where(view.foreign[view.find_of], _FOREIGN, math.inf))

    def rows(self, place: Place) -> list[Row]:
        where = _where(place)
        if (rows := self._rows.get((where, place.stacks))) is None:
            rows = self._rows[where, place.stacks] = []
            met: Counter[Hashable] = Counter()
            for item in items(place):
                met[key := item.key] += 1
                unseen = self.before.unseen.get(key)
                case = (where, key, bool(unseen and met[key] <= unseen.count))
                if case not in self._row_of:
                    self._row_of[case] = self._row(item, self._cost_in(place), case[2])
                rows.append(self._row_of[case]._replace(item=item))
        return rows

    def _row(self, item: Item, misplaced: Array, was_unseen: bool) -> Row:
        kept = self._kept.get(item.key, self._none)
        # Most things are plainly where they were, and what it would cost to miss them is then of no account.
        plain = not was_unseen and (kept & self.same).sum() >= self._count(item)
        missed = error_rates.MISSED[0] if plain else self.cost_missed(item, was_unseen)
        if was_unseen:
            paid = self.before.unseen[item.key].cost
            missed = max(0, missed - paid) if self.motion.steady else float(self._again(np.array(missed)))
        misread, finds = self._cost_misread(item), self.view.find_of
        spare = self._spare_stack if item.whole else self.spare
        # A piece that was put down askew has been paid for, so long as its tile has not been moved.
        misplaced = np.where(kept & (misplaced < 10), 0, misplaced)
        misread = np.where((kept & self.same)[finds], self._again(misread), misread)
        replaced = np.array([bool(bases) and item.stack.pieces[0] not in bases for bases in self._bases], bool)
        misread += (~kept * np.where(self._untouched, _UNTOUCHED, _SAME_SPOT * (self._unmoved & replaced)))[finds]
        return Row(item, missed, misread, misplaced, np.minimum(0, misread + misplaced[finds] - missed - spare - 1e-6))

    def _cost_misread(self, item: Item) -> Array:
        view, matters = self.view, item.place.matters
        flat = item.stack.flat if Matters.POSE in matters else None
        costs = view.misread(item.shown, flat, Matters.COLOUR not in matters, item.whole)
        if item.whole and self._run_together.min(initial=math.inf) < math.inf:
            lowest = view.misread(item.shown[:1], flat, Matters.COLOUR not in matters, whole=False)[view.bottoms]
            costs = np.minimum(costs, (self._run_together + lowest)[view.find_of])
        costs = costs + np.maximum(-view.imagined, 0)[view.find_of]
        if item.heading is not None:
            off = np.array([apart(s.heading, item.heading + self.board.turn) * s.flat for s in view.finds])
            costs += (_MISPOINTED * ((off - 25) / 60).clip(0, 1))[view.find_of]
        return costs

    @cached_property
    def _run_together(self) -> Array:
        """For each find, the cost of its upper layers being those of a stack behind it that was not found itself."""
        costs, stacks = np.full(len(self.view.finds), math.inf), self.view.table.stacks
        taken = {place.name for place in self.where.spaces[: len(stacks)] if place}
        vacant = [place for place in self._expected if place.site is Site.FIXED and place.name not in taken]
        tall = np.full(len(vacant), Size.MEDIUM.height_mm)
        hides = self.view.covering(self.board(points(place.centre for place in vacant)), tall).any(1)
        for space, index in np.argwhere(hides):
            if len(stacks[index].pieces) > 1:
                costs[index] = min(costs[index], _RUN_TOGETHER[not vacant[space].stacks])
        return costs

    def cost_missed(self, item: Item, was_unseen: bool = True) -> float:
        was_at = [index for index, role in enumerate(self.before.roles) if item.key in role.items]
        spots = self.motion.transform(self.before.view.middles[was_at])
        if item.place.site is Site.FIXED:
            spots = np.r_[spots, self.board(complex(*item.place.centre))]
        elif not was_at:
            spots = self.board(self.before.spots.get(item.place.name, spots))
        if not all(map(self.view.takes_in, spots)):
            return _OUT_OF_VIEW
        hides = self.view.covering(spots, np.full(len(spots), height(item.stack)))
        seen = not was_unseen and len(was_at) >= self._count(item)
        if seen and self.motion.steady:  # What did not hide it last time is no excuse now.
            hides = hides & ~self.same[: hides.shape[2]]
        cover = hides.any(2).mean(1).max(initial=0) * (1 if was_at or item.place.site is Site.FIXED else 0.5)
        rates = error_rates.LOST if seen and self.motion.steady else error_rates.OVERLOOKED
        rates = error_rates.MISSED if self.before.view is self.view else rates
        cost = float(np.interp(cover, (0, 1), rates))
        return min(cost, _NESTED) if self._may_be_nested(item) else cost

    def _may_be_nested(self, item: Item) -> bool:
        """Whether it may be under a larger piece, or lost in the count of a stack, where order is not recorded."""
        if item.whole or item.stack.flat:
            return False
        size, near = item.stack.pieces[0].size, np.flatnonzero((self._cost_in(item.place) < 2) & ~self._untouched)
        stacks = (self.view.finds[index] for index in near)
        return any(not stack.flat and (len(stack.pieces) > 1 or stack.pieces[0].size > size) for stack in stacks)

    def _cost_in(self, place: Place) -> Array:
        if (where := _where(place)) not in self._costs_in:
            self._costs_in[where] = self.where.cost_in(place)
        return self._costs_in[where]

    @staticmethod
    def _count(item: Item) -> int:
        return sum(other.key == item.key for other in items(item.place))

    def cost_aside(self, layout: Layout, aside: Iterable[int]) -> float:
        """Pieces are conserved: what leaves play turns up aside, and what enters it is missed there."""
        if not self._counted:
            return 0.0
        was_aside, was_elsewhere = self._counted
        finds = {index: list(map(self._kind, self.view.finds[index].pieces)) for index in aside}
        now_aside, elsewhere = Counter(itertools.chain(*finds.values())), Counter(map(self._kind, _not_aside(layout)))
        came, went = now_aside - was_aside, was_aside - now_aside
        to_come, to_go = was_elsewhere - elsewhere, elsewhere - was_elsewhere
        put_down = Counter(kind for index, kinds in finds.items() if self.roles[index] is None for kind in kinds)
        unexpected, unseen = (came - to_come) + (went - to_go), (to_come - came) + (to_go - went)
        cost = _UNEXPECTED * unexpected.total() + _NOT_SEEN * unseen.total()
        if not self.motion.steady:
            return min(_MOST_ASIDE, cost) * _FROM_ANOTHER_ANGLE
        return min(_MOST_ASIDE, cost + _FROM_NOWHERE * ((came - to_come) & put_down).total())

    @cached_property
    def _counted(self) -> tuple[Counter[Hashable], Counter[Hashable]] | None:
        """What the last picture showed aside, and what was not aside, in a game that sets anything aside."""
        before = self.before
        if not before.roles or not any(place.site is Site.ASIDE and place.name != "dice" for place in before.layout):
            return None
        aside = (s for s, role in zip(before.view.table.stacks, before.roles, strict=False) if role.place == ASIDE)
        pieces = (piece for stack in aside for piece in stack.pieces)
        return Counter(map(self._kind, pieces)), Counter(map(self._kind, _not_aside(before.layout)))

    def _kind(self, piece: Piece) -> Hashable:
        return piece if self._coloured else piece.size

    @cached_property
    def _coloured(self) -> bool:
        return any(Matters.COLOUR in place.matters for place in self.before.layout if place.site in IN_PLAY)

    @cached_property
    def hidden_spaces(self) -> set[str]:
        spaces = [place for place in self.before.layout if place.site is Site.FIXED]
        spots = self.board(points(place.centre for place in spaces))
        hidden = self.view.covering(spots, np.full(len(spots), Size.SMALL.height_mm)).any((1, 2))
        return {place.name for place, behind in zip(spaces, hidden, strict=True) if behind}

    @cached_property
    def exchanged(self) -> dict[str, float]:
        """Where the rules ignore colour: the log of the odds that a space's stack has been swapped for its like."""
        were = {role.place: index for index, role in enumerate(self.before.roles) if role.items}
        found = {}
        for index, place in enumerate(self.where.spaces[: len(self.view.table.stacks)]):
            if place and Matters.COLOUR not in place.matters and place.name in were:
                now, was = self.view.finds[index], self.before.view.finds[were[place.name]]
                change = min(_recoloured(now.chances.layers[-1], was), _recoloured(was.chances.layers[-1], now))
                if not self.motion.steady:
                    found[place.name] = min(change, 4.0) - 1.5
                else:
                    moved = abs(self.view.middles[index] - self.before.view.middles[were[place.name]]) > 1
                    found[place.name] = min(change, 4.0) + 1.0 if moved else min(change, 4.0) - 3.0
        return found


def _recoloured(layer: PieceOdds, like: Stack) -> float:
    return layer.surprise(like.pieces[-1]) - layer.surprise(like.pieces[-1], any_colour=True)


def _fewer(view: View, index: int) -> float:
    """The surprise of a stack having one layer fewer than it was read with."""
    heights, count = view.finds[index].chances.heights, len(view.finds[index].pieces)
    return math.log(max(heights.get(count, 0), 0.002) / max(heights.get(count - 1, 0), 0.002))


def _where(place: Place) -> Hashable:
    return place.name, place.centre if place.site is Site.FIXED else None, place.frame.turn


def _not_aside(layout: Layout) -> Iterable[Piece]:
    return (piece for place in layout if place.stacks and place.site is not Site.ASIDE for piece in place.pieces)
