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
    ahead: int = 0
    """How many presses the recorded turns have yet to catch up with."""
    paid: tuple[int, ...] = ()
    """A seat for each increment given for a turn that is not, or no longer, recorded. No turn earns two."""

    def changed(self, seats: Iterable[int], seconds: float) -> "Clocks":
        left = list(self.left)
        for seat in seats:
            left[seat - 1] = min(max(0.0, left[seat - 1] + seconds), MOST_SECONDS)
        return replace(self, left=tuple(left))

    def pressed(self, seat: int) -> "Clocks":
        """The seat's turn is over, though the camera has not seen it yet."""
        # It is paid already only if this press repeats a turn that was withdrawn.
        repeated = self.paid.count(seat) > self.ahead // len(self.left)
        clocks = self if repeated else replace(self._incremented(seat), paid=(*self.paid, seat))
        return replace(clocks, started=True, ahead=self.ahead + 1)

    def after_turn(self, seat: int) -> "Clocks":
        paid = list(self.paid)
        if seat in paid:
            paid.remove(seat)
        clocks = self if seat in self.paid else self._incremented(seat)
        return replace(clocks, ahead=max(0, self.ahead - 1), paid=tuple(paid))

    def without_turns(self, seats: Iterable[int]) -> "Clocks":
        """The turns of these seats are withdrawn. The time that they took stays spent."""
        return replace(self, paid=(*self.paid, *seats))

    def _incremented(self, seat: int) -> "Clocks":
        return self.changed([seat], self.increment) if self.started and self.left[seat - 1] else self
