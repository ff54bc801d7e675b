"""Which way up a picture is. Pyramids stand on their bases, so upright ones say."""

import math
from collections.abc import Sequence

from rules.table import Point
from vision.glimpses import Glimpse
from vision.network import chance

_CLEAR = 3.0
"""In base widths: about three upright pieces."""
_USUAL_RISE = 0.35
"""For each stack. Upside down, flat pieces that pass for upright can cancel out the rest."""


def turn_to_try(glimpses: Sequence[Glimpse], on_suspicion: bool) -> int:
    """Degrees clockwise that may set the picture upright, or 0 if it seems to be."""
    lean = _lean(glimpses)
    if abs(lean) > _CLEAR and (degrees := round(math.atan2(-lean.real, -lean.imag) / (math.pi / 2)) * 90 % 360):
        return degrees
    return 180 if on_suspicion and -lean.imag < _USUAL_RISE * len(glimpses) else 0


def stands_better(turned: Sequence[Glimpse], unturned: Sequence[Glimpse]) -> bool:
    return -_lean(turned).imag > 2 * max(-_lean(unturned).imag, 0) + _CLEAR


def before_turning(px: Point, size: tuple[int, int], degrees: int) -> Point:
    """Where a pixel of a turned picture, of this size, was in the picture as it came."""
    (x, y), (width, height) = px, size
    return {0: (x, y), 90: (y, width - x), 180: (width - x, height - y), 270: (height - y, x)}[degrees]


def _lean(glimpses: Sequence[Glimpse]) -> complex:
    """The sum of the upright stacks' axes, from foot to tip, in the picture's x and y."""
    return sum(
        complex(*(seen.axis.tip - seen.axis.foot)) / seen.axis.width * seen.real * _upright(seen) for seen in glimpses
    )


def _upright(seen: Glimpse) -> float:
    return 1.0 if len(seen.widths) > 1 else float(chance(-seen.flat))
