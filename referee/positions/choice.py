"""The likeliest whole table: one reading for each stack, chosen together so that the pieces add up.

Costs are surprises, minus the log of a chance, so they add.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence

from referee.positions.programme import Pieces, Programme, Solution
from referee.positions.views import Spot
from rules.pieces import PIECES, Piece

_MISSING = 5.5
"""The surprise of a piece of the set that is nowhere to be seen."""
_SPARE = 8.0
"""The surprise of one piece more than the set has."""
_HIDDEN = 2.0
"""The surprise of a stack that one photo shows and another does not."""
_WORTH_TRYING = _MISSING + _SPARE
_ROUNDS = 4
_BEAM = 6


class Chooser:
    def __init__(
        self,
        spots: Sequence[Spot],
        fixed: Mapping[int, Pieces],
        may_stand: Callable[[Pieces], bool],
        stock: Counter[Piece] | None,
        whole: bool,
    ) -> None:
        """`fixed` are the players' corrections. If `whole`, all of the stock is expected to be in view."""
        self._spots, self._fixed, self._may_stand, self._stock, self.whole = spots, fixed, may_stand, stock, whole
        self._photos = len({photo for spot in spots for photo in spot.views})
        self._kinds = list(stock or PIECES)
        self._costs = [
            {fixed[index]: 0.0} if index in fixed else {p: self._surprise(spot, p) for p in self._first_guesses(spot)}
            for index, spot in enumerate(spots)
        ]

    def best(self) -> Solution:
        """Solve, add the readings one step from those chosen, and solve again until nothing changes."""
        tried = {(index, min(costs, key=costs.__getitem__)) for index, costs in enumerate(self._costs)}
        fresh = set(tried)
        for _ in range(_ROUNDS):
            for index, pieces in sorted(fresh):
                self._widen(index, pieces)
            choice = self._programme().cheapest()
            if not (fresh := set(enumerate(choice.stacks)) - tried):
                break
            tried |= fresh
        return choice

    def rival(
        self,
        to: Sequence[Solution],
        within: float,
        meaning: Callable[[Pieces], Hashable],
        but_for: Collection[int] = (),
    ) -> Solution | None:
        """The likeliest table that costs at most `within`, and differs in meaning from each of some others.

        A difference at one of the spots `but_for` does not count.
        """
        programme = self._programme().costing_at_most(within)
        cuts = [
            [
                index not in but_for and meaning(pieces) != meaning(other.stacks[index])
                for index, pieces in programme.readings
            ]
            for other in to
        ]
        choice = programme.solve(cuts) if all(map(any, cuts)) else None
        return choice if choice and choice.cost <= within else None

    def _surprise(self, spot: Spot, pieces: Pieces) -> float:
        real = [min(max(stack.chances.real, 0.002), 0.9999) for stack in spot.views.values()]
        if pieces:
            cost = sum(stack.surprise(pieces) for stack in spot.views.values()) - sum(map(math.log, real))
            cost += _HIDDEN * (self._photos - len(spot.views))
        else:
            cost = -sum(math.log(1 - chance) for chance in real) + sum(
                s.surprise(s.pieces) for s in spot.views.values()
            )
        # Photos of one table share their mistakes, so two that agree are not twice as sure.
        return cost / math.sqrt(len(spot.views))

    def _first_guesses(self, spot: Spot) -> Iterator[Pieces]:
        yield ()
        for stack in spot.views.values():
            if self._may_stand(stack.pieces):
                yield stack.pieces
            beam: list[tuple[float, Pieces]] = [(0.0, ())]
            for layer in stack.chances.layers:
                grown = ((cost + layer.surprise(top), (*below, top)) for cost, below in beam for top in self._kinds)
                beam = sorted(entry for entry in grown if self._may_stand(entry[1]))[:_BEAM]
            yield from (pieces for _, pieces in beam)

    def _widen(self, index: int, pieces: Pieces) -> None:
        if index in self._fixed:
            return
        spot, costs = self._spots[index], self._costs[index]
        limit = costs[pieces] + _WORTH_TRYING
        for other in self._neighbours(pieces):
            lying_stack = spot.stack.flat and len(other) > 1
            if other not in costs and not lying_stack and self._may_stand(other):
                cost = self._surprise(spot, other)
                if cost < limit:
                    costs[other] = cost

    def _neighbours(self, pieces: Pieces) -> Iterator[Pieces]:
        """With one layer doubled, misread or lost."""
        for level in range(len(pieces)):
            below, above = pieces[:level], pieces[level + 1 :]
            yield below + above
            for piece in self._kinds:
                yield (*below, piece, *above)
                yield (*below, piece, *pieces[level:])

    def _programme(self) -> Programme:
        return Programme.of(self._costs, self._stock or Counter(), _MISSING * self.whole, _SPARE * bool(self._stock))
