"""Martian Chess, by Andrew Looney: where a piece stands, not its colour, says whose it is."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Self

from rules.actions import Action, IllegalAction, Source, Unreadable, require
from rules.diagram import Diagram
from rules.game import Game
from rules.grid import DIAGONAL, EVERY_WAY, ORTHOGONAL, Grid
from rules.layout import Layout, Matters, Place, Site, rectangle, upright
from rules.mechanics.unstacked import Unstacked
from rules.options import Basis, Option, Setup
from rules.pieces import Colour, Piece, Size
from rules.shifts import Shift
from rules.state import ImpossibleLayout, Outcome
from rules.table import Marking

EMPTY, PAWN, DRONE, QUEEN = 0, 1, 2, 3
NAMES = {PAWN: "Pawn", DRONE: "Drone", QUEEN: "Queen"}

_WAYS = {PAWN: (DIAGONAL, 1), DRONE: (ORTHOGONAL, 2), QUEEN: (EVERY_WAY, 7)}
_HOW_IT_MOVES = {
    PAWN: "A Pawn moves one square diagonally.",
    DRONE: "A Drone moves one or two squares along a rank or a file.",
    QUEEN: "A Queen moves in a straight line: along a rank, a file or a diagonal.",
}
_CORNER = ((QUEEN, QUEEN, DRONE), (QUEEN, DRONE, PAWN), (DRONE, PAWN, PAWN))
_PIPS_EACH = 18
_IN_THE_BOX = 30
_PIECES = {
    size: Piece(colour, Size(size)) for size, colour in enumerate((Colour.YELLOW, Colour.GREEN, Colour.RED), start=1)
}
_CANAL = "#3a7ca5"
_WRITTEN_MOVE = re.compile(r"[pdq]?([a-h][1-8]) *+(?:[-x+:\xd7\u2013\u2014\u2192]|->|to)? *+([a-h][1-8])(?:=[dq])?")


class Board:
    """The squares, whose zone each is in, and the lines that pieces move along."""

    def __init__(self, players: int) -> None:
        self.grid = Grid(2 * players, 8)
        self.index = {square: number for number, square in enumerate(self.grid.squares)}
        quarters = ((1, 2),) if players == 2 else ((1, 2), (4, 3))
        self.zone = {square: quarters[x // 4][y // 4] for square, (x, y) in self.grid.squares.items()}
        self.zones = {seat: [s for s in self.zone if self.zone[s] == seat] for seat in range(1, players + 1)}
        self.lines = {
            (square, size): [list(self.grid.ray(square, step))[:reach] for step in steps]
            for square in self.zone
            for size, (steps, reach) in _WAYS.items()
        }

    def opening(self) -> tuple[int, ...]:
        last_file = self.grid.files - 1
        corners = [(last_file, 0), (0, 7)] + ([(0, 0), (last_file, 7)] if last_file > 3 else [])
        sizes = []
        for x, y in self.grid.squares.values():
            across, up = min(((abs(x - cx), abs(y - cy)) for cx, cy in corners), key=max)
            sizes.append(_CORNER[up][across] if max(across, up) < 3 else EMPTY)
        return tuple(sizes)


_board = functools.cache(Board)


@dataclass(frozen=True)
class Move(Action):
    """Also a capture, onto a piece in another zone, and a field promotion, onto a piece in one's own."""

    start: str
    end: str

    def apply(self, state: "MartianChess") -> "MartianChess":
        self._check(state)
        board = state.board
        mover, target = state.at(self.start), state.at(self.end)
        crossed = board.zone[self.end] != self.seat
        squares = list(state.squares)
        squares[board.index[self.start]] = EMPTY
        squares[board.index[self.end]] = mover if crossed else mover + target
        captures, clock = state.captures, state.clock
        if crossed and target:
            mine = tuple(sorted((*captures[self.seat - 1], target)))
            captures = (*captures[: self.seat - 1], mine, *captures[self.seat :])
        if clock is not None:
            clock = state.setup["deadlock"] if crossed and target else clock - 1
        return state.but(
            squares=tuple(squares),
            captures=captures,
            clock=clock,
            crossing=(self.start, self.end) if crossed and state.setup.players == 2 else None,
            mover=self.seat,
            turn=state.seat_after(self.seat),
        )

    def _check(self, state: "MartianChess") -> None:
        board = state.board
        require(self.start in board.zone and self.end in board.zone, "Pieces move from square to square.")
        mover, target = state.at(self.start), state.at(self.end)
        require(mover, f"There is no piece on {self.start}.")
        require(board.zone[self.start] == self.seat, "You may move only the pieces in your own zone.")
        line = next((line for line in board.lines[self.start, mover] if self.end in line), [])
        require(line, _HOW_IT_MOVES[mover])
        require(not any(map(state.at, line[: line.index(self.end)])), "A piece cannot jump over another.")
        require(
            state.crossing != (self.end, self.start),
            "No undos: a piece that has just crossed the canal cannot go straight back to the square it left.",
        )
        if target and board.zone[self.end] == self.seat:
            require(mover + target <= QUEEN, "You cannot capture a piece in your own zone.")
            made = NAMES[mover + target]
            require(mover + target not in state.army(self.seat), f"You may make a {made} only when you have none.")

    def sign(self, state: "MartianChess") -> str:
        if not state.at(self.end):
            return "-"
        return "+" if state.board.zone[self.end] == self.seat else "x"

    def sentence(self, state: "MartianChess") -> str:
        who, mover, target = state.name(self.seat), state.at(self.start), state.at(self.end)
        piece, other = NAMES.get(mover, "piece"), NAMES.get(target, "piece")
        if self.sign(state) == "-":
            return f"{who} moves a {piece} from {self.start} to {self.end}."
        if self.sign(state) == "+" and mover + target in NAMES:
            return f"{who} merges {self.start} and {self.end} into a {NAMES[mover + target]}."
        return f"{who} takes the {other} on {self.end} with the {piece} from {self.start}."


