"""Optional: for a game with hands, goals, codes or an unseen deck."""

from collections.abc import Sequence
from random import Random
from typing import Self, final

from rules.jottings import Jotting
from rules.layout import Layout
from rules.state.core import Core


class HiddenInformation(Core):
    """A game that writes `view` or `jottings` has secrets. It does not say so too, and so cannot forget to."""

    def view(self, seat: int | None) -> Self:
        """This state with whatever the seat, or an onlooker, may not know replaced by unknowns."""
        return self

    def jottings(self, seat: int) -> Sequence[Jotting]:
        """What a seat knows that no state holds, such as a hand of cards, to note on its own phone for hints."""
        return ()

    def sample(self, rng: Random) -> Self:
        """This state with its unknowns filled in at random, in a way that fits all that is known."""
        return self

    def without_secret(self, seat: int) -> Self:
        """This state with the seat's secret choice still to make. It is asked for once a rival has seen that choice."""
        return self

    # What follows from those.

    @final
    def secret_holders(self) -> set[int]:
        """The seats that are shown something which an onlooker is not."""
        public = self.view(None)
        return {seat for seat in self.setup.seats if self.view(seat) != public}

    @final
    def layout(self, viewer: int | None = None) -> Layout:
        """The table as one seat, or an onlooker, may see it. It is drawn from the view, so it cannot leak."""
        return self.view(viewer).lay_out()
