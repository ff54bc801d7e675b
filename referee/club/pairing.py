"""Who plays whom in the next round. Players are numbers, and the first of a pair moves first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

BYE = 0
"""Stands where the opponent of the odd player out would."""
MOST_SWISS_ROUNDS = 9

_SECONDS_TO_LOOK_AHEAD = 3
# Each outweighs all of those below it, in a round of 32 players.
_REMATCH = 1e8
_HALF_POINT_APART = 1e3
_BOTH_DUE_THE_SAME_TURN = 10

Pair = tuple[int, int]


class _Field(NamedTuple):
    """What earlier rounds have left."""

    met: Counter[frozenset[int]]
    balance: Counter[int]
    """How many more times each player has moved first than second."""
    last_first: dict[int, int]
    """The last round in which each moved first."""

    @classmethod
    def after(cls, rounds: Sequence[Sequence[Pair]]) -> "_Field":
        field = cls(Counter(frozenset(pair) for pairs in rounds for pair in pairs), Counter(), {})
        for number, pairs in enumerate(rounds, 1):
            for first, second in (pair for pair in pairs if BYE not in pair):
                field.balance.update({first: 1, second: -1})
                field.last_first[first] = number
        return field

    def ordered(self, pair: Pair) -> Pair:
        first, second = sorted(pair, key=lambda p: (p == BYE, self.balance[p], self.last_first.get(p, 0)))
        return first, second


def swiss_limit(players: int) -> int:
    """The most rounds in which nobody need meet twice."""
    return min(MOST_SWISS_ROUNDS, players - 1 + players % 2)


def swiss_can_go_on(players: Sequence[int], rounds: Sequence[Sequence[Pair]]) -> bool:
    """Not if somebody would need a second bye."""
    met = _Field.after(rounds).met
    return len(players) > 1 and (len(players) % 2 == 0 or not all(met[frozenset((p, BYE))] for p in players))


def swiss_round(points: Mapping[int, float], rounds: Sequence[Sequence[Pair]], rounds_left: int) -> list[Pair]:
    """`points` has those who are playing, in the order of the standings. `rounds_left` counts this one.

    It is the pairing closest in points, of those that leave the most later rounds possible without a rematch.
    """
    field, players = _Field.after(rounds), [*points, *[BYE] * (len(points) % 2)]
    costs = {pair: _cost(pair, points, field) for pair in combinations(players, 2)}
    fresh = {pair: cost for pair, cost in costs.items() if not field.met[frozenset(pair)]}
    fewest = min(sum(player in pair for pair in fresh) for player in players)
    # While everyone has half the field yet to meet, a pairing exists (Dirac's theorem). Any first round leaves one.
    safe = 2 * (fewest - rounds_left + 1) >= len(players) or len(fresh) == len(costs)
    attempts = (_cheapest(fresh, players, ahead) for ahead in range(min(1 if safe else rounds_left, fewest), 0, -1))
    rematches = {
        pair: cost + _REMATCH * field.met[frozenset(pair)]
        for pair, cost in costs.items()
        if pair in fresh or BYE not in pair
    }
    pairs = next(filter(None, attempts), None) or _cheapest(rematches, players, 1)
    return [field.ordered(pair) for pair in sorted(pairs, key=lambda pair: BYE in pair)]


def _cost(pair: Pair, points: Mapping[int, float], field: _Field) -> float:
    (high, low), order = pair, list(points)
    if low == BYE:
        return 10 * _HALF_POINT_APART * 2 * (points[high] - min(points.values())) + 100 * order[::-1].index(high)
    # Among equals the top half meets the bottom half.
    level = sum(each == points[high] for each in points.values())
    spread = abs(order.index(low) - order.index(high) - level // 2) if points[high] == points[low] else 0
    clash = field.balance[high] * field.balance[low] > 0
    return _HALF_POINT_APART * (2 * (points[high] - points[low])) ** 2 + _BOTH_DUE_THE_SAME_TURN * clash + spread


def unplayed(players: Sequence[int], rounds: Sequence[Sequence[Pair]]) -> list[Pair]:
    met = _Field.after(rounds).met
    return [pair for pair in combinations(players, 2) if not met[frozenset(pair)]]


def round_robin_round(players: Sequence[int], rounds: Sequence[Sequence[Pair]]) -> list[Pair]:
    """By Berger's tables while the field is unchanged. After that, as many of the games left as fit in one round."""
    seats = [*players, *[BYE] * (len(players) % 2)]
    if all({player for pair in pairs for player in pair} == {*seats} for pairs in rounds):
        return _berger(seats, len(rounds))
    field, games = _Field.after(rounds), unplayed(players, rounds)
    left = Counter(player for pair in games for player in pair)
    # Those with the most games left set the number of rounds, so they must not sit out.
    costs = {pair: -float(len(players) ** 3 + left[pair[0]] ** 2 + left[pair[1]] ** 2) for pair in games}
    return list(map(field.ordered, _cheapest(costs, players, 1, everyone=False)))


def _berger(seats: Sequence[int], number: int) -> list[Pair]:
    *ring, fixed = seats
    middle = number * (len(seats) // 2)
    pairs = [(ring[(middle + n) % len(ring)], ring[(middle - n) % len(ring)]) for n in range(1, len(seats) // 2)]
    pivot = ring[middle % len(ring)]
    return [*pairs, (fixed, pivot) if number % 2 and fixed != BYE else (pivot, fixed)]


def _cheapest(costs: Mapping[Pair, float], players: Sequence[int], rounds: int, everyone: bool = True) -> list[Pair]:
    """The first of that many rounds that repeat no pair, or nothing if there are none. Only the first has a cost."""
    # SciPy's solvers are slow to load, and most evenings never need them.
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    pairs = list(costs)
    seated = sparse.csr_matrix([[player in pair for pair in pairs] for player in players], dtype=float)
    once_a_round = LinearConstraint(sparse.kron(sparse.identity(rounds), seated), int(everyone), 1)
    once_in_all = LinearConstraint(sparse.kron(np.ones((1, rounds)), sparse.identity(len(pairs))), 0, 1)
    found = milp(
        np.pad(list(costs.values()), (0, len(pairs) * (rounds - 1))),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=[once_a_round, once_in_all],
        options={"time_limit": _SECONDS_TO_LOOK_AHEAD} if rounds > 1 else {"mip_rel_gap": 0},
    )
    return [] if found.x is None else [pair for pair, chosen in zip(pairs, found.x, strict=False) if chosen > 0.5]