@dataclass(frozen=True)
class CallClock(Action):
    source = Source.PHONE
    button = "Call the clock"

    def apply(self, state: "MartianChess") -> "MartianChess":
        require(state.setup["deadlock"], "This game is played without the deadlock rule.")
        require(state.clock is None, "The clock has already been called.")
        return state.but(clock=state.setup["deadlock"])

    def sentence(self, state: "MartianChess") -> str:
        return f"{state.name(self.seat)} calls the clock: {state.setup['deadlock']} moves to make a capture."


@dataclass(frozen=True)
class Pass(Action):
    source = Source.PHONE
    implied = True

    def apply(self, state: "MartianChess") -> "MartianChess":
        require(not any(state.moves(self.seat)), "You must move if you can.")
        clock = None if state.clock is None else state.clock - 1
        return state.but(crossing=None, clock=clock).next_turn()

    def sentence(self, state: "MartianChess") -> str:
        return f"{state.name(self.seat)} cannot move, and passes."


@dataclass(frozen=True, kw_only=True)
class MartianChess(Unstacked):
    squares: tuple[int, ...]
    """The pips on each square, in the grid's order."""
    captures: tuple[tuple[int, ...], ...]
    crossing: tuple[str, str] | None = None
    """The last move, if it crossed the canal and so may not be undone."""
    mover: int = 0
    """Who moved last."""
    clock: int | None = None
    """Once the clock is called, how many moves are left."""

    ACTIONS = (Move, CallClock, Pass)
    TERMS: ClassVar = {
        "Pawn": "A Small. It moves one square diagonally.",
        "Drone": "A Medium. It moves one or two squares along a rank or a file.",
        "Queen": "A Large. It moves any distance along a rank, a file or a diagonal.",
    }

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        squares = _board(setup.players).opening()
        return cls(setup=setup, turn=setup.first, squares=squares, captures=((),) * setup.players)

    @property
    def board(self) -> Board:
        return _board(self.setup.players)

    def at(self, square: str) -> int:
        return self.squares[_board(self.setup.players).index[square]]

    def army(self, seat: int) -> list[int]:
        board = self.board
        return [size for square in board.zones[seat] if (size := self.squares[board.index[square]])]

    def moves(self, seat: int) -> Iterator[Move]:
        board, army = self.board, self.army(seat)
        for start in board.zones[seat]:
            mover = self.squares[board.index[start]]
            for line in board.lines.get((start, mover), ()):
                for end in line:
                    target = self.squares[board.index[end]]
                    merges = mover + target <= QUEEN and mover + target not in army
                    if (not target or board.zone[end] != seat or merges) and self.crossing != (end, start):
                        yield Move(seat, start, end)
                    if target:
                        break

    def legal(self, seat: int) -> list[Action]:
        actions: list[Action] = [*self.moves(seat)] or [Pass(seat)]
        return [*actions, CallClock(seat)] if self.setup["deadlock"] and self.clock is None else actions

    def scores(self) -> dict[int, int]:
        return {seat: sum(taken) for seat, taken in enumerate(self.captures, start=1)}

    def result(self) -> Outcome | None:
        empty = next((seat for seat in self.setup.seats if not self.army(seat)), None)
        if not empty and self.clock != 0:
            return None
        scores = {seat: score for seat, score in self.scores().items() if seat not in self.resigned}
        best = max(scores.values())
        leaders = tuple(seat for seat in scores if scores[seat] == best)
        how = f"{self.name(empty)}'s zone is empty" if empty else "The clock ran out"
        if len(leaders) == 1:
            return Outcome(leaders, f"{how}, and {self.name(leaders[0])} has the most points: {best}.")
        if not empty:
            return Outcome((), f"{how} with the lead shared: a draw.")
        if self.mover in leaders:
            return Outcome((self.mover,), f"{how}. The lead is shared, so {self.name(self.mover)} wins for ending it.")
        return Outcome(leaders, f"{how}, and the lead is shared at {best}.")

    def evaluate(self, seat: int) -> float:
        # A leader wants their zone empty, to end the game; anyone else wants pieces to attack with.
        lead = super().evaluate(seat)
        return lead + (-0.1 if lead >= 0 else 0.05) * len(self.army(seat))

    def lay_out(self) -> Layout:
        grid = self.board.grid
        standing = {s: [upright(_PIECES[size])] for s, size in zip(grid.squares, self.squares, strict=True) if size}
        used = Counter(self.squares) + Counter(size for taken in self.captures for size in taken)
        spare = [piece for size, piece in _PIECES.items() for _ in range(_IN_THE_BOX - used[size])]
        box = Place("box", (0, 0), (upright(*spare),), Site.AWAY, Matters.SIZE)
        canals = [rectangle((0, 0), grid.files * grid.pitch, 3)]
        if self.setup.players == 4:
            canals.append(rectangle((0, 0), 3, grid.ranks * grid.pitch))
        return Layout(
            (*grid.places(standing, Matters.ORDER), *map(self._captures, self.setup.seats), box),
            overlays=tuple(Marking(canal, _CANAL) for canal in canals),
            notes=tuple(self._notes()),
        )

    def diagram(self) -> Diagram:
        return Diagram(sides=(0, 180) if self.setup.players == 2 else (0, 180, 180, 0))

    def _notes(self) -> Iterator[str]:
        if self.clock is not None:
            yield f"Moves left on the clock: {self.clock}"
        unknown = _PIPS_EACH * self.setup.players - sum(self.squares) - sum(self.scores().values())
        if unknown > 0:
            yield f"Captures not counted in the score, because nobody saw who made them: {unknown} pips"
        elif unknown:
            yield f"The board and the captures hold {-unknown} more than the game's pips. Tap either to correct it."

    def _captures(self, seat: int) -> Place:
        grid = self.board.grid
        x, y = (
            ((1, -1), (-1, 1))[seat - 1] if self.setup.players == 2 else ((-1, -1), (-1, 1), (1, 1), (1, -1))[seat - 1]
        )
        return Place(
            f"captures-{seat}",
            (x * (grid.files * grid.pitch / 2 + 85), y * 70),
            tuple(upright(_PIECES[size]) for size in self.captures[seat - 1]),
            Site.ASIDE,
            Matters.SIZE,
            width=100,
            label=f"{self.name(seat)}'s captures",
            owner=seat,
        )

    def rearranged(self, layout: Layout) -> Self:
        places = [layout[square] for square in self.board.index]
        for place in places:
            if len(place.pieces) > 1:
                raise ImpossibleLayout(f"There is more than one piece on {place}.")
        squares = tuple(int(place.pieces[0].size) if place.pieces else EMPTY for place in places)
        missing = _PIPS_EACH * self.setup.players - sum(squares)
        if missing < 0:
            raise ImpossibleLayout("There are more pips on the board than the game is played with.")
        # Captures are believed only if they add up to what has left the board.
        captures = self._captures_in(layout)
        believed = sum(map(sum, captures)) == missing
        return self.but(squares=squares, captures=captures if believed else self.captures, crossing=None)

    def with_corrected_layout(self, layout: Layout) -> Self:
        return self.rearranged(layout).but(captures=self._captures_in(layout))

    def _captures_in(self, layout: Layout) -> tuple[tuple[int, ...], ...]:
        seen = (layout[f"captures-{seat}"].pieces for seat in self.setup.seats)
        return tuple(tuple(sorted(int(piece.size) for piece in pieces)) for pieces in seen)

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """One square was emptied and one changed, if only in colour, as when a piece takes its equal."""
        now = {square: sum(piece.size for piece in after[square].pieces) for square in self.board.index}
        left = [square for square in now if self.at(square) and not now[square]]
        changed = [square for square in now if now[square] and now[square] != self.at(square)]
        changed = changed or [square for square in now if now[square] and after[square].pieces != before[square].pieces]
        if len(left) == len(changed) == 1:
            return [Move(self.board.zone[left[0]], left[0], changed[0])]
        return super().interpret(before, after)

    def attempted(self, shift: Shift) -> Action | None:
        return Move(self.board.zone[shift.start], shift.start, shift.end) if shift.start and shift.end else None

    def out_of_turn(self, action: Action) -> str:
        return f"It is {self.name(self.turn)}'s turn, and they may move only the pieces in their own zone."

    def position(self) -> str:
        files = self.board.grid.files
        text = "".join(str(size or ".") for size in self.squares)
        return "/".join(text[rank * files : (rank + 1) * files] for rank in reversed(range(8)))

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        files = 2 * setup.players
        ranks = text.strip().split("/")
        if len(ranks) != 8 or not all(re.fullmatch(f"[.123]{{{files}}}", rank) for rank in ranks):
            raise Unreadable(f"A position is ranks 8 to 1 between slashes, each {files} of 1, 2, 3 or a full stop.")
        if to_move not in setup.seats:
            raise Unreadable(f"The seat to move must be from 1 to {setup.players}.")
        squares = tuple(EMPTY if mark == "." else int(mark) for rank in reversed(ranks) for mark in rank)
        if sum(squares) > _PIPS_EACH * setup.players:
            raise Unreadable(f"That position has more than the {_PIPS_EACH * setup.players} pips of a game.")
        return cls(setup=setup, turn=to_move, squares=squares, captures=((),) * setup.players)

    def write_turn(self, actions: Sequence[Action]) -> str:
        words = {CallClock: "clock", Pass: "pass"}
        return "; ".join(
            f"{action.start}{action.sign(self)}{action.end}"
            if isinstance(action, Move)
            else words.get(type(action), str(action))
            for action in actions
        )

    def read_turn(self, text: str) -> list[Action]:
        actions: list[Action] = []
        moved = False
        for part in filter(None, map(str.strip, re.sub(r"\*|\bclock\b", r";\g<0>;", text.lower()).split(";"))):
            if part in ("*", "clock"):
                actions += self._clock_call(part, actions if moved else ())
            elif part.strip(",.!? "):
                actions.append(self._read(part.strip(",.!? "), moved))
                moved = moved or isinstance(actions[-1], Move | Pass)
        return actions

    def _read(self, text: str, moved: bool) -> Action:
        if text[0].isdigit():
            return self.parse_action(text)
        if not (move := _WRITTEN_MOVE.fullmatch(text)) and text != "pass":
            raise Unreadable(f"{text!r} is not a move: write b1-a1, b4xc5 for a capture or b2+c3 for a promotion.")
        if moved:
            raise Unreadable("A turn is one move, so give each move a line of its own.")
        return Move(self.turn, move[1], move[2]) if move else Pass(self.turn)

    def _clock_call(self, word: str, move: Sequence[Action]) -> list[Action]:
        """A call after a move does not count that move, so it is made as the next turn begins."""
        if word == "*" and not self.setup["deadlock"]:
            raise Unreadable(
                "`*` calls the clock, which the rulebook lacks. Start the record with `options: deadlock=7`."
            )
        if not move:
            return [CallClock(self.turn)]
        with suppress(IllegalAction):
            # On AbstractPlay a capture stops the clock, so players call it again. Ours is still running.
            after = functools.reduce(MartianChess.play, move, self)
            return [] if after.outcome() or after.clock is not None else [CallClock(after.turn)]
        return []


