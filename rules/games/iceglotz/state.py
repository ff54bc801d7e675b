"""IceGlotz's actions and state. A side is a colour and its axis; a seat plays one, and the two may be swapped."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

from rules.actions import Action, IllegalAction, Source, require
from rules.games.iceglotz import board
from rules.games.iceglotz.board import BARRED, BOARD, SOUTH_NORTH, WEST_EAST, Axis, Direction, Pointer
from rules.gestures import Button, Gesture, Tap
from rules.layout import Layout, Matters, lying
from rules.mechanics.spaces import lone_pieces
from rules.mechanics.supplies import ColouredSeats, check_supplies, piece_of, seat_of, supply, supply_place
from rules.mechanics.unstacked import Unstacked
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import Shift, shifts
from rules.state import ImpossibleLayout, Outcome

_REPEATS_TO_DRAW = 3
REMEMBERED_MOVES = 200
"""Every state is stored, so its size must not grow with the game."""
_LOOKED_AT = 80
"""How many of its thousand or so actions a simulated player weighs."""


def _lying(piece: Piece, direction: Direction | None) -> Pointer:
    if direction is None:
        raise IllegalAction("Pieces lie on their sides, pointing along a rank or a file.")
    return Pointer(piece, direction)


def _pointing(piece: Piece, direction: Direction | None) -> Button:
    return Button(direction, (lying(piece, direction.heading),)) if direction else Button("upright")


@dataclass(frozen=True)
class Put(Action):
    size: Size
    square: str
    direction: Direction | None
    """None is upright, which is never allowed."""

    def apply(self, state: "IceGlotz") -> "IceGlotz":
        piece = piece_of(state.side(self.seat), self.size)
        require(piece in state.stash(state.side(self.seat)), f"You have no {self.size.name.title()} left.")
        state.check_free(self.square, piece)
        return state.ending_turn({self.square: _lying(piece, self.direction)})

    def sentence(self, state: "IceGlotz") -> str:
        pose = f"pointing {self.direction}" if self.direction else "upright"
        # The first piece may change sides, so its colour would name the wrong player in the log.
        who = f"Player {self.seat}" if state.setup["swap"] and not state.history else state.name(self.seat)
        return f"{who} places a {self.size.name.title()} on {self.square}, {pose}."

    def gestures(self, state: "IceGlotz") -> list[Gesture]:
        side = state.side(self.seat)
        pointing = _pointing(piece_of(side, self.size), self.direction)
        return [(Tap(f"supply-{side}", self.size), Tap(self.square), pointing)]


@dataclass(frozen=True)
class Rotate(Action):
    square: str
    direction: Direction | None

    def apply(self, state: "IceGlotz") -> "IceGlotz":
        piece, was = state.handled(self.seat, self.square)
        pointer = _lying(piece, self.direction)
        require(self.direction != was, "A rotation must change the way the piece points.")
        return state.ending_turn({self.square: pointer})

    def sentence(self, state: "IceGlotz") -> str:
        return f"{state.name(self.seat)} turns the piece on {self.square} {self.direction or 'upright'}."

    def gestures(self, state: "IceGlotz") -> list[Gesture]:
        return [(Tap(self.square), _pointing(state.board[self.square].piece, self.direction))]


@dataclass(frozen=True)
class Move(Action):
    start: str
    end: str

    def apply(self, state: "IceGlotz") -> "IceGlotz":
        pointer = state.handled(self.seat, self.start)
        line = next((line for line in board.lines_of_travel(self.start, pointer.piece) if self.end in line), [])
        require(line, "A piece moves along one rank or file: a Small up to three squares, a Medium two, a Large one.")
        require(not state.board.keys() & line[: line.index(self.end)], "A piece cannot move through another.")
        state.check_free(self.end, pointer.piece)
        return state.ending_turn({self.start: None, self.end: pointer})

    def sentence(self, state: "IceGlotz") -> str:
        return f"{state.name(self.seat)} moves the piece on {self.start} to {self.end}."


@dataclass(frozen=True)
class TakeBack(Action):
    square: str

    def apply(self, state: "IceGlotz") -> "IceGlotz":
        require(state.owner(self.square) == self.seat, "You may take back only a piece of your own.")
        return state.ending_turn({self.square: None})

    def sentence(self, state: "IceGlotz") -> str:
        return f"{state.name(self.seat)} takes back the piece on {self.square}."


@dataclass(frozen=True)
class SwapSides(Action):
    source = Source.PHONE

    def apply(self, state: "IceGlotz") -> "IceGlotz":
        require(state.setup["swap"], "This game is played without the swap of sides.")
        require(state.may_swap, "Sides may be swapped only in answer to the very first move.")
        return state.but(swapped=True).next_turn()

    def sentence(self, state: "IceGlotz") -> str:
        other = 3 - self.seat
        colour = state.name(other).lower()
        return f"The players swap sides: Player {self.seat} takes over {colour}, and Player {other} moves."


@dataclass(frozen=True, kw_only=True)
class IceGlotz(ColouredSeats, Unstacked):
    pieces: tuple[tuple[str, Pointer], ...] = ()
    opener: int = 0
    """The side that moved first, and so joins south to north."""
    swapped: bool = False
    joined: int = 0
    """The side whose path was whole at the end of its own turn."""
    history: tuple[str, ...] = ()
    """A digest of the position after each of the latest moves."""

    ACTIONS = (Put, Rotate, Move, TakeBack, SwapSides)

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        return cls(setup=setup, turn=setup.first)

    @cached_property
    def board(self) -> dict[str, Pointer]:
        return dict(self.pieces)

    @property
    def may_swap(self) -> bool:
        return self.setup["swap"] and len(self.history) == len(self.pieces) == 1 and not self.swapped

    def side(self, seat: int) -> int:
        """Also the seat of a side."""
        return 3 - seat if self.swapped and seat else seat

    def name(self, seat: int) -> str:
        return super().name(self.side(seat))

    def axis(self, side: int) -> Axis:
        return SOUTH_NORTH if side == (self.opener or self.turn) else WEST_EAST

    def owner(self, square: str) -> int | None:
        return self.side(seat_of(self.board[square].piece)) if square in self.board else None

    def stash(self, side: int) -> list[Piece]:
        return supply(side, (pointer.piece for pointer in self.board.values()), self.setup["trios"])

    def influence(self, side: int) -> set[str]:
        own = (square for square, pointer in self.pieces if seat_of(pointer.piece) == side)
        return {reached for square in own for reached in board.influence(square, self.board)}

    def gap(self, side: int) -> int:
        return board.gap(self.axis(side), self.influence(side))

    def handled(self, seat: int, square: str) -> Pointer:
        """The piece that a seat means to move or rotate, or IllegalAction."""
        require(square in self.board, f"There is no piece on {square}.")
        require(self.owner(square) == seat or self.setup["any-piece"], "You may move or rotate only your own pieces.")
        return self.board[square]

    def check_free(self, square: str, piece: Piece) -> None:
        require(square in BOARD, "Pieces go on the board or in a home row.")
        require(square not in self.board, "A square holds only one piece.")
        require(square not in BARRED[self.axis(seat_of(piece))], "A piece may not enter its opponent's home rows.")

    def ending_turn(self, changes: Mapping[str, Pointer | None]) -> Self:
        side = self.side(self.turn)
        pieces = tuple(sorted((at, pointer) for at, pointer in {**self.board, **changes}.items() if pointer))
        after = self.but(pieces=pieces, opener=self.opener or side)
        digest = hashlib.blake2s(f"{side} {after.position()}".encode(), digest_size=6).hexdigest()
        joined = 0 if after.gap(side) else side
        history = (*self.history, digest)[-REMEMBERED_MOVES:]
        return after.but(history=history, joined=joined, turn=self.seat_after(self.turn))

    def legal(self, seat: int) -> Iterator[Action]:
        side = self.side(seat)
        free = [square for square in BOARD.spaces if square not in self.board and square not in BARRED[self.axis(side)]]
        for piece in sorted(set(self.stash(side))):
            yield from (Put(seat, piece.size, square, direction) for square in free for direction in Direction)
        for square, (piece, pointing) in self.pieces:
            if seat_of(piece) == side:
                yield TakeBack(seat, square)
            elif not self.setup["any-piece"]:
                continue
            yield from (Rotate(seat, square, direction) for direction in Direction if direction != pointing)
            for line in board.lines_of_travel(square, piece):
                for end in line:
                    if end in self.board or end in BARRED[self.axis(seat_of(piece))]:
                        break
                    yield Move(seat, square, end)
        if self.may_swap:
            yield SwapSides(seat)

    def result(self) -> Outcome | None:
        if self.joined:
            winner, (one, other) = self.side(self.joined), self.axis(self.joined)
            return Outcome((winner,), f"{self.name(winner)} has joined {one} to {other}.")
        if self.history and self.setup["repetition"] and self.history.count(self.history[-1]) >= _REPEATS_TO_DRAW:
            return Outcome((), "The same position has come up three times: a draw.")
        return None

    def identity(self) -> Hashable:
        return (self.turn, self.pieces, self.swapped, self.joined)

    def evaluate(self, seat: int) -> float:
        return self.gap(3 - self.side(seat)) - self.gap(self.side(seat))

    def suggest(self, seat: int, rng: Random) -> Action:
        actions = [action for action in self.legal(seat) if action.source is Source.CAMERA]
        sample = rng.sample(actions, min(len(actions), _LOOKED_AT))
        return min(sample, key=lambda action: action.apply(self).gap(self.side(seat)))

    def lay_out(self) -> Layout:
        lain = {square: [lying(piece, direction.heading)] for square, (piece, direction) in self.pieces}
        stashes = [supply_place(side, self.stash(side), at) for side, at in ((1, (-325, -90)), (2, (325, 90)))]
        goals = (f"{self.name(seat)} joins {' to '.join(self.axis(self.side(seat)))}." for seat in self.setup.seats)
        notes = (" ".join(goals), *["You may swap sides instead of moving."] * self.may_swap)
        owners = {square: self.side(3 - side) for side in (1, 2) for square in BARRED[self.axis(side)]}
        squares = BOARD.places(lain, Matters.COLOUR | Matters.POSE | Matters.HEADING)
        owned = (replace(place, owner=owners[place.name]) if place.name in owners else place for place in squares)
        return Layout((*owned, *stashes), notes=notes)

    def rearranged(self, layout: Layout) -> Self:
        found = lone_pieces(layout, BOARD.spaces)
        check_supplies(found.values(), self.setup.players, self.setup["trios"])
        pieces = []
        for square, piece in sorted(found.items()):
            direction = Direction.of(layout[square].stacks[0])
            if not direction:
                raise ImpossibleLayout(f"The piece on {square} must lie on its side.")
            pieces.append((square, Pointer(piece, direction)))
        return self.but(pieces=tuple(pieces), opener=self.opener or self._opener_of(found))

    def _opener_of(self, found: Mapping[str, Piece]) -> int:
        """A piece in a home row shows whose row it is."""
        for square, piece in found.items():
            if square in BARRED[WEST_EAST] | BARRED[SOUTH_NORTH]:
                return seat_of(piece) if square in BARRED[WEST_EAST] else 3 - seat_of(piece)
        sides = set(map(seat_of, found.values()))
        return self.setup.first if len(sides) == 2 else max(sides, default=0)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        pointing = {place.name: Direction.of(place.stacks[-1]) for place in after if place.stacks}
        changes = shifts(before, after)
        actions = [action for shift in changes for action in self._shifting(shift, pointing)]
        for square, (_, direction) in self.pieces:
            if pointing.get(square, direction) != direction and not any(square in shift for shift in changes):
                actions.append(Rotate(self._handler(square), square, pointing[square]))
        return sorted(actions, key=lambda action: action.seat != self.turn)

    def _shifting(self, shift: Shift, pointing: Mapping[str, Direction | None]) -> Iterator[Action]:
        piece, start, end = shift
        if start and end:
            yield Move(self._handler(start), start, end)
            if pointing[end] != self.board[start].direction:
                yield Rotate(self._handler(start), end, pointing[end])
        elif end and seat_of(piece) in self.setup.seats:
            yield Put(self.side(seat_of(piece)), piece.size, end, pointing[end])
        elif start:
            yield TakeBack(self.side(seat_of(piece)), start)

    def _handler(self, square: str) -> int:
        return self.turn if self.setup["any-piece"] else self.owner(square) or self.turn

    def out_of_turn(self, action: Action) -> str:
        return f"It is {self.name(self.turn)}'s turn, and a turn is one action."

    def position(self) -> str:
        """Each piece as its square, its code and the way it points: `e0=r3n`."""
        return " ".join(f"{square}={piece.code}{direction[0]}" for square, (piece, direction) in self.pieces) or "-"
