"""Hijinks, by Andrew Looney: the die says which size moves, and colour means nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from rules.actions import Action, require
from rules.game import Game
from rules.gestures import Gesture, Tap
from rules.grid import Grid
from rules.layout import Layout, Matters, upright
from rules.mechanics.dice import PYRAMID_DIE, DieKind, Faces, Roll, Rolling, dice_place, listed, sizes_on
from rules.options import Option, Setup
from rules.pieces import Colour, Piece, Size
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome

Tower = tuple[Size, ...]

GRID = Grid(3, 3, pitch=34)
HOME_ROWS = {1: ("a1", "b1", "c1"), 2: ("a3", "b3", "c3")}

_TREE = (Size.LARGE, Size.MEDIUM, Size.SMALL)
_INDEX = {square: number for number, square in enumerate(GRID.squares)}
_HOME_FILLS = dict(zip((*HOME_ROWS[1], *HOME_ROWS[2]), ("#e3c1cb", "#d3a9b6", "#e3c1cb") * 2, strict=True))
_THREE_COLOURS = {Size.SMALL: Colour.YELLOW, Size.MEDIUM: Colour.ORANGE, Size.LARGE: Colour.RED}


@dataclass(frozen=True)
class Move(Action):
    start: str
    end: str
    sizes: tuple[Size, ...]
    """The piece that was rolled, then those that ride on it."""

    def apply(self, state: "Hijinks") -> "Hijinks":
        require(state.dice, "The roll comes first.")
        require(self.start in _INDEX and self.end in _INDEX, "Pieces move from square to square.")
        tower, landing = state.at(self.start), state.at(self.end)
        require(tower, f"There is no piece on {self.start}.")
        require(self.start not in HOME_ROWS[3 - self.seat], "Only your opponent may move a piece in their Home Row.")
        require(tower[-len(self.sizes) :] == self.sizes, "A piece carries along everything that is on top of it.")
        require(self.end in GRID.neighbours(self.start), "A piece moves one square, and never diagonally.")
        require(not landing or landing[-1] >= self.sizes[0], "A piece may land only on one of its own size or larger.")
        require(self.sizes[0] in state.sizes, f"The die says to move a {state.sizes_in_words}.")
        towers = list(state.towers)
        towers[_INDEX[self.start]] = tower[: -len(self.sizes)]
        towers[_INDEX[self.end]] = landing + self.sizes
        return state.but(towers=tuple(towers)).next_turn()

    def sentence(self, state: "Hijinks") -> str:
        moved, *riders = [size.word.title() for size in self.sizes] or ["piece"]
        carrying = f", carrying {listed([f'a {rider}' for rider in riders])}" if riders else ""
        return f"{state.name(self.seat)} moves a {moved} from {self.start} to {self.end}{carrying}."

    def gestures(self, state: "Hijinks") -> list[Gesture]:
        return [(Tap(self.start, self.sizes[0]), Tap(self.end))]


@dataclass(frozen=True, kw_only=True)
class Hijinks(Rolling):
    towers: tuple[Tower, ...]
    """Bottom first, in the grid's order."""
    blocked: bool = False
    """The last roll allowed no move."""

    ACTIONS = (Roll, Move)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first, towers=((),) * 3 + (_TREE,) * 3 + ((),) * 3)

    def at(self, square: str) -> Tower:
        return self.towers[_INDEX[square]]

    def home_row(self, seat: int) -> list[Tower]:
        return [self.at(square) for square in HOME_ROWS[seat]]

    @property
    def sizes(self) -> tuple[Size, ...]:
        return sizes_on("".join(self.dice))

    @property
    def sizes_in_words(self) -> str:
        return " or a ".join(size.word.title() for size in self.sizes)

    def to_roll(self) -> tuple[DieKind, ...]:
        return () if self.dice else (PYRAMID_DIE,)

    def rolled(self, faces: Faces) -> Self:
        after = self.but(dice=faces, blocked=False)
        return after if any(after.legal(self.turn)) else self.but(dice=(), blocked=True)

    def attempts(self, seat: int) -> Iterator[Action]:
        sizes = self.sizes
        for start, tower in zip(GRID.squares, self.towers, strict=True):
            for level, size in enumerate(tower):
                if size in sizes:
                    yield from (Move(seat, start, end, tower[level:]) for end in GRID.neighbours(start))

    def result(self) -> Outcome | None:
        for seat in HOME_ROWS:
            left, middle, right = self.home_row(seat)
            if len(left) == 1 and left == middle == right:
                return Outcome((seat,), f"{self.name(seat)}'s Home Row holds just the three {left[0].word.title()}s.")
            if len(left + middle + right) == 9:
                return Outcome((3 - seat,), f"All nine pieces are in {self.name(seat)}'s Home Row.")
        return None

    def evaluate(self, seat: int) -> float:
        return -self._moves_to_go(seat)

    def _moves_to_go(self, seat: int) -> int:
        """A rough count, for the size that is nearest to filling the row."""
        row = self.home_row(seat)
        theirs = [size for tower in self.home_row(3 - seat) for size in tower]
        strays = {size: sum(len(tower) - (size in tower) for tower in row) for size in Size}
        gaps = {size: sum(size not in tower for tower in row) for size in Size}
        return min(gaps[size] + strays[size] + 2 * theirs.count(size) for size in Size)

    def lay_out(self) -> Layout:
        colours = _THREE_COLOURS if self.setup["tri-colour"] else dict.fromkeys(Size, Colour.RED)
        standing = {
            square: [upright(*(Piece(colours[size], size) for size in tower))]
            for square, tower in zip(GRID.squares, self.towers, strict=True)
            if tower
        }
        who = self.name(self.turn)
        if self.dice:
            note = f"{who} moves a {self.sizes_in_words}."
        else:
            note = f"That roll allows no move: {who} rolls again." if self.blocked else f"{who} to roll."
        die = dice_place((PYRAMID_DIE,), self.dice, (80, 0))
        owners = {square: seat for seat, row in HOME_ROWS.items() for square in row}
        squares = (replace(p, owner=owners.get(p.name)) for p in GRID.places(standing, Matters.ORDER, _HOME_FILLS))
        return Layout((*squares, die), notes=(note,))

    def rearranged(self, layout: Layout) -> Self:
        towers = tuple(tuple(piece.size for piece in layout[square].pieces) for square in GRID.squares)
        if Counter(size for tower in towers for size in tower) != Counter(_TREE * 3):
            raise ImpossibleLayout("The board must hold three pieces of each size.")
        if any(list(tower) != sorted(tower, reverse=True) for tower in towers):
            raise ImpossibleLayout("A piece is standing on a smaller one.")
        after = self.but(towers=towers)
        return after.rolled(self.dice) if self.dice else after

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Pieces that travel together are one move."""
        moved = [shift for shift in shifts(before, after) if shift.start and shift.end]
        if len({(shift.start, shift.end) for shift in moved}) != 1:
            return []
        sizes = tuple(sorted((shift.piece.size for shift in moved), reverse=True))
        return [Move(self.turn, str(moved[0].start), str(moved[0].end), sizes)]


GAME = Game(
    id="hijinks",
    name="Hijinks",
    designer="Andrew Looney",
    players=(2, 2),
    state=Hijinks,
    minutes=10,
    complexity="simple",
    gear=("Hijinks board", "Pyramid die"),
    summary="Line up three of a size in your Home Row, as the die allows.",
    equipment="Three Trios in any colours, a 3 by 3 board and the Pyramid die.",
    how_to_play="""Stand a Tree on each square of the middle row. The row nearest you is your Home Row. The pieces \
belong to nobody.

Roll the die and move a piece of that size one square forward, back or sideways; with two sizes showing, choose. It \
may come from anywhere in a tower, and takes along whatever is on it. It may land on an empty square, or on a piece \
at least as big. You can push pieces into your opponent's Home Row but can never move one that is there. You must \
move if you can, and if you cannot, you roll again.

You win when your Home Row holds the three pieces of one size, one to a square and nothing else, or when all nine \
pieces are in your opponent's Home Row.""",
    taps="The roll, if you want it checked.",
    options=(Option("tri-colour", "Tri-Color", False, help="A colour for each size. It changes only the look."),),
    rulings=("A winning position counts whoever made it, so you can lose by your own move.",),
)
