"""The usual game for two, judged by a small fitted network and compiled by Numba. A mined piece is played at once.

A tower is one integer, three bits a piece with the top lowest. A piece is its pips, plus 4 if it is side 1's.
A position is a row: the towers in falling order, then zeros, and in `DONE` a bit for each side that offers to stop.
"""

import functools
import math
from pathlib import Path

import numpy as np

from referee.hints.compiling import Array, compiled
from rules.games.ice_towers.state import IceTowers

WEIGHTS = Path(__file__).with_name("duel.npz")

DONE, WIDTH = 19, 20
MOST_PLAYS = 256
SHARED_WIN = 0.3
_WARY = 0.25
"""How often the rival is taken to find its best play, and not one at random."""

# Where each group of the network's inputs starts. The last row of the weights is its output layer.
_TOPS, _PIECES, _PAIRS, _MARGINS, INPUTS = 0, 256, 1024, 1152, 1280
MOST_INPUTS = 64


def pack(state: IceTowers) -> Array:
    """A piece that is in a hand counts as set down."""
    stacks = [*(tower.pieces for tower in state.towers), *((held.piece,) for held in state.held)]
    towers = [
        sum(piece.size + 4 * state.colours.index(piece.colour) << 3 * depth for depth, piece in enumerate(pieces[::-1]))
        for pieces in stacks
    ]
    row = np.zeros(WIDTH, np.int64)
    row[: len(towers)], row[DONE] = sorted(towers, reverse=True), sum(1 << seat - 1 for seat in state.done)
    return row


def judge(state: IceTowers, seat: int) -> float:
    """How likely the seat is to win, by the network's estimates after the next play, which may be either side's."""
    row, side, weights = pack(state), seat - 1, _weights()
    network = weights, np.empty(MOST_INPUTS, np.int64), np.empty_like(weights[0])
    if is_over(row):
        return chance(row, side, *network)
    afters, odds, prospects = np.empty((MOST_PLAYS, WIDTH), np.int64), np.empty(MOST_PLAYS), []
    if count := list_choices(row, side, True, afters, odds):
        prospects.append(best_choice(afters, count, side, *network)[1])
    if count := list_choices(row, 1 - side, False, afters, odds):
        replies = np.array([chance(after, side, *network) for after in afters[:count]])
        prospects.append(_WARY * replies.min() + (1 - _WARY) * (replies @ odds[:count]) / odds[:count].sum())
    return sum(prospects) / len(prospects)


@functools.cache
def _weights() -> Array:
    with np.load(WEIGHTS) as file:
        return file["weights"].astype(np.float32)


@compiled
def _count(tower: int, side: int) -> tuple[int, int]:
    """Its pips, and how many of its pieces are the side's."""
    pips = own = 0
    while tower:
        pips, own, tower = pips + (tower & 3), own + (tower >> 2 & 1 == side), tower >> 3
    return pips, own


@compiled
def margin(row: Array, side: int) -> int:
    lead = 0
    for at in range(DONE):
        lead += _count(row[at], side)[0] * (1 if row[at] >> 2 & 1 == side else -1)
    return lead


@compiled
def _add(row: Array, one: int, tower: int, other: int, second: int, afters: Array, count: int) -> None:
    """Write the position in which two slots hold new towers."""
    for at in range(DONE):
        new, to = tower if at == one else second if at == other else row[at], at
        while to and afters[count, to - 1] < new:
            afters[count, to] = afters[count, to - 1]
            to -= 1
        afters[count, to] = new
    afters[count, DONE] = 0


@compiled
def _copies(row: Array, at: int) -> int:
    """How many towers are like this one, or 0 unless it is the first of them."""
    end = at
    while row[at] and row[end] == row[at]:
        end += 1
    return 0 if at and row[at - 1] == row[at] else end - at


@compiled
def _fits(piece: int, tower: int) -> bool:
    return (piece ^ tower) & 4 != 0 and piece & 3 <= tower & 3


