"""A moment in a game. Each game subclasses `State` as a frozen dataclass.

It writes what `core` asks for. Each of the other modules is an optional group, whose methods all have defaults.
"""

from dataclasses import dataclass
from typing import Self, final

from rules.actions import Action, Concession, IllegalAction, require
from rules.state.camera_hooks import CameraHooks
from rules.state.core import ImpossibleLayout, Outcome
from rules.state.evaluation import Evaluation
from rules.state.hidden_information import HiddenInformation
from rules.state.notation import Notation
from rules.state.presentation import Presentation
from rules.state.turn_order import TurnOrder

__all__ = ["ImpossibleLayout", "Outcome", "State"]


@dataclass(frozen=True, kw_only=True)
class State(TurnOrder, CameraHooks, Evaluation, Notation, Presentation, HiddenInformation):
    """What callers ask. These check whose turn it is, so that no game has to. `outcome` and `layout` are inherited."""

    @final
    def actors(self) -> tuple[int, ...]:
        """Who may act now: one seat, several, or CHANCE. Nobody once the game is over."""
        return () if self.outcome() else tuple(seat for seat in self.to_act() if seat not in self.resigned)

    @final
    def actions(self, seat: int | None = None) -> list[Action]:
        """The legal actions of one seat, or of all who may act."""
        return [action for actor in self.actors() if seat in (None, actor) for action in self.legal(actor)]

    @final
    def play(self, action: Action) -> Self:
        """The state after an action, or IllegalAction with the rule that it breaks."""
        require(not self.outcome(), "The game is over.")
        require(action.seat not in self.resigned, "A player who has resigned takes no further part.")
        if isinstance(action, Concession):
            require(action.seat in self.setup.seats, "Only a player can resign or agree to a draw.")
            return action.apply(self)
        if action.seat not in self.to_act():
            raise IllegalAction(self.out_of_turn(action))
        return action.apply(self.but(drawing=frozenset()) if self.drawing else self)
