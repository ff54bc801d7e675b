"""Roll two dice and use the higher as movement points. A step costs a piece its pips."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from rules.actions import Action, EndTurn, require
from rules.mechanics.dice import STANDARD_DIE, DieKind, RollAgain, Rolling, numbers
from rules.mechanics.routes import carried_out, cheapest_route
from rules.mechanics.supplies import ColouredSeats
from rules.options import Basis, Option

TWO_DICE = (STANDARD_DIE, STANDARD_DIE)

DOUBLES = Option(
    "doubles-again",
    "Doubles may be re-rolled every time",
    True,
    Basis.HOUSE_RULING,
    help="The rules let you re-roll doubles, and do not say what happens if you roll doubles again.",
)

_LONGEST_TRACED = 12
"""More points than any turn has, so that going too far is named as that foul."""


def count_points(points: int) -> str:
    return f"{points or 'no'} point{'' if points == 1 else 's'}"


@dataclass(frozen=True, kw_only=True)
class MovingByPoints(Rolling, ColouredSeats):
    """List `Roll`, `RollAgain` and `EndTurn` among the ACTIONS, and DOUBLES among the options."""

    spent: int = 0
    rerolled: bool = False

    def steps(self, seat: int) -> Iterable[Action]:
        """The attempts that spend points."""
        raise NotImplementedError

    @property
    def points(self) -> int:
        """How many are left."""
        return max(numbers(self.dice), default=0) - self.spent

    def paying(self, cost: int, what: str) -> Self:
        require(cost <= self.points, f"{what} costs {count_points(cost)}, and you have {count_points(self.points)}.")
        return self.but(spent=self.spent + cost)

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else TWO_DICE

    def picked_up(self) -> Self:
        require(len(set(self.dice)) == 1, "Only doubles may be rolled again.")
        require(not self.spent, "You have begun to use this roll, so it stands.")
        require(self.setup[DOUBLES.id] or not self.rerolled, "Doubles may be rolled again only once a turn.")
        return self.but(dice=(), rerolled=not self.setup[DOUBLES.id])

    def attempts(self, seat: int) -> Iterable[Action]:
        return (*self.steps(seat), RollAgain(seat), EndTurn(seat))

    def next_turn(self) -> Self:
        return super().next_turn().but(spent=0, rerolled=False)

    def prompt(self) -> str:
        if not self.dice:
            return f"{self.name(self.turn)} to roll."
        again = " Doubles: you may roll again." if self.allows(RollAgain(self.turn)) else ""
        return f"{self.name(self.turn)} has {count_points(self.points)} left.{again}"

    def unrolled(self) -> Self:
        """The same position before any roll, so that one trace serves every roll that the camera must consider."""
        return self.next_turn().but(turn=1)

    def trace(self, steps: Callable[[Self], Iterable[Action]], shortfall: Callable[[Self], float]) -> list[Action]:
        """The cheapest of these steps that bring `shortfall` to 0, whatever was rolled. Empty if there are none."""

        def priced(state: Self) -> Iterator[tuple[Action, Self, int]]:
            for action, after in carried_out(state, steps(state)):
                yield action, after.but(spent=0), after.spent

        return cheapest_route(self.but(dice=("6", "6"), spent=0), priced, shortfall, _LONGEST_TRACED, effort=60) or []
