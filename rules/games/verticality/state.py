"""The steps that everyone takes together, the die, and who wins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from rules.actions import CHANCE, Action, require
from rules.diagram import Diagram
from rules.games.verticality.actions import (
    STEPS,
    WALLS,
    AddCard,
    AddPiece,
    CardSlips,
    CloseGap,
    Fall,
    NotTouching,
    Tower,
    WasFirst,
    size_rolled,
)
from rules.layout import Layout, Matters, Place, Site, before_seat, upright
from rules.mechanics.areas import area
from rules.mechanics.banks import with_seat
from rules.mechanics.cards import laid
from rules.mechanics.dice import PYRAMID_DIE, DieKind, Faces, Roll, Rolling, listed
from rules.mechanics.shapes import polar
from rules.options import Setup
from rules.pieces import Colour, Piece, Size
from rules.shifts import Shift
from rules.state import ImpossibleLayout, Outcome


@dataclass(frozen=True, kw_only=True)
class Verticality(Rolling):
    towers: tuple[Tower, ...]
    levels: tuple[Size, ...] = ()
    step: int = 0
    """How many steps every standing tower has completed."""
    quickest: int = 0
    survivor: int = 0
    """Who has won and is building on, for as long as the heights do not show it."""

    ACTIONS = (Roll, AddPiece, AddCard, Fall, CardSlips, NotTouching, CloseGap, WasFirst)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=0, towers=(Tower(),) * setup.players)

    def tower(self, seat: int) -> Tower:
        return self.towers[seat - 1]

    def standing(self) -> list[int]:
        return [seat for seat in self.setup.seats if not self.tower(seat).down]

    def tallest(self) -> list[int]:
        best = max((self.tower(seat).height for seat in self.playing()), default=0)
        return [seat for seat in self.playing() if self.tower(seat).height == best]

    def winner(self) -> int:
        """Who has outlasted every rival, or 0."""
        standing = self.standing()
        # In the middle of a step the survivor must still finish it: falling too would be a tie.
        if len(standing) == 1 < self.setup.players and (self.tallest() == standing or self.between_levels):
            return standing[0]
        return self.survivor

    def built_on(self, **changes: Any) -> Self:
        """Every change to towers or levels comes through here, so that none can undo a win."""
        after, winner = self.but(**changes), self.winner()
        return after.but(survivor=winner if winner in self.playing() and after.tallest() != [winner] else 0)

    @property
    def between_levels(self) -> bool:
        return self.step == STEPS * len(self.levels)

    def sizes_in(self, seat: int) -> list[Size]:
        """The pyramids of a tower, lowest first."""
        steps = range(0 if self.tower(seat).down else self.tower(seat).height)
        return [self.levels[step // STEPS] for step in steps if step % STEPS < WALLS]

    def enough(self, size: Size) -> bool:
        """Whether everyone still in can build another level of this size."""
        return WALLS * len(self.standing()) * (self.levels.count(size) + 1) <= self.setup["each-size"]

    def to_roll(self) -> tuple[DieKind, ...]:
        return (PYRAMID_DIE,) if self.between_levels and self.standing() and any(map(self.enough, Size)) else ()

    def rolled(self, faces: Faces) -> Self:
        size = size_rolled(faces[0])
        return self.built_on(levels=(*self.levels, size)) if self.enough(size) else self

    def check_standing(self, seat: int) -> Tower:
        require(seat in self.standing(), "Your tower is down, so you are out.")
        return self.tower(seat)

    def check_may_build(self, seat: int) -> None:
        tower = self.check_standing(seat)
        require(not self.to_roll(), "Roll the Pyramid die first.")
        require(not self.between_levels, "The pyramids have run out. Play waits until a tower falls.")
        require(tower.height == self.step, "Wait until everyone has finished this step.")
        require(not tower.gap, "Each piece must touch another on its level. Close the gap first.")

    def with_tower(self, seat: int, tower: Tower) -> Self:
        after = self.built_on(towers=with_seat(self.towers, seat, tower))
        return after.but(step=min((after.tower(seat).height for seat in after.standing()), default=self.step))

    def raised(self, seat: int) -> Self:
        return self.with_tower(seat, replace(self.tower(seat), height=self.step + 1))

    def felled(self, seat: int) -> Self:
        # A step counts only if the tower outlasts it.
        return self.with_tower(seat, Tower(self.step, down=True))

    def without(self, seat: int) -> Self:
        return self if self.tower(seat).down else self.felled(seat)

    def to_act(self) -> Sequence[int]:
        return [CHANCE] * bool(self.to_roll()) + (self.standing() or self.tallest())

    def out_of_turn(self, action: Action) -> str:
        return "There is nothing to roll now." if action.seat == CHANCE else "Your tower is down, so you are out."

    def attempts(self, seat: int) -> Iterator[Action]:
        yield from (AddPiece(seat, size) for size in self.levels[-1:])
        yield from (kind(seat) for kind in (AddCard, Fall, CardSlips, NotTouching, CloseGap, WasFirst))

    def scores(self) -> dict[int, int]:
        return {seat: self.tower(seat).height for seat in self.setup.seats}

    def result(self) -> Outcome | None:
        winner, tallest = self.winner(), self.tallest()
        if self.standing():
            if not winner or self.setup["keep-building"]:
                return None
            return Outcome((winner,), f"Only {self.name(winner)}'s tower still stands.")
        if winner:
            return Outcome((winner,), f"{self.name(winner)}'s tower was the last one standing.")
        if self.quickest:
            return Outcome((self.quickest,), f"The last towers fell level; {self.name(self.quickest)} was quicker.")
        if len(tallest) == 1:
            levels, pieces = divmod(self.tower(tallest[0]).height, STEPS)
            reached = f"{levels} level{'s' * (levels != 1)} and {pieces} pyramid{'s' * (pieces != 1)}"
            return Outcome(tuple(tallest), f"{self.name(tallest[0])}'s tower reached {reached}.")
        return None if self.step else Outcome((), "Every tower fell at the first step: a draw.")

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """The table's next step, whoever it waits for, taken with hands that grow less steady as towers rise."""
        steps = [a for a in self.actions() if isinstance(a, Roll | AddPiece | AddCard | CloseGap | WasFirst)]
        if not steps:
            return Fall(seat)
        step = rng.choice([step for step in steps if step.seat == seat] or steps)
        shaky = isinstance(step, AddPiece | AddCard) and rng.random() < (self.step - STEPS) / 100
        return Fall(step.seat) if shaky else step

    def lay_out(self) -> Layout:
        colours = list(Colour)
        spare = {size: [Piece(colours[n % 10], size) for n in range(self.setup["each-size"])] for size in Size}
        places: list[Place] = []
        for seat in self.setup.seats:
            places += self._tower_places(seat, [spare[size].pop() for size in self.sizes_in(seat)])
        stacks = [upright(*pieces[n : n + 6]) for pieces in spare.values() for n in range(0, len(pieces), 6)]
        pile = Place("pile", (0, 0), tuple(stacks), Site.ASIDE, Matters.SIZE, width=165, label="the spare pyramids")
        return Layout((*places, pile), notes=() if self.result() else tuple(self._notes()))

    def diagram(self) -> Diagram:
        return Diagram(hidden=[f"below-{seat}" for seat in self.setup.seats])

    def _tower_places(self, seat: int, pieces: list[Piece]) -> tuple[Place, Place]:
        """The level being built is in sight. Those under the top card are not."""
        tower, at = self.tower(seat), before_seat(seat, self.setup.players, 150 + self.setup["each-size"])
        covered = min(len(pieces), WALLS * (tower.height // STEPS))
        top = [
            upright(piece, at=polar(24 if self.setup["skyscraper"] else 0.6 * piece.size.base_mm + 2.5, 120 * n + 60))
            for n, piece in enumerate(pieces[covered:])
        ]
        label = f"{self.name(seat)}'s tower"
        floor = (laid(None),) if covered else ()
        below = tuple(map(upright, pieces[:covered]))
        return (
            replace(area(f"tower-{seat}", label, at, (64, 64), top, Matters.POSE, seat), cards=floor),
            Place(f"below-{seat}", at, below, Site.AWAY, Matters.SIZE, label=f"Lower levels of {label}", owner=seat),
        )

    def _notes(self) -> Iterator[str]:
        if not self.standing():
            yield f"Who finished the step before first: {listed(list(map(self.name, self.tallest())), 'or')}?"
        elif self.between_levels:
            sizes = [f"{size.name.title()}s" for size in Size if not self.enough(size)]
            if not self.to_roll():
                yield "The pyramids have run out. Play waits until a tower falls."
            else:
                yield f"Roll for level {len(self.levels) + 1}" + f", again if it is {listed(sizes, 'or')}" * bool(sizes)
        else:
            number = self.step % STEPS + 1
            what = "the card" if number == STEPS else f"{self.levels[-1].name.title()} {number} of {WALLS}"
            yield f"Level {len(self.levels)}: {what}"
            if 1 < number < STEPS and not self.setup["skyscraper"]:
                yield "Each piece must touch another."

    def rearranged(self, layout: Layout) -> Self:
        """Only the open level can be read, so the rest stays as it was."""
        after = self
        for seat in self.standing():
            place, tower = layout[f"tower-{seat}"], self.tower(seat)
            sizes = Counter(piece.size for piece in place.pieces)
            if sizes.total() == tower.height % STEPS:
                continue
            if self.between_levels or sizes.total() > WALLS or sizes[self.levels[-1]] != sizes.total():
                raise ImpossibleLayout(f"{place} does not show up to three pyramids of the size that was rolled.")
            after = after.with_tower(seat, replace(tower, height=STEPS * (len(self.levels) - 1) + sizes.total()))
        return after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Pieces lying on their sides where a tower stood are a fall. Otherwise the lowest towers grew first."""
        lying = {place.name for place in after if any(stack.flat for stack in place.stacks)}
        falls = [Fall(seat) for seat in self.standing() if f"tower-{seat}" in lying]
        return falls or sorted(super().interpret(before, after), key=lambda action: self.tower(action.seat).height)

    def attempted(self, shift: Shift) -> Action | None:
        seat = next((seat for seat in self.setup.seats if shift.end == f"tower-{seat}"), None)
        return AddPiece(seat, shift.piece.size) if seat else None

    def position(self) -> str:
        heights = " ".join(f"{tower.height}{'x' * tower.down}" for tower in self.towers)
        return f"{''.join(size.name[0] for size in self.levels) or '-'} {heights}"
