"""Chess clocks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

MOST_SECONDS = 360_000


@dataclass(frozen=True)
class Clocks:
    left: tuple[float, ...]
    """Each seat's seconds."""
    increment: float = 0.0
    started: bool = False
    """They wait for the first move."""
    passed_to: int = 0
    """The seat whose clock a press has started, until the recorded turn is theirs too."""
    paid: tuple[int, ...] = ()
    """A seat for each withdrawn turn. Its increment stays, and playing it again earns no other."""

    def changed(self, seats: Iterable[int], seconds: float) -> "Clocks":
        left = list(self.left)
        for seat in seats:
            left[seat - 1] = min(max(0.0, left[seat - 1] + seconds), MOST_SECONDS)
        return replace(self, left=tuple(left))

    def after_turn(self, seat: int) -> "Clocks":
        if seat in self.paid:
            index = self.paid.index(seat)
            return replace(self, paid=self.paid[:index] + self.paid[index + 1 :])
        return self.changed([seat], self.increment) if self.started and self.left[seat - 1] else self

    def without_turns(self, seats: Iterable[int]) -> "Clocks":
        """The turns of these seats are withdrawn. The time that they took stays spent."""
        return replace(self, paid=(*self.paid, *filter(None, seats)))
