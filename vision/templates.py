"""Cards and faces of dice that players have shown the camera and named, and knowing them again."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np

from rules.errors import Refused
from vision.crops import Array
from vision.print_frames import SIDE, cut_square

VERSION = 2
MOST_TEMPLATES = 400

_REACH = 0.98
_SHIFT = 2
_INNER = SIDE - 4 * _SHIFT
_ALIKE = 0.62
_MARGIN = 0.06
_KEPT_OF_EACH = 2

Name = tuple[str, str, str]
"""`card`, a rank and a suit; or `die`, a kind and a face."""


class Template(NamedTuple):
    name: Name
    likeness: bytes
    """SIDE pixels square, in RGB."""
    read_as: tuple[str, ...] | None = None
    """What the networks were sure that it was: nothing if they were unsure, and None if that was not noted."""


@dataclass(frozen=True)
class Templates:
    examples: tuple[Template, ...] = ()
    """Oldest first."""

    def taught(self, name: Name, likeness: bytes, read_as: tuple[str, ...] | None = None) -> "Templates":
        older = [example for example in self.examples if example.name == name][: 1 - _KEPT_OF_EACH]
        kept = (example for example in self.examples if example not in older)
        return Templates((*kept, Template(name, likeness, read_as))[-MOST_TEMPLATES:])

    def name(self, sort: str, likeness: bytes, read_as: tuple[str, ...] = ()) -> tuple[Name, float] | None:
        """Which card or die it is and how surely, if one stands out. `read_as` is what the networks are sure of."""
        wanted = [number for number, example in enumerate(self.examples) if example.name[0] == sort]
        if not wanted:
            return None
        picture = _unpacked(likeness)
        starts = range(0, 4 * _SHIFT + 1, _SHIFT)
        tries = [np.rot90(picture, turn)[y:, x:] for turn in range(4) for y in starts for x in starts]
        fits = (_levelled(tries) @ self._patterns[wanted].T).max(0)
        best = self.examples[wanted[fits.argmax()]]
        rivals = (fit for fit, number in zip(fits, wanted, strict=True) if self.examples[number].name != best.name)
        margin = fits.max() - max(rivals, default=0.0)
        # A Six looks much like a Seven, so teaching one must not rename the other.
        if fits.max() < _ALIKE or margin < _MARGIN or (read_as and best.read_as not in (None, read_as)):
            return None
        return best.name, float(min(0.99, 0.7 + 2 * margin))

    def stored(self) -> dict[str, Any]:
        rows = [[*name, base64.b64encode(likeness).decode(), read_as] for name, likeness, read_as in self.examples]
        return {"version": VERSION, "pages": rows}

    @staticmethod
    def restore(stored: Mapping[str, Any]) -> "Templates":
        if (version := stored.get("version")) not in (1, VERSION):
            raise Refused(f"The taught cards are in format {version}, from a newer Icewatch. Upgrade to use them.")
        rows: list[Any] = [row if version == VERSION else [*row, None] for row in stored["pages"]]
        return Templates(
            tuple(
                Template((sort, one, other), base64.b64decode(likeness), None if read is None else tuple(read))
                for sort, one, other, likeness, read in rows
            )
        )

    @cached_property
    def _patterns(self) -> Array:
        return _levelled([_unpacked(each.likeness)[2 * _SHIFT :, 2 * _SHIFT :] for each in self.examples])


def likeness_of(picture: Array, frame: Array) -> bytes:
    return cut_square(picture, frame, _REACH).tobytes()


def _unpacked(likeness: bytes) -> Array:
    return cv2.GaussianBlur(np.frombuffer(likeness, np.uint8).reshape(SIDE, SIDE, 3), (0, 0), 0.9)


def _levelled(pictures: list[Array]) -> Array:
    """Rows whose product is the correlation, so that brightness and the colour of the light drop out."""
    pixels = np.array([picture[:_INNER, :_INNER] for picture in pictures], np.float32)
    pixels /= np.percentile(pixels, 90, (1, 2), keepdims=True).clip(40)
    rows = (pixels - pixels.mean((1, 2, 3), keepdims=True)).reshape(len(pixels), -1)
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
