"""The integer programme: take one reading of each spot, and pay for every piece by which the total misses the stock."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import LinearConstraint, linprog, milp

from rules.pieces import PIECES, Piece

Pieces = tuple[Piece, ...]

_ROW = {piece: row for row, piece in enumerate(PIECES)}
_SLACKS = 2 * len(PIECES)
_USUAL_GAP = 1.0


class Solution(NamedTuple):
    cost: float
    stacks: tuple[Pieces, ...]
    """For each spot. Empty where there is nothing after all."""


@dataclass(frozen=True)
class Programme:
    """A column for each reading, then for each piece missing and spare. A row for each piece, then for each spot."""

    readings: list[tuple[int, Pieces]]
    costs: NDArray[np.float64]
    matrix: NDArray[np.float64]
    totals: list[int]

    @classmethod
    def of(cls, spots: Sequence[Mapping[Pieces, float]], stock: Counter[Piece], missing: float, spare: float) -> Self:
        readings = [(index, pieces) for index, costs in enumerate(spots) for pieces in costs]
        kinds = len(PIECES)
        matrix = np.zeros((kinds + len(spots), len(readings) + _SLACKS))
        matrix[:kinds, -_SLACKS:] = np.hstack([np.eye(kinds), -np.eye(kinds)])
        for column, (index, pieces) in enumerate(readings):
            for row in (*map(_ROW.__getitem__, pieces), kinds + index):
                matrix[row, column] += 1
        costs = [spots[index][pieces] for index, pieces in readings] + [missing] * kinds + [spare] * kinds
        return cls(readings, np.array(costs), matrix, [stock[piece] for piece in PIECES] + [1] * len(spots))

    @cached_property
    def _least_with(self) -> NDArray[np.float64]:
        """For each column, the least that a choice which takes it can cost."""
        relaxed = linprog(self.costs, A_eq=self.matrix, b_eq=self.totals)
        return np.asarray(relaxed.fun + relaxed.lower.marginals)

    def cheapest(self) -> Solution:
        """It mostly costs about what the relaxed one does, and is found far sooner among the readings that could."""
        limit = self._least_with.min() + _USUAL_GAP
        near = self.costing_at_most(limit).solve()
        found = near if near and near.cost <= limit else self.solve()
        assert found, "Any table can be had at a price."
        return found

    def costing_at_most(self, limit: float) -> "Programme":
        """Without the readings that the relaxed programme's prices rule out, which is nearly all of them."""
        kept = self._least_with <= limit + 1e-6
        kept[-_SLACKS:] = True
        readings = [reading for reading, keep in zip(self.readings, kept, strict=False) if keep]
        return Programme(readings, self.costs[kept], self.matrix[:, kept], self.totals)

    def solve(self, cuts: Sequence[Sequence[bool]] = ()) -> Solution | None:
        """The cheapest choice that takes at least one of the readings marked in each cut."""
        result = milp(
            self.costs,
            constraints=[
                LinearConstraint(self.matrix, self.totals, self.totals),
                *(LinearConstraint([[*cut, *[0] * _SLACKS]], lb=1) for cut in cuts),
            ],
            integrality=[1] * len(self.readings) + [0] * _SLACKS,
        )
        if not result.success:
            return None
        taken = zip(self.readings, result.x, strict=False)
        return Solution(result.fun, tuple(pieces for (_, pieces), share in taken if share > 0.5))
