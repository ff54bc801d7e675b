"""A scoring put back on its first photo."""

from dataclasses import replace

import numpy as np

from referee.scoring.table import ScoredStack, Scoring
from rules.pieces import base_heights
from rules.table import Stack
from vision.annotate import annotate
from vision.photos import Picture
from vision.pinhole import PinholeCamera
from vision.reading import Doubt, Reading, SeenPiece, SeenStack


def restated(reading: Reading, scoring: Scoring) -> Reading:
    """The first photo's reading with the stacks as the rules settled them, and the doubts that are left."""
    stacks, seen_stacks, renumbered = [], [], {}
    for number, scored in enumerate(_in_photo(reading, scoring)):
        stack, seen_stack = reading.table.stacks[scored.index], reading.seen_stacks[scored.index]
        stacks.append(replace(stack, pieces=scored.pieces))
        seen_stacks.append(replace(seen_stack, pieces=_seen(stacks[-1], seen_stack, reading.camera)))
        renumbered[scored.index] = number
    doubts = [
        replace(doubt, stack=renumbered.get(-1 if doubt.stack is None else doubt.stack)) for doubt in scoring.doubts
    ]
    doubts += advice(reading, scoring)
    table = replace(reading.table, stacks=tuple(stacks))
    return replace(reading, table=table, seen_stacks=tuple(seen_stacks), doubts=tuple(doubts))


def advice(reading: Reading, scoring: Scoring) -> list[Doubt]:
    """What is wrong with the picture as a whole, unless the counted pieces left nothing in doubt all the same."""
    settled = not scoring.doubts and scoring.scores
    return [] if settled else [doubt for doubt in reading.doubts if doubt.stack is None]


def mark(picture: Picture, reading: Reading, scoring: Scoring) -> Picture:
    """The first photo with every stack outlined, and captioned with its owner and points where it has them."""
    captions = [f"{stack.owner} {stack.points}" for stack in _in_photo(reading, scoring) if stack.owner]
    return annotate(picture, restated(reading, scoring), captions or None)


def _in_photo(reading: Reading, scoring: Scoring) -> list[ScoredStack]:
    return [stack for stack in scoring.stacks if stack.index < len(reading.seen_stacks)]


def _seen(stack: Stack, seen_stack: SeenStack, camera: PinholeCamera) -> tuple[SeenPiece, ...]:
    if len(stack.pieces) == len(seen_stack.pieces):
        return tuple(
            seen
            if seen.piece == piece
            else replace(seen, piece=piece, confidence=float(np.exp(-layer.surprise(piece))))
            for seen, piece, layer in zip(seen_stack.pieces, stack.pieces, stack.chances.layers, strict=True)
        )
    # A layer was lost or doubled, so work out where each must be.
    confidence = float(np.exp(-stack.surprise(stack.pieces)))
    px_per_mm = seen_stack.pieces[0].base_px / seen_stack.pieces[0].piece.size.base_mm
    seen = []
    for piece, base in zip(stack.pieces, base_heights(piece.size for piece in stack.pieces), strict=True):
        axis = np.array([(*stack.at, base + share * piece.size.height_mm) for share in (0.25, 1)])
        px, tip_px = map(tuple, camera.to_pixels(axis).tolist())
        seen.append(SeenPiece(piece, px, tip_px, px_per_mm * piece.size.base_mm, confidence))
    return tuple(seen)
