"""From one picture to the next: how the camera has moved, and which things stand where they stood."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from referee.scene.registration import MAY_MATCH, Registration, distinct, polished, registrations
from referee.scene.scene import Scene
from referee.scene.transform import Array, Transform, apart, distances
from referee.scene.view import View
from rules.layout import Site
from rules.table import Card, Die

_REACH_MM = 12.0
_ZOOM = (0.65, 1.5)
"""A photo of a few pieces may have mistaken every size for the next."""
_STEADY_MM = 1.5
_SAME_SPOT_MM = (3.5, 8.0)
"""From a camera that has not moved, and from one that has."""
_KNOCKED, _CARRIED = 3.0, 3.0
_PER_LANDMARK = 2.5
_BY_CHANCE = 0.5
_MOST_COST = 4.0
_A_BOARDFUL = 6
"""So many pieces show where their board has gone."""


class Motion(NamedTuple):
    transform: Transform
    """From the old reading's millimetres to the new one's."""
    stood: dict[int, int]
    """For each new find that stands where an old one stood, that one."""
    steady: bool = False
    """Whether the camera has kept still, so that what is read the same as before is no new evidence."""
    cost: float = 0.0


def motions(old: View, new: View, mounted: bool, aside: Sequence[int] = ()) -> list[Motion]:
    """The likeliest first. Empty if too little is as it was for this to be told, or to be the same table.

    The old stacks that were `aside` may all have been rearranged.
    """
    here, there, alike = old.landmarks, new.landmarks, _alike(old, new)
    still = _same_pixels(old, new)
    # Vision keeps its view only if most of the picture is as it was.
    same_view = bool(new.table.view and new.table.view == old.table.view)
    mounted = mounted or same_view
    gaps = np.where(alike > MAY_MATCH, distances(still(here), there), np.inf).min(1, initial=np.inf)
    unmoved = int((gaps < _STEADY_MM).sum())
    if unmoved >= min(len(here) / 2, 6) and (unmoved or mounted):
        return [_motion(old, new, still, steady=True)]
    found = [polished(still, here, there, alike, _REACH_MM)]
    if found[0].support < 0.7 * len(here):
        found += registrations(here, there, alike, _REACH_MM, _ZOOM)
        if aside and max(each.support for each in found) < 0.7 * len(here):
            by_play = registrations(np.delete(here, aside), there, np.delete(alike, aside, 0), _REACH_MM, _ZOOM)
            found += [polished(each.transform, here, there, alike, _REACH_MM) for each in by_play]
        found = distinct(found, here, _REACH_MM)
    if mounted and unmoved >= 3:  # A bank that has been moved across the table can look like the camera's going round.
        found = [each for each in found if apart(each.transform.turn, 0) < 30]
    in_play, support = len(here) - len(aside), max((each.support for each in found), default=0)
    if same_view and support < len(here) / 2:  # A knock would have left most things as they lay.
        return [_motion(old, new, still, steady=True)]
    if len(here) >= 6 and support < max(2.5, in_play / 5):
        return [_motion(old, new, still, steady=True)] if mounted and not in_play else []
    costs = [(_oddness(each, mounted) - _evidence(each.scores, aside), each.transform, False) for each in found]
    if mounted or unmoved >= 3:
        costs.append((-_evidence(gaps < _STEADY_MM, aside), still, True))
    costs.sort(key=lambda each: each[0])
    above = ((cost - costs[0][0], transform, steady) for cost, transform, steady in costs[:3])
    return [_motion(old, new, way, steady)._replace(cost=cost) for cost, way, steady in above if cost < _MOST_COST]


def with_the_board(before: Scene, view: View, found: list[Motion]) -> list[Motion]:
    """Others that suit the pieces on a board better. It may have been slid, or a rearranged bank may mislead."""
    spaces = {place.name for place in before.layout if place.site is Site.FIXED}
    on_it = [index for index, role in enumerate(before.roles[: len(before.view.table.stacks)]) if role.place in spaces]

    def in_place(motion: Motion) -> int:
        tops = ((view.finds[new].pieces[-1], old) for new, old in motion.stood.items() if old in on_it)
        return sum(top == before.view.finds[old].pieces[-1] for top, old in tops)

    most = max(map(in_place, found), default=len(on_it))
    if most >= 0.6 * len(on_it):
        return []
    unchanged = found[0].steady and view.has_the_marks_of(before.view)
    boards = view.board(before.layout).by_marks if before.marked and not unchanged else []
    ways = [(cost, before.board.back.then(board)) for cost, board in boards]
    if not ways and len(on_it) >= _A_BOARDFUL:
        fits = registrations(
            before.view.landmarks[on_it], view.landmarks, _alike(before.view, view)[on_it], _REACH_MM, _ZOOM
        )
        ways = [(0.0, each.transform) for each in fits[:1]]
    others = (carried_by(before.view, view, transform, cost + _KNOCKED) for cost, transform in ways)
    return sorted((way for way in others if in_place(way) > most), key=lambda way: -in_place(way))[:2]


def carried_by(old: View, new: View, transform: Transform, cost: float) -> Motion:
    return _motion(old, new, transform, steady=False)._replace(cost=cost)


def standing_still(view: View) -> Motion:
    return Motion(Transform(), {index: index for index in range(len(view.finds))}, steady=True)


def _same_pixels(old: View, new: View) -> Transform:
    """Each reading has a plane of its own, so even a camera that has not moved needs one."""
    if old.table.view == new.table.view or not (old.table.view and new.table.view):
        return Transform()
    return Transform(cv2.findHomography(np.array(old.table.view), np.array(new.table.view))[0])


def _evidence(scores: Array, aside: Sequence[int]) -> float:
    """A bank is so crowded that, if it has been rearranged, some wrong motion will fit much of it."""
    by_chance = min(scores[[*aside]].sum(), _BY_CHANCE * len(aside))
    return float(_PER_LANDMARK * (scores.sum() - by_chance))


def _oddness(found: Registration, mounted: bool) -> float:
    """Every picture is aimed at about the middle of the game."""
    transform = found.transform
    cost = (abs(transform(0j)) / 90) ** 2 / 2 + (math.log(abs(transform.spin)) / 0.15) ** 2 / 2
    return min(cost, 8) + mounted * (_KNOCKED + _CARRIED * (apart(transform.turn, 0) > 30))


def _motion(old: View, new: View, transform: Transform, steady: bool) -> Motion:
    gaps = distances(new.middles, transform(old.middles))
    # A faint find may lie over a sure one.
    gaps += np.not_equal.outer(*(np.arange(len(view.finds)) < len(view.table.stacks) for view in (new, old)))
    nearest = enumerate(gaps.argmin(1)) if gaps.size else ()
    limit = _SAME_SPOT_MM[not steady]
    return Motion(transform, {j: int(i) for j, i in nearest if gaps[j, i] < limit and gaps[:, i].argmin() == j}, steady)


def _alike(old: View, new: View) -> Array:
    """For each of the old things and each of the new."""
    ours, theirs = ([(*stack.pieces[-1], stack.flat) for stack in view.table.stacks] for view in (old, new))
    same = np.array(ours, object).reshape(-1, 1, 3) == np.array(theirs, object).reshape(-1, 3)
    alike = np.zeros((len(old.things), len(new.things)))
    alike[: len(ours), : len(theirs)] = (0.15 + same @ (0.55, 0.3, 0)) ** 1.5 * np.where(same[..., 2], 1, 0.4)
    for row, one in enumerate(old.things[len(ours) :], len(ours)):
        alike[row, len(theirs) :] = [_likeness(one, other) for other in new.things[len(theirs) :]]
    return alike


def _likeness(one: object, other: object) -> float:
    """Of cards and dice."""
    if isinstance(one, Card) and isinstance(other, Card):
        return 1.0 if one.rank and (one.rank, one.suit) == (other.rank, other.suit) else 0.25
    return float(isinstance(one, Die) and str(one) == str(other))
