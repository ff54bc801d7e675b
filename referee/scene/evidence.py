"""What each way of reading a new picture costs, given how the table lay. Costs are minus the log of a chance."""

import itertools
import math
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from referee.scene import error_rates
from referee.scene.boards import DISAGREEING, same_size
from referee.scene.conservation import Conservation
from referee.scene.continuity import Continuity
from referee.scene.dice import Throw, throw_between
from referee.scene.groups import is_tree
from referee.scene.motion import Motion, carried_by
from referee.scene.scene import Role, Scene, Unseen
from referee.scene.transform import Array, apart, points
from referee.scene.view import View, height, weakness
from referee.scene.whereabouts import MISPLACED, Whereabouts
from rules.appearance import Item, items, span
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Size

_MISPOINTED = (1.0, 11.0)
_RUN_TOGETHER = (3.0, 4.0)
"""If a stack is expected behind it, and if one may only have been put there."""
_NESTED = 3.0
"""A piece is under a larger one, in a place where that is not recorded."""
_PERCHED = 2.0
"""What shows under the rim of a larger piece is misread. On simulated tables it is, four times in five."""
_SEEN_THROUGH = 4.5
"""A covered piece shows through its cover, and is counted as a layer."""
_PLAYED_UNSEEN = 1.5
"""More, to miss a piece that has only just come to a loose place, where it could be any piece and anywhere."""
_FOREIGN = 0.9
"""Something of a colour that the game lacks is no part of it, wherever it stands."""
_OFF_ITS_CARD = 8.0
"""A stack is aside, though it stands on a card such as the game plays on."""
_GONE = 7.8
"""The most that a missing stack costs, so that its vanishing alone never proves a move."""
_PUSHED = 2.0
"""A piece has left its spot for one on another space, and is on its own all the same."""
_OUT_OF_VIEW = 0.5
_MARKS_MISREAD = 6.0
"""More than their being right, unless the camera has kept still: boards are seldom slid."""
_A_TABLEFUL = 6
"""So many things that stand as they stood show the camera's motion."""
_TO_PLACE_A_BOARD = 3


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
        self,
        before: Scene,
        view: View,
        motion: Motion,
        expected: Layout | None = None,
        corrected: bool = False,
        by_marks: bool = True,
    ) -> None:
        self.before, self.view, self.motion, self.by_marks = before, view, motion, by_marks
        self._expected, self._first_look = expected or before.layout, before.view is view
        self._place_the_board()
        throw = throw_between(before.dice, view.table.dice, self.board)
        self.throw = Throw(throw.lying) if self._first_look else throw
        self.since = since = Continuity(before, view, self.motion, corrected)
        self.new_layers: list[int] = np.flatnonzero(~since.same[view.find_of]).tolist()
        spots = self.board.back(view.middles)
        flat = np.array([stack.flat for stack in view.finds], bool)
        self.where = Whereabouts(before, self._expected, spots, flat, since.roles, self.found, motion.steady, corrected)
        # The rest of the box is in some photos and not in others.
        spare = since.came_into_view & np.array(list(map(is_tree, view.finds)), bool)
        self.where.aside[spare] = np.minimum(self.where.aside[spare], _FOREIGN)
        if any(place.cards for place in self._expected if place.site is Site.LOOSE):
            self.where.aside = np.maximum(self.where.aside, _OFF_ITS_CARD * view.on_a_card)
        self.conservation = Conservation(before, view, since, motion.steady)
        self.exchanged = since.exchanged(self.where.spaces)
        self._pushed_to = np.where(since.arrived, [space.name if space else "" for space in self.where.spaces], "")
        self.imagined = self._cost_imagined()
        """Of each layer being no piece at all."""
        self.spare = np.minimum(self.imagined, self._cost_aside())
        """Of its being nothing in play."""
        whole = np.bincount(view.find_of, self.spare, len(view.finds))
        self.may_be_aside = {n for n in range(len(view.table.stacks)) if self.where.aside[n] <= whole[n] + 1e-6}
        self._spare_stack = np.where(view.tops, whole[view.find_of], -math.inf)
        spaces = [place for place in before.layout if place.site is Site.FIXED]
        were_at = self.board.back(self.motion.transform(before.board(points(place.centre for place in spaces))))
        self._spaces_before = {place.name: spot for place, spot in zip(spaces, were_at.tolist(), strict=True)}
        self._rows: dict[Hashable, list[Row]] = {}
        self._row_of: dict[Hashable, Row] = {}
        self._costs_in: dict[Hashable, Array] = {}

    def _place_the_board(self) -> None:
        """It has gone with the things on it, unless its lines or cards show better."""
        before, view, carried = self.before, self.view, self.before.board.then(self.motion.transform)
        kept_still = self._first_look or self.motion.steady
        as_it_was = self._first_look or (kept_still and before.found and view.has_the_marks_of(before.view))
        cost, marked = (0.0, None) if as_it_was else view.board(self._expected).nearest(carried, before.found)
        self.marks_disagree = bool(marked) and cost >= DISAGREEING
        if not self.by_marks and marked:
            # A board may be slid past the things round it, but it cannot grow or shrink beside them.
            resized = before.found and len(self.motion.stood) >= _A_TABLEFUL and not same_size(marked, carried)
            cost, marked = 0.0 if resized else cost + _MARKS_MISREAD * (not (kept_still and before.found)), None
        self.board, self.found = marked or carried, before.found or bool(marked)
        self.marked = bool(marked) or (before.marked and kept_still)
        if marked and before.marked and not kept_still:
            # With few pieces, one that was played can pass for one that stayed. The board's own marks cannot.
            self.motion = carried_by(before.view, view, before.board.back.then(marked), self.motion.cost)
        self.cost = self.motion.cost + cost
        """Of the camera and the board being where this takes them to be."""

    @property
    def has_lost_the_board(self) -> bool:
        """Whether its marks were not found again, and too little stands as it stood to say where it is."""
        return self.before.marked and not self.marked and len(self.motion.stood) < _TO_PLACE_A_BOARD

    def _cost_imagined(self) -> Array:
        view, since = self.view, self.since
        imagined = np.maximum(view.imagined, 0)[view.find_of]
        miscounted = 1 + view.cost_of(np.array([_fewer(view, index) for index, _ in view.layers]))
        costs = np.where(view.tops, imagined, np.minimum(imagined, miscounted))
        # A find that is in doubt at all is in doubt as a whole, however many layers it was given.
        layers = np.bincount(view.find_of, minlength=len(view.finds))
        whole = np.where(view.is_doubtful & (layers > 1), (np.maximum(view.imagined, 0) + 1) / layers, math.inf)
        costs = np.minimum(costs, whole[view.find_of])
        again = [since.same[index] and level in (since.roles[index] or Role()).spare for index, level in view.layers]
        costs = np.where(again, since.again(costs), costs)
        return costs + ~np.array(again, bool) * since.cost_of_leaving[view.find_of]

    def _cost_aside(self) -> Array:
        """What a whole stack costs to set aside is shared among its layers."""
        view = self.view
        aside = self.where.aside / np.bincount(view.find_of, minlength=len(view.finds))
        return np.where(view.foreign, np.minimum(aside, _FOREIGN), aside)[view.find_of]

    def is_new(self, find: int | None) -> bool:
        """Whether it stands where nothing stood."""
        return find is not None and self.since.roles[find] is None

    def rows(self, place: Place) -> list[Row]:
        where = _where(place)
        if (rows := self._rows.get((where, place.stacks))) is None:
            rows = self._rows[where, place.stacks] = []
            held = list(items(place))
            keys = [item.key for item in held]
            for number, (item, key) in enumerate(zip(held, keys, strict=True)):
                copies = keys.count(key)
                was_unseen = keys[:number].count(key) < self.before.unseen.get(key, Unseen()).copies
                case = (where, key, was_unseen, copies, _has_company(item))
                if case not in self._row_of:
                    self._row_of[case] = self._row(item, self._cost_in(place), was_unseen, copies)
                rows.append(self._row_of[case]._replace(item=item))
        return rows

    def _row(self, item: Item, misplaced: Array, was_unseen: bool, copies: int) -> Row:
        since, finds = self.since, self.view.find_of
        seen_at = since.seen_at(item)
        # Most things are plainly where they were, and what it would cost to miss them is then of no account.
        plain = not was_unseen and (seen_at & since.same).sum() >= copies
        missed = error_rates.MISSED if plain else self.cost_missed(item, was_unseen)
        if was_unseen:
            paid = self.before.unseen[item.key].cost
            missed = max(0, missed - paid) if self.motion.steady else float(since.again(np.array(missed)))
        elif not self._first_look and item.key not in self.before.unseen and since.copies_seen(item) < copies:
            missed += _PLAYED_UNSEEN * (item.place.site is Site.LOOSE)
        # A piece that was put down askew has been paid for, so long as its space is still under it.
        was_at = self._spaces_before.get(item.place.name)
        tile_stayed = was_at is not None and abs(was_at - complex(*item.place.centre)) < span(item.place) / 2
        misplaced = np.where(seen_at & (tile_stayed | (misplaced < MISPLACED - 1)), 0, misplaced)
        if tile_stayed:  # So has the spot, if another piece now stands on it.
            misplaced = np.where([bool(role and role.place == item.place.name) for role in since.roles], 0, misplaced)
        if tile_stayed and since.copies_seen(item) >= copies:
            misplaced = misplaced + _PUSHED * ((self._pushed_to != "") & (self._pushed_to != item.place.name))
        misread = since.weighed(item, self._cost_misread(item)) + self._cost_mispointed(item)
        misread = np.where(since.excused(item)[finds], since.again(misread), misread)
        misread += since.cost_of_becoming(item)[finds]
        spare = self._spare_stack if item.whole else self.spare
        return Row(item, missed, misread, misplaced, np.minimum(0, misread + misplaced[finds] - missed - spare - 1e-6))

    def _cost_misread(self, item: Item) -> Array:
        view, matters = self.view, item.place.matters
        flat = item.stack.flat if Matters.POSE in matters else None
        costs = view.misread(item.shown, flat, Matters.COLOUR not in matters, item.whole)
        if item.whole and self._run_together.min(initial=math.inf) < math.inf:
            lowest = view.misread(item.shown[:1], flat, Matters.COLOUR not in matters, whole=False)[view.bottoms]
            costs = np.minimum(costs, (self._run_together + lowest)[view.find_of])
        if len(item.shown) < len(item.stack.pieces):
            top = view.misread(item.shown[-1:], flat, Matters.COLOUR not in matters, whole=False)
            perched = any(under.size < over.size for under, over in itertools.pairwise(item.shown))
            taller = np.bincount(view.find_of)[view.find_of] == len(item.shown) + 1
            costs = np.minimum(costs, top + (_PERCHED if perched else np.where(taller, _SEEN_THROUGH, math.inf)))
        return costs + np.maximum(-view.imagined, 0)[view.find_of]

    def _cost_mispointed(self, item: Item) -> Array | float:
        if item.heading is None:
            return 0.0
        off = np.array([apart(s.heading, item.heading + self.board.turn) * s.flat for s in self.view.finds])
        # A find that is hardly there points the wrong way almost as often as not.
        most = np.clip(_MISPOINTED[0] + 1.3 * self.view.imagined, *_MISPOINTED)
        return (most * ((off - 25) / 60).clip(0, 1))[self.view.find_of]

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

    def cost_as_one(self, front: Item, layer: int, behind: Item) -> float:
        """Of a find's showing one item, with the top of another that stands behind it for its last layer."""
        if not (front.whole and behind.place.name in self._in_line[self.view.find_of[layer]]):
            return math.inf
        blind = Matters.COLOUR not in front.place.matters
        return float(self.view.misread(front.shown + behind.shown[-1:], None, blind, whole=True)[layer])

    def cost_missed(self, item: Item, was_unseen: bool = True) -> float:
        usual = self.usual_cost_missed(item, was_unseen)
        just_seen = self.motion.steady and not was_unseen and self.since.copies_seen(item)
        return usual if just_seen else min(usual, self.before.cost_of_missing(item.shown[-1]))

    def usual_cost_missed(self, item: Item, was_unseen: bool = True) -> float:
        """For any camera."""
        was_at = [index for index, role in enumerate(self.before.roles) if item.key in role.items]
        spots, anywhere = self.motion.transform(self.before.view.middles[was_at]), False
        if item.place.site is Site.FIXED:
            last_seen = self.before.unseen.get(item.key, Unseen()).spots
            spots = np.r_[spots, self.board(np.array([*last_seen, complex(*item.place.centre)]))]
        elif anywhere := not was_at:
            spots = self.board(self.before.spots.get(item.place.name, spots))
        if not all(map(self.view.takes_in, spots)):
            return _OUT_OF_VIEW
        spots = self.view.room_beside(spots) if anywhere else spots
        hides, near = self.view.covering(spots, np.full(len(spots), height(item.stack))), self.view.close_by(spots)
        seen = not was_unseen and len(was_at) >= _copies(item)
        if seen and self.motion.steady:  # What did not hide it last time is no excuse now.
            changed = ~self.since.same[: hides.shape[2]]
            hides, near = hides & changed, near & changed
        weak = max((weakness(self.before.view.finds[index]) for index in was_at), default=0) * (not self._first_look)
        rate = error_rates.LOST if seen and self.motion.steady else error_rates.OVERLOOKED
        rate = error_rates.MISSED if self._first_look or not seen else rate
        cover, close, doubt = error_rates.HARDER
        chances = expit(cover * hides.any(2).mean(1) + close * near.any(1) + doubt * weak - rate)
        cost = -math.log(chances.mean() if anywhere else chances.max()) if len(chances) else rate
        return min(cost, _NESTED if self._may_be_nested(item) else _GONE)

    def _may_be_nested(self, item: Item) -> bool:
        """Whether it may be under a larger piece, or lost in the count of a stack, where order is not recorded."""
        if not _has_company(item):
            return False
        may_hold_it = ~self.since.untouched | (item.key in self.before.unseen)
        size, near = item.stack.pieces[0].size, np.flatnonzero((self._cost_in(item.place) < 2) & may_hold_it)
        stacks = (self.view.finds[index] for index in near)
        return any(not stack.flat and (len(stack.pieces) > 1 or stack.pieces[0].size >= size) for stack in stacks)

    def _cost_in(self, place: Place) -> Array:
        if (where := _where(place)) not in self._costs_in:
            self._costs_in[where] = self.where.cost_in(place)
        return self._costs_in[where]

    @cached_property
    def hidden_spaces(self) -> set[str]:
        return set().union(*self._in_line)

    @cached_property
    def _in_line(self) -> list[set[str]]:
        """For each find, the spaces on which it would hide some of a Small."""
        spaces = [place for place in self.before.layout if place.site is Site.FIXED]
        spots = self.board(points(place.centre for place in spaces))
        hides = np.asarray(self.view.covering(spots, np.full(len(spots), Size.SMALL.height_mm)).any(1)).T
        return [{spaces[n].name for n in np.flatnonzero(row)} for row in hides] + [set()] * len(self.view.table.faint)


def weighings(before: Scene, view: View, motion: Motion, expected: Layout | None) -> list[Evidence]:
    """Where the board's marks and the things on it disagree about how it lies, either may be right."""
    evidence = Evidence(before, view, motion, expected)
    if not evidence.marks_disagree:
        return [evidence]
    return [evidence, Evidence(before, view, motion, expected, by_marks=False)]


def _copies(item: Item) -> int:
    return sum(other.key == item.key for other in items(item.place))


def _has_company(item: Item) -> bool:
    """Whether it may share a stack with another piece of its place, without the rules' knowing."""
    return not (item.whole or item.stack.flat) and sum(len(s.pieces) for s in item.place.stacks if not s.flat) > 1


def _fewer(view: View, index: int) -> float:
    """The surprise of a stack having one layer fewer than it was read with."""
    heights, count = view.finds[index].chances.heights, len(view.finds[index].pieces)
    return math.log(max(heights.get(count, 0), 0.002) / max(heights.get(count - 1, 0), 0.002))


def _where(place: Place) -> Hashable:
    return place.name, place.centre if place.site is Site.FIXED else place.stays and len(place.pieces), place.frame.turn
