"""Optional: what helps the referee to make sense of a table that a camera saw."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from rules.actions import Action
from rules.layout import Layout
from rules.options import Setup
from rules.pieces import Piece
from rules.shifts import Shift, shifts
from rules.state.core import Core
from rules.table import Die, Table


class CameraHooks(Core):
    OWN_COLOURS: ClassVar[bool] = False
    """Each player brings the same pieces in a colour of their choice, which `rearranged` takes from the table."""
    CARDS: ClassVar[bool] = False
    """Cards lie face up in its layouts, for the camera to read."""
    MANY_ROLLS_A_TURN: ClassVar[bool] = False
    """Whether a turn goes on from roll to roll. A picture shows only the last, and may have missed play between."""
    INTERPRETS_FULLY: ClassVar[bool] = False
    """`interpret` finds any legal way from one layout to another, so the tracker need not search deeply itself."""

    def attempted(self, shift: Shift) -> Action | None:
        """The action, legal or not, that carries one piece like this."""
        return None

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """What the players tried, legal or not, in order. Playing it is what names a foul.

        `before` is how this state lies, and `after` one guess at the table. Return nothing if it makes no sense.
        """
        return [action for shift in shifts(before, after) if (action := self.attempted(shift))]

    def rest_of_turn(self, after: Layout) -> Sequence[Action]:
        """Where a turn cannot be ended early: legal actions that end it, and leave the table like this."""
        return ()

    @classmethod
    def gather(cls, setup: Setup, table: Table) -> Layout | None:
        """For a game with no board: loose stacks grouped into places, each stack still at its spot on the table.

        It has no state to go by. The table may be misread, so it refuses nothing and leaves that to `rearranged`.
        """
        return None

    @classmethod
    def may_stand(cls, pieces: Sequence[Piece]) -> bool:
        """Whether play can ever build this stack."""
        return True

    def rarity(self, action: Action) -> float:
        """How many times rarer than most a legal action is. A rare one needs more evidence to be believed."""
        return 1.0

    def with_corrected_layout(self, layout: Layout) -> Self:
        """`rearranged` for a layout that a player has edited. That is reliable, in its cards and ASIDE places too."""
        return self.rearranged(layout)

    def colour_swaps(self, seat: int) -> Iterable[Self]:
        """With OWN_COLOURS: for each colour in play, this state with the seat and that colour's player exchanged."""
        return ()

    def corrections(self, seat: int) -> Iterable[Action]:
        """Unlisted phone actions that correct what we guessed about the equipment, such as a link on a map."""
        return ()

    @classmethod
    def has_dice(cls) -> bool:
        return cls.roll_shown is not CameraHooks.roll_shown

    def roll_shown(self, dice: Sequence[Die]) -> Action | None:
        """The roll that these dice make, if the game is waiting for just those."""
        return None

    def dice_of(self, action: Action) -> Sequence[Die]:
        """The reverse of `roll_shown`."""
        return ()
