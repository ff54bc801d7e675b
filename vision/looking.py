"""Running the networks over a picture: all of it, or only the parts that differ from the last one."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.camera import Camera
from vision.changes import Changes, Thumbnail
from vision.crops import Array, Axis
from vision.finder import BEST_WIDTH, Find, StackFinder
from vision.frames import half_side
from vision.glimpses import Glimpse, StackReader
from vision.hidden import Hidden
from vision.prints import Print, PrintReader, distinct_prints
from vision.scaling import Scaler
from vision.second_look import arrivals, still_there, untouched
from vision.spotter import BEST_PER_MM, PrintSpotter
from vision.towers import parted, recounted
from vision.weeding import distinct, same_stack

_MIDDLING_MM = 21.0
_ENOUGH_FOR_SCALE = 4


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
    camera: Camera | None = None
    """Once it has been fitted to them."""


class Looker:
    def __init__(self, folder: Path, threads: int) -> None:
        self._finder, self._stacks = StackFinder(folder, threads), StackReader(folder, threads)
        self._spotter, self._prints = PrintSpotter(folder, threads), PrintReader(folder, threads)

    def look(self, picture: Array, before: Findings | None, prints: bool, hidden: Hidden | None = None) -> Findings:
        """`before` is from the same camera. Without `prints`, cards and dice are not looked for."""
        if before and before.thumbnail and (changes := Changes.between(before.thumbnail, picture, hidden)):
            found = self._again(picture, before, changes, prints)
        else:
            found = self._afresh(picture, before, prints)
        return _as_it_was_under(hidden, found, before) if hidden else found

    def _afresh(self, picture: Array, before: Findings | None, prints: bool) -> Findings:
        scaler = Scaler(picture)
        glimpses = distinct(self._read(picture, self._finder.find(scaler, before.width if before else None)))
        glimpses += still_there(self._stacks, picture, before.glimpses if before else (), glimpses)
        width = float(np.median([glimpse.axis.width for glimpse in glimpses])) if glimpses else None
        known = width if len(glimpses) >= _ENOUGH_FOR_SCALE else None
        spots = self._spotter.find(scaler, known and known / _MIDDLING_MM) if prints else []
        return Findings(
            glimpses, self._prints.read(picture, spots), width, Thumbnail.of(picture, known) if known else None
        )

    def _read(self, picture: Array, finds: list[Find]) -> list[Glimpse]:
        return parted(self._stacks, picture, self._stacks.read(picture, finds))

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
        glimpses = distinct([*kept, *(recounted(each, before.glimpses) for each in self._read(picture, finds))])
        glimpses += untouched(self._stacks, picture, changes, before.glimpses, glimpses)
        if before.camera:
            glimpses += arrivals(self._stacks, picture, changes, before.camera, before.glimpses, glimpses)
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


def _as_it_was_under(hidden: Hidden, found: Findings, before: Findings | None) -> Findings:
    """A hand is no evidence that anything has gone, and a piece in the hand has not been played."""
    glimpses = [glimpse for glimpse in found.glimpses if not hidden.covers(glimpse.axis)]
    prints = [each for each in found.prints if not hidden.holds(each.frame[0])]
    if before:
        under = [glimpse for glimpse in before.glimpses if hidden.covers(glimpse.axis)]
        glimpses = [*under, *(g for g in glimpses if not any(same_stack(g.axis, old.axis) for old in under))]
        prints += [each for each in before.prints if hidden.holds(each.frame[0])]
    return replace(found, glimpses=glimpses, prints=prints)


def _extent(frame: Array) -> Axis:
    return Axis(frame[0], frame[0], 2.8 * half_side(frame))
