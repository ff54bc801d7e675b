"""Pyramids as score counters for any other game: a colour for each player."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.pieces import Colour, Piece, Size
from rules.table import Stack, Table

WORTH = {Size.SMALL: 1, Size.MEDIUM: 5, Size.LARGE: 25}


def corrected(table: Table, corrections: Mapping[int, Sequence[Piece]]) -> Table:
    """With what the stacks at those indexes really hold. An index past the last adds a stack."""
    stacks = dict(enumerate(table.stacks)) | {
        index: Stack(tuple(pieces), (0, 0)) for index, pieces in corrections.items()
    }
    return replace(table, stacks=tuple(stacks.values()))


def totals(table: Table) -> Counter[Colour]:
    counted: Counter[Colour] = Counter()
    for stack in table.stacks:
        for piece in stack.pieces:
            counted[piece.colour] += WORTH[piece.size]
    return counted
