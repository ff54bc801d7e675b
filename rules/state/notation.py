"""Optional: for a game whose players have their own way of writing positions and turns."""

from collections.abc import Sequence
from typing import Self

from rules.actions import Action, Unreadable
from rules.layout import Site
from rules.options import Setup
from rules.state.hidden_information import HiddenInformation


class Notation(HiddenInformation):
    def position(self) -> str:
        """A short text for people. It may leave out history, and never shows a secret."""
        return "; ".join(
            f"{place.name}={','.join(''.join(piece.code for piece in stack.pieces) for stack in place.stacks)}"
            for place in self.layout()
            if place.stacks and place.site is not Site.AWAY
        )

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        raise Unreadable("This game cannot be set up from a position's text.")

    def write_turn(self, actions: Sequence[Action]) -> str:
        """One line of a record, for a turn that starts from this state."""
        return "; ".join(map(str, actions))

    def read_turn(self, text: str) -> list[Action]:
        return [self.parse_action(part) for part in text.split(";") if part.strip()]

    @classmethod
    def split_record(cls, text: str) -> list[str] | None:
        """The lines of a record in this game's own forms, rewritten in the general form, or None."""
        return None

    @classmethod
    def join_record(cls, turns: Sequence[str], names: Sequence[str]) -> str | None:
        """The reverse of `split_record`, for a game with the usual options."""
        return None
