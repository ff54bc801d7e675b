"""Hijinks. Towers are always in order of size, so a position is just the squares of the three pieces of each size."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from referee.hints.solved import SETTLED, Array, table

_SPREADS = list(combinations_with_replacement(range(9), 3))
_NUMBER: dict[tuple[int, ...], int] = {spread: number for number, spread in enumerate(_SPREADS)}
_TURNED = np.array([_NUMBER[tuple(sorted(8 - square for square in spread))] for spread in _SPREADS])
_MIRRORED = np.array([_NUMBER[tuple(sorted(s + 2 - 2 * (s % 3) for s in spread))] for spread in _SPREADS])


def chance(squares: Sequence[Sequence[int]]) -> float:
    """`squares` has those of the Smalls, Mediums and Larges, counted along the rows from the roller's own."""
    spreads = np.array([_NUMBER[tuple(sorted(each))] for each in squares])
    if _MIRRORED[spreads[0]] < spreads[0]:
        spreads = _MIRRORED[spreads]
    return float(table("hijinks")[tuple(spreads)]) / 255


def solve() -> Array:
    from numba import njit

    counts = np.array([np.bincount(spread, minlength=9) for spread in _SPREADS])
    moved = np.zeros((len(_SPREADS), 9, 9, 4), np.int64)
    for (number, start, end, count), _ in np.ndenumerate(moved):
        if count <= counts[number, start]:
            left = [square for square in _SPREADS[number] if square != start] + [start] * (
                counts[number, start] - count
            )
            moved[number, start, end, count] = _NUMBER[tuple(sorted(left + [end] * count))]
    filled, absent, all_theirs = (counts[:, :3] == 1).all(1), counts[:, :3].sum(1) == 0, counts[:, 6:].sum(1) == 3

    def each(small: Array, medium: Array, large: Array) -> Array:
        return small[:, None, None] & medium[:, None] & large

    won = each(filled, absent, absent) | each(absent, filled, absent) | each(absent, absent, filled)
    won |= each(all_theirs, all_theirs, all_theirs)
    lost = won[np.ix_(_TURNED, _TURNED, _TURNED)]
    chances, sweep = np.where(won, 1, np.where(lost, 0, 0.5)).astype(np.float32), njit(_sweep)
    while sweep(chances, won | lost, counts, moved, _TURNED) > SETTLED:
        pass
    chances[np.arange(len(_SPREADS)) > _MIRRORED] = 0  # Their mirror images stand for them, and zeros take no room.
    return chances


def _sweep(chances: Array, over: Array, counts: Array, moved: Array, turned: Array) -> float:
    change, bests, after = 0.0, np.empty(3), np.empty(3, np.int64)
    for small, medium, large in np.ndindex(over.shape):
        here = (small, medium, large)
        if over[here]:
            continue
        bests[:] = -1
        for start in range(6):  # The far row is out of bounds.
            for end in range(9):
                beside = abs(start // 3 - end // 3) + abs(start % 3 - end % 3) == 1
                for size in range(3 * beside):
                    after[0], after[1], after[2] = here
                    for rider in range(size):
                        after[rider] = moved[here[rider], start, end, counts[here[rider], start]]
                    for count in range(1, counts[here[size], start] + 1):
                        after[size] = moved[here[size], start, end, count]
                        bests[size] = max(
                            bests[size], 1 - chances[turned[after[0]], turned[after[1]], turned[after[2]]]
                        )
                    if counts[here[size], end]:  # Nothing larger may land on it.
                        break
        total, faces = 0.0, 0
        for one in range(3):
            for other in range(one, 3):
                worth = np.maximum(bests[one], bests[other])
                if worth >= 0:
                    total, faces = total + worth, faces + 1
        now = total / faces if faces else 0.5
        change = max(change, float(abs(now - chances[here])))
        chances[here] = now
    return change
