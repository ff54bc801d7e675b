"""A moment in Launchpad 23."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

from rules.actions import Action, EndTurn, require
from rules.diagram import Diagram
from rules.games.launchpad_23.actions import Add, Choose, Launch, Move, Steal, StealInPlace, TotalSystemFailure
from rules.games.launchpad_23.interpreting import what_happened
from rules.games.launchpad_23.site import CORNERS, DICE, FACTORY, GRID, STOCK, is_rocket
from rules.games.launchpad_23.strategy import nearest_rocket, next_step
from rules.layout import Layout, Matters, upright
from rules.mechanics.banks import Heap, bank_place, heap, minus, plus, rest_of
from rules.mechanics.dice import (
    DIE_COLOURS,
    WILD,
    DieKind,
    Roll,
    RollAgain,
    Rolling,
    colours_on,
    dice_place,
    listed,
    sizes_on,
)
from rules.mechanics.seating import seated
from rules.mechanics.secrets import Secrets
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.state import ImpossibleLayout, Outcome

_USUAL_PADS = {2: ("a1", "c3"), 3: CORNERS[:3], 4: CORNERS}
_PAD = "#9aa7b4"
_FILLS = dict.fromkeys(GRID.squares, "#e2dfd6") | dict.fromkeys(CORNERS, "#c6c3ba") | {FACTORY: "#d9bd78"}


@dataclass(frozen=True, kw_only=True)
class Launchpad(Rolling):
    squares: tuple[Heap, ...] = ((),) * 9
    """In the grid's order."""
    fists: Secrets | None = None
    """The first parts chosen so far, until they are shown."""
    moves: int | None = None
    """How many are left, once this turn's part is on the Factory."""
    rerolled: bool = False
    launched: int = 0

    ACTIONS = (Choose, Roll, RollAgain, Add, Steal, StealInPlace, Move, TotalSystemFailure, EndTurn, Launch)
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, fists=Secrets())

    @cached_property
    def board(self) -> dict[str, Heap]:
        return dict(zip(GRID.squares, self.squares, strict=True))

    def at(self, square: str) -> Heap:
        return self.board.get(square, ())

    @cached_property
    def bank(self) -> Heap:
        return rest_of(STOCK, *self.squares)

    def pad(self, seat: int) -> str:
        return seated(self.setup["pads"], _USUAL_PADS[self.setup.players])[seat - 1]

    @cached_property
    def pads(self) -> dict[str, int]:
        return {self.pad(seat): seat for seat in self.playing()}

    @cached_property
    def ready(self) -> list[int]:
        """The seats whose rockets are complete."""
        return [seat for pad, seat in self.pads.items() if is_rocket(self.at(pad))]

    def called(self, square: str) -> str:
        if square in self.pads:
            return f"{self.name(self.pads[square])}'s pad"
        return "the Factory" if square == FACTORY else square

    def carrying(self, part: Piece, start: str | None, end: str | None) -> Self:
        """None is the Bank."""
        board = dict(self.board)
        if start:
            board[start] = minus(board[start], part)
        if end:
            board[end] = plus(board[end], part)
        return self.but(squares=tuple(board.values()))

    # The opening.

    @property
    def held(self) -> dict[int, Piece]:
        return {seat: Piece.parse(code) for seat, code in self.fists.made if code} if self.fists else {}

    def choosing(self, seat: int, part: Piece) -> Self:
        return self.but(fists=(self.fists or Secrets()).choose(seat, part.code))._shown()

    def _shown(self) -> Self:
        if self.fists is None or self.fists.awaited(self.playing()):
            return self
        after = self.but(fists=None)
        for seat, part in self.held.items():
            after = after.carrying(part, None, self.pad(seat))
        return after

    def view(self, seat: int | None) -> Self:
        return self.but(fists=self.fists.view(seat)) if self.fists else self

    def without_secret(self, seat: int) -> Self:
        return self.but(fists=self.fists and self.fists.without(seat))

    def sample(self, rng: Random) -> Self:
        def trio(seat: int) -> list[str]:
            # A colour for each seat, so that no guess needs a third Trio.
            return [Piece(DIE_COLOURS[seat - 1], size).code for size in Size]

        return self.but(fists=self.fists.sample(rng, trio)) if self.fists else self

    # The turn.

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice or self.fists or self.ready else DICE

    def to_act(self) -> Sequence[int]:
        return self.fists.awaited(self.playing()) if self.fists else self.ready or super().to_act()

    @property
    def on_offer(self) -> list[Piece]:
        """The parts that the dice allow, until one has been delivered."""
        if not self.dice or self.moves is not None:
            return []
        return [Piece(colour, size) for size in sizes_on(self.dice[0]) for colour in colours_on(self.dice[1])]

    @property
    def shortages(self) -> list[Piece]:
        stocked = [part for part in self.on_offer if part in self.bank]
        if self.setup["atom-shortage"]:
            return [part for part in self.on_offer if part not in stocked]
        return [part for part in self.on_offer if all(other.size != part.size for other in stocked)]

    def _check_under_way(self) -> None:
        require(not self.fists, "Everyone chooses a first part before play begins.")
        require(not self.ready, "A rocket is complete: launch it, and tap Launch.")

    def check_delivery(self, part: Piece) -> None:
        self._check_under_way()
        require(self.moves is None, "Only one part comes to the Factory each turn.")
        require(part in self.on_offer, f"The dice do not show a {part}.")

    def delivered(self) -> Self:
        sizes, colour = self.dice
        return self.but(moves=1 + len(sizes_on(sizes)) + (colour == WILD))

    def picked_up(self) -> Self:
        self._check_under_way()
        require(self.shortages, "You may roll again only instead of adding a part, when one on offer has run out.")
        require(not self.rerolled, "You must abide by your second roll.")
        return self.but(dice=(), rerolled=True)

    def check_turn_may_end(self) -> None:
        self._check_under_way()
        require(self.moves is not None, "A part must be added to the Factory first.")

    def using_a_move(self) -> Self:
        self.check_turn_may_end()
        require(self.moves, "You have no moves left: two a turn, one more for two sizes and one more for the Atom.")
        return self.but(moves=(self.moves or 0) - 1)

    def next_turn(self) -> Self:
        return super().next_turn().but(moves=None, rerolled=False)

    def without(self, seat: int) -> Self:
        after = super().without(seat)
        return after.but(fists=self.fists.without(seat))._shown() if self.fists else after

    def closes_turn(self, action: Action, after: Self) -> bool:
        return (isinstance(action, Choose) and not after.fists) or super().closes_turn(action, after)

    def out_of_turn(self, action: Action) -> str:
        if self.ready:
            return f"{self.name(self.ready[0])}'s rocket is complete, and play waits for its launch."
        return "Wait until everyone has chosen a first part." if self.fists else super().out_of_turn(action)

    def attempts(self, seat: int) -> Iterator[Action]:
        if self.fists:
            yield from (Choose(seat, part) for part in dict.fromkeys(STOCK))
            return
        yield from (Launch(seat), RollAgain(seat), StealInPlace(seat), TotalSystemFailure(seat), EndTurn(seat))
        yield from (Add(seat, part) for part in self.on_offer)
        shortages = self.shortages
        for start, parts in self.board.items():
            for part in dict.fromkeys(parts):
                if part in shortages:
                    yield Steal(seat, part, start)
                if self.moves:
                    yield from (Move(seat, part, start, end) for end in GRID.neighbours(start))

    def result(self) -> Outcome | None:
        return Outcome((self.launched,), f"{self.name(self.launched)}'s rocket has flown.") if self.launched else None

    def evaluate(self, seat: int) -> float:
        if self.ready:
            return 100 if seat in self.ready else -100
        return -2 * nearest_rocket(self, seat).moves

    def suggest(self, seat: int, rng: Random) -> Action | None:
        return next_step(self, seat, rng)

    # The table.

    def lay_out(self) -> Layout:
        towers = {
            square: [upright(*sorted(parts, key=lambda part: -part.size))]
            for square, parts in self.board.items()
            if parts
        }
        fills = _FILLS | dict.fromkeys(self.pads, _PAD)
        squares = [
            replace(place, label=self.called(place.name), owner=self.pads.get(place.name))
            for place in GRID.places(towers, Matters.COLOUR, fills)
        ]
        aside = (bank_place(self.bank, STOCK, (0, 150)), dice_place(DICE, self.dice, (95, 0)))
        chosen = self.fists.reminders(lambda code: f"the {Piece.parse(code)}") if self.fists else []
        return Layout((*squares, *aside), notes=(self._prompt(), *chosen))

    def diagram(self) -> Diagram:
        captions = {pad: f"{self.name(seat)}'s pad" for pad, seat in self.pads.items()} | {FACTORY: "Factory"}
        sides = [90 * CORNERS.index(self.pad(seat)) for seat in self.setup.seats]
        return Diagram(sides=sides, captions=captions, banks={"bank": DIE_COLOURS})

    def _prompt(self) -> str:
        if self.fists:
            return f"{listed([self.name(seat) for seat in self.to_act()])} to choose a first part."
        if self.ready:
            return f"{self.name(self.ready[0])}'s rocket is complete. Launch it!"
        who = self.name(self.turn)
        if self.moves is not None:
            return f"{who} has {self.moves or 'no'} move{'' if self.moves == 1 else 's'} left."
        return f"{who} adds a part to the Factory." if self.dice else f"{who} to roll."

    def rearranged(self, layout: Layout) -> Self:
        squares = tuple(heap(layout[square].pieces) for square in GRID.squares)
        rest_of(STOCK, *squares)
        if self.fists and 0 < sum(map(len, squares)) < len(self.pads):
            raise ImpossibleLayout("Every player starts with a part on their pad.")
        return self.but(squares=squares, fists=None if any(squares) else self.fists)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        return what_happened(self, {square: heap(after[square].pieces) for square in GRID.squares})
