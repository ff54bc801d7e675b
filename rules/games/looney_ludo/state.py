"""A moment in Looney Ludo."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from random import Random
from typing import Self

from rules.actions import Action, EndTurn, IllegalAction, require
from rules.diagram import Diagram
from rules.games.looney_ludo import boards
from rules.games.looney_ludo.actions import Aim, Climb, Hop, Move, Swap
from rules.games.looney_ludo.boards import LETTERS, SIDE_MM, Course, Tile, Tiles, home
from rules.layout import Layout
from rules.mechanics.areas import credited
from rules.mechanics.dice import TREEHOUSE_DIE, WILD, DieKind, Faces, Roll, RollAgain, dice_place, listed
from rules.mechanics.movement_points import TWO_DICE, MovingByPoints
from rules.mechanics.supplies import check_supplies, colour_of, piece_of, seat_of
from rules.mechanics.trios import nest
from rules.options import Setup
from rules.pieces import Piece, showing
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome

Stacks = Mapping[str, tuple[Piece, ...]]

_ALL_DICE = (*TWO_DICE, TREEHOUSE_DIE)
_TIP = 7
_CUT_OFF = 10
"""The steps reckoned for a piece that has no way home."""


def _opening(setup: Setup) -> Stacks:
    players = setup.players
    order = [(setup.first + n - 1) % players + 1 for n in range(players)]

    def mixed(seat: int, *sizes: int) -> tuple[Piece, ...]:
        return tuple(piece_of((seat + n) % players + 1, size) for n, size in enumerate(sizes))

    if players == 2:
        return {home(1): mixed(1, 2), home(2): mixed(2, 2), home(3): mixed(2, 3, 1), home(4): mixed(1, 3, 1)}
    if players == 3:
        mediums = tuple(piece_of(seat, 2) for seat in (order if setup["starter-lowest"] else reversed(order)))
        return {home(seat): mixed(seat, 3, 1) for seat in setup.seats} | {home(4): mediums}
    return {home(seat): mixed(seat, 3, 2, 1) for seat in setup.seats}


@dataclass(frozen=True, kw_only=True)
class Ludo(MovingByPoints):
    tiles: Tiles
    """Board A first."""
    standing: frozenset[tuple[str, tuple[Piece, ...]]]
    face: str = ""
    """Of the Treehouse die."""
    used: str = ""
    """The action taken this turn."""
    aimed: frozenset[str] = frozenset()
    """The boards turned in an Aim that is still going on."""

    ACTIONS = (Roll, RollAgain, Move, Climb, Swap, Hop, Aim, EndTurn)
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        standing = frozenset(_opening(setup).items())
        return cls(setup=setup, turn=setup.first, tiles=boards.opening(setup), standing=standing)

    @cached_property
    def stacks(self) -> Stacks:
        return dict(sorted(self.standing))

    @cached_property
    def squares(self) -> dict[Piece, str]:
        return {piece: square for square, stack in self.stacks.items() for piece in stack}

    @property
    def course(self) -> Course:
        return boards.course(self.tiles, self.setup["arrows"])

    def square_of(self, piece: Piece) -> str:
        require(piece in self.squares, f"There is no {piece} in this game.")
        return self.squares[piece]

    def tile(self, board: str) -> Tile:
        require(board in tuple(LETTERS[: len(self.tiles)]), f"There is no board {board}.")
        return self.tiles[LETTERS.index(board)]

    def laying(self, moved: Mapping[str, Tile]) -> Self:
        return self.but(tiles=tuple(moved.get(LETTERS[n], tile) for n, tile in enumerate(self.tiles)))

    # The dice.

    def to_roll(self) -> tuple[DieKind, ...]:
        return super().to_roll() if self.face else _ALL_DICE

    def rolled(self, faces: Faces) -> Self:
        return self.but(dice=faces[:2], face=self.face or faces[2])

    def picked_up(self) -> Self:
        require(not self.used, "You have begun to use this roll, so it stands.")
        return super().picked_up()

    def may_use(self, action: str) -> bool:
        return bool(self.dice) and not self.used and self.face in (action, WILD)

    def using(self, action: str) -> Self:
        require(not self.used, f"You have one Treehouse action a turn, and you have used it to {self.used.title()}.")
        require(self.may_use(action), f"The Treehouse die shows {self.face.title()}, not {action.title()}.")
        return self.but(used=action)

    @property
    def points(self) -> int:
        return _TIP - self.spent if self.used == "tip" else super().points

    def stepping(self, seat: int, piece: Piece, end: str) -> Self:
        """Pay for a step, with a Dig or a Tip if it needs one, and put the piece on top of `end`."""
        state = self
        if seat_of(piece) != seat and self.used != "dig":
            require(self.may_use("dig"), "Without a Dig you may move only your own pieces.")
            state = self.using("dig")
        if piece.size > state.points and state.may_use("tip"):
            state = state.but(used="tip", spent=0 if self.setup["fresh-tip"] else self.spent)
        state = state.paying(piece.size, f"A {piece.size.word.title()}'s step")
        stacks, start = dict(self.stacks), self.squares[piece]
        stacks[start] = tuple(other for other in stacks[start] if other != piece)
        stacks[end] = (*stacks.get(end, ()), piece)
        return state.but(standing=frozenset(pair for pair in stacks.items() if pair[1]), aimed=frozenset())

    def next_turn(self) -> Self:
        return super().next_turn().but(face="", used="", aimed=frozenset())

    # What may be done.

    def steps_of(self, seat: int, pieces: Iterable[Piece]) -> Iterator[Action]:
        for piece in pieces:
            square = self.squares[piece]
            if self.stacks[square][-1] == piece:
                yield from (Move(seat, piece, end) for end in self.course.exits[square])
            else:
                yield Climb(seat, piece)

    def steps(self, seat: int) -> Iterable[Action]:
        digging = self.used == "dig" or self.may_use("dig")
        return self.steps_of(seat, self.squares if digging else nest(colour_of(seat)))

    def legal(self, seat: int) -> Iterator[Action]:
        """The boards' actions are listed without being tried, as there can be hundreds."""
        yield from super().legal(seat)
        letters = LETTERS[: len(self.tiles)]
        if self.may_use("swap"):
            yield from (Swap(seat, frozenset(pair)) for pair in itertools.combinations(letters, 2))
        if self.may_use("aim") or self.aimed:
            yield from (Aim(seat, board, turns) for board in letters if board not in self.aimed for turns in (1, 2, 3))
        if self.may_use("hop"):
            yield from _hops(seat, self.tiles)

    def _nested(self, seat: int) -> int:
        """How many of a seat's pieces are in place, on top of its centre square."""
        stack, wanted = self.stacks.get(home(seat), ()), nest(colour_of(seat))
        return next((count for count in (3, 2, 1) if stack[-count:] == wanted[:count]), 0) if stack else 0

    def result(self) -> Outcome | None:
        winners = credited(self, (seat for seat in self.setup.seats if self._nested(seat) == 3))
        names = listed([self.name(seat) for seat in winners])
        return Outcome(winners, f"A Nest is home for {names}.") if winners else None

    def _points_to_go(self, seat: int) -> int:
        steps, total = self.course.steps_to(home(seat)), 0
        for piece in nest(colour_of(seat))[self._nested(seat) :]:
            square = self.squares[piece]
            total += piece.size * max(1, steps.get(square, _CUT_OFF) + (self.stacks[square][-1] != piece))
        return total

    def evaluate(self, seat: int) -> float:
        return -self._points_to_go(seat)

    # The table.

    def lay_out(self) -> Layout:
        frames = boards.frames(self.tiles, self.setup.players)
        beside = (max(frame.at[0] for frame in frames) + SIDE_MM, frames[0].at[1])
        dice = dice_place(_ALL_DICE, (*self.dice, self.face) if self.dice else (), beside)
        notes = [self.prompt()]
        if self.face and not self.used:
            notes.append("Tip: up to seven points." if self.face == "tip" else f"{self.face.title()} is still to use.")
        return Layout(
            (*(place for frame in frames for place in boards.squares(frame, self.stacks, self.setup)), dice),
            markings=tuple(marking for frame in frames for marking in boards.print_on(frame, self.setup)),
            notes=tuple(notes),
        )

    def diagram(self) -> Diagram:
        return Diagram(captions={square: square.partition(":")[2] for square in self.course.exits})

    def _seen(self, layout: Layout) -> Stacks:
        return {place.name: place.pieces for place in layout if place.pieces and place.name in self.course.exits}

    def rearranged(self, layout: Layout) -> Self:
        stacks = dict(self._seen(layout))
        seen = [piece for stack in stacks.values() for piece in stack]
        check_supplies(seen, self.setup.players, trios=1)
        for square, stack in self.stacks.items():
            if showing(stack) == stacks.get(square) and not (set(stack) - set(showing(stack))) & set(seen):
                stacks[square] = stack
        for piece in self.squares:
            if not any(piece in stack for stack in stacks.values()):
                raise ImpossibleLayout(f"The {piece} is not to be seen.")
        return self.but(standing=frozenset(stacks.items()))

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """The cheapest steps that leave the table looking like this, covered pieces and all."""
        seen = {square: showing(stack) for square, stack in self._seen(after).items()}
        ends = {piece: square for square, stack in seen.items() for piece in stack}
        if not ends.keys() <= self.squares.keys():
            return []
        position, look = self.unrolled(), frozenset(seen.items())
        strays = {seat_of(piece) for piece, end in ends.items() if end != self.squares[piece]}
        for seat in (self.turn, self.seat_after(self.turn)):
            own = strays <= {seat} and _route(position, look, seat, nest(colour_of(seat)))
            if own and (seat == self.turn or not self._could_dig(own)):
                return own
        moves = [
            Move(self.turn, shift.piece, shift.end) for shift in shifts(before, after) if shift.start and shift.end
        ]
        changed = [square for square, stack in self.stacks.items() if showing(stack) != seen.get(square)]
        suspects = tuple(piece for square in changed for piece in self.stacks[square])
        return _route(position, look, self.turn, suspects) or moves

    def _could_dig(self, route: Sequence[Action]) -> bool:
        """Whether the player whose turn it is could be the one who took these steps with another's pieces."""
        state = self if self.dice else self.but(dice=("6", "6"), face=self.face or "dig")
        try:
            for step in route:
                state = replace(step, seat=self.turn).apply(state)
        except IllegalAction:
            return False
        return True


