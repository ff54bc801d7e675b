"""Drawing a reading on its picture. Drawing decides nothing."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.table import Stack
from vision.crops import Array
from vision.photos import turned
from vision.reading import Reading
from vision.video_frames import Mask

_SURE, _UNSURE, _INK = (255, 255, 255), (255, 190, 0), (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_SMALLEST_SIDE = 1000


def annotate(picture: Array, reading: Reading, captions: Sequence[str] | None = None) -> Array:
    """An upright copy with each stack, card and die outlined and captioned, in amber where it is in doubt.

    A small picture is enlarged so that the captions can be read. Without captions, a stack's pieces are listed.
    """
    picture = turned(picture, reading.rotation)
    zoom = max(1.0, _SMALLEST_SIDE / max(picture.shape[:2]))
    drawn = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    unit = max(drawn.shape[:2]) / _SMALLEST_SIDE
    thickness = max(1, round(1.2 * unit))
    doubted = {doubt.stack for doubt in reading.doubts}
    labels = []
    for index, (stack, seen_stack) in enumerate(zip(reading.table.stacks, reading.seen_stacks, strict=True)):
        outline = (np.array(seen_stack.outline_px) * zoom).astype(np.int32)
        colour = _UNSURE if index in doubted else _SURE
        for ink, width in ((_INK, 3 * thickness), (colour, thickness)):
            cv2.polylines(drawn, [outline], True, ink, width, cv2.LINE_AA)
            if stack.flat:
                ends = (np.array([seen_stack.pieces[0].px, seen_stack.pieces[-1].tip_px]) * zoom).astype(int).tolist()
                cv2.arrowedLine(drawn, *ends, ink, width, cv2.LINE_AA, tipLength=0.3)
        lines = [captions[index]] if captions else _listed(stack)
        labels.append((lines, (int(outline[:, 0].mean()), int(outline[:, 1].max())), colour))
    for seen in () if captions else reading.prints:
        outline, colour = (np.array(seen.outline_px) * zoom).astype(np.int32), _UNSURE if seen.doubtful else _SURE
        for ink, width in ((_INK, 3 * thickness), (colour, thickness)):
            cv2.polylines(drawn, [outline], True, ink, width, cv2.LINE_AA)
        labels.append(([seen.label], (int(outline[:, 0].mean()), int(outline[:, 1].max())), colour))
    for lines, under, colour in labels:
        _write(drawn, lines, under, colour, (0.55 if captions else 0.38) * unit)
    return drawn


def as_read(picture: Array, hidden: Mask | None, rotation: int) -> Array:
    """An upright copy, darkened where it was taken to be hidden."""
    if hidden is not None:
        unseen = cv2.resize(hidden.astype(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        picture = cv2.copyTo(picture // 2, unseen, picture.copy())
    return turned(picture, rotation)


def _listed(stack: Stack) -> list[str]:
    return [f"{piece.colour} {piece.size.name[0]}" for piece in reversed(stack.pieces)]


def _write(drawn: Array, lines: Sequence[str], under: tuple[int, int], paper: tuple[int, ...], scale: float) -> None:
    thickness, pitch = max(1, round(2 * scale)), round(34 * scale)
    width = max(cv2.getTextSize(line, _FONT, scale, thickness)[0][0] for line in lines) + pitch // 2
    height = pitch * len(lines) + pitch // 4
    left = max(0, min(under[0] - width // 2, drawn.shape[1] - width))
    top = max(0, min(under[1], drawn.shape[0] - height))
    box = drawn[top : top + height, left : left + width]
    box[:] = box * 0.25 + np.multiply(paper, 0.75)
    for row, line in enumerate(lines, 1):
        start = (left + pitch // 4, top + pitch * row - pitch // 8)
        cv2.putText(drawn, line, start, _FONT, scale, _INK, thickness, cv2.LINE_AA)
