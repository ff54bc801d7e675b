"""Optional: scores, and what hints and simulated players go by."""

from collections.abc import Hashable, Sequence
from random import Random

from rules.actions import Action
from rules.pieces import Colour, Piece
from rules.state.core import Core


class Evaluation(Core):
    def scores(self) -> dict[int, int] | None:
        return None

    @classmethod
    def worth(cls, pieces: Sequence[Piece]) -> tuple[Colour, int] | None:
        """Whose a stack is and its points, in a game that is scored stack by stack."""
        return None

    def evaluate(self, seat: int) -> float:
        """How well a game still under way stands for a seat: more is better, and a point is about 1."""
        scores = self.scores() or {}
        return scores.get(seat, 0) - max((score for other, score in scores.items() if other != seat), default=0)

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """A quick, sensible action, for games that looking one action ahead with `evaluate` would never finish."""
        return None

    def identity(self) -> Hashable:
        """What makes two results of a turn the same one, if less than the whole state: not names, say."""
        return self

    def forfeits(self, seat: int) -> bool:
        """Whether the turn that led here threw the game away, so that lists of turns leave it out."""
        return False
