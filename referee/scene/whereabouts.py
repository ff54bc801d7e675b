"""Which place each find may belong to, judged only by where it stands. Costs are minus the log of a chance."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from referee.scene.scene import ASIDE, Role, Scene
from referee.scene.transform import Array, distances, points
from rules.appearance import Item, span
from rules.layout import Layout, Matters, Place, Site

MISPLACED = 11.0
"""The most that being in the wrong place costs. It is less than a stack missed and another imagined."""
_SLOPPINESS, _SLOPPIEST_MM = 0.2, 9.0
"""How far from the middle of a space players put a piece, in its widths, and at most."""
_TOGETHER_MM, _TOUCHING_MM = 45.0, 32.0
_SMALL_SPACE_MM = 40.0
_A_FEW, _A_BANK = 3, 9
"""Play never puts down as many together as a bank has, so such a heap is one wherever it is."""
_TOWED = 1.2
FIDDLED = 0.8
"""A stack is put down among those that are aside."""
_STRAYED = 8.5
"""A stack is set aside far from all else that is."""
_REGROUPED = 4.0
_OTHER_SIDE = 3.5
_AREA_MOVED = 6.0
_BESIDE_THE_BANK = 2.0
"""An area is begun there."""
_IN_THE_BANK = 2.0
"""A piece in play stands among those aside, and lies as they do: for each of its first two neighbours."""
_OUT_OF_ORDER = 5.0


class Whereabouts:
    """`spots` are the finds in the layout's millimetres, and `roles` what stood on those spots before.

    If that has been `corrected`, a group may have been taken to be in the wrong place.
    """

    def __init__(
        self,
        before: Scene,
        expected: Layout,
        spots: Array,
        flat: Array,
        roles: Sequence[Role | None],
        found: bool,
        steady: bool,
        corrected: bool,
    ) -> None:
        self._flat, self._corrected = flat, corrected
        self._before, self.spots, self._roles, self._steady = before, spots, roles, steady
        self._apart, self._new = distances(spots, spots), np.array([role is None for role in roles], bool)
        self._gaps = self._apart.tolist()
        self._spaces = [place for place in expected if place.site is Site.FIXED]
        self._to_spaces = distances(spots, points(place.centre for place in self._spaces)) + (0 if found else 1e4)
        self._to_space = self._to_spaces.min(1, initial=math.inf)
        nearest = [self._spaces[index] for index in self._to_spaces.argmin(1)] if self._to_spaces.size else []
        self._beyond = np.full(len(spots), math.inf)
        """How far each find is past the edge of the nearest space, in widths of a small one."""
        if found and nearest:
            self._beyond = np.array([_beyond(place, spot) for place, spot in zip(nearest, spots, strict=True)])
        self.spaces = [nearest[n] if off < 0.25 else None for n, off in enumerate(self._beyond)]
        """The one that each find is on."""
        self._to = {name: distances(spots, at).min(1, initial=math.inf) for name, at in before.spots.items()}
        self._to_any = np.min([np.full(len(spots), math.inf), *self._to.values()], axis=0)
        self._to_aside = self._to.get(ASIDE, np.full(len(spots), math.inf))
        self._stayed_aside = {index for index, role in enumerate(roles) if role and role.place == ASIDE}
        self.aside = self._cost_aside(flat)

    def _cost_aside(self, flat: Array) -> Array:
        """Of each find being set aside."""
        kept = np.isin(range(len(self.spots)), [*self._stayed_aside])
        if self._spaces:
            on_the_board = np.clip((0.45 - self._beyond) / 0.35, 0, 1)
            in_a_heap = (self._apart[:, kept | (on_the_board == 0)] < _TOGETHER_MM).any(1)
            return 2 * MISPLACED * on_the_board * ~((kept | in_a_heap) & (on_the_board < 1))
        to_aside = self._to_aside
        left = distances(self._before.spots.get(ASIDE, self.spots[:0]), self.spots).min(1, initial=math.inf) > 20
        tidied = (self._heaps >= _A_FEW) & (left.sum() >= max(_A_FEW, 0.4 * len(left)))
        elsewhere = np.where(tidied, 0.5, _STRAYED)
        strayed = np.minimum(_reach(to_aside) + FIDDLED * self._new * self._steady, elsewhere)
        costs = np.maximum(strayed, 2 * self._trespass(to_aside))
        # Where the bank is kept upright, a piece that lies beside it is more likely a ship.
        poses = [self._before.view.finds[n].flat for n, role in enumerate(self._before.roles) if role.place == ASIDE]
        costs = costs + flat * ~tidied * max(0, math.log((len(poses) + 2) / (2 * sum(poses) + 2)))
        return np.select([kept, self._heaps >= _A_BANK], [0, 0.5], costs)

    @cached_property
    def _heaps(self) -> Array:
        """For each find, how many have just been put down together with it."""
        _, heaps = connected_components((self._apart < _TOGETHER_MM) & np.outer(self._new, self._new))
        return np.bincount(heaps)[heaps]

    def _trespass(self, to_own: Array) -> Array:
        """For standing close by one place, and being taken for part of another."""
        nearer = np.clip((np.minimum(to_own, 1e3) - np.minimum(self._to_any, 1e3) - 8) / 35, 0, 1)
        return MISPLACED * nearer * np.clip((1.5 * _TOGETHER_MM - self._to_any) / 25, 0, 1)

    def cost_in(self, place: Place) -> Array:
        gaps = np.abs(self.spots - complex(*place.centre))
        if place.site is Site.FIXED:
            spread = min(_SLOPPINESS * span(place), _SLOPPIEST_MM)
            off = (gaps - np.minimum(self._to_space, gaps)) * min(span(place), _TOGETHER_MM) / (2 * spread**2)
            # The slope lets a search follow a piece that went several steps.
            beyond = np.where(gaps <= self._to_space + 1e-6, self._beyond, gaps / span(place) - 0.5)
            return np.minimum(off + np.maximum(beyond - 0.1, 0) ** 2 * 40, MISPLACED + gaps / 250)
        to_own = self._to.get(place.name)
        if place.stays:
            far = self._cost_unused(place) if to_own is None else _reach(to_own)
            near = self._trespass(to_own if to_own is not None else gaps + 1e3)
            if to_own is None:
                begun = np.minimum(near, _BESIDE_THE_BANK / max(1, len(place.pieces)))
                near = np.where(self._to_aside <= self._to_any, begun + (far - 0.5) * bool(place.owner), near)
            costs = np.maximum(np.minimum(far, _AREA_MOVED), near)
        else:
            costs = np.full(len(gaps), 0.3) if to_own is None else np.minimum(_reach(to_own), _TOWED)
        for index, role in enumerate(self._roles):
            if role and role.place is not None:
                costs[index] = 0 if role.place == place.name else max(costs[index], self._regrouped(role, place))
        unsettled = self._corrected | (self._new & (self._to_aside < (math.inf if to_own is None else to_own)))
        return costs + unsettled * self._cost_in_the_bank

    @cached_property
    def _cost_in_the_bank(self) -> Array:
        bank = [*self._stayed_aside]
        gaps, alike = self._apart[:, bank], np.equal.outer(self._flat, self._flat[bank])
        neighbours = (gaps > 0) * alike * np.clip((_TOUCHING_MM + 10 - gaps) / 8, 0, 1)
        return _IN_THE_BANK * np.minimum(neighbours.sum(1), 2)

    def _cost_unused(self, area: Place) -> Array:
        """Until something is put in it, a player's area is anywhere on their side, and a shared one near the middle."""
        if not area.owner:
            return 0.5 + (np.abs(self.spots) / 120) ** 2 / 2
        toward = (self.spots * complex(*area.centre).conjugate()).real / abs(complex(*area.centre))
        return 0.5 + np.minimum(np.logaddexp(0, (20 - toward) / 30), _OTHER_SIDE) / max(1, len(area.pieces))

    def _regrouped(self, role: Role, place: Place) -> float:
        """A stack has not moved, and is taken to be in another place. A tower may only have been given a new name."""
        renamed = role.place != ASIDE and place.name not in self._before.spots and not place.stays
        return _TOWED if renamed else _REGROUPED

    def strays(self, pairs: Sequence[tuple[Item, int]]) -> list[float]:
        """For each item and the find taken for it, the cost of standing apart from its group, or out of sequence."""
        costs = [0.0] * len(pairs)
        groups: dict[str, list[int]] = {}
        for number, (item, _) in enumerate(pairs):
            if item.place.site is Site.LOOSE:
                groups.setdefault(item.place.name, []).append(number)
        loose = {index for item, index in pairs if item.place.site is Site.LOOSE}
        for name, numbers in groups.items():
            place, finds = pairs[numbers[0]][0].place, [pairs[number][1] for number in numbers]
            if len(numbers) == 1:
                costs[numbers[0]] = self._among_others(place, finds[0], loose)
                continue
            scattered = self._scattered(name, set(finds), loose | self._stayed_aside)
            for number, index in zip(numbers, finds, strict=True):
                costs[number] = scattered.pop(index, 0.0)
            if Matters.SEQUENCE in place.matters:
                along = self.along(place)
                for number, other in zip(numbers, sorted(numbers, key=lambda n: along[pairs[n][1]]), strict=True):
                    costs[number] += _OUT_OF_ORDER * (pairs[number][0].key != pairs[other][0].key)
        return costs

    def left_out(self, aside: Iterable[int], in_play: list[int]) -> dict[int, float]:
        """For each new find that is taken to be aside, the cost of its standing among pieces in play."""
        loose = aside if in_play and not self._spaces else ()
        new = [index for index in loose if self._new[index] and self._heaps[index] < _A_BANK]
        gaps = {index: min(self._gaps[index][other] for other in in_play) for index in new}
        near = (index for index, gap in gaps.items() if gap < min(_TOGETHER_MM, self._to_aside[index]))
        return {index: _AREA_MOVED - self.aside[index] for index in near if self.aside[index] < _AREA_MOVED}

    def is_among(self, index: int, others: Iterable[int]) -> bool:
        return any(self._gaps[index][other] < _TOGETHER_MM for other in others)

    def is_over_the_edge(self, index: int) -> bool:
        """Whether a find is taken to be on a space, though its middle is just outside the board."""
        if not (space := self.spaces[index]) or self._beyond[index] <= 0:
            return False
        hull, spot = cv2.convexHull(np.array([place.centre for place in self._spaces], np.float32)), self.spots[index]
        return cv2.pointPolygonTest(hull, (spot.real, spot.imag), measureDist=True) < -span(space) / 2

    def spaces_near(self, finds: list[int]) -> set[str]:
        """Those that any of these finds may be on."""
        near = self._to_spaces[finds] < np.minimum(self._to_space[finds, None] * 1.5 + 12, 90)
        return {self._spaces[index].name for index in np.flatnonzero(near.any(0))}

    def groups_near(self, finds: list[int]) -> set[str]:
        return {name for name, gaps in self._to.items() if (gaps[finds] < 1.5 * _TOGETHER_MM).any()}

    def along(self, place: Place) -> Array:
        return (self.spots * cmath.rect(1, -math.radians(place.frame.turn))).real

    def _among_others(self, group: Place, index: int, loose: set[int]) -> float:
        """All that shows of a group is one stack, which has been put down as if it were part of another group."""
        if group.stays or len(group.stacks) == 1 or ((role := self._roles[index]) and role.place == group.name):
            return 0.0
        gap = min((self._gaps[index][other] for other in loose - {index}), default=math.inf)
        return _REGROUPED * min(1, max(0, (_TOGETHER_MM - gap) / 10))

    def _scattered(self, name: str, members: set[int], loose: set[int]) -> dict[int, float]:
        """Grow a group outward from the stacks that have not moved, paying for each long reach."""
        gaps = self._gaps
        joined = {index for index in members if (role := self._roles[index]) and role.place == name}
        joined = joined or {min(members, key=lambda index: sum(gaps[index][other] for other in members))}
        waiting, costs = members - joined, {}
        while waiting:
            gap, index = min((gaps[index][other], index) for index in waiting for other in joined)
            rival = min((gaps[index][other] for other in loose - members), default=math.inf)
            costs[index] = (MISPLACED - _TOWED) * min(1, max(0, (gap - 80) / 50, (gap - rival - 5) / 30))
            waiting.remove(index)
            joined |= {index} if costs[index] < _REGROUPED else set()
        return costs

    def nearest(self, index: int, places: Mapping[str, Place]) -> Place | None:
        """The area that a find is likeliest to be in, in a game where each has its own."""
        areas = [place for place in places.values() if place.stays]
        return min(areas, key=lambda place: float(self.cost_in(place)[index]), default=None)


def _beyond(space: Place, spot: complex) -> float:
    width = span(space)
    off = abs(spot - complex(*space.centre)) - width / 2
    if space.outline and off > 0:  # It may be in a corner.
        outline = np.array(space.outline, np.float32)
        off = min(off, -cv2.pointPolygonTest(outline, space.frame.from_table((spot.real, spot.imag)), measureDist=True))
    return off / min(width, _SMALL_SPACE_MM)


def _reach(gaps: Array) -> Array:
    return (np.maximum(gaps - _TOGETHER_MM, 0) / 15) ** 2 / 2
