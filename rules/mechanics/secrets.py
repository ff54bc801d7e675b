"""Choices that several players make in secret and show together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from rules.actions import require


@dataclass(frozen=True)
class Secrets:
    """The choices not yet shown. A game takes them out, and starts afresh, when nobody is awaited."""

    made: tuple[tuple[int, str], ...] = ()
    """Each seat and its choice, in the order they chose. In another's view the choice is empty."""

    def __contains__(self, seat: int) -> bool:
        return seat in dict(self.made)

    def __getitem__(self, seat: int) -> str:
        return dict(self.made)[seat]

    def awaited(self, seats: Iterable[int]) -> list[int]:
        return [seat for seat in seats if seat not in self]

    def choose(self, seat: int, choice: str) -> "Secrets":
        require(seat not in self, "You have chosen already, and cannot change your mind.")
        return Secrets((*self.made, (seat, choice)))

    def without(self, *seats: int) -> "Secrets":
        return Secrets(tuple(pair for pair in self.made if pair[0] not in seats))

    def view(self, viewer: int | None) -> "Secrets":
        return Secrets(tuple((seat, choice if seat == viewer else "") for seat, choice in self.made))

    def reminders(self, in_words: Callable[[str], str] = str) -> list[str]:
        """For the notes of a view, which holds no choice but its own seat's."""
        return [f"Your secret choice: {in_words(choice)}." for _, choice in self.made if choice]

    def sample(self, rng: Random, choices: Callable[[int], Sequence[str]]) -> "Secrets":
        """With each hidden choice guessed from those open to its seat."""
        return Secrets(tuple((seat, choice or rng.choice(choices(seat))) for seat, choice in self.made))


NO_SECRETS = Secrets()
