"""A line as pieces on the table, and back."""

import functools
from collections.abc import Hashable, Sequence

from rules.games.treehouse.lines import ARRANGEMENTS, Line, Way
from rules.layout import lying, upright
from rules.pieces import Colour, Piece, Size, showing
from rules.table import Stack

EXTENT = (130.0, 30.0)
"""The room that the longest line takes."""

_SIZES = dict(zip("SML", Size, strict=True))
_GAP_MM = 12.0


def stacks_of(line: Line, colour: Colour) -> list[Stack]:
    piles = [[Piece(colour, _SIZES[size]) for size in spot.sizes] for spot in line]
    lengths = [
        max(piece.size.base_mm if spot.way is Way.UP else piece.size.height_mm for piece in pile)
        for spot, pile in zip(line, piles, strict=True)
    ]
    stacks, left = [], -(sum(lengths) + _GAP_MM * (len(line) - 1)) / 2
    for spot, pile, length in zip(line, piles, lengths, strict=True):
        if spot.way is Way.UP:
            stacks.append(upright(*pile, at=(left + length / 2, 0)))
        elif spot.way is Way.RIGHT:
            stacks.append(lying(pile[0], 0, (left + length / 4, 0)))
        else:
            stacks.append(lying(pile[0], 180, (left + length * 3 / 4, 0)))
        left += length + _GAP_MM
    return stacks


def lines_like(stacks: Sequence[Stack]) -> list[Line]:
    """The lines that look like these stacks, left to right. A covered piece can make it more than one."""
    whole = sum(len(stack.pieces) for stack in stacks) == len(Size)
    return _by_look(whole).get(_look(stacks, whole), [])


@functools.cache
def _by_look(whole: bool) -> dict[Hashable, list[Line]]:
    found: dict[Hashable, list[Line]] = {}
    for line in ARRANGEMENTS:
        found.setdefault(_look(stacks_of(line, Colour.RED), whole), []).append(line)
    return found


def _look(stacks: Sequence[Stack], whole: bool) -> Hashable:
    return tuple((*(piece.size for piece in (s.pieces if whole else showing(s.pieces))), _way(s)) for s in stacks)


def _way(stack: Stack) -> Way:
    if not stack.flat:
        return Way.UP
    return Way.LEFT if 90 < stack.heading % 360 < 270 else Way.RIGHT
