"""A moment in Petri Dish."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from rules.actions import CHANCE, Action, IllegalAction
from rules.games.petri_dish.actions import Changes, Divide, GermAction, Grow, Infect, Move, Spawn, Zap
from rules.games.petri_dish.tracing import route
from rules.layout import Layout, upright
from rules.mechanics.dice import WILD, DieKind, Faces, Roll, Rolling, dice_place, sizes_on
from rules.mechanics.lightning import Unspent, describe, duplicates_wild, gain_wilds, lightning_dice, spend, unspent
from rules.mechanics.seating import seated
from rules.mechanics.shapes import polar
from rules.mechanics.spaces import groups, lone_pieces
from rules.mechanics.supplies import ColouredSeats, check_supplies, piece_of, seat_of, supply, supply_place
from rules.mechanics.unstacked import Unstacked
from rules.mechanics.wheel import RADIUS_MM, WEDGES, spaces_in_words
from rules.mechanics.wheel import WHEEL_ACROSS as DISH
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome

_USUAL_WEDGES = {2: "50", 3: "603", 4: "5702", 5: "68024"}
_CROWDED = "5072831649"
"""The six-player wedges, then the rest, out of step with the turns as the rules advise."""
_FULL_COLONY = 9


def _wedges(setup: Setup) -> list[int]:
    usual = _USUAL_WEDGES.get(setup.players, _CROWDED[: setup.players])
    return [int(wedge) for wedge in seated(setup["wedges"], tuple(usual))]


def _germs(layout: Layout) -> frozenset[tuple[str, Piece]]:
    return frozenset((space, piece) for space in DISH.spaces for piece in layout[space].pieces)


@dataclass(frozen=True, kw_only=True)
class PetriDish(Rolling, ColouredSeats, Unstacked):
    germs: frozenset[tuple[str, Piece]]
    left: Unspent = frozenset()

    ACTIONS = (Roll, Divide, Grow, Spawn, Infect, Move, Zap)
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        germs = frozenset(
            (space, piece_of(seat, sizes_on(letter)[0]))
            for seat, wedge in enumerate(_wedges(setup), start=1)
            for space, letter in zip(WEDGES[wedge], setup["wedge"].upper(), strict=True)
        )
        return cls(setup=setup, turn=setup.first, germs=germs)

    @cached_property
    def dish(self) -> dict[str, Piece]:
        return dict(sorted(self.germs))

    @cached_property
    def _colonies(self) -> dict[int, list[str]]:
        colonies: dict[int, list[str]] = {}
        for space, piece in self.dish.items():
            colonies.setdefault(seat_of(piece), []).append(space)
        return colonies

    @cached_property
    def _in_play(self) -> Counter[Piece]:
        return Counter(self.dish.values())

    def colony(self, seat: int) -> list[str]:
        return self._colonies.get(seat, [])

    def spare(self, piece: Piece) -> int:
        return 3 - self._in_play[piece]

    def room_beside(self, spaces: Iterable[str]) -> list[str]:
        return sorted({other for space in spaces for other in DISH.neighbours(space) if other not in self.dish})

    @cached_property
    def reach(self) -> dict[str, list[str]]:
        """Where each piece could Move."""
        clumps = [group for colony in self._colonies.values() for group in groups(colony, DISH.neighbours)]
        return {space: room for group in clumps for room in [self.room_beside(group)] for space in group}

    def playing(self) -> Sequence[int]:
        return [seat for seat in super().playing() if self.colony(seat)]

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else lightning_dice(self.setup)

    def rolled(self, faces: Faces) -> Self:
        dice = duplicates_wild(faces)
        return self.but(dice=dice, left=gain_wilds(unspent(dice), len(set(faces)) == 1))

    def _attempts(self, seat: int) -> Iterator[GermAction]:
        colony = self.colony(seat)
        for space in colony:
            yield Grow(seat, space)
            yield from (Divide(seat, space, into) for into in self.room_beside([space]))
            yield from (Move(seat, space, end) for end in self.reach[space])
        larges = [space for space in colony if self.dish[space].size == Size.LARGE]
        yield from (Spawn(seat, space) for space in self.room_beside(larges))
        for space in self.dish:
            yield from (Infect(seat, space), Zap(seat, space))

    def doable(self) -> Iterator[tuple[GermAction, Changes]]:
        """What the dish and the supplies allow, whatever the dice say."""
        for action in self._attempts(self.turn):
            try:
                yield action, action.changes(self)
            except IllegalAction:
                continue

    @cached_property
    def _options(self) -> list[GermAction]:
        return [action for action, _ in self.doable()]

    @cached_property
    def _live_faces(self) -> set[str]:
        """Zap is always among them, and never meaningless: any rival's smallest piece can be zapped."""
        return {action.face for action in self._options}

    def after_paying(self, face: str) -> Unspent:
        return spend(self.left, face, lambda other: other not in self._live_faces)

    def legal(self, seat: int) -> Iterable[Action]:
        if seat == CHANCE:
            return super().legal(seat)
        faces = {face for face in self._live_faces if self.after_paying(face)}
        return [action for action in self._options if action.face in faces]

    def changed(self, changes: Changes) -> Self:
        return self.but(germs=frozenset((at, piece) for at, piece in (self.dish | changes).items() if piece))

    def acting(self, face: str, changes: Changes) -> Self:
        left = self.after_paying(face)
        if not left:
            article = "an" if face[0] in "aeiou" else "a"
            raise IllegalAction(f"You have no die for {article} {face.title()}. You have {describe(self.left)} left.")
        after = self.changed(changes)
        left = gain_wilds(left, len(self.playing()) - len(after.playing()))
        return after.but(left=left) if any(left) and after.colony(self.turn) else after.next_turn()

    def next_turn(self) -> Self:
        return super().next_turn().but(left=frozenset())

    def out_of_turn(self, action: Action) -> str:
        if self.dice and isinstance(action, Roll):
            return f"There is no passing: {self.name(self.turn)} still has {describe(self.left)} to use."
        return super().out_of_turn(action)

    def result(self) -> Outcome | None:
        playing = self.playing()
        if len(playing) == 1:
            return Outcome(tuple(playing), f"{self.name(playing[0])} is the last colony in the dish.")
        full = next((seat for seat in playing if len(self.colony(seat)) == _FULL_COLONY), None)
        return Outcome((full,), f"All nine of {self.name(full)}'s pieces are in the dish.") if full else None

    def evaluate(self, seat: int) -> float:
        def strength(who: int) -> int:
            return sum(2 + self.dish[space].size for space in self.colony(who))

        # A small rival is worth more to knock out, for the room and the bonus action.
        return strength(seat) - sum(math.sqrt(strength(other)) for other in self.setup.seats if other != seat)

    def lay_out(self) -> Layout:
        supplies = [
            supply_place(seat, supply(seat, self.dish.values()), polar(RADIUS_MM + 75, 36 * wedge))
            for seat, wedge in enumerate(_wedges(self.setup), start=1)
        ]
        dice = dice_place(lightning_dice(self.setup), self.dice, (RADIUS_MM + 75, -RADIUS_MM - 75))
        who = self.name(self.turn)
        notes = [f"{who} has {describe(self.left)} left." if self.dice else f"{who} to roll."]
        null = {face for dice in self.left for face in dice} - {WILD}
        notes += [f"{face.title()} is Wild for now." for face in sorted(null) if face not in self._live_faces]
        spaces = DISH.places({space: [upright(piece)] for space, piece in self.germs})
        return Layout((*spaces, *supplies, dice), notes=tuple(notes))

    @classmethod
    def spoken(cls, text: str) -> str:
        return spaces_in_words(text)

    def rearranged(self, layout: Layout) -> Self:
        dish = lone_pieces(layout, DISH.spaces)
        check_supplies(dish.values(), self.setup.players)
        after = self.but(germs=frozenset(dish.items()))
        if not after.playing():
            raise ImpossibleLayout("The dish is empty.")
        return after if after.colony(self.turn) else after.next_turn()

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """The fewest actions that do it, in a way that the dice allow if there is one."""
        fewest = route(self.but(dice=(), left=frozenset()), seen := _germs(after))
        if self.dice and not (len(fewest) == 1 and self.allows(fewest[0])):
            fewest = route(self, seen) or fewest
        return fewest or self._lookalike(before, after)

    def rest_of_turn(self, after: Layout) -> Sequence[Action]:
        return route(self, _germs(after), to_the_end=True) if self.dice else ()

    def _lookalike(self, before: Layout, after: Layout) -> list[Action]:
        """The one action, legal or not, that changes the dish in this sort of way."""
        moved = shifts(before, after)
        gone = [shift for shift in moved if not shift.end]
        came = [shift for shift in moved if not shift.start]
        if len(moved) == 1 and not gone:
            start, end = moved[0].start, str(moved[0].end)
            return [Move(self.turn, start, end) if start else Spawn(self.turn, end)]
        if len(gone) != 1 or len(moved) != 1 + len(came) or gone[0].start not in [shift.end for shift in came]:
            return []
        old, space = gone[0].piece, str(gone[0].start)
        if len(came) > 1:
            ends = [str(shift.end) for shift in came if shift.end != space]
            return [Divide(self.turn, space, end) for end in ends[:1]]
        if came[0].piece.colour != old.colour:
            return [Infect(self.turn, space)]
        return [Grow(self.turn, space) if came[0].piece.size > old.size else Zap(self.turn, space)]
