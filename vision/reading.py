"""What one picture showed: the one result type between the networks and everything else."""

from dataclasses import dataclass
from typing import Any

from rules.pieces import Piece
from rules.table import Point, Table
from vision.camera import Camera


@dataclass(frozen=True)
class SeenPiece:
    piece: Piece
    px: Point
    """On its axis, a quarter of the way from base to tip."""
    tip_px: Point
    base_px: float
    confidence: float


@dataclass(frozen=True)
class Sighting:
    """Where one of the table's stacks is in the picture. Pieces run bottom first."""

    outline_px: tuple[Point, ...]
    pieces: tuple[SeenPiece, ...]


@dataclass(frozen=True)
class Doubt:
    text: str
    stack: int | None = None
    """Its index in the table, unless the doubt is about the whole picture."""
    alternatives: tuple[tuple[Piece, ...], ...] = ()
    """What the stack may be, likeliest first."""


@dataclass(frozen=True)
class Reading:
    table: Table
    sightings: tuple[Sighting, ...]
    doubts: tuple[Doubt, ...]
    camera: Camera

    def as_json(self) -> dict[str, Any]:
        pieces = [
            {
                "colour": seen.piece.colour.value,
                "size": seen.piece.size.word,
                "pose": "flat" if stack.flat else "upright",
                "px": _rounded(seen.px),
                "tip_px": _rounded(seen.tip_px),
                "stack": number,
                "level": level,
                "confidence": round(seen.confidence, 3),
                "at_mm": _rounded(stack.at),
                "heading": round(stack.heading) % 360 if stack.flat else None,
            }
            for number, (stack, sighting) in enumerate(zip(self.table.stacks, self.sightings, strict=True))
            for level, seen in enumerate(sighting.pieces)
        ]
        # No network reads cards or dice yet.
        return {"pieces": pieces, "cards": [], "dice": [], "doubts": [doubt.text for doubt in self.doubts]}


def _rounded(point: Point) -> list[float]:
    return [round(part, 1) for part in point]
