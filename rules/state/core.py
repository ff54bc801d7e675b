"""What every game writes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar, NamedTuple, Self, final

from rules.actions import Action, IllegalAction, parse_action
from rules.errors import Refused
from rules.layout import Layout
from rules.options import Setup


class Outcome(NamedTuple):
    winners: tuple[int, ...]
    """Empty for a draw, or when everyone has lost."""
    why: str


class ImpossibleLayout(Refused):
    """No state of the game lies like this. The message says what is missing or misplaced."""


@dataclass(frozen=True, kw_only=True)
class Core:
    setup: Setup
    turn: int = 1
    """Whose turn it is, even while chance or another seat acts. 0 in a game without turns."""
    resigned: frozenset[int] = frozenset()
    lost_on_time: frozenset[int] = frozenset()
    """Those of `resigned` who lost on time."""
    drawing: frozenset[int] = frozenset()

    ACTIONS: ClassVar[tuple[type[Action], ...]] = ()
    """Every kind of action in the game, so that their texts parse."""

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        """The opening, with `turn=setup.first`. Only a random set-up, in plain view, may use `rng`."""
        raise NotImplementedError

    def attempts(self, seat: int) -> Iterable[Action]:
        """Every legal action of a seat that may act, among any number of illegal ones. Or override `legal`."""
        return ()

    def legal(self, seat: int) -> Iterable[Action]:
        return (action for action in self.attempts(seat) if self.allows(action))

    def result(self) -> Outcome | None:
        """How the game has ended by its own rules, if it has."""
        raise NotImplementedError

    def lay_out(self) -> Layout:
        """Every piece of the game, each in one place."""
        raise NotImplementedError

    def rearranged(self, layout: Layout) -> Self:
        """This state with the pieces where `layout` has them, or ImpossibleLayout.

        It starts a game from the table and lets a foul stand. The layout comes from a camera:
        covered pieces are missing, AWAY places are empty and ASIDE ones unreliable, so work those out.
        """
        raise ImpossibleLayout("This game can only be followed from its opening position.")

    # For writing those.

    @final
    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @final
    def allows(self, action: Action) -> bool:
        """Whether the action's own rule lets it be, whoever's turn it is."""
        try:
            action.apply(self)
        except IllegalAction:
            return False
        return True

    @final
    def parse_action(self, text: str) -> Action:
        return parse_action(text, self.ACTIONS)
