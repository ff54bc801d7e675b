"""Pyramids as score counters for any other game: a colour for each player."""

from collections import Counter

from rules.pieces import Colour, Size
from rules.table import Table

WORTH = {Size.SMALL: 1, Size.MEDIUM: 5, Size.LARGE: 25}


def totals(table: Table) -> Counter[Colour]:
    counted: Counter[Colour] = Counter()
    for stack in table.stacks:
        for piece in stack.pieces:
            counted[piece.colour] += WORTH[piece.size]
    return counted