@compiled
def list_plays(row: Array, side: int, afters: Array, odds: Array) -> int:
    """Write the position after each play, and how often a player who picks at random would make it. Gives how many."""
    count, spare = np.int64(0), np.int64(DONE - 1)
    for at in range(DONE):
        tower, copies = row[at], _copies(row, at)
        if not copies:
            continue
        if tower < 8 and tower >> 2 == side:
            for onto in range(DONE):
                if _fits(tower, row[onto]) and _copies(row, onto):
                    _add(row, at, tower >> 3, onto, row[onto] << 3 | tower, afters, count)
                    odds[count] = copies * _copies(row, onto)
                    count += 1
        minable, shift = tower >> 2 & 1 != side and _count(tower, side)[1] > 1, 3
        while tower >> shift:
            piece, upper = tower >> shift & 7, tower & (1 << shift) - 1
            if piece >> 2 != side and tower >> shift - 1 & 1 != side:
                _add(row, at, tower >> shift, spare, upper, afters, count)
                odds[count] = copies
                count += 1
            if piece >> 2 == side and minable:
                rest, first = tower >> shift + 3 << shift | upper, count
                for onto in range(DONE):
                    if onto != at and _fits(piece, row[onto]):
                        _add(row, at, rest, onto, row[onto] << 3 | piece, afters, count)
                        count += 1
                if count == first:
                    _add(row, at, rest, spare, piece, afters, count)
                    count += 1
                for play in range(first, count):
                    odds[play] = copies / (count - first)
            shift += 3
    return int(count)


@compiled
def can_play(row: Array) -> bool:
    for at in range(DONE):
        tower = row[at]
        if 0 < tower < 8:
            for onto in range(DONE):
                if _fits(tower, row[onto]):
                    return True
        if _count(tower, 1 - (tower >> 2 & 1))[1] > 1:
            return True
        while tower >> 3:
            if not (tower ^ tower >> 3) & 4:
                return True
            tower >>= 3
    return False


@compiled
def list_inputs(row: Array, side: int, inputs: Array) -> int:
    """Write which of the network's inputs are on, as the side sees the table. Gives how many."""
    count, flip = 1, 4 * side
    done = (row[DONE] >> side & 1) + 2 * (row[DONE] >> 1 - side & 1)
    inputs[0] = _MARGINS + 32 * done + min(30, max(0, margin(row, side) // 2 + 15))
    for at in range(DONE):
        tower = row[at]
        if not tower:
            break
        top, (pips, own) = tower & 7 ^ flip, _count(tower, side)
        rivals = _count(tower, 1 - side)[1]
        inputs[count] = _TOPS + 32 * top + min(31, pips)
        count += 1
        while tower >> 3:
            above, tower = tower & 7 ^ flip, tower >> 3
            piece = tower & 7 ^ flip
            fellows = min(3, rivals if piece & 4 else own) - 1
            # Mining from between two pieces of one colour opens a split.
            between = tower > 7 and not (tower >> 3 ^ flip ^ above) & 4
            inputs[count] = _PIECES + 64 * (4 * fellows + 2 * between + (above >> 2)) + 8 * top + piece
            count += 1
            if not (piece ^ above) & 4:
                inputs[count] = _PAIRS + 64 * (top >> 2) + 16 * (piece & 3) + 8 * (tower > 7) + above
                count += 1
    return count


@compiled
def estimate(weights: Array, inputs: Array, count: int, hidden: Array) -> float:
    for unit in range(len(hidden)):
        hidden[unit] = 0
    for index in range(count):
        row = weights[inputs[index]]
        for unit in range(len(hidden)):
            hidden[unit] += row[unit]
    total = np.float32(0)
    for unit in range(len(hidden)):
        total += max(hidden[unit], np.float32(0)) * weights[INPUTS, unit]
    return 1 / (1 + math.exp(-total))


@compiled
def is_over(row: Array) -> bool:
    return row[DONE] == 3 or not can_play(row)


@compiled
def chance(row: Array, side: int, weights: Array, inputs: Array, hidden: Array) -> float:
    """How likely the side is to win, when either may be next to play. `inputs` and `hidden` are for working."""
    if is_over(row):
        lead = margin(row, side)
        return 1.0 if lead > 0 else SHARED_WIN if lead == 0 else 0.0
    return estimate(weights, inputs, list_inputs(row, side, inputs), hidden)


@compiled
def list_choices(row: Array, side: int, careful: bool, afters: Array, odds: Array) -> int:
    """The plays, and the offer to stop. A careful player offers only with no play left, or when that wins."""
    count = list_plays(row, side, afters, odds)
    if row[DONE] >> side & 1 or (careful and count and not (row[DONE] and margin(row, side) > 0)):
        return count
    for at in range(DONE):
        afters[count, at] = row[at]
    afters[count, DONE], odds[count] = row[DONE] | 1 << side, 1
    return count + 1


@compiled
def best_choice(
    afters: Array, count: int, side: int, weights: Array, inputs: Array, hidden: Array
) -> tuple[int, float]:
    choice, best = 0, -1.0
    for play in range(count):
        worth = chance(afters[play], side, weights, inputs, hidden)
        if worth > best:
            choice, best = play, worth
    return choice, best
