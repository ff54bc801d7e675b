"""A game as a camera films it: hands reach in between the settled tables, lamps flicker, and tripods get knocked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from rules.table import Point, Table
from simulator.stage import Stage
from simulator.tracer import Array
from simulator.webcam import Webcam

FPS = 5
FRAMES_A_SCENE = 10
"""Hands for the first few, and then the table at rest."""

_REACHING = 3
_MISHAPS = 0.08


def film(stage: Stage, tables: Sequence[Table], rng: Random) -> Iterator[Array]:
    mounted, webcam = stage, Webcam(stage.viewpoint.size, rng.getrandbits(32))
    for before, table in zip([tables[0], *tables], tables, strict=False):
        if rng.random() < _MISHAPS:
            seed = rng.getrandbits(32)
            stage = (
                stage.relit(seed) if rng.random() < 0.5 else replace(stage, viewpoint=mounted.bumped(seed).viewpoint)
            )
        lifted, placed = _differing(before, table), _differing(table, before)
        # The piece is in the hand, and so nowhere, half-way through.
        between = replace(before, stacks=tuple(stack for stack in before.stacks if stack in table.stacks))
        for shown, at in zip((before, between, table), (lifted, placed, placed), strict=True):
            hand = at[0] + rng.uniform(-15, 15), at[1] + rng.uniform(-15, 15)
            yield webcam.frame(stage.photograph(shown, [hand]).picture)
        still = stage.photograph(table).picture
        for _ in range(FRAMES_A_SCENE - _REACHING):
            yield webcam.frame(still)


def _differing(table: Table, other: Table) -> Point:
    return next((stack.at for stack in table.stacks if stack not in other.stacks), (0.0, 0.0))