@lru_cache(maxsize=32)
def _hops(seat: int, tiles: Tiles) -> list[Hop]:
    hops = []
    for board, tile in zip(LETTERS, tiles, strict=False):
        others = tuple(other for other in tiles if other != tile)
        taken = {other.spot for other in others}
        for x, y in sorted({spot for other in taken for spot in boards.beside(other)} - taken):
            if boards.joined((*others, Tile(x, y, 0))):
                hops += [Hop(seat, board, x - tile.x, y - tile.y, n) for n in range(4) if n or (x, y) != tile.spot]
    return hops


@lru_cache(maxsize=64)
def _route(
    start: Ludo, look: frozenset[tuple[str, tuple[Piece, ...]]], seat: int, pieces: tuple[Piece, ...]
) -> Sequence[Action]:
    """How a seat could make the table show `look` by moving only these pieces."""
    ends = {piece: [square] for square, stack in look for piece in stack}
    if len(ends) < sum(len(stack) for _, stack in look):
        return []  # It shows a piece twice.
    # A piece that does not show must have gone under a larger one.
    for piece in start.squares.keys() - ends.keys():
        ends[piece] = [square for square, stack in look if any(other.size > piece.size for other in stack)]
    to_square = {square: start.course.steps_to(square) for square, _ in look}

    @cache
    def least(piece: Piece, square: str) -> float:
        steps = min((to_square[end].get(square, math.inf) for end in ends[piece]), default=math.inf)
        return piece.size * steps if piece in pieces or not steps else math.inf

    def shortfall(state: Ludo) -> float:
        to_pay = sum(least(piece, square) for piece, square in state.squares.items())
        return to_pay or float({(square, showing(stack)) for square, stack in state.standing} != look)

    return start.but(used="dig").trace(lambda state: state.steps_of(seat, pieces), shortfall)
