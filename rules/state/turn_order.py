"""Optional: for a game in which players do not simply take one action each, in order, until it ends."""

from collections.abc import Sequence
from typing import Self, final

from rules.actions import CHANCE, Action
from rules.state.core import Core, Outcome


class TurnOrder(Core):
    def to_act(self) -> Sequence[int]:
        return (self.turn,) if self.turn else self.playing()

    def weight(self, action: Action) -> float:
        """How likely one of CHANCE's actions is, in proportion to the others."""
        return 1.0

    def playing(self) -> Sequence[int]:
        """The seats still in the game."""
        return [seat for seat in self.setup.seats if seat not in self.resigned]

    def name(self, seat: int) -> str:
        return "Chance" if seat == CHANCE else f"Player {seat}"

    def check_turn_may_end(self) -> None:
        """Raise IllegalAction if `EndTurn` is not allowed yet."""

    def next_turn(self) -> Self:
        """The start of the next player's turn. Extend it to clear dice and the like."""
        return self.but(turn=self.seat_after(self.turn))

    def without(self, seat: int) -> Self:
        """How the others go on when `seat`, already in `resigned`, has left."""
        return self.next_turn() if self.turn == seat else self

    def closes_turn(self, action: Action, after: Self) -> bool:
        """Whether `action`, which led from here to `after`, finished a turn."""
        return after.turn != self.turn or not self.turn or after.outcome() is not None

    def out_of_turn(self, action: Action) -> str:
        waiting = [seat for seat in self.to_act() if seat != CHANCE]
        if not waiting:
            return "The roll or draw comes first."
        names = " and ".join(map(self.name, waiting))
        return f"It is {names}'s turn." if waiting == [self.turn] else f"Wait for {names}."

    # What follows from those.

    @final
    def outcome(self) -> Outcome | None:
        if self.resigned or self.drawing:
            playing = tuple(self.playing())
            if self.resigned and len(playing) <= 1:
                ways = {"resigned": self.resigned - self.lost_on_time, "ran out of time": self.lost_on_time}
                left = [f"{' and '.join(map(self.name, sorted(seats)))} {how}." for how, seats in ways.items() if seats]
                # If others went out by the rules, the game ended by those and not by an earlier resignation.
                by_the_rules = len(self.resigned) < self.setup.players - 1 and self.result()
                return by_the_rules or Outcome(playing, " ".join(left))
            if self.drawing.issuperset(playing):
                return Outcome((), "The players agreed to a draw.")
        return self.result()

    @final
    def seat_after(self, seat: int) -> int:
        playing = self.playing()
        return next((other for other in playing if other > seat), playing[0] if playing else seat)
