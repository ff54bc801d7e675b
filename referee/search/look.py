"""One reading, ready to be weighed against any number of layouts."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import cast

import numpy as np

from referee.search import weights as w
from referee.search.alignment import Array, points
from referee.search.fit import Fit, Row, count_in_play
from referee.search.memory import Memory, Recall, Sighting
from referee.search.whereabouts import Whereabouts
from rules.actions import Action
from rules.appearance import IN_PLAY, Item, items
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece
from rules.table import Stack, Table

_SPARE = "spare"
_SURE = 6.2
"""The surprise of a sure difference, as in `Stack.surprise`."""


class Look:
    """Prices every way of taking a piece that was seen for an item of a layout."""

    def __init__(self, table: Table, recalled: Recall) -> None:
        self.table = table
        self.stacks = table.stacks
        self.memory, self.unmoved = recalled
        self.layers = [(index, level) for index, stack in enumerate(self.stacks) for level in range(len(stack.pieces))]
        self._stack_of = np.array([index for index, _ in self.layers], int)
        self._tops = np.array([level == len(self.stacks[index].pieces) - 1 for index, level in self.layers], bool)
        self.where = Whereabouts(table, recalled)
        self.spare = np.array([self._cost_spare(index, level) for index, level in self.layers])
        whole = np.bincount(self._stack_of, self.spare, len(self.stacks))[self._stack_of]
        self._spare_stack = np.where(self._tops, whole, -math.inf)
        self.in_play_before = count_in_play(self.memory.layout)
        self.fewer_seen = len(self.layers) < sum(len(sighting.stack.pieces) for sighting in self.memory.sightings)
        self._believed: dict[Hashable, list[tuple[int, Sighting]]] = {}
        in_space = {sighting.place: sighting for sighting in self.memory.sightings if sighting.site is Site.FIXED}
        for index in range(len(self.stacks)):
            space = self.where.space_under(index)
            was = self.unmoved.get(index) or (in_space.get(space.name) if space and len(space.stacks) == 1 else None)
            for key in was.misreadings if was else ():
                self._believed.setdefault(key, []).append((index, cast(Sighting, was)))
        self._by_place: dict[Hashable, list[Row]] = {}
        self._by_item: dict[Hashable, Row] = {}
        self._costs_in: dict[Hashable, Array] = {}
        self._surprises: dict[Hashable, Array] = {}

    @cached_property
    def unclear(self) -> bool:
        """Whether a stack that has come into play is between two spaces, or was hard to read."""
        return any(
            stack.surprise(stack.pieces) > 0.25 or self.where.between_spaces(index)
            for index, stack in enumerate(self.stacks)
            if index not in self.unmoved and self.where.in_play(index)
        )

    @cached_property
    def out_of_sight(self) -> set[str]:
        """The places in play where a piece was missing from the last table that was agreed."""
        playing = (place for place in self.memory.layout if place.site in IN_PLAY)
        return {place.name for place in playing for item in items(place) if self.memory.unseen[item.key]}

    def accounts_for_missing(self, layout: Layout) -> bool:
        """Whether a layout has moved something that had gone missing, which suggests a move that was not seen."""
        return any(not _same_in(layout, self.memory.layout, name) for name in self.out_of_sight)

    def fit(self, layout: Layout) -> Fit:
        return Fit(self, layout)

    def disturbance(self, layout: Layout, actions: Iterable[Action]) -> float:
        """Where the rules ignore colour, a piece replaced by its like shows only as a change of colour.

        That counts against actions that do not name the place, and the lack of it against those that do.
        """
        named = {word for action in actions for word in str(action).split()}
        cost = 0.0
        for name, (index, change) in self.recoloured.items():
            if (name in named) != (change > w.NOTABLE) and _same_in(layout, self.memory.layout, name):
                cost += w.UNTOUCHED * (index in self.unmoved) if name in named else change
        return cost

    @cached_property
    def recoloured(self) -> dict[str, tuple[int, float]]:
        """For each occupied space where colour means nothing: the stack there, and how surely its colour changed."""
        were = {sighting.place: sighting.stack for sighting in self.memory.sightings}
        found = {}
        for index, stack in enumerate(self.stacks):
            place = self.where.space_under(index)
            if place and Matters.COLOUR not in place.matters and place.name in were:
                change = min(_colour_surprise(stack, were[place.name]), _colour_surprise(were[place.name], stack))
                found[place.name] = (index, min(change, w.RECOLOURED))
        return found

    def remember(self, fit: Fit, corrected: bool = False) -> Memory:
        """What to keep, once it is agreed that the table is `fit.layout`. What players `corrected` sticks."""
        sightings = [Sighting(stack, None, None) for stack in self.stacks]
        unseen: Counter[Hashable] = Counter()
        anchors: list[tuple[complex, complex]] = []
        homes = {place.name: self.memory.homes[place.name] for place in fit.layout if place.name in self.memory.homes}
        aside = [1.0] * 3 + [0.0] * (self.memory.trust < 1)
        for item, layer, cost, misplaced in fit.pairings:
            if item and item.place.site is Site.ASIDE:
                aside.append(float(layer is not None and cost < w.NOTABLE))
            if item and layer is None:
                unseen[item.key] += 1
            elif item and layer is not None:
                index = self.layers[layer][0]
                excuse = float(self.surprise(item)[layer]) * (1 if corrected else w.PARDON)
                earlier = self.unmoved[index].misreadings.get(item.key, 0.0) if index in self.unmoved else 0.0
                misreadings = {**sightings[index].misreadings, item.key: max(excuse, earlier)}
                sightings[index] = Sighting(self.stacks[index], item.place.name, item.place.site, misreadings)
                if item.place.site is Site.LOOSE:
                    homes[item.place.name] = complex(self.where.on_board[index])
                elif item.place.site is Site.FIXED and not misplaced and len(item.place.stacks) == 1:
                    anchors.append((complex(*item.place.centre), self.where.middles[index]))
        for index, level in (self.layers[p.layer] for p in fit.pairings if not p.item and p.layer is not None):
            excuses = {**sightings[index].misreadings, (_SPARE, self.stacks[index].pieces[level]): 0.0}
            sightings[index] = sightings[index]._replace(misreadings=excuses)
        drawn, seen = np.array(anchors, complex).reshape(-1, 2).T
        board = self.memory.board.refined(drawn, seen, firmness=6)
        trust = max(0.0, 2 * float(np.mean(aside)) - 1)
        spots = points(stack.at for stack in self.stacks)
        gone = unseen - self.memory.unseen
        supplies = (place for place in fit.layout if place.site is Site.ASIDE and place.owner)
        still = not any(self.where.in_play(index) for index in range(len(self.stacks)) if index not in self.unmoved)
        took = frozenset(place.owner for place in supplies if still and any(gone[item.key] for item in items(place)))
        return Memory(fit.layout, board, tuple(sightings), spots, unseen, homes, trust, took)

    # What each item costs.

    def rows(self, place: Place) -> list[Row]:
        where = (place.name, place.at, place.frame)
        if (rows := self._by_place.get((where, place.stacks))) is None:
            if where not in self._costs_in:
                self._costs_in[where] = self.where.cost_in(place)
            rows = self._by_place[where, place.stacks] = []
            met: Counter[Hashable] = Counter()
            crowded = sum(len(stack.pieces) for stack in place.stacks if not stack.flat) > 1
            for item in items(place):
                met[key := item.key] += 1
                case = (where, key, met[key] <= self.memory.unseen[key], crowded)
                if case not in self._by_item:
                    self._by_item[case] = self._row(item, self._costs_in[where], *case[2:])
                rows.append(self._by_item[case]._replace(item=item))
        return rows

    def _row(self, item: Item, misplaced: Array, was_unseen: bool, crowded: bool) -> Row:
        missed = self._cost_missed(item, crowded) * (1 - w.PARDON * was_unseen)
        misread = self._cost_misread(item)
        spare = self._spare_stack if item.whole else self.spare
        gain = np.minimum(0, misread + misplaced[self._stack_of] - missed - spare - 1e-6)
        return Row(item, missed, misread, misplaced, gain)

    def surprise(self, item: Item) -> Array:
        """How unlike the item each layer looks, or for a whole stack, each layer's stack."""
        matters = item.place.matters
        blind = Matters.COLOUR not in matters
        flat = item.stack.flat if Matters.POSE in matters or item.place.site is Site.ASIDE else None
        key = (item.shown, item.whole, blind, flat, item.place.site is Site.ASIDE)
        if key not in self._surprises:
            if item.whole:
                costs = np.array([stack.surprise(item.shown, flat, blind) for stack in self.stacks])[self._stack_of]
            else:
                costs = np.array(
                    [layer_surprise(self.stacks[i], level, item.shown[0], blind) for i, level in self.layers]
                )
                if flat is not None:
                    limit = 1.0 if item.place.site is Site.ASIDE else math.inf
                    costs += np.array([min(limit, _pose_surprise(s, flat)) for s in self.stacks])[self._stack_of]
            self._surprises[key] = w.CREDENCE * costs
        return self._surprises[key] + self._mispointed(item)

    def _mispointed(self, item: Item) -> Array | float:
        if item.heading is None:
            return 0.0
        wanted = item.heading + self.memory.board.turn
        off = np.array([_angle(s.heading, wanted) if s.flat else 0.0 for s in self.stacks])
        return (w.MISPOINTED * ((off - 30) / 60).clip(0, 1))[self._stack_of]

    def _cost_misread(self, item: Item) -> Array:
        """A stack is probably what stood there before, above all if it was misread then too."""
        costs = self.surprise(item).copy()
        for index, was in self._believed.get(item.key, ()):
            mine = self._stack_of == index
            recurs = self.stacks[index].pieces == was.stack.pieces
            fresh = np.maximum(0, costs[mine] - was.misreadings[item.key] * (1 if recurs else 0.5))
            costs[mine] = np.minimum(
                0.75 * fresh if index in self.unmoved else fresh, self._most_misread(index, was.stack)
            )
            if (
                self.stacks[index].flat
                and was.stack.flat
                and _angle(self.stacks[index].heading, was.stack.heading) > 70
            ):
                costs[mine] = fresh  # A piece can be turned round on the spot, so standing still is no excuse.
        return costs

    def _most_misread(self, index: int, was: Stack) -> float:
        """The most that it can cost to take a stack for the one that stood there: one error is only one error."""
        stack = self.stacks[index]
        limit = math.inf
        if index in self.unmoved and (stack.pieces[-1], stack.flat) == (was.pieces[-1], was.flat):
            limit = w.MISCOUNTED
        elif index in self.unmoved and len(stack.pieces) == len(was.pieces):
            top, old = stack.pieces[-1], was.pieces[-1]
            limit = w.MISREAD + w.MISCOUNTED * (top.colour != old.colour and top.size != old.size)
        if self.where.overlaps(index):
            sureness = (stack.odds.real if stack.odds else 1.0) * math.exp(-stack.surprise(stack.pieces))
            limit = min(limit, w.NOTABLE + w.IMAGINED * sureness**2)
        return limit

    def _cost_missed(self, item: Item, crowded: bool) -> float:
        place = item.place
        if place.site is Site.ASIDE:
            return w.MISSED_ASIDE * self.memory.trust
        if not item.whole and not item.stack.flat and crowded and self.where.disturbed(place):
            return w.MISSED_BEHIND  # It may be nested, or lost in the count of a stack.
        if place.site is Site.FIXED:
            spots = [self.memory.board(complex(*place.centre))]
        else:
            key, sightings = item.key, zip(self.memory.sightings, self.memory.spots, strict=True)
            spots = [spot for sighting, spot in sightings if key in sighting.misreadings]
        if not (in_front := {index for spot in spots for index in self.where.hiding(spot)}):
            return w.MISSED
        # What did not hide it last time is a poor excuse now.
        return w.MISCOUNTED if in_front <= self.unmoved.keys() else w.MISSED_BEHIND

    def _cost_spare(self, index: int, level: int) -> float:
        """Of a piece that was seen and is in no layout."""
        stack, was = self.stacks[index], self.unmoved.get(index)
        real = stack.odds.real if stack.odds else 1.0
        if not self.where.in_play(index):
            cost = w.SPARE_ASIDE * (0.3 + 0.7 * self.memory.trust) * real
        elif level < len(stack.pieces) - 1:
            fewer = stack.odds.heights.get(len(stack.pieces) - 1, 0.0) if stack.odds else 0.0
            cost = min(w.IMAGINED_LAYER, 1 - math.log(max(fewer, 1e-9)))
        else:
            cost = w.NOTABLE + (w.IMAGINED - w.NOTABLE) * real * math.exp(-stack.surprise(stack.pieces) / 2)
        return cost * (
            1 - w.PARDON if was and (was.place is None or (_SPARE, stack.pieces[level]) in was.misreadings) else 1
        )


def _angle(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _same_in(one: Layout, other: Layout, name: str) -> bool:
    return any(place.name == name and place.stacks == other[name].stacks for place in one)


def layer_surprise(stack: Stack, level: int, piece: Piece, any_colour: bool) -> float:
    if stack.odds and len(stack.odds.layers) == len(stack.pieces):
        return stack.odds.layers[level].surprise(piece, any_colour)
    seen = stack.pieces[level]
    return _SURE * ((seen.size != piece.size) + (seen.colour != piece.colour and not any_colour))


def _pose_surprise(stack: Stack, flat: bool) -> float:
    chance = stack.odds.flat if stack.odds else float(stack.flat)
    return min(_SURE, -math.log(max(chance if flat else 1 - chance, 1e-9)))


def _colour_surprise(stack: Stack, like: Stack) -> float:
    """Of the top of `stack` having the colour of the top of `like`."""
    piece, top = Piece(like.pieces[-1].colour, stack.pieces[-1].size), len(stack.pieces) - 1
    return layer_surprise(stack, top, piece, False) - layer_surprise(stack, top, piece, True)
