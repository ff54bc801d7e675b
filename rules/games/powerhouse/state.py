"""A game of Powerhouse in progress."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from rules.actions import CHANCE, Action, EndTurn, IllegalAction, Unreadable, require
from rules.diagram import Diagram
from rules.games.powerhouse import reactions
from rules.games.powerhouse.actions import CUBES, Draw, DrawCube, Dump, FeelFor, Transform
from rules.games.powerhouse.reactions import AT_REST, COLOURS, Reading, Step
from rules.layout import Layout, Matters, Place, upright
from rules.mechanics.areas import area, credited, round_the_table
from rules.mechanics.banks import Heap, bag_place, grid_spot, heap, minus, rest_of, stock_of, with_seat
from rules.mechanics.dice import STANDARD_DIE, dice_place, listed
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import shifts
from rules.state import Outcome, State
from rules.table import Point

STOCK = stock_of(COLOURS, 3)

_GRID = (206.0, 100.0)
_LONGEST_ROW = 6
_NOT_NOW = (
    "Pieces leave your Grid only in a Meltdown, or by a reaction after the draw on your own turn. "
    "If you drew a cube, say so on a phone."
)
_NO_REACTION = {
    Step.DUMP: "You may dump a piece only from a Battery, from a second Powerhouse, or in a Meltdown.",
    Step.TRANSFORM: "You may Transform a piece only from a Reactor or a Battery.",
}


@dataclass(frozen=True, kw_only=True)
class Powerhouse(State):
    grids: tuple[Heap, ...]
    owed: tuple[int, ...]
    """How many pieces each seat has still to dump in a Meltdown."""
    meltdowns: tuple[int, ...]
    """How many each seat has caused, if they are limited."""
    cubes: int = 0
    """On the table."""
    feeling: Size | None = None
    drawn: bool = False
    readings: frozenset[Reading] = frozenset({AT_REST})

    ACTIONS = (FeelFor, Draw, DrawCube, Dump, Transform, EndTurn)
    TERMS: ClassVar = {
        "Reactor": "Two or more pieces of one colour and size. With exactly two, you must Transform one.",
        "Battery": "A Small, a Medium and a Large of one colour. You may dump one of them and Transform another.",
        "Transform": "Give a piece to another player, and take one of theirs or nothing.",
        "Meltdown": "What a cube causes: everyone dumps a piece for each cube that is out.",
    }

    def __post_init__(self) -> None:
        if self.cubes > CUBES:
            raise Unreadable(f"There are only {CUBES} cubes.")

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        by_size = [rng.sample([piece for piece in STOCK if piece.size == size], setup.players) for size in Size]
        grids, noughts = tuple(map(heap, zip(*by_size, strict=True))), (0,) * setup.players
        return cls(setup=setup, turn=setup.first, grids=grids, owed=noughts, meltdowns=noughts)

    @property
    def bag(self) -> Heap:
        return rest_of(STOCK, *self.grids)

    @property
    def owners(self) -> dict[str, int]:
        return {f"grid-{seat}": seat for seat in self.setup.seats}

    def grid(self, seat: int) -> Heap:
        return self.grids[seat - 1]

    def with_grid(self, seat: int, grid: Heap) -> Self:
        return self.but(grids=with_seat(self.grids, seat, grid))

    def check_may_draw(self) -> None:
        require(not any(self.owed), "Everyone must finish dumping for the Meltdown first.")
        require(not self.drawn and not self.feeling, "You draw once, at the start of your turn.")

    def half_battery(self) -> str:
        """What must come next, if the last step can only have been half of a Battery."""
        if not all(reading.owed for reading in self.readings):
            return ""
        step, pieces, _ = min(self.readings)
        return f"Finish using the Battery: {step.title()} the {listed([*map(str, pieces)], 'or the')}."

    def reacted(self, step: Step, piece: Piece) -> Self:
        """The state once a reaction has taken this piece from the Grid of the player whose turn it is."""
        require(self.drawn, _NOT_NOW)
        readings = reactions.readings_after(self.readings, self.grid(self.turn), step, piece)
        require(readings, self.half_battery() or _NO_REACTION[step])
        return self.with_grid(self.turn, minus(self.grid(self.turn), piece)).but(readings=readings)

    def reactive(self, step: Step) -> list[Piece]:
        grid = self.grid(self.turn)
        return [piece for piece in dict.fromkeys(grid) if reactions.readings_after(self.readings, grid, step, piece)]

    def settled(self) -> Self:
        """The turn ends by itself when no reaction is left. After a win it stays, since ties go to its player."""
        return self if self.result() or any(map(self.reactive, Step)) else self.next_turn()

    def melted(self) -> Self:
        return self if any(self.owed) or self.result() else self.next_turn()

    def duty(self) -> str:
        """The reaction that must still happen this turn, if there is one."""
        grid = self.grid(self.turn)
        if half := self.half_battery():
            return half
        if unstable := reactions.unstable_reactors(grid):
            return f"Two {unstable[0]}s are an unstable Reactor: Transform one before your turn ends."
        if len(reactions.powerhouses(grid)) > 1:
            return "A second Powerhouse needs a Major Flush: dump at least one of its pieces before your turn ends."
        return ""

    def check_turn_may_end(self) -> None:
        require(not any(self.owed), "Everyone must finish dumping for the Meltdown first.")
        require(self.drawn, "You must draw from the bag.")
        if duty := self.duty():
            raise IllegalAction(duty)

    def next_turn(self) -> Self:
        return super().next_turn().but(feeling=None, drawn=False, readings=frozenset({AT_REST}))

    def without(self, seat: int) -> Self:
        after = self.with_grid(seat, ()).but(owed=with_seat(self.owed, seat, 0))
        if any(self.owed):
            return after.melted()
        return after.next_turn() if seat == self.turn else after

    def to_act(self) -> Sequence[int]:
        return [seat for seat, owed in enumerate(self.owed, 1) if owed] or [CHANCE if self.feeling else self.turn]

    def out_of_turn(self, action: Action) -> str:
        if any(self.owed):
            waiting = listed([self.name(seat) for seat in self.to_act()])
            return f"In this Meltdown only {waiting} must still dump, and nothing else happens first."
        if isinstance(action, Dump | Transform):
            return _NOT_NOW
        return super().out_of_turn(action)

    def legal(self, seat: int) -> Iterable[Action]:
        if seat == CHANCE:
            return [Draw(seat, piece) for piece in dict.fromkeys(self.bag) if piece.size == self.feeling]
        if any(self.owed):
            return [Dump(seat, piece) for piece in dict.fromkeys(self.grid(seat))]
        if not self.drawn:
            return filter(self.allows, [*(FeelFor(seat, size) for size in Size), DrawCube(seat)])
        dumps = [Dump(seat, piece) for piece in self.reactive(Step.DUMP)]
        return [*dumps, *self._transforms(seat), *([] if self.duty() else [EndTurn(seat)])]

    def _transforms(self, seat: int) -> Iterator[Transform]:
        pieces = self.reactive(Step.TRANSFORM)
        for name, other in self.owners.items():
            if other != seat and other not in self.resigned:
                theirs = self.grid(other)
                free = [piece for piece in dict.fromkeys(theirs) if not reactions.is_protected(theirs, piece)]
                yield from (Transform(seat, p, name, taken) for p in pieces for taken in (None, *free) if taken != p)

    def weight(self, action: Action) -> float:
        return self.bag.count(action.piece) if isinstance(action, Draw) else 0

    def result(self) -> Outcome | None:
        if any(self.owed) or self.half_battery():
            return None
        if winners := credited(self, (seat for seat in self.setup.seats if reactions.is_clean(self.grid(seat)))):
            names = listed([self.name(seat) for seat in winners])
            if len(winners) > 1 and self.setup["maker-wins"] and self.turn in self.playing():
                return Outcome((self.turn,), f"{self.name(self.turn)} wins by causing Clean Powerhouses for {names}.")
            return Outcome(winners, f"A Clean Powerhouse for {names}.")
        return None

    def evaluate(self, seat: int) -> float:
        distances = {other: reactions.distance(self.grid(other)) for other in self.setup.seats}
        return -distances.pop(seat) + min(distances.values()) / 4

    def suggest(self, seat: int, rng: Random) -> Action | None:
        """Draw the size that you have most colours of, melt down when that cleans you up, and react greedily."""
        if seat == CHANCE:
            return None
        actions, grid = self.actions(seat), self.grid(seat)
        if self.drawn or any(self.owed):
            rng.shuffle(actions)
            return max(actions, key=lambda action: self.play(action)._promise(seat))
        if reactions.powerhouses(grid) and DrawCube(seat) in actions:
            return DrawCube(seat)
        colours = Counter(piece.size for piece in set(grid))
        return max(actions, key=lambda action: colours[action.size] if isinstance(action, FeelFor) else -1)

    def _promise(self, seat: int) -> float:
        if outcome := self.result():
            return math.inf if seat in outcome.winners else -math.inf
        return -reactions.distance(self.grid(seat))

    def lay_out(self) -> Layout:
        spots = round_the_table(self.setup.players, _GRID, (0, 0))
        cubes = dice_place((STANDARD_DIE,) * self.cubes, ("1",) * self.cubes, (0, 0))
        return Layout((*map(self._grid, self.setup.seats, spots), bag_place(self.bag), cubes), notes=self._notes())

    def diagram(self) -> Diagram:
        return Diagram(hidden=["dice"], banks={"bag": reactions.COLOURS})

    def _grid(self, seat: int, at: Point) -> Place:
        """A row for each size, the Larges nearest their owner. Rows are closed up, so that the Grid holds together."""
        toward_owner = 1 if at[1] > 0 else -1
        stacks = []
        for size in Size:
            pieces = [piece for piece in self.grid(seat) if piece.size == size]
            row = [[piece] for piece in pieces]
            if len(row) > _LONGEST_ROW:
                row = [[piece] * count for piece, count in Counter(pieces).items()]
            for column, pile in enumerate(row):
                stacks.append(upright(*pile, at=grid_spot(column, len(row), (size - 2) * toward_owner)))
        return area(f"grid-{seat}", f"{self.name(seat)}'s Grid", at, _GRID, stacks, Matters.COLOUR, seat)

    def _notes(self) -> tuple[str, ...]:
        notes = [f"{self.name(seat)} must dump {owed}" for seat, owed in enumerate(self.owed, 1) if owed]
        if self.drawn and not self.outcome() and (duty := self.duty()):
            notes.append(duty)
        return (*notes, f"Cubes out: {self.cubes}")

    def rearranged(self, layout: Layout) -> Self:
        grids = tuple(heap(layout[name].pieces) for name in self.owners)
        rest_of(STOCK, *grids)
        if grids == self.grids:
            return self
        after = self.but(grids=grids, feeling=None, readings=frozenset({AT_REST}))
        if any(self.owed):
            left = zip(self.owed, self.grids, grids, strict=True)
            return after.but(
                owed=tuple(max(0, min(n - len(old) + len(new), len(new))) for n, old, new in left)
            ).melted()
        return after.but(drawn=self.drawn or bool(self.feeling))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """A draw, then what left each Grid. A piece that the player gave is paired with one that came back."""
        moved, own = shifts(before, after), f"grid-{self.turn}"
        actions: list[Action] = []
        for piece, start, end in moved:
            if end and not start:
                actions += [*([] if self.feeling else [FeelFor(self.owners[end], piece.size)]), Draw(CHANCE, piece)]
        actions += [Dump(self.owners[start], piece) for piece, start, end in moved if start and not end]
        passed = sorted((shift for shift in moved if shift.start and shift.end), key=lambda shift: shift.start != own)
        while passed:
            piece, start, end = passed.pop(0)
            back = next((shift for shift in passed if (shift.start, shift.end) == (end, start)), None)
            if back:
                passed.remove(back)
            actions.append(Transform(self.owners[str(start)], piece, str(end), back.piece if back else None))
        return actions
