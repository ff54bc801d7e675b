"""Games in which no piece ever stands on another."""

from collections.abc import Sequence

from rules.pieces import Piece
from rules.state import State


class Unstacked(State):
    @classmethod
    def may_stand(cls, pieces: Sequence[Piece]) -> bool:
        return len(pieces) == 1
