"""A moment in a Petal Battle."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from rules.actions import Action
from rules.diagram import Diagram
from rules.games.petal_battle.actions import ORDERS, Bump, Grow, Move, Order, Pass, Spawn, Squish, digits
from rules.games.petal_battle.daisy import DAISY, PETALS, reach
from rules.layout import Layout, Matters, Place, Site, lying, upright
from rules.mechanics.occupation import Occupation
from rules.mechanics.routes import carried_out, cheapest_route
from rules.mechanics.secrets import Secrets
from rules.mechanics.shapes import circle
from rules.mechanics.spaces import groups
from rules.mechanics.supplies import piece_of, seat_of, supply_place
from rules.mechanics.unstacked import Unstacked
from rules.options import Setup
from rules.pieces import Colour, Piece, Size, pips
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome
from rules.table import Marking

_TO_WIN = 5
_PETALS_IN_A_BUMP = 3
_ORDER_COLOURS = {1: Colour.YELLOW, 2: Colour.GREEN}


@dataclass(frozen=True, kw_only=True)
class PetalBattle(Occupation, Unstacked):
    """`turn` is 0 while the players choose their stacks."""

    orders: Secrets = field(default_factory=Secrets)
    """Each seat's stack as its pips from the top, such as `213`."""
    turns_taken: int = 0
    """Of the six that one pair of stacks pays for."""
    used: int = 0

    ACTIONS = (Order, Spawn, Grow, Move, Bump, Squish, Pass)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=0).put({"P5": piece_of(1, Size.LARGE), "P0": piece_of(2, Size.LARGE)})

    @property
    def actions_left(self) -> int:
        return self.order(self.turn)[self.turns_taken // 2] - self.used if self.turn else 0

    def order(self, seat: int) -> list[Size]:
        return [Size(int(digit)) for digit in self.orders[seat]]

    def room(self, petal: str) -> list[str]:
        """Where a Bumped piece can go. A Sliding Bumper is still on the other side, so that side is never free."""
        return [other for other in DAISY.neighbours(petal) if not self.at(other)]

    def next_turn(self) -> Self:
        if self.turns_taken == 2 * len(Size) - 1:
            return self.but(turn=0, orders=Secrets(), turns_taken=0, used=0)
        return super().next_turn().but(turns_taken=self.turns_taken + 1, used=0)

    def to_act(self) -> Sequence[int]:
        return (self.turn,) if self.turn else self.orders.awaited(self.setup.seats)

    def out_of_turn(self, action: Action) -> str:
        if not self.turn:
            return f"{' and '.join(map(self.name, self.to_act()))} must choose a sequencing stack first."
        left = self.actions_left
        return f"It is {self.name(self.turn)}'s turn, with {left} action{'s' * (left != 1)} to take."

    def plays(self, seat: int) -> Iterator[Action]:
        yield from (Spawn(seat, petal) for petal in PETALS if not self.at(petal))
        for start in self.held(seat):
            yield Grow(seat, start)
            for end in reach(start):
                if not self.at(end):
                    yield Move(seat, start, end)
                elif room := self.room(end):
                    yield from (Bump(seat, start, end, aside) for aside in room)
                else:
                    yield Squish(seat, start, end)

    def legal(self, seat: int) -> list[Action]:
        if not self.turn:
            return [Order(seat, *order) for order in ORDERS]
        return [action for action in self.plays(seat) if self.allows(action)] or [Pass(seat)]

    def longest_run(self, seat: int) -> int:
        return max(map(len, groups(self.held(seat), DAISY.neighbours)), default=0)

    def result(self) -> Outcome | None:
        for seat in (2, 1) if self.turn == 2 else (1, 2):
            mine = len(self.held(seat))
            if mine >= _TO_WIN and self.longest_run(seat) >= _TO_WIN:
                return Outcome((seat,), f"{self.name(seat)} holds five petals in a row.")
            if mine and mine == len(self.pieces):
                return Outcome((seat,), f"{self.name(3 - seat)} has no pieces left on the daisy.")
        return None

    def evaluate(self, seat: int) -> float:
        def strength(side: int) -> float:
            return self.longest_run(side) + len(self.held(side)) + pips(self.held(side).values()) / 2

        return strength(seat) - strength(3 - seat)

    def view(self, seat: int | None) -> Self:
        return self if self.turn else self.but(orders=self.orders.view(seat))

    def without_secret(self, seat: int) -> Self:
        return self.but(orders=self.orders.without(seat))

    def sample(self, rng: Random) -> Self:
        return self.but(orders=self.orders.sample(rng, lambda seat: list(map(digits, ORDERS))))

    def lay_out(self) -> Layout:
        petals = DAISY.places({petal: [upright(piece)] for petal, piece in self.pieces}, Matters.COLOUR)
        supplies = [supply_place(seat, self.supply(seat), at) for seat, at in ((1, (-165, -55)), (2, (165, 55)))]
        if self.turn:
            note = f"Round {self.turns_taken // 2 + 1} of 3. Actions left: {self.actions_left}"
        else:
            note = "Choose your sequencing stack in secret. The top piece is played first."
        return Layout(
            (*petals, *supplies, *map(self._sequence, self.setup.seats)),
            markings=(Marking(circle((0, 0), 80), "#7f9c6c"),),
            overlays=(Marking(circle((0, 0), 24), "#d9b44a"),),
            notes=(note, *([] if self.turn else self.orders.reminders(", ".join))),
        )

    @classmethod
    def spoken(cls, text: str) -> str:
        return re.sub(r"\bP(\d)\b", r"petal \1", text)

    def diagram(self) -> Diagram:
        return Diagram(hidden=[] if self.turn else [f"sequence-{seat}" for seat in self.setup.seats])

    def _sequence(self, seat: int) -> Place:
        trio = [Piece(_ORDER_COLOURS[seat], size) for size in (self.order(seat) if self.turn else Size)]
        spent = (self.turns_taken + (seat != self.turn)) // 2
        stacks = [upright(*reversed(trio[spent:]), at=(-35, 0))] if trio[spent:] else []
        stacks += [lying(piece, 90, (35 * number, -10)) for number, piece in enumerate(trio[:spent])]
        return Place(
            f"sequence-{seat}",
            (150, -75) if seat == 1 else (-185, 75),
            tuple(stacks),
            Site.ASIDE if self.turn else Site.AWAY,
            width=100,
            label=f"{self.name(seat)}'s sequencing stack",
            owner=seat,
        )

    def rearranged(self, layout: Layout) -> Self:
        after = self.occupied_as(layout, PETALS)
        if not after.pieces or not (self.turn or all(map(after.held, self.setup.seats))):
            raise ImpossibleLayout("Each player needs a piece on the daisy. They start as Larges, opposite each other.")
        return after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """A short legal way to this table, or failing that the action that it looks like."""
        seen = {(petal, piece) for petal in PETALS for piece in after[petal].pieces}

        def steps(state: PetalBattle) -> Iterator[tuple[Action, PetalBattle, float]]:
            if state.turn == self.turn and not state.result():
                yield from ((action, then, 1) for action, then in carried_out(state, state.plays(state.turn)))

        def shortfall(state: PetalBattle) -> float:
            return math.ceil(len({petal for petal, _ in seen ^ set(state.pieces)}) / _PETALS_IN_A_BUMP)

        return cheapest_route(self, steps, shortfall, self.actions_left) or self._looks_like(before, after)

    def _looks_like(self, before: Layout, after: Layout) -> Sequence[Action]:
        changes = shifts(before, after)
        moves = [(seat_of(piece), start, end) for piece, start, end in changes if start and end]
        for seat, start, end in sorted(moves, key=lambda move: (not self.at(move[2]), move[0] != self.turn)):
            asides = [aside for _, origin, aside in moves if origin == end]
            if asides:
                return [Bump(seat, start, end, asides[0])]
            return [
                Squish(seat, start, end) if self.at(end) and len(after[end].pieces) == 1 else Move(seat, start, end)
            ]
        for piece, _, petal in changes:
            if petal:
                seat, old = seat_of(piece), self.at(petal)
                if old and old.colour == piece.colour:
                    return [Grow(seat, petal)] * (piece.size - old.size)
                return [Spawn(seat, petal), *[Grow(seat, petal)] * (piece.size - 1)]
        return ()
