"""One reading, ready to be weighed against any number of layouts."""

import cmath
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.tracking import weights as w
from referee.tracking.alignment import Array, distances, points
from referee.tracking.memory import Memory, Recall, Sighting
from rules.actions import Action
from rules.appearance import IN_PLAY, Item, items, signature, span
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece, base_heights
from rules.table import Stack, Table

NEIGHBOURS_MM = 65.0
"""Stacks this close are taken to be together."""
_SURE = 6.2
"""The surprise of a sure difference, as in `Stack.surprise`."""


class Pairing(NamedTuple):
    """An item of a layout and the piece that the camera saw for it. Either may be missing."""

    item: Item | None
    layer: int | None
    """An index into `Look.layers`."""
    cost: float
    misplaced: bool = False


class _Row(NamedTuple):
    """An item, and what it costs unseen, as each layer, and at each stack. `gain` is what a pairing saves."""

    item: Item
    missed: float
    misread: Array
    misplaced: Array
    gain: Array


class Fit:
    """The pairing of a layout's items with the pieces that were seen, that makes the surprise least in all."""

    def __init__(self, look: "Look", layout: Layout) -> None:
        self.layout, self._look = layout, look
        self._rows = rows = [
            row for place in layout if place.stacks and place.site is not Site.AWAY for row in look.rows(place)
        ]
        gains = np.array([row.gain for row in rows]).reshape(len(rows), len(look.layers))
        chosen = linear_sum_assignment(gains)
        saved = gains[chosen]
        self._paired = dict(zip(chosen[0][saved < 0].tolist(), chosen[1][saved < 0].tolist(), strict=True))
        self._strays = look.strays([(rows[row].item, look.layers[layer][0]) for row, layer in self._paired.items()])
        self.cost = float(sum(row.missed for row in rows) + look.spare.sum() + saved.sum() + sum(self._strays))
        self.cost += w.VANISHED * (_count_in_play(layout) < look.in_play_before)

    @cached_property
    def pairings(self) -> list[Pairing]:
        look, strays = self._look, dict(zip(self._paired, self._strays, strict=True))
        pairings, spare = [], set(range(len(look.layers)))
        for number, row in enumerate(self._rows):
            layer = self._paired.get(number)
            if layer is None:
                pairings.append(Pairing(row.item, None, row.missed))
                continue
            index, level = look.layers[layer]
            spare -= set(range(layer - level * row.item.whole, layer + 1))
            astray = float(row.misplaced[index] + strays[number])
            pairings.append(Pairing(row.item, layer, float(row.misread[layer]) + astray, astray >= w.REGROUPED))
        return pairings + [Pairing(None, layer, float(look.spare[layer])) for layer in sorted(spare)]

    @cached_property
    def differences(self) -> list[Pairing]:
        """Where the pieces in play are not as the layout has them, worst first."""
        return sorted(filter(self._notable, self.pairings), key=lambda pairing: -pairing.cost)

    @cached_property
    def signature(self) -> Hashable:
        return signature(self.layout)

    @property
    def unexplained(self) -> float:
        return sum(difference.cost for difference in self.differences)

    @property
    def baffling(self) -> bool:
        """Whether more is left unexplained than misreadings would account for."""
        misplaced = any(each.misplaced and each.cost > w.FOUL + w.MARGIN for each in self.differences)
        return misplaced or self.unexplained > 2 * w.MISREAD + 0.3 * len(self._look.stacks)

    def _notable(self, pairing: Pairing) -> bool:
        if pairing.cost < w.NOTABLE:
            return False
        if pairing.item and pairing.item.place.site in IN_PLAY:
            return True
        return pairing.layer is not None and self._look.in_play(self._look.layers[pairing.layer][0])


