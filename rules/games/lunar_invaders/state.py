"""A moment in Lunar Invaders."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from rules.actions import Action, Source, Unreadable, require
from rules.diagram import Diagram
from rules.games.lunar_invaders import moons
from rules.games.lunar_invaders.actions import (
    Allow,
    Build,
    Cancel,
    Divide,
    MakeChange,
    Move,
    Oblivion,
    Order,
    Pass,
    Retreat,
    TargetingError,
    Teleport,
    Transfer,
)
from rules.games.lunar_invaders.moons import FLANKS, FRAMES, Unit, control_points, landings, moon_of, pad
from rules.layout import Layout, Place, Site
from rules.mechanics.routes import carried_out, cheapest_route
from rules.mechanics.supplies import ColouredSeats, check_supplies, seat_of, supply, supply_place
from rules.options import Setup
from rules.pieces import Piece, Size, pips
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome
from rules.table import Die

_CHANGE = [
    (Size.LARGE,) * larges + (Size.MEDIUM,) * mediums + (Size.SMALL,) * smalls
    for larges, mediums, smalls in itertools.product(range(4), repeat=3)
]
"""Every unit that three Trios can make."""


def _stacked(pieces: Unit) -> Unit:
    return tuple(sorted(pieces, reverse=True))


@dataclass(frozen=True, kw_only=True)
class LunarInvaders(ColouredSeats):
    standing: frozenset[tuple[str, Unit]]
    tokens: tuple[int, ...]
    announced: Move | Divide | Transfer | Build | Teleport | Oblivion | None = None
    pushed: tuple[str, str] | None = None
    """Where a unit has just retreated from, and to."""
    home: int = 0
    """The seat that has had a piece teleported home."""

    ACTIONS = (
        *(Move, Divide, Transfer, Build, Teleport, Oblivion, MakeChange, Pass),
        *(Allow, Retreat, Cancel, TargetingError),
    )
    INTERPRETS_FULLY = True

    def __post_init__(self) -> None:
        if sum(map(abs, self.tokens)) > 9:
            raise Unreadable("There are only nine tokens.")

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        tokens = tuple(4 if seat == setup.first else 5 for seat in setup.seats)
        return cls(setup=setup, turn=setup.first, standing=frozenset(moons.opening(setup)), tokens=tokens)

    @cached_property
    def units(self) -> dict[str, Unit]:
        return dict(sorted(self.standing))

    @property
    def links(self) -> Mapping[str, list[str]]:
        return moons.links(self.setup)

    def at(self, space: str) -> Unit:
        return self.units.get(space, ())

    def owner(self, space: str) -> int | None:
        return seat_of(self.units[space][0]) if space in self.units else None

    def called(self, space: str) -> str:
        return moons.called(space, self.setup)

    def bank(self, seat: int) -> list[Piece]:
        return supply(seat, itertools.chain(*self.units.values()))

    def placing(self, changes: Mapping[str, Unit]) -> Self:
        units = self.units | {space: _stacked(unit) for space, unit in changes.items()}
        return self.but(standing=frozenset(pair for pair in units.items() if pair[1]))

    # Rules that several actions share.

    def check_free_to_act(self) -> None:
        require(not self.announced, "The action that has been announced must be answered first.")

    def own_unit(self, seat: int, space: str) -> Unit:
        require(self.owner(space) == seat, "You may move or change only your own units.")
        return self.units[space]

    def check_linked(self, start: str, end: str) -> None:
        require(end in self.links[start], "Pieces go one space along a line, and between moons only by teleport.")

    def check_bank_has(self, space: str, unit: Unit) -> None:
        at_hand = Counter((*self.bank(seat_of(unit[0])), *self.at(space)))
        require(Counter(unit) <= at_hand, "The Bank does not have the pieces for that.")

    def _held(self, seat: int, moon: int) -> int:
        return sum(self.owner(point) == seat for point in control_points(moon))

    def beamed_by(self, seat: int, moon: int) -> Unit:
        """What is on the pad of a teleporter that the seat may work, or IllegalAction."""
        require(self._held(seat, moon) >= 2, "To work a teleporter you need two of its Control Points.")
        require(self._held(3 - seat, moon) < 2, "A teleporter is jammed while the enemy holds its other two points.")
        require(self.at(pad(moon)), "There is nothing on the Teleport Pad.")
        return self.at(pad(moon))

    # The turn.

    def to_act(self) -> Sequence[int]:
        return (3 - self.turn if self.announced else self.turn,)

    def orders(self, seat: int) -> Iterator[Order]:
        for start, unit in self.units.items():
            if self.owner(start) != seat:
                continue
            sizes = sorted({piece.size for piece in unit}) if len(unit) > 1 else list(Size)[: unit[0].size - 1]
            for end in self.links[start]:
                yield Move(seat, start, end)
                yield from ((Transfer if self.at(end) else Divide)(seat, start, end, size) for size in sizes)
        yield from (Build(seat, factory, piece.size) for piece in self.bank(seat)[:1] for factory in FLANKS)
        for moon in FRAMES:
            if self.at(pad(moon)):
                yield Oblivion(seat, moon)
                yield from (Teleport(seat, end) for end in landings(3 - moon))

    def attempts(self, seat: int) -> Iterator[Action]:
        if order := self.announced:
            yield from (Allow(seat), Cancel(seat))
            yield from (Retreat(seat, end) for end in order.retreats(self))
            if isinstance(order, Teleport):
                yield from (TargetingError(seat, end) for end in landings(moon_of(order.end)))
            return
        yield from self.orders(seat)
        for space, unit in self.units.items():
            if self.owner(space) == seat:
                total = pips(unit)
                yield from (MakeChange(seat, space, sizes) for sizes in _CHANGE if sum(sizes) == total)
        yield Pass(seat)

    def next_turn(self) -> Self:
        # A push binds the unit through its owner's next turn, and no longer.
        binds = self.pushed and self.owner(self.pushed[1]) == 3 - self.turn and self.owner(self.pushed[0]) == self.turn
        return self.but(turn=3 - self.turn, announced=None, pushed=self.pushed if binds else None)

    def out_of_turn(self, action: Action) -> str:
        if self.announced:
            return f"{self.name(3 - self.turn)} answers first, and a token cannot stop a token."
        return super().out_of_turn(action)

    def _pips(self, seat: int, moon: int) -> int:
        return sum(pips(unit) for space, unit in self.standing if moon_of(space) == moon and seat_of(unit[0]) == seat)

    def result(self) -> Outcome | None:
        if self.home:
            return Outcome((self.home,), f"{self.name(self.home)} has been teleported home.")
        able = tuple(seat for seat in self.setup.seats if any(self._pips(seat, moon) >= 2 for moon in FRAMES))
        if len(able) == 2:
            return None
        if able:
            return Outcome(able, f"{self.name(3 - able[0])} has too few pieces left to build any more.")
        return Outcome((), "Neither player has enough pieces left to go on: a draw.")

    def forfeits(self, seat: int) -> bool:
        return self.home == 3 - seat

    def evaluate(self, seat: int) -> float:
        if self.announced:
            return self.announced.done(self).but(announced=None).evaluate(seat)
        if self.home:
            return 100 if self.home == seat else -100
        return self._progress(seat) - 0.5 * self._progress(3 - seat)

    def _progress(self, seat: int) -> float:
        total = 0.0
        for moon, worth in ((seat, 1), (3 - seat, 3)):
            spaces = [space for space in self.units if moon_of(space) == moon and self.owner(space) == seat]
            held = self._held(seat, moon)
            working = held >= 2 and self._held(3 - seat, moon) < 2
            beside_pad = any(space in self.links[pad(moon)] for space in spaces)
            loaded = 0.9 if pad(moon) in spaces else 0.3 * beside_pad
            total += worth * (0.5 * len(spaces) + min(held, 2) + working * (1 + loaded)) + 0.1 * self._pips(seat, moon)
        return total

    # The table.

    def lay_out(self) -> Layout:
        aside = []
        for seat, frame in FRAMES.items():
            tokens = (Die("standard", "1", (0, 0)),) * self.tokens[seat - 1]
            label, y = f"{self.name(seat)}'s tokens", frame.at[1]
            aside.append(supply_place(seat, self.bank(seat), (140, y)))
            aside.append(
                Place(f"tokens-{seat}", (-100, y), site=Site.ASIDE, width=48, dice=tokens, label=label, owner=seat)
            )
        notes = [f"Tokens: {self.name(1)} {self.tokens[0]}, {self.name(2)} {self.tokens[1]}."]
        if self.announced:
            notes.insert(0, f"Announced: {self.announced.sentence(self)} {self.name(3 - self.turn)} may answer.")
        places = (*moons.places(self.units, self.setup), *aside)
        return Layout(places, markings=moons.markings(self.setup), notes=tuple(notes))

    def diagram(self) -> Diagram:
        return Diagram(counters=[f"tokens-{seat}" for seat in FRAMES], captions=dict.fromkeys(self.links, ""))

    def _seen(self, layout: Layout) -> dict[str, Unit]:
        return {place.name: _stacked(place.pieces) for place in layout if place.pieces and place.name in self.links}

    def rearranged(self, layout: Layout) -> Self:
        units = self._seen(layout)
        check_supplies(itertools.chain(*units.values()), 2)
        for space, unit in units.items():
            if len({piece.colour for piece in unit}) > 1:
                raise ImpossibleLayout(f"Both players have pieces on {self.called(space)}.")
        return self.but(standing=frozenset(units.items()), announced=None, pushed=None)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """An order that is seen carried out was allowed, so its answer is part of what happened."""
        seen = frozenset(self._seen(after).items())
        changed = {space for space, _ in seen ^ self.standing}

        def steps(state: LunarInvaders) -> Iterator[tuple[Action, LunarInvaders, int]]:
            if state.turn != self.turn:
                return
            for action, result in carried_out(state, filter(plausible, state.attempts(state.to_act()[0]))):
                yield action, result, 1

        def plausible(action: Action) -> bool:
            if isinstance(action, MakeChange):
                return action.space in changed
            if isinstance(action, Move | Divide | Transfer):
                return action.start in changed
            return action.source is Source.CAMERA or isinstance(action, Allow)

        return cheapest_route(self, steps, lambda state: state.standing != seen, 4) or self._lookalike(before, after)

    def _lookalike(self, before: Layout, after: Layout) -> list[Action]:
        """The order, legal or not, that the first piece to arrive somewhere suggests."""
        moved = sorted(shifts(before, after), key=lambda shift: (not shift.end, seat_of(shift.piece) != self.turn))
        if not moved or self.announced:
            return []
        piece, start, end = moved[0]
        seat = seat_of(piece)
        if not end:
            return [Oblivion(self.turn, moon_of(start))] if start and start == pad(moon_of(start)) else []
        if not start:
            return [Build(seat, end, piece.size)] if len(moved) == 1 else []
        if start == pad(3 - moon_of(end)):
            return [Teleport(self.turn, end)]
        if after[start].pieces and seat_of(after[start].pieces[0]) == seat:
            return [(Transfer if self.at(end) else Divide)(seat, start, end, piece.size)]
        pushed = [Retreat(3 - seat, shift.end) for shift in moved if shift.start == end and shift.end]
        return [Move(seat, start, end), *pushed[:1]]
