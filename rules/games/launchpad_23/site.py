"""The launch complex, and the parts that pass through it."""

from rules.grid import Grid
from rules.mechanics.banks import Heap, stock_of
from rules.mechanics.dice import COLOUR_DIE, DIE_COLOURS, PYRAMID_DIE
from rules.mechanics.spaces import distances

GRID = Grid(3, 3, pitch=34)
FACTORY = "b2"
CORNERS = ("a1", "a3", "c3", "c1")
DICE = (PYRAMID_DIE, COLOUR_DIE)
STOCK = stock_of(DIE_COLOURS, 2)
STEPS = {square: distances([square], GRID.neighbours) for square in GRID.squares}


def is_rocket(parts: Heap) -> bool:
    return len(parts) == len(set(parts)) == len(DIE_COLOURS) and len({part.size for part in parts}) == 1


def way(start: str, end: str) -> list[str]:
    """A shortest way, both ends included, that crosses no corner and so nobody's pad."""
    if start == end:
        return [end]
    return [start, *way(min(GRID.neighbours(start), key=lambda square: (STEPS[square][end], square in CORNERS)), end)]
