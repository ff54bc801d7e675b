"""Volcano's actions and state."""

import functools
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import ClassVar, Self

from rules.actions import Action, Unreadable, require
from rules.errors import Refused
from rules.games.volcano import interpreting, mountain
from rules.games.volcano.mountain import ALL_CAPS, BEYOND, CALDERA, CAP_ON, GRID, INDEX, LAVA, Caps, Stacks
from rules.gestures import Gesture, Tap
from rules.layout import Layout, Matters, Place, Site, before_seat, upright
from rules.mechanics.banks import minus, plus, with_seat
from rules.mechanics.routes import carried_out, cheapest_route
from rules.mechanics.trios import as_trees, count_trios, is_nest, monochrome_trios
from rules.options import Setup
from rules.pieces import Piece, Size
from rules.shifts import shifts
from rules.state import ImpossibleLayout, Outcome, State

_MONOCHROME_TO_WIN, _MIXED_TO_WIN = 3, 5
_LONGEST_FLOW = 3
_LONGEST_ROUTE = 60
_ANY_POWER_PLAYS = (("power-play", True), ("many-power-plays", True))
_CALDERA_FILL = "#8a7566"
_SQUARE = "[a-z][0-9]"
_WRITTEN_STEP = re.compile(
    rf"[\s,/|]*+(?:(?P<piece>[a-z][123]) *+@ *+(?P<square>{_SQUARE})"
    rf"|(?P<route>{_SQUARE}(?: *+(?:->|[-x>\u2013\u2014\u2192]|to) *+{_SQUARE}|{_SQUARE})++))"
)


@dataclass(frozen=True)
class MoveCap(Action):
    start: str
    end: str

    def apply(self, state: "Volcano") -> "Volcano":
        capped = dict(state.caps)
        require(self.start in capped, f"Only caps are moved, and there is none on {self.start}.")
        require(self.end in BEYOND[self.start], "A cap moves one square at a time, in any direction, on the board.")
        require(self.end not in capped, "Nothing can ever be put on top of a cap.")
        caps = mountain.moved(state.caps, self.start, self.end)
        if not mountain.erupts(state.stacks, capped, self.start, self.end):
            return state.but(caps=caps)
        stacks, captured = mountain.erupt(state.stacks, capped, self.start, self.end)
        captures = with_seat(state.captures, self.seat, plus(state.captures[self.seat - 1], *captured))
        return state.but(caps=caps, stacks=stacks, captures=captures, powered=False, turn=state.seat_after(self.seat))

    def sentence(self, state: "Volcano") -> str:
        move, capped = f"{state.name(self.seat)} moves a cap from {self.start} to {self.end}", dict(state.caps)
        if not state.allows(self) or not mountain.erupts(state.stacks, capped, self.start, self.end):
            return f"{move}."
        captured = mountain.erupt(state.stacks, capped, self.start, self.end).captured
        return f"{move}. It erupts, and captures {' and '.join(f'the {piece}' for piece in captured) or 'nothing'}."


@dataclass(frozen=True)
class PowerPlay(Action):
    piece: Piece
    square: str

    def apply(self, state: "Volcano") -> "Volcano":
        held = state.captures[self.seat - 1]
        require(state.setup["power-play"], "This game is played without Power Plays.")
        require(not state.powered, "You may make only one Power Play in a turn.")
        require(self.piece in held, "A Power Play gives up a piece that you have captured.")
        require(self.square in INDEX, "A Power Play puts the piece on a square of the board.")
        require(self.square not in dict(state.caps), "Nothing can ever be put on top of a cap.")
        return state.but(
            stacks=mountain.topped(state.stacks, self.square, self.piece),
            captures=with_seat(state.captures, self.seat, minus(held, self.piece)),
            powered=not state.setup["many-power-plays"],
        )

    def sentence(self, state: "Volcano") -> str:
        return f"{state.name(self.seat)} makes a Power Play: the {self.piece} goes on {self.square}."

    def gestures(self, state: "Volcano") -> list[Gesture]:
        return [(Tap(f"captures-{self.seat}", self.piece), Tap(self.square))]


