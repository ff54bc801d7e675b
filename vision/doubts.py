"""Saying, in a player's words, what a reading is unsure of and how to take a better picture."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rules.pieces import Colour, Piece, Size
from rules.table import Die, Point, Stack, StackOdds
from vision.crops import Array
from vision.plane import Plane
from vision.reading import Doubt, SeenPrint, SeenStack

_SURE = 0.9
"""High, since a needless doubt costs a glance and a missing one costs a wrong score."""
_SURE_OF_ALL = 0.78
"""Slight doubts add up. Below this chance that every stack is right, the weakest is queried in any case."""
_DARKEST = 60
NARROWEST_PX = 22
_STEEPEST = 70
_BLURRIEST = 0.3
_SAMPLE = 10
"""The most stacks that are tested for blur."""


class _Query(NamedTuple):
    """One way in which a stack may have been misread."""

    sure: float
    text: str
    alternatives: tuple[tuple[Piece, ...], ...]


def doubts_about(
    picture: Array,
    stacks: Sequence[Stack],
    seen_stacks: Sequence[SeenStack],
    prints: Sequence[SeenPrint],
    plane: Plane,
    left_out: Sequence[Point],
) -> tuple[Doubt, ...]:
    """`left_out` is where in the picture something was nearly taken for a stack."""
    doubts = []
    if not plane.scale_is_sure:
        doubts.append(Doubt("The sizes are a guess. Put a Small and a Large in view to compare them by."))
    queries = [_queries(stack.pieces, stack.chances, plane.scale_is_sure) for stack in stacks]
    for index, query in _worth_raising(queries):
        kind = "piece" if len(stacks[index].pieces) == 1 else "tower"
        where = _whereabouts(seen_stacks[index].pieces[0].px, picture)
        doubts.append(Doubt(f"The {kind} {where} {query.text}.", index, query.alternatives))
    texts = [f"There may be another piece {_whereabouts(px, picture)}." for px in left_out]
    for seen in (seen for seen in prints if seen.doubtful):
        thing = "die" if isinstance(seen.thing, Die) else "card"
        text = "There may be a {} {}." if seen.faint else "The {} {} is hard to read."
        texts.append(text.format(thing, _whereabouts(seen.px, picture)))
    doubts += map(Doubt, dict.fromkeys(texts))
    if doubts or not (stacks or prints):
        doubts += map(Doubt, _advice(picture, seen_stacks, plane))
    return tuple(doubts)


def _worth_raising(queries: Sequence[Sequence[_Query]]) -> list[tuple[int, _Query]]:
    """The weakest point of each stack that is in doubt, with its index."""
    weakest = list(enumerate(map(min, queries)))
    weak = [(index, query) for index, query in weakest if query.sure < _SURE]
    if weak or math.prod(query.sure for each in queries for query in each) >= _SURE_OF_ALL:
        return weak
    return [min(weakest, key=lambda each: each[1].sure)]


def _queries(pieces: tuple[Piece, ...], odds: StackOdds, scale_is_sure: bool) -> list[_Query]:
    first, second = sorted(odds.heights, key=odds.heights.__getitem__, reverse=True)[:2]
    queries = [
        _Query(odds.real, "may not be a pyramid", (pieces, ())),
        _Query(max(odds.flat, 1 - odds.flat), "may be upright or flat", (pieces,)),
        _Query(odds.heights[first], f"may be {first} or {second} high", (pieces,)),
    ]
    for level, (piece, layer) in enumerate(zip(pieces, odds.layers, strict=True)):
        # Where the whole scale is in doubt, that is said once and not of every piece.
        colours = (Piece(colour, piece.size) for colour in Colour if colour is not piece.colour)
        sizes = (Piece(piece.colour, size) for size in Size if scale_is_sure and size is not piece.size)
        rival = min((*colours, *sizes), key=layer.surprise)
        sure = layer.colours[piece.colour] * (layer.sizes[piece.size] if scale_is_sure else 1)
        text = f"may {'be' if len(pieces) == 1 else 'hold'} {_a(piece)} or {_a(rival)}"
        queries.append(_Query(sure, text, (pieces, (*pieces[:level], rival, *pieces[level + 1 :]))))
    return queries


def _a(piece: Piece) -> str:
    return f"{'an' if piece.colour[0] in 'aeiou' else 'a'} {piece}"


def _whereabouts(px: Point, picture: Array) -> str:
    column, row = np.clip(np.multiply(px, 3) / picture.shape[1::-1], 0, 2).astype(int)
    return (
        ("at the far left", "at the far side", "at the far right"),
        ("on the left", "in the middle", "on the right"),
        ("at the near left", "at the near side", "at the near right"),
    )[row][column]


def is_dark(picture: Array) -> bool:
    return bool(np.percentile(picture[::8, ::8].max(2), 95) < _DARKEST)


def _advice(picture: Array, seen_stacks: Sequence[SeenStack], plane: Plane) -> Iterator[str]:
    if is_dark(picture):
        yield "The picture is too dark. Put more light on the table."
    if not seen_stacks:
        return
    width = float(np.median([seen.base_px for seen_stack in seen_stacks for seen in seen_stack.pieces]))
    sample = seen_stacks[:: 1 + len(seen_stacks) // _SAMPLE]
    if width < NARROWEST_PX:
        yield "The pieces are too far away to read well. Move closer, or use a sharper camera."
    elif np.median([_sharpness(picture, seen_stack, width) for seen_stack in sample]) < _BLURRIEST:
        yield "The picture is blurred. Hold the camera still, or focus it."
    if plane.camera.elevation > _STEEPEST and any(len(seen_stack.pieces) > 1 for seen_stack in seen_stacks):
        yield "The view is too steep to read towers. Look from lower down, at 45 to 60 degrees."


def _sharpness(picture: Array, seen_stack: SeenStack, width: float) -> float:
    """The share of a stack's steepest edges that a little more blur takes away, at the size the network sees."""
    x, y, across, down = cv2.boundingRect(np.maximum(seen_stack.outline_px, 0).astype(np.int32))
    part = picture[y : y + down, x : x + across]
    if min(part.shape[:2]) < width / 2:
        return 1.0
    part = cv2.resize(part, None, fx=30 / width, fy=30 / width, interpolation=cv2.INTER_AREA).astype(np.float32)
    sharp, soft = (np.percentile(np.abs(np.diff(p, axis=1)), 98) for p in (part, cv2.GaussianBlur(part, (0, 0), 1.2)))
    return float(1 - soft / max(sharp, 1e-3))
