"""Which place each stack of a reading may belong to, judged only by where it stands."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from referee.search import weights as w
from referee.search.alignment import Array, distances, points
from referee.search.memory import Recall
from rules.appearance import Item, span
from rules.layout import Matters, Place, Site
from rules.pieces import Piece, base_heights
from rules.table import Stack, Table

NEIGHBOURS_MM = 65.0
"""Stacks this close are taken to be together."""
IN_LINE_MM = 16.0
_SLOPPIEST_MM = 45.0
"""Players are no less careful about a line for the spaces being larger than this, as cards are."""


class Whereabouts:
    """Stacks are named by their index in the reading."""

    def __init__(self, table: Table, recalled: Recall) -> None:
        self.stacks = table.stacks
        self._to_view = 1j / table.away
        self.memory, self.unmoved = recalled
        self.middles = np.array([_middle(stack) for stack in self.stacks], complex)
        self.on_board = self.memory.board.back(self.middles)
        self._gaps = distances(self.middles, self.middles).tolist()

        self._heights = np.array([0 if stack.flat else _height(stack.pieces) for stack in self.stacks])

        self._spaces = [place for place in self.memory.layout if place.site is Site.FIXED]
        self._to_spaces = distances(self.on_board, points(place.centre for place in self._spaces))
        self._to_nearest_space = self._to_spaces.min(1, initial=math.inf)
        self._nearest_space = self.on_board.copy()
        self._under: list[Place | None] = [None] * len(self.stacks)
        for index, nearest in enumerate(self._to_spaces.argmin(1) if self._spaces else ()):
            self._nearest_space[index] = complex(*self._spaces[nearest].centre)
            if self._to_nearest_space[index] < 0.75 * span(self._spaces[nearest]):
                self._under[index] = self._spaces[nearest]
        self._to_remembered = distances(points(stack.at for stack in self.stacks), self.memory.spots)
        self._to_loose, self._to_aside = (self._to(site=site) for site in (Site.LOOSE, Site.ASIDE))
        self._sites = {place.site for place in self.memory.layout}
        self._not_aside = np.array([self._cost_aside(index) for index in range(len(self.stacks))])

    def space_under(self, index: int) -> Place | None:
        return self._under[index]

    def in_play(self, index: int) -> bool:
        return bool(self._not_aside[index] >= w.NOTABLE)

    def between_spaces(self, index: int) -> bool:
        space = self._under[index]
        return bool(space and np.ptp(np.sort(self._to_spaces[index])[:2]) < span(space) / 4)

    def disturbed(self, place: Place) -> bool:
        """Whether anything has been put down or built on, in or near a place."""
        near = np.minimum(self._to(place=place.name), abs(self.on_board - complex(*place.centre))) < place.width / 2
        return any(
            index not in self.unmoved or len(self.stacks[index].pieces) > 1 for index in np.flatnonzero(near).tolist()
        )

    def hiding(self, spot: complex) -> set[int]:
        """What stands between a spot and the camera, tall enough to cover part of what is there."""
        behind = (spot - self.middles) * self._to_view
        covers = (abs(behind.real) < IN_LINE_MM) & (behind.imag > 12) & (behind.imag < self._heights)
        return set(np.flatnonzero(covers).tolist())

    def masks(self, front: str | None, back: str | None) -> bool:
        """Whether a tower on one space is in line with another space, and so may seem to hold what stands there."""
        spots = (self.memory.board(complex(*place.centre)) for place in self._spaces if place.name == back)
        towers = (index for spot in spots for index in self.hiding(spot) if len(self.stacks[index].pieces) > 1)
        return any(space and space.name == front for space in map(self.space_under, towers))

    def overlaps(self, index: int) -> bool:
        """Whether a stack is in line with another, so that the camera may have run the two together."""
        behind = (self.memory.spots - self.middles[index]) * self._to_view
        covers = (abs(behind.real) < IN_LINE_MM) & (behind.imag > 12) & (behind.imag < self._heights[index])
        return bool(covers.any() or self.hiding(self.middles[index]))

    def _to(self, site: Site | None = None, place: str | None = None) -> Array:
        """How far each stack is from the nearest that was remembered in a place, or in a kind of place."""
        chosen = [s.place == place if place else s.site is site for s in self.memory.sightings]
        return self._to_remembered[:, np.array(chosen, bool)].min(1, initial=math.inf)

    def cost_in(self, place: Place) -> Array:
        if place.site is Site.ASIDE:
            return self._not_aside
        gaps = np.abs(self.on_board - complex(*place.centre))
        if place.site is Site.FIXED:
            width = span(place)
            spacing = np.abs(self._nearest_space - complex(*place.centre)).clip(width / 2, width)
            beyond = (gaps - self._to_nearest_space) / spacing.clip(max=_SLOPPIEST_MM)
            excess = np.maximum(beyond, 2 * (gaps / width - 0.62)).clip(0)
            # The slope lets a search follow a piece that went several steps.
            return np.minimum(13 * excess**1.5, w.MISPLACED + gaps / 250)
        to_own = self._to(place=place.name)
        if place.name in self.memory.homes:
            to_own = np.minimum(to_own, np.abs(self.on_board - self.memory.homes[place.name]))
            costs = np.where(to_own < NEIGHBOURS_MM, 0.3, w.TOWED)
        else:
            costs = 0.3 + np.minimum(gaps / 150, 1.2)
        known = any(other.name == place.name for other in self.memory.layout)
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
        return np.maximum(costs, self._trespass(place)) if place.stays else costs

    def _trespass(self, area: Place) -> Array:
        """An area that stays put cannot have been towed to where another is, or the bank."""

        def gaps(place: Place) -> Array:
            return np.minimum(self._to(place=place.name), np.abs(self.on_board - self._home(place)))

        nearest = np.min([self._to_aside, *(gaps(p) for p in (area, *self.memory.layout) if p.stays)], axis=0)
        return w.MISPLACED * ((gaps(area) - nearest - 10) / 50).clip(0, 1)

    def _home(self, area: Place) -> complex:
        return self.memory.homes.get(area.name, complex(*area.centre))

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
        areas = (self._home(place) for place in self.memory.layout if place.stays)
        if min([to_loose, *(abs(self.on_board[index] - home) for home in areas)]) < NEIGHBOURS_MM:
            return w.MISPLACED
        # Far from everything: a new place, unless what is set aside has been moved, or was never found.
        return w.STRAYED if any(s.site is Site.ASIDE for s in self.unmoved.values()) else 0.5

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
            if len(numbers) > 1 and place.site is Site.LOOSE and not place.stays:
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


def _middle(stack: Stack) -> complex:
    forward = stack.pieces[0].size.height_mm / 4 if stack.flat else 0
    return complex(*stack.at) + cmath.rect(forward, math.radians(stack.heading))


def _height(pieces: Sequence[Piece]) -> float:
    return base_heights(piece.size for piece in pieces)[-1] + pieces[-1].size.height_mm