GAME = Game(
    id="martian-chess",
    name="Martian Chess",
    designer="Andrew Looney",
    players=(2, 4),
    player_counts=(2, 4),
    state=MartianChess,
    complexity="medium",
    gear=("Martian Chess board",),
    minutes=20,
    summary="Capture across the canal, and give your piece away by doing so.",
    equipment="Three Trios for each player, in any colours, and half a chessboard (a whole one for four).",
    how_to_play="""Colour means nothing. You own whatever stands in your zone, so a piece that crosses the canal \
changes hands.

On your turn move one of your pieces, without jumping. A Pawn (Small) steps one square diagonally. A Drone (Medium) \
goes one or two squares along a rank or file. A Queen (Large) goes any distance in any straight line. Land on a piece \
in another zone to capture it and score its pips. With two players, a piece that has just crossed cannot be sent \
straight back to the square it left.

With no Queen, you may move a Drone onto a Pawn, or a Pawn onto a Drone, and swap them for a Queen. With no Drone, two \
Pawns make one in the same way.

The game ends when a zone is empty. The most points win, and a tie goes to the player who ended the game.""",
    taps="Calling the clock.",
    options=(
        Option(
            "deadlock",
            "Moves on the deadlock clock",
            0,
            Basis.VARIANT,
            choices=(0, 7, 27),
            help="The publisher's later rule gives 7: on your turn you may call the clock, and the game is scored "
            "after that many moves without a capture. An older answer gave 27. The rulebook has no clock: 0.",
        ),
    ),
    rulings=(
        "A promotion is an ordinary move of one piece onto the other. The new piece may be a spare, or be swapped "
        "for equal pips from anyone's captures.",
        "No Undos also binds a piece that crossed by capturing, and lasts for one move.",
        "With four players, a tie goes to whoever ended the game only if they share the lead.",
        "A player who cannot move passes. The pieces of one who resigns stay, and can be captured.",
    ),
)
