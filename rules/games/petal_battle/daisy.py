"""The board: ten petals, clockwise from the far side."""

from rules.mechanics.shapes import polar
from rules.mechanics.spaces import Graph, Space

PETALS = tuple(f"P{number}" for number in range(10))
_PETAL_EDGE = ((20, 16), (45, 17), (60, 15), (70, 9), (75, 0))
"""One side of a petal, from the heart to the tip: millimetres out, and degrees across."""


def _petal(number: int) -> Space:
    edge = (*_PETAL_EDGE, *((out, -across) for out, across in _PETAL_EDGE[-2::-1]))
    outline = tuple(polar(out, 36 * number + across) for out, across in edge)
    return Space(PETALS[number], polar(52, 36 * number), outline, "#f1ede0")


DAISY = Graph(map(_petal, range(10)), zip(PETALS, PETALS[1:] + PETALS[:1], strict=True))
OPPOSITE = dict(zip(PETALS, PETALS[5:] + PETALS[:5], strict=True))


def reach(petal: str) -> tuple[str, ...]:
    """Where a piece can Slide or Flip to."""
    return (*DAISY.neighbours(petal), OPPOSITE[petal])
