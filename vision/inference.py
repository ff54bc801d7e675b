"""Running the networks over a picture: all of it, or only the parts that differ from the last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.changes import Changes, Thumbnail
from vision.crops import Array, Axis
from vision.die_reader import DieReader, surest, top_alone
from vision.filtering import distinct, faint, same_stack
from vision.hidden import Hidden
from vision.missed_pieces import arrivals, mistaken, still_there, untouched
from vision.pinhole import PinholeCamera
from vision.print_detector import BEST_PER_MM, PrintDetection, PrintDetector
from vision.print_frames import PrintKind, half_side
from vision.print_reader import SURELY_THERE, PrintPrediction, PrintReader, distinct_prints
from vision.scaling import Scaler
from vision.stack_detector import BEST_WIDTH, StackDetection, StackDetector
from vision.stack_reader import StackPrediction, StackReader
from vision.stack_verifier import StackVerifier
from vision.towers import parted, recounted

_MIDDLING_MM = 21.0
_ENOUGH_FOR_SCALE = 4
_MOST_PLAYED = 25
"""In squares of a piece's width. A piece that is moved changes about ten, with its shadows."""
_CLOSER = 1.25
"""A part of a picture is cheap to look at larger, which parts the peaks of pieces that overlap."""


@dataclass(frozen=True)
class Predictions:
    """What the networks made of a picture, in its pixels."""

    stacks: list[StackPrediction]
    prints: list[PrintPrediction]
    width: float | None
    """Of a middling piece."""
    thumbnail: Thumbnail | None
    """None with too few pieces to tell the scale by."""
    in_part: bool = False
    camera: PinholeCamera | None = None
    """Once it has been fitted to them."""
    faint: Sequence[StackPrediction] = ()
    """Finds that fell short of being stacks."""
    only_play: bool = False
    """Whether too little has changed for a board to have come or moved, or the camera."""


