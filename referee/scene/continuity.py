"""What carries over from the last picture to a new one.

A camera tells change far better than it reads. What stands where it stood, and is read as it was, is no new evidence,
whether it was read rightly or not. So a misreading is paid for once.
"""

import operator
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from referee.scene import error_rates
from referee.scene.motion import Motion
from referee.scene.scene import ASIDE, Role, Scene
from referee.scene.transform import Array, apart, distances
from referee.scene.view import View
from rules.appearance import Item
from rules.layout import Matters, Place, Site
from rules.pieces import Piece, showing
from rules.table import Stack

_UNMOVED_MM = 0.6
_MISJUDGED_MM = 15.0
"""A stack that is read again beside another may seem to have moved this far."""
_UNTOUCHED = 3.5
"""A stack that looks just as it did, on just the same spot, has been changed all the same."""
_SAME_SPOT = 2.5
"""Another piece has been put on just the spot where one stood."""
_RECOLOURED = 4.0
_NUDGED = 2.0
"""A stack that is read otherwise than it was has also been shifted, and is the same stack all the same."""
_MISREAD_AGAIN = (2.5, 4.0)
"""The most that another misreading of one stack costs: from a new angle, and by a camera that has not moved."""


class Continuity:
    """Each array has a value for each find. With `corrected`, the last picture was misread, and excuses nothing."""

    def __init__(self, before: Scene, view: View, motion: Motion, corrected: bool) -> None:
        self._before, self._view, self._motion = before, view, motion
        stood, count = motion.stood if before.roles else {}, len(view.finds)
        self.roles: list[Role | None] = [before.roles[stood[j]] if j in stood else None for j in range(count)]
        """What stood on its spot."""
        self.same, self._same_top, self._unmoved = np.zeros((3, count), bool)
        """Whether it is read as that was."""
        were = motion.transform(before.view.middles)
        for now, was in stood.items():
            self.same[now] = not corrected and self._reads_the_same(now, was)
            self._same_top[now] = view.finds[now].pieces[-1] == before.view.finds[was].pieces[-1]
            self._unmoved[now] = motion.steady and abs(view.middles[now] - were[was]) < _UNMOVED_MM
        self.arrived = distances(view.middles, were).min(1, initial=np.inf) > _MISJUDGED_MM
        """Whether nothing stood anywhere near."""
        self.came_into_view, self.left_the_view = np.zeros(count, bool), np.zeros(len(were), bool)
        """The second has a value for each find of the last picture."""
        if before.roles and not motion.steady:
            self.came_into_view[:] = [not before.view.takes_in(spot) for spot in motion.transform.back(view.middles)]
            self.left_the_view[:] = [not view.takes_in(spot) for spot in were]
        self.untouched = self.same & self._unmoved
        spaces = {place.name for place in before.layout if place.site is Site.FIXED and len(place.stacks) == 1}
        self.left_alone = {before.roles[was].place for now, was in stood.items() if self.untouched[now]} & spaces
        """The spaces whose one stack has not been touched."""
        self.cost_of_leaving = _UNTOUCHED * self.untouched * [bool(role and role.items) for role in self.roles]
        """Of the piece in play that it was having gone, though it still seems to be there."""
        anew = ((index, self.roles[index]) for index in np.flatnonzero(self._unmoved & ~self.same))
        self._bases_read_anew = {n: {key.pieces[0] for key in role.items} for n, role in anew if role and role.items}
        self._one_layer = np.array([len(stack.pieces) == 1 for stack in view.finds], bool)
        self._seen_at: dict[Hashable, Array] = {}
        for index, role in enumerate(self.roles):
            for key in role.items if role else ():
                self._seen_at.setdefault(key, np.zeros(count, bool))[index] = True
        self._was_seen = Counter(key for role in before.roles for key in role.items)
        coloured = {place.name for place in before.layout if Matters.COLOUR in place.matters}
        misread = set()
        for index, (role, seen) in enumerate(zip(before.roles, before.view.finds, strict=False)):
            shown = [piece for key in role.items for piece in showing(key.pieces)]
            looks = (sorted(p if role.place in coloured else p.size for p in each) for each in (shown, seen.pieces))
            if shown and not corrected and operator.ne(*looks):
                misread.add(index)
        self._was_misread = np.array([stood.get(j) in misread for j in range(count)], bool)
        towers = {place.name for place in before.layout if Matters.ORDER in place.matters} & coloured
        were_read = ((key, before.view.finds[index]) for index in misread for key in before.roles[index].items)
        self._misread_towers = {key.place: (key.pieces, seen.pieces) for key, seen in were_read if key.place in towers}

    def _reads_the_same(self, new: int, old: int) -> bool:
        now, was = self._view.finds[new], self._before.view.finds[old]
        points_alike = not now.flat or apart(now.heading, was.heading + self._motion.transform.turn) < 30
        as_sure = self._view.is_faint(new) == self._before.view.is_faint(old)
        return (now.pieces, now.flat) == (was.pieces, was.flat) and points_alike and as_sure

    @cached_property
    def bank_was_handled(self) -> bool:
        """Vision keeps its reading of a stack whose pixels are unchanged. A Nest looks the same with a piece fewer."""
        stacks, were = self._view.table.stacks, {stack.at for stack in self._before.view.table.stacks}
        again = [role for stack, role in zip(stacks, self.roles, strict=False) if stack.at not in were]
        return len(again) < len(stacks) / 2 and any(role and role.place == ASIDE for role in again)

    @cached_property
    def gained(self) -> int:
        """How many more stacks there are, if all that were in play still stand where they stood."""
        in_play = {index for index, role in enumerate(self._before.roles) if role.items}
        tops = {old for new, old in self._motion.stood.items() if self._same_top[new]}
        return max(0, len(self._view.table.stacks) - len(self._before.view.table.stacks)) * (in_play <= tops)

    @cached_property
    def lifted(self) -> int:
        """How many stacks in play have gone or lost their tops, if nothing at all has been put down."""
        were, are = self._before.view.table.stacks, self._view.table.stacks
        lifted = {old for old in range(len(were)) if self._before.roles[old].items}
        for new, stack in enumerate(are):
            old = self._motion.stood.get(new, len(were))
            if self.same[new]:
                lifted.discard(old)
            elif old >= len(were) or not _is_what_is_left(stack, were[old]):
                return 0
        return len(lifted)

    def seen_at(self, item: Item) -> Array:
        """Whether it stands where this item was seen."""
        return self._seen_at.get(item.key, self.same & False)

    def left_empty(self, item: Item) -> list[complex]:
        """Where this item was seen, and nothing is now. In the layout's millimetres."""
        before, stood = self._before, self._motion.stood.values()
        gone = [index for index, role in enumerate(before.roles) if item.key in role.items and index not in stood]
        return list(before.board.back(before.view.middles[gone]))

    def copies_seen(self, item: Item) -> int:
        """How many stacks of the last picture were taken for it, or for its like in the same place."""
        return self._was_seen[item.key]

    def was_in_play(self, item: Item) -> bool:
        """Whether the last picture had it, seen or not."""
        return item.key in self._was_seen or item.key in self._before.unseen

    def excused(self, item: Item) -> Array:
        """Whether it is read as it was when it was last taken for this item, and that has been paid for."""
        # Otherwise a second such piece could pass for any other layer of a stack that was read rightly.
        as_it_was = self.seen_at(item) & self.same & (item.whole | self._one_layer | self._was_misread)
        if item.place.name not in self._misread_towers:
            return as_it_was
        return as_it_was | [self.restacked(item.place, seen) == item.stack.pieces for seen in self._view.finds]

    def restacked(self, place: Place, seen: Stack) -> tuple[Piece, ...]:
        """What its tower holds, if that was misread, and is read as it was but for a piece more or fewer on top."""
        pieces, was = self._misread_towers.get(place.name, ((), ()))
        if was and seen.pieces[:-1] == was:
            return (*pieces, seen.pieces[-1])
        return pieces[:-1] if seen.pieces == was[:-1] and pieces[-1] == was[-1] else ()

    def again(self, costs: Array) -> Array:
        """For a mistake that was made last time too."""
        repeated = 1.0 if self._motion.steady else error_rates.REPEATED
        return -np.log(repeated + (1 - repeated) * np.exp(-costs))

    def weighed(self, item: Item, misread: Array) -> Array:
        """The cost of each layer's being misread as this item, given how the last picture was read."""
        finds, seen_at = self._view.find_of, self.seen_at(item)
        most = np.where(seen_at & self._was_misread, _MISREAD_AGAIN[self._motion.steady], np.inf)
        if item.whole and len(item.shown) > 1:  # A miscount lower down does not excuse another piece on top.
            top = self._view.misread(item.shown[-1:], None, Matters.COLOUR not in item.place.matters, whole=False)
            most = most + ~self._same_top * top[self._view.tops]
        # What a still camera has read rightly on a spot, it is not likely to read otherwise there.
        confused = np.where(seen_at & self._motion.steady, np.inf, self._cost_confused(item))
        misread = np.minimum(misread, np.minimum(most, confused)[finds])
        if item.key in self._was_seen and self._motion.steady:
            misread = misread + np.where(seen_at[finds], 0, np.clip(misread - 1, 0, _NUDGED))
        return misread

    def _cost_confused(self, item: Item) -> Array | float:
        """Of each find being this item but for its colour, going by how the light has been making that colour look."""
        (colour, size), *others = item.shown
        if others or not (seeming := self._before.costs_of_seeming.get(colour)):
            return np.inf
        costs: dict[Hashable, float] = {(Piece(each, size),): cost for each, cost in seeming.items()}
        alike = (each.pieces if each.flat == item.stack.flat else () for each in self._view.finds)
        return np.array([costs.get(pieces, np.inf) for pieces in alike])

    def cost_of_becoming(self, item: Item) -> Array:
        """Of its having become this item, without seeming to have been moved."""
        base, blind = item.stack.pieces[0], Matters.COLOUR not in item.place.matters
        costs = _UNTOUCHED * self.untouched
        for index, bases in self._bases_read_anew.items():
            stays = any(was.size is base.size if blind else was == base for was in bases)
            costs[index] = _SAME_SPOT * (not stays and (item.whole or self._one_layer[index]))
        return ~self.seen_at(item) * costs

    def exchanged(self, spaces: Sequence[Place | None]) -> dict[str, float]:
        """Where the rules ignore colour: the log of the odds that a space's stack has been swapped for its like."""
        were = {role.place: index for index, role in enumerate(self._before.roles) if role.items}
        found = {}
        for index, (now, place) in enumerate(zip(self._view.table.stacks, spaces, strict=False)):
            if place and Matters.COLOUR not in place.matters and place.name in were:
                was = self._before.view.finds[were[place.name]]
                change = min(_recoloured(now, was), _recoloured(was, now), _RECOLOURED)
                found[place.name] = change + ((-3.0 if self._unmoved[index] else 1.0) if self._motion.steady else -1.5)
        return found


def _is_what_is_left(now: Stack, was: Stack) -> bool:
    """Of a stack whose top has been lifted off. What that covered may show."""
    *under, top = was.pieces
    uncovered = now.pieces[len(under) :]
    rest_as_it_was = now.flat == was.flat and now.pieces[: len(under)] == tuple(under[: len(now.pieces)])
    return rest_as_it_was and all(piece.size < top.size for piece in uncovered)


def _recoloured(stack: Stack, like: Stack) -> float:
    top = stack.chances.layers[-1]
    return top.surprise(like.pieces[-1]) - top.surprise(like.pieces[-1], any_colour=True)
