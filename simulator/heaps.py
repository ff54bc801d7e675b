"""The ways that people keep pieces whose order means nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.layout import Site
from rules.pieces import Piece
from rules.table import Stack

HEAPS = {
    Site.FIXED: ("loose",),
    Site.LOOSE: ("loose", "loose", "trees", "piles"),
    Site.ASIDE: ("loose", "trees", "trees", "piles", "nests", "lying"),
}
_TALLEST = 3


def without(stacks: Sequence[Stack], gone: Counter[Piece]) -> list[Stack]:
    """Each piece is taken from as near the top of a stack as it is to be had."""
    left = list(stacks)
    for piece in gone.elements():
        index = min(
            (n for n, s in enumerate(left) if piece in s.pieces), key=lambda n: left[n].pieces[::-1].index(piece)
        )
        pieces = list(left[index].pieces)
        pieces.remove(piece)
        left[index] = replace(left[index], pieces=tuple(pieces))
    return [stack for stack in left if stack.pieces]


def added(stacks: list[Stack], piece: Piece, heap: str) -> bool:
    """Put a piece into one of the stacks, if this kind of heap has one for it."""
    for index, stack in enumerate(stacks):
        if heap == "piles":
            fits = stack.pieces[0] == piece and len(stack.pieces) < _TALLEST
        elif heap == "any":
            fits = stack is min(stacks, key=lambda each: len(each.pieces))
        else:
            fits = heap in ("trees", "nests") and stack.pieces[0].colour is piece.colour and piece not in stack.pieces
        if fits:
            stacks[index] = replace(
                stack, pieces=tuple(sorted((*stack.pieces, piece), key=lambda p: p.size, reverse=heap != "nests"))
            )
            return True
    return False
