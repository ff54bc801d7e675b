"""Running the networks over a picture: all of it, or only the parts that differ from the last one."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.changes import Changes, Thumbnail
from vision.crops import Array, Axis
from vision.finder import BEST_WIDTH, StackFinder
from vision.frames import half_side
from vision.glimpses import Glimpse, StackReader
from vision.prints import Print, PrintReader, distinct_prints
from vision.scaling import Scaler
from vision.spotter import BEST_PER_MM, PrintSpotter
from vision.weeding import distinct, same_stack

_MIDDLING_MM = 21.0
_ENOUGH_FOR_SCALE = 4
_ARRIVED = 8.0
"""By how much the odds of a doubtful find rise when a stack has gone from somewhere else."""


@dataclass(frozen=True)
class Findings:
    """What the networks made of a picture, in its pixels."""

    glimpses: list[Glimpse]
    prints: list[Print]
    width: float | None
    """Of a middling piece."""
    thumbnail: Thumbnail | None
    """None with too few pieces to tell the scale by."""
    in_part: bool = False


class Looker:
    def __init__(self, folder: Path, threads: int) -> None:
        self._finder, self._stacks = StackFinder(folder, threads), StackReader(folder, threads)
        self._spotter, self._prints = PrintSpotter(folder, threads), PrintReader(folder, threads)

    def look(self, picture: Array, before: Findings | None, prints: bool) -> Findings:
        """`before` is from the same camera. Without `prints`, cards and dice are not looked for."""
        if before and before.thumbnail and (changes := Changes.between(before.thumbnail, picture)):
            return self._again(picture, before, changes, prints)
        scaler = Scaler(picture)
        glimpses = distinct(self._stacks.read(picture, self._finder.find(scaler, before.width if before else None)))
        width = float(np.median([glimpse.axis.width for glimpse in glimpses])) if glimpses else None
        known = width if len(glimpses) >= _ENOUGH_FOR_SCALE else None
        spots = self._spotter.find(scaler, known and known / _MIDDLING_MM) if prints else []
        return Findings(
            glimpses, self._prints.read(picture, spots), width, Thumbnail.of(picture, known) if known else None
        )

    def _again(self, picture: Array, before: Findings, changes: Changes, prints: bool) -> Findings:
        assert before.width
        stale = [changes.touch(glimpse.axis) for glimpse in before.glimpses]
        kept = [glimpse for glimpse, gone in zip(before.glimpses, stale, strict=True) if not gone]
        region = changes.covering(glimpse.axis for glimpse, gone in zip(before.glimpses, stale, strict=True) if gone)
        finds = []
        for left, top, right, bottom in region.boxes(before.width):
            for find in self._finder.look(Scaler(picture[top:bottom, left:right]), BEST_WIDTH / before.width):
                axis = Axis(np.add(find.axis.foot, (left, top)), np.add(find.axis.tip, (left, top)), find.axis.width)
                if region.touch(axis) and not any(same_stack(axis, glimpse.axis) for glimpse in kept):
                    finds.append(replace(find, axis=axis))
        fresh = self._stacks.read(picture, finds)
        glimpses = distinct([*kept, *fresh])
        if len(glimpses) < len(before.glimpses):
            glimpses = distinct([*kept, *map(_expected, fresh)])
        printed = self._prints_again(picture, before, changes) if prints else []
        return Findings(glimpses, printed, before.width, changes.thumbnail, in_part=True)

    def _prints_again(self, picture: Array, before: Findings, changes: Changes) -> list[Print]:
        assert before.width
        kept = [found for found in before.prints if not changes.touch(_extent(found.frame))]
        region = changes.covering(
            _extent(found.frame) for found in before.prints if changes.touch(_extent(found.frame))
        )
        spots = []
        for left, top, right, bottom in region.boxes(before.width):
            scale, corner = BEST_PER_MM * _MIDDLING_MM / before.width, np.array([(left, top), (0, 0), (0, 0)])
            for spot in self._spotter.look(Scaler(picture[top:bottom, left:right]), scale):
                if region.touch(_extent(spot.frame + corner)):
                    spots.append(replace(spot, frame=spot.frame + corner, card_px=spot.card_px + corner[0]))
        return distinct_prints([*kept, *self._prints.read(picture, spots)])


def _expected(glimpse: Glimpse) -> Glimpse:
    return replace(glimpse, real=_ARRIVED * glimpse.real / (1 + (_ARRIVED - 1) * glimpse.real))


def _extent(frame: Array) -> Axis:
    return Axis(frame[0], frame[0], 2.8 * half_side(frame))
