"""What each stack really is: the likeliest whole table that a game's equipment and rules allow."""

import contextlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from referee.positions.choice import Chooser
from referee.positions.equipment import Equipment
from referee.positions.programme import Pieces, Solution
from referee.positions.views import Spot
from rules.game import Game
from rules.pieces import Piece
from rules.state import ImpossibleLayout, State
from rules.table import Stack, Table

MOST_RIVALS = 6
_RULES_BROKEN = 6.0
"""How much less likely a table may look, and still be preferred to one that the rules forbid."""


class LikeliestTable:
    """`fixed` are the spots whose pieces are known, by their index."""

    def __init__(self, game: Game, equipment: Equipment, spots: Sequence[Spot], fixed: Mapping[int, Pieces]) -> None:
        self.game, self.equipment, self.spots, self.fixed = game, equipment, spots, fixed
        self.chooser, likeliest = self._choose()
        self.best = self._lawful(likeliest)

    def _choose(self) -> tuple[Chooser, Solution]:
        """Either the whole set is in view, or so much is not that its absence says nothing about what is."""
        stock, may_stand = self.equipment.stock, self.game.state.may_stand
        options = []
        if stock and self.equipment.countable:
            chooser = Chooser(self.spots, self.fixed, may_stand, stock, whole=True)
            options.append((chooser, chooser.best(), 0.0))
            if not stock - count(options[0][1]):
                return options[0][:2]
        # In part of a table, nothing says which colours are in play.
        chooser = Chooser(
            self.spots, self.fixed, may_stand, None if self.game.state.OWN_COLOURS else stock, whole=False
        )
        options.append((chooser, chooser.best(), 6 + stock.total() / 2 if stock else 0))
        return min(options, key=lambda option: option[1].cost + option[2])[:2]

    def _lawful(self, likeliest: Solution) -> Solution:
        """The likeliest table that can be a state of the game, or failing that the likeliest."""
        refused: list[Solution] = []
        choice: Solution | None = likeliest
        while choice and len(refused) < MOST_RIVALS and not any(self.miscount(choice)):
            with contextlib.suppress(ImpossibleLayout):
                self.gathered(choice)
                return choice
            refused.append(choice)
            choice = self.chooser.rival(refused, likeliest.cost + _RULES_BROKEN, self.meaning)
        return likeliest

    def stacks(self, choice: Solution) -> tuple[Stack, ...]:
        return tuple(
            replace(spot.stack, pieces=pieces) if spot.views else Stack(pieces, (0.0, 0.0))
            for spot, pieces in zip(self.spots, choice.stacks, strict=True)
            if pieces
        )

    def gathered(self, choice: Solution) -> State | None:
        """The state of a game with no board, which is quick enough to ask of every rival."""
        layout = self.game.state.gather(self.equipment.setup, Table(self.stacks(choice)))
        return next(iter(self.game.from_layout(layout, self.equipment.setup).states.values())) if layout else None

    def meaning(self, pieces: Pieces) -> Hashable:
        if not self.equipment.stock:
            return tuple(piece.size for piece in pieces)
        return (pieces and self.game.state.worth(pieces)) or pieces

    def miscount(self, choice: Solution) -> tuple[Counter[Piece], Counter[Piece]]:
        """The pieces that are missing, and those that are too many."""
        if not (stock := self.equipment.stock):
            return Counter(), Counter()
        # With most of a bank in view, a piece that is nowhere may as well be an unseen one in play.
        expected = self.equipment.all_shown or self.chooser.whole
        return stock - count(choice) if expected else Counter(), count(choice) - stock


def count(choice: Solution) -> Counter[Piece]:
    return Counter(piece for pieces in choice.stacks for piece in pieces)
