"""The table as it was last agreed, and carrying that over to a new reading, whose frame has drifted."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from referee.search.alignment import Array, Transform, points, register
from rules.layout import Layout, Site
from rules.table import Stack, Table

_REACH_MM = 12.0
_LEAP_MM, _ENOUGH_FOR_A_LEAP = 150.0, 6
_UNMOVED_MM = (2.5, 7.0)
"""The least and most that a stack may seem to shift without having been touched, by how steady the readings are."""


class Sighting(NamedTuple):
    """A stack that the camera saw, and what it was agreed to be."""

    stack: Stack
    place: str | None
    site: Site | None
    """None, with no place, for something that was no part of the game."""
    misreadings: Mapping[Hashable, float] = {}
    """For each thing that it was agreed to be, how much surprise to overlook if it is misread again."""


@dataclass(frozen=True)
class Memory:
    layout: Layout
    board: Transform
    """From the layout's millimetres to the reading's."""
    sightings: tuple[Sighting, ...]
    spots: Array = field(compare=False)
    """Where each sighting is."""
    unseen: Counter[Hashable] = field(default_factory=Counter)
    """What the layout has and the camera did not show."""
    homes: Mapping[str, complex] = field(default_factory=dict)
    """Where each loose place was when it last held anything, in the layout's millimetres."""
    trust: float = 0.6
    """From 0 to 1, how well the pieces set aside have been read."""
    took: frozenset[int | None] = frozenset()
    """The owners of supplies from which a piece had just gone missing. They may have played it unseen."""


class Recall(NamedTuple):
    """A memory in the frame of a new reading."""

    memory: Memory
    unmoved: dict[int, Sighting]
    """By the index of each stack that stands exactly where one stood."""


def recall(memory: Memory, table: Table) -> Recall | None:
    """None if too little is where it was to tell how the view has moved."""
    seen = points(stack.at for stack in table.stacks)
    tops = [(stack.pieces[-1], stack.flat) for stack in table.stacks]
    alike = np.array(
        [
            [
                (0.05 + 0.6 * (top.colour == was.pieces[-1].colour) + 0.35 * (top.size == was.pieces[-1].size))
                * (1 if flat == was.flat else 0.3)
                for top, flat in tops
            ]
            for was in (sighting.stack for sighting in memory.sightings)
        ]
    )
    drift, pairs = register(memory.spots, seen, alike**2, _REACH_MM, (0.65, 1.5), 60)
    if len(pairs) < _ENOUGH_FOR_A_LEAP and abs(drift(0j)) > _LEAP_MM:
        # A few pieces that were moved together look just like a camera that has leapt.
        drift, pairs = register(memory.spots, seen, alike**2, _REACH_MM, (0.65, 1.5), 60, inertia=math.inf)
    elif len(memory.spots) >= 6 and len(pairs) < max(3, len(memory.spots) / 4):
        return None
    spots = drift(memory.spots)
    gaps = {new: abs(seen[new] - spots[old]) for new, old in pairs.items()}
    limit = float(np.clip(3 * np.median([*gaps.values()] or [math.inf]), *_UNMOVED_MM))
    unmoved = {new: memory.sightings[pairs[new]] for new, gap in gaps.items() if gap <= limit}
    return Recall(replace(memory, board=memory.board.then(drift), spots=spots), unmoved)
