"""What one picture showed: the one result type between the networks and everything else."""

from dataclasses import dataclass, field
from typing import Any

from rules.pieces import Piece
from rules.table import Card, Die, Point, Table
from vision.changes import Changes
from vision.crops import Array
from vision.inference import Predictions
from vision.orientation import before_turning
from vision.photos import turned
from vision.pinhole import PinholeCamera


@dataclass(frozen=True)
class SeenPiece:
    piece: Piece
    px: Point
    """On its axis, a quarter of the way from base to tip."""
    tip_px: Point
    base_px: float
    confidence: float
    colour_chances: tuple[float, ...] = ()
    """The network's own chance for each colour, for the colour correction to learn from."""


@dataclass(frozen=True)
class SeenPrint:
    """Where one of the table's cards or dice is in the picture."""

    thing: Card | Die
    px: Point
    outline_px: tuple[Point, ...]
    doubtful: bool
    likeness: bytes = field(repr=False)
    """A small square picture of it, to keep as a template."""
    read_as: tuple[str, ...] = ()
    """The name that the networks are sure of, if any, whatever has been taught."""
    faint: bool = False
    """It may not be there at all, so it is only a doubt and not on the table."""

    @property
    def label(self) -> str:
        return "a die" if self.doubtful and isinstance(self.thing, Die) else str(self.thing)


@dataclass(frozen=True)
class SeenStack:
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
    seen_stacks: tuple[SeenStack, ...]
    doubts: tuple[Doubt, ...]
    camera: PinholeCamera
    prints: tuple[SeenPrint, ...] = ()
    predictions: Predictions | None = field(default=None, compare=False, repr=False)
    """Kept so that the next picture from the same camera need be read only where it differs."""
    fitted_on: int = 0
    """How many stacks the camera was fitted to, or 0 if they left its scale in doubt."""
    lines_px: Array | None = field(default=None, compare=False, repr=False)
    """The ends of the table's lines, if they were looked for."""
    rotation: int = 0
    """Degrees clockwise that the picture was turned to set it upright. All pixels here are those of the turned one."""

    @property
    def hidden_px(self) -> list[Array]:
        """The outlines of `table.hidden` in the picture."""
        return [self.camera.to_pixels([(*at, 0) for at in outline]) for outline in self.table.hidden]

    def has_the_view_of(self, picture: Array) -> bool:
        """Whether a picture was taken from just where this one was, as by a phone on a stand."""
        shown, thumbnail = turned(picture, self.rotation), self.predictions and self.predictions.thumbnail
        return bool(thumbnail and shown.shape[1::-1] == self.camera.size and Changes.between(thumbnail, shown))

    def as_json(self) -> dict[str, Any]:
        """Its pixels are the picture's own, as it came."""

        def own(px: Point) -> list[float]:
            return _rounded(before_turning(px, self.camera.size, self.rotation))

        pieces = [
            {
                "colour": seen.piece.colour.value,
                "size": seen.piece.size.word,
                "pose": "flat" if stack.flat else "upright",
                "px": own(seen.px),
                "tip_px": own(seen.tip_px),
                "stack": number,
                "level": level,
                "confidence": round(seen.confidence, 3),
                "at_mm": _rounded(stack.at),
                "heading": round(stack.heading) % 360 if stack.flat else None,
            }
            for number, (stack, seen_stack) in enumerate(zip(self.table.stacks, self.seen_stacks, strict=True))
            for level, seen in enumerate(seen_stack.pieces)
        ]
        cards, dice, unnamed, unread = [], [], [], []
        for seen in self.prints:
            thing = seen.thing
            where = {"px": own(seen.px), "confidence": round(thing.confidence, 3), "at_mm": _rounded(thing.at)}
            if isinstance(thing, Die) and seen.doubtful:
                unread.append(where)
            elif isinstance(thing, Die):
                dice.append({"kind": thing.kind, "face": thing.face} | where)
            elif thing.rank:
                cards.append({"rank": thing.rank, "suit": thing.suit, "heading": round(thing.heading) % 360} | where)
            else:
                unnamed.append({"face_up": thing.face_up} | where)
        token = self.table.token and {"px": own(self.camera.to_pixels((*self.table.token, 0)).tolist())}
        doubts = [doubt.text for doubt in self.doubts]
        return {
            "pieces": pieces,
            "cards": cards,
            "other_cards": unnamed,
            "dice": dice,
            "other_dice": unread,
            "token": token,
            "doubts": doubts,
            "rotation": self.rotation,
        }


def _rounded(point: Point) -> list[float]:
    return [round(part, 1) for part in point]
