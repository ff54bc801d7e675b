"""Several photos of one table, taken from anywhere around it: which stack is which?"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from rules.table import Stack, Table

_REACH_MM = 18.0
_UNLIKE = 12.0
"""The surprise, for each piece, of two stacks that have nothing in common."""
_TRIED_PAIRS = 40
_LARGEST_ZOOM = 1.45
"""A photo of a few pieces may have mistaken every size for the next."""

Points = NDArray[np.complex128]
"""Complex, so that one multiplication both turns and scales."""


@dataclass(frozen=True)
class Spot:
    """One place on the table, and what each photo that shows a stack there made of it."""

    views: Mapping[int, Stack]
    """By photo, all placed as in the first one."""

    @property
    def stack(self) -> Stack:
        return next(iter(self.views.values()))


def merge(tables: Sequence[Table]) -> tuple[list[Spot], list[int]]:
    """The first table's stacks in order, then those that only others show; and the photos that do not fit."""
    spots: list[Spot] = []
    strangers = []
    for photo, table in enumerate(tables):
        stacks = [replace(stack, odds=stack.chances) for stack in table.stacks]
        if stacks and not spots:
            spots = [Spot({photo: stack}) for stack in stacks]
        elif aligned := _align([spot.stack for spot in spots], stacks):
            for stack, partner in aligned:
                if partner is None:
                    spots.append(Spot({photo: stack}))
                else:
                    spots[partner] = Spot({**spots[partner].views, photo: stack})
        else:
            strangers.append(photo)
    return spots, strangers


def _align(known: Sequence[Stack], seen: Sequence[Stack]) -> list[tuple[Stack, int | None]]:
    """Each seen stack, moved into the known ones' frame, with its partner. Empty if too few agree."""
    if not seen:
        return []
    here, there = _points(known), _points(seen)
    unlike = np.array([[stack.surprise(other.pieces) / len(other.pieces) for other in known] for stack in seen])
    likeness = 1 - 0.8 * np.minimum(unlike / _UNLIKE * 2, 1)

    def fit(motion: tuple[complex, complex]) -> NDArray[np.float64]:
        gaps = np.abs((motion[0] * there + motion[1])[:, None] - here)
        return likeness * np.maximum(1 - (gaps / _REACH_MM) ** 2, 0)

    def partners(motion: tuple[complex, complex]) -> dict[int, int]:
        fits = fit(motion)
        return {int(a): int(b) for a, b in zip(*linear_sum_assignment(-fits), strict=True) if fits[a, b] > 0}

    motion = max(_motions(here, there, unlike), key=lambda motion: fit(motion).max(axis=1).sum())
    pairs = partners(motion)
    if len(pairs) > 2:
        terms = np.stack([there[list(pairs)], np.ones(len(pairs))], axis=1)
        turn, shift = np.linalg.lstsq(terms, here[list(pairs.values())], rcond=None)[0]
        pairs = partners(motion := (turn, shift))
    fewest = min(len(known), len(seen))
    if sum(likeness[pair] for pair in pairs.items()) < max(0.45 * fewest, 0.7 * min(fewest, 3)):
        return []
    turn, shift = motion
    degrees = float(np.degrees(np.angle(turn)))
    return [
        (replace(stack, at=(at.real, at.imag), heading=(stack.heading + degrees) % 360), pairs.get(index))
        for index, (stack, at) in enumerate(zip(seen, (turn * there + shift).tolist(), strict=True))
    ]


def _motions(here: Points, there: Points, unlike: NDArray[np.float64]) -> list[tuple[complex, complex]]:
    """The turns and shifts that bring one or two pairs of look-alikes together. Rare looks are tried first."""
    alike = unlike < unlike.min(axis=1, keepdims=True) + 1
    pairs = sorted(zip(*np.nonzero(alike), strict=True), key=lambda pair: (alike[pair[0]].sum(), unlike[pair]))
    del pairs[_TRIED_PAIRS:]
    motions = [(1 + 0j, here[b] - there[a]) for a, b in pairs]
    for (a, b), (c, d) in itertools.combinations(pairs, 2):
        if there[a] != there[c]:
            turn = (here[b] - here[d]) / (there[a] - there[c])
            if 1 / _LARGEST_ZOOM < abs(turn) < _LARGEST_ZOOM:
                motions.append((turn, here[b] - turn * there[a]))
    return motions


def _points(stacks: Sequence[Stack]) -> Points:
    return np.array([complex(*stack.at) for stack in stacks])
