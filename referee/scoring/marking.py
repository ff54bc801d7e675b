"""A scoring put back on its first photo."""

from dataclasses import replace

import numpy as np

from referee.scoring.table import ScoredStack, Scoring
from rules.pieces import base_heights
from rules.table import Stack
from vision.annotate import annotate
from vision.camera import Camera
from vision.photos import Picture
from vision.reading import Doubt, Reading, SeenPiece, Sighting


def restated(reading: Reading, scoring: Scoring) -> Reading:
    """The first photo's reading with the stacks as the rules settled them, and the doubts that are left."""
    stacks, sightings, renumbered = [], [], {}
    for number, scored in enumerate(_in_photo(reading, scoring)):
        stack, sighting = reading.table.stacks[scored.index], reading.sightings[scored.index]
        stacks.append(replace(stack, pieces=scored.pieces))
        sightings.append(replace(sighting, pieces=_seen(stacks[-1], sighting, reading.camera)))
        renumbered[scored.index] = number
    doubts = [
        replace(doubt, stack=renumbered.get(-1 if doubt.stack is None else doubt.stack)) for doubt in scoring.doubts
    ]
    doubts += advice(reading, scoring)
    table = replace(reading.table, stacks=tuple(stacks))
    return replace(reading, table=table, sightings=tuple(sightings), doubts=tuple(doubts))


def advice(reading: Reading, scoring: Scoring) -> list[Doubt]:
    """What is wrong with the picture as a whole, unless the counted pieces left nothing in doubt all the same."""
    settled = not scoring.doubts and scoring.scores
    return [] if settled else [doubt for doubt in reading.doubts if doubt.stack is None]


def mark(picture: Picture, reading: Reading, scoring: Scoring) -> Picture:
    """The first photo with every stack outlined, and captioned with its owner and points where it has them."""
    captions = [f"{stack.owner} {stack.points}" for stack in _in_photo(reading, scoring) if stack.owner]
    return annotate(picture, restated(reading, scoring), captions or None)


def _in_photo(reading: Reading, scoring: Scoring) -> list[ScoredStack]:
    return [stack for stack in scoring.stacks if stack.index < len(reading.sightings)]


def _seen(stack: Stack, sighting: Sighting, camera: Camera) -> tuple[SeenPiece, ...]:
    if len(stack.pieces) == len(sighting.pieces):
        return tuple(
            seen
            if seen.piece == piece
            else replace(seen, piece=piece, confidence=float(np.exp(-layer.surprise(piece))))
            for seen, piece, layer in zip(sighting.pieces, stack.pieces, stack.chances.layers, strict=True)
        )
    # A layer was lost or doubled, so work out where each must be.
    confidence = float(np.exp(-stack.surprise(stack.pieces)))
    px_per_mm = sighting.pieces[0].base_px / sighting.pieces[0].piece.size.base_mm
    seen = []
    for piece, base in zip(stack.pieces, base_heights(piece.size for piece in stack.pieces), strict=True):
        axis = np.array([(*stack.at, base + share * piece.size.height_mm) for share in (0.25, 1)])
        px, tip_px = map(tuple, camera.to_pixels(axis).tolist())
        seen.append(SeenPiece(piece, px, tip_px, px_per_mm * piece.size.base_mm, confidence))
    return tuple(seen)
