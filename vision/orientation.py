"""Which way up a picture is. Pyramids stand on their bases, so upright ones say."""

import math
from collections.abc import Sequence

from rules.table import Point
from vision.network import sigmoid
from vision.stack_reader import StackPrediction

_CLEAR = 3.0
"""In base widths: about three upright pieces."""
_USUAL_RISE = 0.35
"""For each stack. Upside down, flat pieces that pass for upright can cancel out the rest."""


def turn_to_try(stacks: Sequence[StackPrediction], on_suspicion: bool) -> int:
    """Degrees clockwise that may set the picture upright, or 0 if it seems to be."""
    lean = _lean(stacks)
    if abs(lean) > _CLEAR and (degrees := round(math.atan2(-lean.real, -lean.imag) / (math.pi / 2)) * 90 % 360):
        return degrees
    return 180 if on_suspicion and -lean.imag < _USUAL_RISE * len(stacks) else 0


def stands_better(turned: Sequence[StackPrediction], unturned: Sequence[StackPrediction]) -> bool:
    """In a heap of flat pieces some pass for upright either way up, but fewer are found the wrong way."""
    lost = max(len(unturned) - len(turned), 0)
    return -_lean(turned).imag > 2 * max(-_lean(unturned).imag, 0) + _CLEAR + lost / 2


def before_turning(px: Point, size: tuple[int, int], degrees: int) -> Point:
    """Where a pixel of a turned picture, of this size, was in the picture as it came."""
    (x, y), (width, height) = px, size
    return {0: (x, y), 90: (y, width - x), 180: (width - x, height - y), 270: (height - y, x)}[degrees]


def _lean(stacks: Sequence[StackPrediction]) -> complex:
    """The sum of the upright stacks' axes, from foot to tip, in the picture's x and y."""
    return sum(
        complex(*(seen.axis.tip - seen.axis.foot)) / seen.axis.width * seen.real * _upright(seen) for seen in stacks
    )


def _upright(seen: StackPrediction) -> float:
    return 1.0 if len(seen.widths) > 1 else float(sigmoid(-seen.flat))