class Look:
    """Prices every way of taking a piece that was seen for an item of a layout."""

    def __init__(self, table: Table, recalled: Recall) -> None:
        self.table = table
        self.stacks = table.stacks
        self.memory, self.unmoved = recalled
        self.layers = [(index, level) for index, stack in enumerate(self.stacks) for level in range(len(stack.pieces))]
        self._stack_of = np.array([index for index, _ in self.layers], int)
        self._tops = np.array([level == len(self.stacks[index].pieces) - 1 for index, level in self.layers], bool)
        self.middles = np.array([_middle(stack) for stack in self.stacks], complex)
        self.on_board = self.memory.board.back(self.middles)
        self._gaps = distances(self.middles, self.middles).tolist()

        self._heights = np.array([0 if stack.flat else _height(stack.pieces) for stack in self.stacks])

        self._spaces = [place for place in self.memory.layout if place.site is Site.FIXED]
        self._to_spaces = distances(self.on_board, points(place.centre for place in self._spaces))
        self._to_nearest_space = self._to_spaces.min(1, initial=math.inf)
        self._under: list[Place | None] = [None] * len(self.stacks)
        for index, nearest in enumerate(self._to_spaces.argmin(1) if self._spaces else ()):
            if self._to_nearest_space[index] < 0.75 * span(self._spaces[nearest]):
                self._under[index] = self._spaces[nearest]
        self._to_remembered = distances(points(stack.at for stack in self.stacks), self.memory.spots)
        self._to_loose, self._to_aside = (self._to(site=site) for site in (Site.LOOSE, Site.ASIDE))
        self._sites = {place.site for place in self.memory.layout}
        self._not_aside = np.array([self._cost_aside(index) for index in range(len(self.stacks))])
        self.spare = np.array([self._cost_spare(index, level) for index, level in self.layers])
        whole = np.bincount(self._stack_of, self.spare, len(self.stacks))[self._stack_of]
        self._spare_stack = np.where(self._tops, whole, -math.inf)
        self.in_play_before = _count_in_play(self.memory.layout)
        self._believed: dict[Hashable, list[int]] = {}
        for index, sighting in self.unmoved.items():
            for key in sighting.misreadings:
                self._believed.setdefault(key, []).append(index)
        self._by_place: dict[Hashable, list[_Row]] = {}
        self._by_item: dict[Hashable, _Row] = {}
        self._costs_in: dict[Hashable, Array] = {}
        self._surprises: dict[Hashable, Array] = {}

    def space_under(self, index: int) -> Place | None:
        return self._under[index]

    def in_play(self, index: int) -> bool:
        return bool(self._not_aside[index] >= w.NOTABLE)

    @cached_property
    def unclear(self) -> bool:
        """Whether a stack that has come into play is between two spaces, or was hard to read."""
        for index, stack in enumerate(self.stacks):
            if index in self.unmoved or not self.in_play(index):
                continue
            nearest, space = np.sort(self._to_spaces[index])[:2], self._under[index]
            if stack.surprise(stack.pieces) > 0.25 or (space and np.ptp(nearest) < span(space) / 4):
                return True
        return False

    @property
    def has_lost_sight(self) -> bool:
        """Whether a piece in play was missing from the last table that was agreed."""
        playing = (place for place in self.memory.layout if place.site in IN_PLAY)
        return any(self.memory.unseen[item.key] for place in playing for item in items(place))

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
            place = self.space_under(index)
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
                    homes[item.place.name] = complex(self.on_board[index])
                elif item.place.site is Site.FIXED and not misplaced and len(item.place.stacks) == 1:
                    anchors.append((complex(*item.place.centre), self.middles[index]))
        board = self.memory.board.refined(*np.array(anchors, complex).reshape(-1, 2).T, firmness=6)
        trust = max(0.0, 2 * float(np.mean(aside)) - 1)
        spots = points(stack.at for stack in self.stacks)
        return Memory(fit.layout, board, tuple(sightings), spots, unseen, homes, trust)

    # What each item costs.

    def rows(self, place: Place) -> list[_Row]:
        where = (place.name, place.at, place.frame)
        if (rows := self._by_place.get((where, place.stacks))) is None:
            if where not in self._costs_in:
                self._costs_in[where] = self._cost_in(place)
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

    def _row(self, item: Item, misplaced: Array, was_unseen: bool, crowded: bool) -> _Row:
        missed = self._cost_missed(item, crowded) * (1 - w.PARDON * was_unseen)
        misread = self._cost_misread(item)
        spare = self._spare_stack if item.whole else self.spare
        gain = np.minimum(0, misread + misplaced[self._stack_of] - missed - spare - 1e-6)
        return _Row(item, missed, misread, misplaced, gain)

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
            self._surprises[key] = costs
        return self._surprises[key] + self._mispointed(item)

    def _mispointed(self, item: Item) -> Array | float:
        if item.heading is None:
            return 0.0
        wanted = item.heading + self.memory.board.turn
        off = np.array([_angle(s.heading, wanted) if s.flat else 0.0 for s in self.stacks])
        return (w.MISPOINTED * ((off - 30) / 60).clip(0, 1))[self._stack_of]

    def _cost_misread(self, item: Item) -> Array:
        """A stack that nobody has touched is probably what it was, above all if it was misread then too."""
        costs = self.surprise(item).copy()
        for index in self._believed.get(item.key, ()):
            stack, was, mine = self.stacks[index], self.unmoved[index], self._stack_of == index
            fresh = np.maximum(0, costs[mine] - was.misreadings[item.key])
            limit = w.MISREAD if len(stack.pieces) == len(was.stack.pieces) else math.inf
            limit = w.MISCOUNTED if stack.pieces[-1] == was.stack.pieces[-1] else limit
            # A piece can be turned round on the spot, so standing still excuses no change of heading.
            turned = stack.flat and was.stack.flat and _angle(stack.heading, was.stack.heading) > 70
            costs[mine] = fresh if turned else np.minimum(0.75 * fresh, limit)
        return costs

    def _cost_missed(self, item: Item, crowded: bool) -> float:
        place = item.place
        if place.site is Site.ASIDE:
            return w.MISSED_ASIDE * self.memory.trust
        if not item.whole and not item.stack.flat and crowded:
            return w.MISSED_BEHIND  # It may be nested.
        if place.site is Site.FIXED:
            spots = [self.memory.board(complex(*place.centre))]
        else:
            key, sightings = item.key, zip(self.memory.sightings, self.memory.spots, strict=True)
            spots = [spot for sighting, spot in sightings if key in sighting.misreadings]
        return w.MISSED_BEHIND if any(self._hidden(spot, item.shown) for spot in spots) else w.MISSED

    def _hidden(self, spot: complex, pieces: Sequence[Piece]) -> bool:
        """Whether something tall enough stands between a spot and the camera."""
        behind = spot - self.middles
        return bool(
            ((abs(behind.real) < 13) & (behind.imag > 12) & (behind.imag < self._heights - _height(pieces) / 2)).any()
        )

    def _cost_spare(self, index: int, level: int) -> float:
        """Of a piece that was seen and is in no layout."""
        stack, was = self.stacks[index], self.unmoved.get(index)
        real = stack.odds.real if stack.odds else 1.0
        if not self.in_play(index):
            cost = w.SPARE_ASIDE * (0.3 + 0.7 * self.memory.trust) * real
        elif level < len(stack.pieces) - 1:
            cost = w.IMAGINED_LAYER
        else:
            cost = 1 + (w.IMAGINED - 1) * real**2
        return cost * (1 - w.PARDON if was and was.place is None else 1)

    # Where each stack belongs.

    def _to(self, site: Site | None = None, place: str | None = None) -> Array:
        """How far each stack is from the nearest that was remembered in a place, or in a kind of place."""
        chosen = [s.place == place if place else s.site is site for s in self.memory.sightings]
        return self._to_remembered[:, np.array(chosen, bool)].min(1, initial=math.inf)

    def _cost_in(self, place: Place) -> Array:
        if place.site is Site.ASIDE:
            return self._not_aside
        gaps = np.abs(self.on_board - complex(*place.centre))
        if place.site is Site.FIXED:
            width = span(place)
            excess = np.maximum(gaps - self._to_nearest_space, 2 * (gaps - 0.62 * width)).clip(0) / width
            # The slope lets a search follow a piece that went several steps.
            return np.minimum(13 * excess**1.5, w.MISPLACED + gaps / 250)
        to_own = self._to(place=place.name)
        if place.name in self.memory.homes:
            to_own = np.minimum(to_own, np.abs(self.on_board - self.memory.homes[place.name]))
            costs = np.where(to_own < NEIGHBOURS_MM, 0.3, w.TOWED)
        else:
            costs = 0.3 + np.minimum(gaps / 150, 1.2)
        occupied = any(sighting.place == place.name for sighting in self.memory.sightings)
        known = occupied or any(other.name == place.name for other in self.memory.layout)
        for index in range(len(self.stacks)):
            was = self.unmoved.get(index)
            if was and was.place == place.name:
                costs[index] = 0
            elif self.space_under(index):
                costs[index] = w.MISPLACED
            elif was and (was.site is Site.ASIDE or (was.site is Site.LOOSE and known)):
                costs[index] = w.REGROUPED + (was.site is Site.ASIDE)
            elif self._to_aside[index] < min(NEIGHBOURS_MM / 2, to_own[index]):
                costs[index] += w.TOWED
        return costs

    def _cost_aside(self, index: int) -> float:
        was, sites = self.unmoved.get(index), self._sites
        if self.space_under(index):
            return w.MISPLACED
        if self._spaces and Site.LOOSE not in sites:
            return 0.0
        if Site.ASIDE not in sites or (was and was.site is Site.LOOSE):
            return w.MISPLACED
        to_aside, to_loose = self._to_aside[index], self._to_loose[index]
        if to_aside < min(NEIGHBOURS_MM, to_loose):
            return 0.0
        if to_loose < NEIGHBOURS_MM:
            return w.MISPLACED
        # Far from everything: a new place, unless what is set aside has been moved, or was never found.
        return w.MISSED if any(s.site is Site.ASIDE for s in self.unmoved.values()) else 0.5

    def strays(self, pairs: list[tuple[Item, int]]) -> list[float]:
        """For each item and the stack taken for it, the cost of standing apart from its place, or out of sequence."""
        costs = [0.0] * len(pairs)
        groups: dict[str, list[int]] = {}
        for number, (item, _) in enumerate(pairs):
            if item.place.site is Site.LOOSE or (item.place.site is Site.FIXED and len(item.place.stacks) > 1):
                groups.setdefault(item.place.name, []).append(number)
        loose = {index for item, index in pairs if item.place.site is Site.LOOSE}
        for name, numbers in groups.items():
            place, indexes = pairs[numbers[0]][0].place, [pairs[number][1] for number in numbers]
            if len(numbers) > 1 and place.site is Site.LOOSE:
                scattered = self._scattered(name, set(indexes), loose)
                for number, index in zip(numbers, indexes, strict=True):
                    costs[number] = scattered.pop(index, 0.0)
            if len(numbers) > 1 and Matters.SEQUENCE in place.matters:
                along = (self.on_board * cmath.rect(1, -math.radians(place.frame.turn))).real
                for number, other in zip(numbers, sorted(numbers, key=lambda n: along[pairs[n][1]]), strict=True):
                    costs[number] += w.MISSED * (pairs[number][0].key != pairs[other][0].key)
        return costs

    def _scattered(self, name: str, members: set[int], loose: set[int]) -> dict[int, float]:
        """Grow the place outward from the stacks that have not moved, paying for each long reach."""
        gaps = self._gaps
        joined = {index for index in members if index in self.unmoved and self.unmoved[index].place == name}
        joined = joined or {min(members, key=lambda index: sum(gaps[index][other] for other in members))}
        waiting, costs = members - joined, {}
        while waiting:
            gap, index = min((gaps[index][other], index) for index in waiting for other in joined)
            rival = min((gaps[index][other] for other in loose - members), default=math.inf)
            costs[index] = (w.MISPLACED - w.TOWED) * min(1, max(0, (gap - 75) / 50, (gap - rival - 5) / 30))
            waiting.remove(index)
            if costs[index] < w.NOTABLE:
                joined.add(index)
        return costs


def _angle(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _middle(stack: Stack) -> complex:
    forward = stack.pieces[0].size.height_mm / 4 if stack.flat else 0
    return complex(*stack.at) + cmath.rect(forward, math.radians(stack.heading))


def _height(pieces: Sequence[Piece]) -> float:
    return base_heights(piece.size for piece in pieces)[-1] + pieces[-1].size.height_mm


def _count_in_play(layout: Layout) -> int:
    return sum(len(stack.pieces) for place in layout if place.site in IN_PLAY for stack in place.stacks)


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