class Networks:
    def __init__(self, folder: Path, threads: int) -> None:
        self._stack_detector, self._stack_reader = StackDetector(folder, threads), StackReader(folder, threads)
        self._stack_verifier = StackVerifier(folder, threads)
        self._print_detector, self._print_reader = PrintDetector(folder, threads), PrintReader(folder, threads)
        self._die_reader = DieReader(folder, threads)

    def run(self, picture: Array, before: Predictions | None, prints: bool, hidden: Hidden | None) -> Predictions:
        """`before` is from the same camera. Without `prints`, cards and dice are not looked for."""
        if before and before.thumbnail and (changes := Changes.between(before.thumbnail, picture, hidden)):
            found = self._again(picture, before, changes, prints)
        else:
            found = self._afresh(picture, before, prints, hidden)
        return _as_it_was_under(hidden, found, before) if hidden else found

    def _afresh(self, picture: Array, before: Predictions | None, prints: bool, hidden: Hidden | None) -> Predictions:
        scaler = Scaler(picture)
        read = self._read(picture, self._stack_detector.detect(scaler, before.width if before else None))
        stacks = distinct(read)
        stacks += still_there(self._stack_reader, picture, before.stacks if before else (), stacks)
        width = float(np.median([stack.axis.width for stack in stacks])) if stacks else None
        known = width if len(stacks) >= _ENOUGH_FOR_SCALE else None
        detections = self._print_detector.detect(scaler, known and known / _MIDDLING_MM) if prints else []
        printed = self._read_prints(picture, detections)
        thumbnail = Thumbnail.of(picture, known, hidden) if known else None
        return Predictions(stacks, printed, width, thumbnail, faint=faint(read, stacks))

    def _read(self, picture: Array, detections: list[StackDetection]) -> list[StackPrediction]:
        stacks = self._stack_verifier.verified(picture, self._stack_reader.read(picture, detections))
        return parted(self._stack_reader, picture, stacks)

    def _read_prints(self, picture: Array, detections: list[PrintDetection]) -> list[PrintPrediction]:
        def read(these: list[PrintDetection]) -> list[PrintPrediction]:
            return self._die_reader.reread(picture, self._print_reader.read(picture, these))

        return distinct_prints([surest(found, read(top_alone(found, detections))) for found in read(detections)])

    def _again(self, picture: Array, before: Predictions, changes: Changes, prints: bool) -> Predictions:
        assert before.width
        stale, kept = list[StackPrediction](), list[StackPrediction]()
        for stack in before.stacks:
            (stale if changes.touch(stack.axis) else kept).append(stack)
        region = changes.covering(stack.axis for stack in stale)
        detections = []
        for left, top, right, bottom in region.boxes(before.width):
            part, corner = Scaler(picture[top:bottom, left:right]), (left, top)
            for found in self._stack_detector.detect_at(part, _CLOSER * BEST_WIDTH / before.width):
                axis = Axis(np.add(found.axis.foot, corner), np.add(found.axis.tip, corner), found.axis.width)
                if region.touch(axis) and not any(same_stack(axis, stack.axis) for stack in kept):
                    detections.append(replace(found, axis=axis))
        read = self._read(picture, detections)
        new = [recounted(each, before.stacks) for each in read]
        stayed = untouched(self._stack_reader, picture, changes, stale, distinct(new, beside=kept))
        stacks = distinct(new, beside=[*kept, *stayed])
        wrong = mistaken(changes, before.stacks, [*kept, *stayed], stacks)
        stacks = [stack for stack in stacks if all(stack is not each for each in wrong)]
        printed = self._prints_again(picture, before, changes) if prints else []
        if before.camera:
            dice = [_whole_die(each.frame) for each in (*before.prints, *printed) if _is_a_die(each)]
            stacks += arrivals(self._stack_reader, picture, changes, before.camera, before.stacks, stacks, dice)
        unsure = faint([*read, *(each for each in before.faint if not region.touch(each.axis))], stacks)
        little = bool(changes.mask.sum() * changes.thumbnail.step**2 < _MOST_PLAYED * before.width**2)
        return Predictions(
            stacks, printed, before.width, changes.thumbnail, in_part=True, faint=unsure, only_play=little
        )

    def _prints_again(self, picture: Array, before: Predictions, changes: Changes) -> list[PrintPrediction]:
        assert before.width
        kept = [found for found in before.prints if not changes.touch(_extent(found.frame))]
        region = changes.covering(
            _extent(found.frame) for found in before.prints if changes.touch(_extent(found.frame))
        )
        detections = []
        for left, top, right, bottom in region.boxes(before.width):
            scale, corner = BEST_PER_MM * _MIDDLING_MM / before.width, np.array([(left, top), (0, 0), (0, 0)])
            for found in self._print_detector.detect_at(Scaler(picture[top:bottom, left:right]), scale):
                if region.touch(_extent(found.frame + corner)):
                    detections.append(replace(found, frame=found.frame + corner, card_px=found.card_px + corner[0]))
        return distinct_prints([*kept, *self._read_prints(picture, detections)])


def _as_it_was_under(hidden: Hidden, found: Predictions, before: Predictions | None) -> Predictions:
    """A hand is no evidence that anything has gone, and a piece in the hand has not been played."""
    stacks = [stack for stack in found.stacks if not hidden.covers(stack.axis)]
    prints = [each for each in found.prints if not hidden.holds(each.frame[0])]
    if before:
        under = [stack for stack in before.stacks if hidden.covers(stack.axis)]
        stacks = [*under, *(new for new in stacks if not any(same_stack(new.axis, old.axis) for old in under))]
        prints += [each for each in before.prints if hidden.holds(each.frame[0])]
    unsure = [stack for stack in found.faint if not hidden.covers(stack.axis)]
    return replace(found, stacks=stacks, prints=prints, faint=unsure)


def _is_a_die(found: PrintPrediction) -> bool:
    return found.kind is PrintKind.DIE and found.real > SURELY_THERE


def _whole_die(top: Array) -> Axis:
    """Its sides show below its top."""
    half = half_side(top)
    return Axis(np.add(top[0], (0, 0.6 * half)), top[0], 4 * half)


def _extent(frame: Array) -> Axis:
    return Axis(frame[0], frame[0], 2.8 * half_side(frame))
