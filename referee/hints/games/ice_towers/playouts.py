"""Games of Ice Towers played to their end, compiled by Numba. A mined piece is played at once, and there is no ghost.

A table has a column for each piece, and the rows named below.
"""

import numpy as np

from referee.hints.compiling import Array, compiled
from rules.games.ice_towers.state import IceTowers

OWNER, SIZE, BELOW, ON_TOP = 0, 1, 2, 3
_NONE, _CAP, _MINE, _SPLIT = 0, 1, 2, 3
_LONGEST = 400


def pack(state: IceTowers) -> Array:
    """A piece that is in a hand counts as set down."""
    columns: list[tuple[int, ...]] = []
    for pieces in [*(tower.pieces for tower in state.towers), *((held.piece,) for held in state.held)]:
        for level, piece in enumerate(pieces):
            below = len(columns) - 1 if level else -1
            columns.append((state.colours.index(piece.colour), piece.size, below, level == len(pieces) - 1))
    return np.array(columns, np.int64).T.copy()


@compiled
def _chance(seed: Array) -> float:
    seed[0] = np.uint64(seed[0]) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (seed[0] >> 33 & 0xFFFFFF) / 0x1000000


@compiled
def _tower(table: Array, top: int, owner: int) -> tuple[int, int, int]:
    """Its pips, and how many of its pieces are and are not the owner's."""
    pips = own = others = 0
    while top >= 0:
        pips += table[SIZE, top]
        own += table[OWNER, top] == owner
        others += table[OWNER, top] != owner
        top = table[BELOW, top]
    return pips, own, others


@compiled
def _best_cap(table: Array, piece: int, barred: int, care: int, seed: Array) -> tuple[float, int]:
    """How promising the best tower for a piece is, and its top or -1. With no `care` it is left to chance.

    Care spends large pieces first and on lone ones, and avoids towers that a rival could mine.
    """
    owner, size, best, choice = table[OWNER, piece], table[SIZE, piece], -np.inf, -1
    for top in range(table.shape[1]):
        if table[ON_TOP, top] and top != barred and table[OWNER, top] != owner and table[SIZE, top] >= size:
            promise = 0.3 * _chance(seed)
            if care:
                pips, own, others = _tower(table, top, owner)
                promise += 2.4 * size + 1.2 * table[SIZE, top] + pips * (0.5 if size == 1 else 0.1)
                promise += (5.5 + 0.9 * pips if table[BELOW, top] < 0 else 0) - 2.5 * (others > 1) - 1.3 * (own > 0)
            if promise > best:
                best, choice = promise, top
    return best, choice


@compiled
def _play(table: Array, owner: int, care: int, seed: Array) -> bool:
    """Make one play, if the owner has any."""
    best, kind, upper, lower, tower = -np.inf, _NONE, -1, -1, -1
    for top in range(table.shape[1]):
        if not table[ON_TOP, top]:
            continue
        if table[BELOW, top] < 0 and table[OWNER, top] == owner:
            promise, target = _best_cap(table, top, top, care, seed)
            if promise > best:
                best, kind, upper, lower = promise, _CAP, top, target
        minable = table[OWNER, top] != owner and _tower(table, top, owner)[1] > 1
        above = top
        while table[BELOW, above] >= 0:
            piece = table[BELOW, above]
            if minable and table[OWNER, piece] == owner:
                promise = 0.3 * _chance(seed) + care * (12.5 - 0.4 * table[SIZE, piece])
                if promise > best:
                    best, kind, upper, lower, tower = promise, _MINE, above, piece, top
            if table[OWNER, piece] == table[OWNER, above] and table[OWNER, piece] != owner:
                promise = 0.3 * _chance(seed) + care * (5.6 + 2.7 * (table[OWNER, piece] != table[OWNER, top]))
                if promise > best:
                    best, kind, upper, lower = promise, _SPLIT, above, piece
            above = piece
    if kind == _SPLIT:
        table[BELOW, upper], table[ON_TOP, lower] = -1, 1
    elif kind == _MINE:
        table[BELOW, upper], table[BELOW, lower], table[ON_TOP, lower] = table[BELOW, lower], -1, 1
        upper, lower = lower, _best_cap(table, lower, tower, care, seed)[1]
    if kind in (_CAP, _MINE) and lower >= 0:
        table[BELOW, upper], table[ON_TOP, lower] = lower, 0
    return kind != _NONE


@compiled
def _margin(table: Array, playing: Array, own: int) -> int:
    ours = rivals = 0
    for owner in playing:
        points = 0
        for top in range(table.shape[1]):
            if table[ON_TOP, top] and table[OWNER, top] == owner:
                points += _tower(table, top, owner)[0]
        ours, rivals = (points, rivals) if owner == own else (ours, max(rivals, points))
    return ours - rivals


@compiled
def play_out(start: Array, table: Array, playing: Array, own: int, games: int, seed: Array) -> float:
    """About how many of these games `own` wins, playing with care against rivals who do not. `table` is for working."""
    won = 0.0
    for _ in range(games):
        for row in range(4):
            for piece in range(start.shape[1]):
                table[row, piece] = start[row, piece]
        for _ in range(_LONGEST):
            first, played = int(_chance(seed) * len(playing)), False
            for offset in range(len(playing)):
                owner = playing[(first + offset) % len(playing)]
                played = played or _play(table, owner, np.int64(owner == own), seed)
            if not played:
                break
        margin = _margin(table, playing, own)
        # The margin tells plays apart once the game is as good as won or lost.
        won += (1.0 if margin > 0 else 0.3 if margin == 0 else 0.0) + margin / 500
    return won
