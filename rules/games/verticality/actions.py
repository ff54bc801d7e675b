"""A tower, and what can happen to it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rules.actions import Action, DoubtfulAction, IllegalAction, Source, require
from rules.gestures import Gesture, Tap
from rules.mechanics.dice import sizes_on
from rules.pieces import Size

if TYPE_CHECKING:
    from rules.games.verticality.state import Verticality

WALLS = 3
STEPS = WALLS + 1
"""To a level: its pyramids, then its card."""


def size_rolled(face: str) -> Size:
    """A face with two sizes means the third."""
    sizes = sizes_on(face)
    return sizes[0] if len(sizes) == 1 else next(size for size in Size if size not in sizes)


@dataclass(frozen=True)
class Tower:
    height: int = 0
    """The steps completed."""
    down: bool = False
    slipped: bool = False
    gap: bool = False
    """A piece has been called for not touching."""


@dataclass(frozen=True)
class AddPiece(Action):
    size: Size

    def apply(self, state: "Verticality") -> "Verticality":
        state.check_may_build(self.seat)
        require(state.step % STEPS < WALLS, "A level has three pyramids. A card goes on next.")
        if self.size != state.levels[-1]:
            # High on a tower a piece is nearer the camera than the table is, and may look a size larger.
            refusal = DoubtfulAction if len(state.levels) > 1 and self.size == state.levels[-1] + 1 else IllegalAction
            raise refusal(f"This level is built of {state.levels[-1].name.title()}s.")
        return state.raised(self.seat)

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)} adds a {self.size.name.title()}."

    def gestures(self, state: "Verticality") -> list[Gesture]:
        return [(Tap("pile", self.size), Tap(f"tower-{self.seat}"))]


@dataclass(frozen=True)
class AddCard(Action):
    source = Source.PHONE
    implied = True
    button = "Lay the card"

    def apply(self, state: "Verticality") -> "Verticality":
        state.check_may_build(self.seat)
        require(state.step % STEPS == WALLS, "A card goes on only when the level has three pyramids.")
        return state.raised(self.seat)

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)} lays a card."


@dataclass(frozen=True)
class Fall(Action):
    source = Source.PHONE
    button = "It fell"

    def apply(self, state: "Verticality") -> "Verticality":
        state.check_standing(self.seat)
        require(state.levels, "Nothing has been built yet.")
        return state.felled(self.seat)

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)}'s tower falls."

    def gestures(self, state: "Verticality") -> list[Gesture]:
        return [(Tap(f"tower-{self.seat}"),)]


@dataclass(frozen=True)
class CardSlips(Action):
    """The top card slides off, and nothing else stirs."""

    source = Source.PHONE
    button = "Its card slipped"

    def apply(self, state: "Verticality") -> "Verticality":
        tower = state.check_standing(self.seat)
        require(tower.height and tower.height % STEPS in (0, WALLS), "Only a card with nothing on it can slip.")
        return state.felled(self.seat) if tower.slipped else state.with_tower(self.seat, replace(tower, slipped=True))

    def sentence(self, state: "Verticality") -> str:
        again = state.tower(self.seat).slipped
        return f"{state.name(self.seat)}'s card slips{' again: they are out' if again else ', and may be put back'}."

    def gestures(self, state: "Verticality") -> list[Gesture]:
        return [(Tap(f"tower-{self.seat}"),)]


@dataclass(frozen=True)
class NotTouching(Action):
    source = Source.PHONE
    button = "A piece is not touching"

    def apply(self, state: "Verticality") -> "Verticality":
        tower = state.check_standing(self.seat)
        require(not state.setup["skyscraper"], "In Skyscraper style the pieces need not touch.")
        require(tower.height % STEPS > 1 and not tower.gap, "There is no new gap to call on this level.")
        return state.with_tower(self.seat, replace(tower, gap=True))

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)} must move a piece so that it touches another."

    def gestures(self, state: "Verticality") -> list[Gesture]:
        return [(Tap(f"tower-{self.seat}"),)]


@dataclass(frozen=True)
class CloseGap(Action):
    source = Source.PHONE
    button = "They touch now"

    def apply(self, state: "Verticality") -> "Verticality":
        tower = state.check_standing(self.seat)
        require(tower.gap, "No gap has been called.")
        return state.with_tower(self.seat, replace(tower, gap=False))

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)}'s pieces now touch."


@dataclass(frozen=True)
class WasFirst(Action):
    """Breaks a tie. A camera that waits for a still table cannot tell who was quicker, so the players say."""

    source = Source.PHONE
    button = "I finished first"

    def apply(self, state: "Verticality") -> "Verticality":
        require(not state.standing(), "This matters only if the last towers fall in the same step.")
        return state.but(quickest=self.seat)

    def sentence(self, state: "Verticality") -> str:
        return f"{state.name(self.seat)} was the first to finish the step before."