@functools.lru_cache(maxsize=1024)
def _winning_set(held: tuple[Piece, ...]) -> str | None:
    trios = count_trios(held)
    if trios >= _MONOCHROME_TO_WIN and len(monochrome_trios(held)) >= _MONOCHROME_TO_WIN:
        return "three one-colour Trios"
    return "five Trios" if trios >= _MIXED_TO_WIN else None


def _progress(held: Sequence[Piece]) -> float:
    sizes = Counter(piece.size for piece in held)
    return sum(min(sizes[size], _MIXED_TO_WIN) for size in Size) + len(monochrome_trios(held)) / 2


@dataclass(frozen=True, kw_only=True)
class Volcano(State):
    stacks: Stacks
    caps: Caps
    captures: tuple[tuple[Piece, ...], ...]
    powered: bool = False
    """Whether this turn's one Power Play has been made."""

    ACTIONS = (MoveCap, PowerPlay)
    TERMS: ClassVar = {
        "cap": "A black or white Small on top of a stack. Moving it one square makes that stack erupt the same way.",
        "Power Play": "Put a piece that you have captured back on the board.",
    }
    INTERPRETS_FULLY = True

    @classmethod
    def start(cls, setup: Setup, rng: Random) -> Self:
        stacks = mountain.random_nests(rng)
        colours = {square: stacks[number][0].colour for square, number in INDEX.items() if square != CALDERA}
        caps = tuple(sorted((square, CAP_ON[colour]) for square, colour in colours.items() if colour in CAP_ON))
        return cls(setup=setup, turn=setup.first, stacks=stacks, caps=caps, captures=((),) * setup.players)

    @property
    def dormant(self) -> bool:
        """Whether nothing has erupted yet."""
        return sum(map(is_nest, self.stacks)) == len(self.stacks) - 1 and not self.stacks[INDEX[CALDERA]]

    def spendable(self, seat: int) -> Sequence[Piece]:
        return sorted(set(self.captures[seat - 1])) if self.setup["power-play"] and not self.powered else ()

    def legal(self, seat: int) -> list[Action]:
        capped = dict(self.caps)
        return [
            *(MoveCap(seat, *step) for step in mountain.cap_steps(capped)),
            *(PowerPlay(seat, piece, at) for piece in self.spendable(seat) for at in INDEX if at not in capped),
        ]

    def next_turn(self) -> Self:
        return super().next_turn().but(powered=False)

    def scores(self) -> dict[int, int]:
        return {seat: count_trios(held) for seat, held in enumerate(self.captures, start=1)}

    def result(self) -> Outcome | None:
        for seat, held in enumerate(self.captures, start=1):
            if what := _winning_set(held):
                return Outcome((seat,), f"{self.name(seat)} has collected {what}.")
        return None

    def identity(self) -> Hashable:
        return (self.turn, self.stacks, tuple(square for square, _ in self.caps), self.captures, self.powered)

    def evaluate(self, seat: int) -> float:
        progress = [_progress(held) for held in self.captures]
        return progress.pop(seat - 1) - max(progress)

    def suggest(self, seat: int, rng: Random) -> Action:
        """The best eruption that is at most one quiet step away."""
        held = self.captures[seat - 1]

        def worth(caps: Caps, start: str, end: str) -> float:
            captured = mountain.erupt(self.stacks, dict(caps), start, end).captured
            return _progress((*held, *captured)) - _progress(held) if captured else 0

        def promise(step: tuple[str, str]) -> float:
            if mountain.erupts(self.stacks, dict(self.caps), *step):
                return worth(self.caps, *step)
            caps = mountain.moved(self.caps, *step)
            return max((worth(caps, step[1], end) for end in BEYOND[step[1]] if end not in dict(caps)), default=0) - 0.1

        steps = list(mountain.cap_steps(dict(self.caps)))
        return MoveCap(seat, *max(rng.sample(steps, len(steps)), key=promise))

    def _piles(self) -> dict[str, tuple[Piece, ...]]:
        caps = {square: (cap,) for square, cap in self.caps}
        return {square: self.stacks[number] + caps.get(square, ()) for square, number in INDEX.items()}

    def lay_out(self) -> Layout:
        standing = {square: [upright(*pile)] for square, pile in self._piles().items() if pile}
        notes = ["Move caps until one erupts." + " The Power Play is used." * self.powered]
        if self.dormant and (pair := mountain.matching_neighbours(self.stacks)):
            notes.append(f"The Nests on {pair[0]} and {pair[1]} match. A set-up should keep them apart.")
        squares = GRID.places(standing, Matters.COLOUR | Matters.ORDER, fills={CALDERA: _CALDERA_FILL})
        return Layout((*squares, *map(self._collection, self.setup.seats)), notes=tuple(notes))

    def _collection(self, seat: int) -> Place:
        return Place(
            f"captures-{seat}",
            before_seat(seat, self.setup.players, 160 if self.setup.players == 2 or seat == 1 else 225),
            tuple(upright(*stack) for stack in as_trees(self.captures[seat - 1])),
            Site.ASIDE,
            Matters.COLOUR,
            width=160,
            label=f"{self.name(seat)}'s captures",
            owner=seat,
        )

    def rearranged(self, layout: Layout) -> Self:
        seen, caps = interpreting.read_board(layout)
        stacks = tuple(
            map(interpreting.uncovered, seen, interpreting.as_first_set_out(seen) if self.dormant else self.stacks)
        )
        on_board = Counter(piece for stack in stacks for piece in stack)
        if surplus := on_board - LAVA:
            raise ImpossibleLayout(f"The board seems to hold more than three {min(surplus)}s.")
        return self.but(stacks=stacks, caps=caps, captures=self._shared_out(LAVA - on_board, layout))

    def _shared_out(self, missing: Counter[Piece], layout: Layout) -> tuple[tuple[Piece, ...], ...]:
        """Who has the pieces that have left the board: as seen if that adds up, and otherwise as remembered."""
        seen = tuple(tuple(sorted(layout[f"captures-{seat}"].pieces)) for seat in self.setup.seats)
        if Counter(piece for held in seen for piece in held) == missing:
            return seen
        shares = {}
        for seat in sorted(self.setup.seats, key=lambda seat: seat == self.turn):
            shares[seat] = Counter(self.captures[seat - 1]) & missing
            missing = missing - shares[seat]
        if missing.total() > _LONGEST_FLOW:
            raise ImpossibleLayout(f"{missing.total()} pieces are covered or captured, and I cannot tell which.")
        shares[self.turn] += missing
        return tuple(tuple(sorted(shares[seat].elements())) for seat in self.setup.seats)

    def rarity(self, action: Action) -> float:
        return 4.0 if isinstance(action, PowerPlay) else 1.0

    def interpret(self, before: Layout, after: Layout) -> Sequence[Action]:
        """Find the eruption from the stacks, then any quiet way for the caps to have got into place for it."""
        try:
            seen, caps = interpreting.read_board(after)
        except ImpossibleLayout:
            return self._onto_a_cap(before, after)
        drop, step = interpreting.likeliest_change(self.stacks, self.caps, self.captures[self.turn - 1], seen, caps)
        goal = mountain.moved(caps, step[1], step[0]) if step else caps
        route = self._quiet_route(goal, PowerPlay(self.turn, drop[1], drop[0]) if drop else None)
        if route is None:
            return ()
        return [*route, MoveCap(self.turn, *step)] if step else route

    def _quiet_route(self, goal: Caps, power_play: PowerPlay | None) -> list[Action] | None:
        # A Power Play that the options forbid is routed all the same, so that playing it names the foul.
        start = self.but(powered=False, setup=replace(self.setup, options=_ANY_POWER_PLAYS))

        def owed(state: Volcano) -> list[Action]:
            return [power_play] if power_play and state.stacks == self.stacks else []

        def steps(state: Volcano) -> Iterator[tuple[Action, Volcano, float]]:
            capped = dict(state.caps)
            for step in mountain.cap_steps(capped):
                if not mountain.erupts(state.stacks, capped, *step):
                    yield MoveCap(self.turn, *step), state.but(caps=mountain.moved(state.caps, *step)), 1
            yield from ((action, after, 1) for action, after in carried_out(state, owed(state)))

        def shortfall(state: Volcano) -> float:
            # Doubled, because any route will do and a greedy search finds one far sooner.
            return 2 * (mountain.steps_left(state.caps, goal) + len(owed(state)))

        return cheapest_route(start, steps, shortfall, most=_LONGEST_ROUTE)

    def _onto_a_cap(self, before: Layout, after: Layout) -> Sequence[Action]:
        for piece, start, end in shifts(before, after):
            if end in dict(self.caps) and any(below in ALL_CAPS for below in after[end].pieces[:-1]):
                if start and piece in ALL_CAPS:
                    return [MoveCap(self.turn, start, end)]
                if not start and piece == after[end].pieces[-1] and piece in self.captures[self.turn - 1]:
                    return [PowerPlay(self.turn, piece, end)]
        return ()

    def out_of_turn(self, action: Action) -> str:
        return f"An eruption ends the turn, so it is {self.name(self.turn)}'s turn."

    def position(self) -> str:
        """Ranks 5 to 1, each stack bottom first with its cap on top, then each seat's captures."""
        piles = [_codes(pile) for pile in self._piles().values()]
        board = " / ".join(" ".join(piles[rank * 5 : rank * 5 + 5]) for rank in reversed(range(5)))
        return "; ".join([board, *map(_codes, self.captures)])

    @classmethod
    def from_position(cls, setup: Setup, text: str, to_move: int) -> Self:
        board, *collections = text.split(";")
        ranks = [rank.split() for rank in reversed(board.split("/"))]
        if [len(rank) for rank in ranks] != [5] * 5 or len(collections) != setup.players:
            raise Unreadable("A position is ranks 5 to 1 between slashes, then each seat's captures after a semicolon.")
        if to_move not in setup.seats:
            raise Unreadable(f"The seat to move must be from 1 to {setup.players}.")
        try:
            piles = ([upright(*_pieces(word))] for rank in ranks for word in rank)
            stacks, caps = interpreting.read_board(Layout(GRID.places(dict(zip(INDEX, piles, strict=True)))))
            captures = tuple(tuple(sorted(_pieces(word.strip()))) for word in collections)
        except Refused as problem:
            raise Unreadable(str(problem)) from None
        if surplus := Counter(piece for stack in stacks + captures for piece in stack) - LAVA:
            raise Unreadable(f"That position has too many {min(surplus)}s.")
        return cls(setup=setup, turn=to_move, stacks=stacks, caps=caps, captures=captures)

    def read_turn(self, text: str) -> list[Action]:
        """Besides the usual form, `d5-c5` moves a cap, `d5-c5-b4` moves it twice and `r3@e2` is a Power Play."""
        actions: list[Action] = []
        for part in text.split(";"):
            steps = [part] if part.lstrip()[:1].isdigit() else self._steps(part.lower())
            actions += map(self.parse_action, steps)
        return actions

    def _steps(self, text: str) -> Iterator[str]:
        at = 0
        while step := _WRITTEN_STEP.match(text, at):
            at = step.end()
            if step["piece"]:
                yield f"{self.turn} power-play {step['piece']} {step['square']}"
            for start, end in pairwise(re.findall(_SQUARE, step["route"] or "")):
                yield f"{self.turn} move-cap {start} {end}"
        if rest := text[at:].strip(" \t,/|.!?"):
            raise Unreadable(f"{rest!r} is not a step: write d5-c5 to move a cap, or r3@e2 for a Power Play.")


def _codes(pieces: Sequence[Piece]) -> str:
    return "".join(piece.code for piece in pieces) or "-"


def _pieces(codes: str) -> list[Piece]:
    return [] if codes == "-" else [Piece.parse(codes[at : at + 2]) for at in range(0, len(codes), 2)]
