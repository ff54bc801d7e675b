"""Working out a turn of Launchpad 23 from where its parts ended up."""

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING

from rules.actions import Action
from rules.games.launchpad_23.actions import Add, Choose, Move, Steal, TotalSystemFailure
from rules.games.launchpad_23.site import FACTORY, STEPS, way
from rules.mechanics.banks import Heap
from rules.pieces import Piece

if TYPE_CHECKING:
    from rules.games.launchpad_23.state import Launchpad

Board = Mapping[str, Heap]
Trip = tuple[Piece, str, str | None]
"""A part, where it was and where it is. None is the Bank."""


def what_happened(state: "Launchpad", seen: Board) -> list[Action]:
    """The shortest legal explanation, or else the shortest."""
    if state.fists:
        chosen = {seat: seen[state.pad(seat)] for seat in state.to_act()}
        return [Choose(seat, parts[0]) for seat, parts in chosen.items()] if all(chosen.values()) else []
    if state.ready:
        return []
    new = [part for part in set(sum(seen.values(), ())) if len(_where(seen, part)) > len(_where(state.board, part))]
    if len(new) > 1:
        return []
    delivered = state.moves is not None
    seat = state.seat_after(state.turn) if delivered and new else state.turn
    openings: list[Add | Steal] = [Add(seat, part) for part in new]
    if not new and not delivered:
        scarce = state.shortages if state.dice else sorted(set(sum(state.squares, ())) - set(state.bank))
        openings = [Steal(seat, part, start) for part in scarce for start in _where(state.board, part)]
    turns: list[list[Action]] = []
    for opening in openings:
        between = state.carrying(opening.part, opening.start if isinstance(opening, Steal) else None, FACTORY)
        turns.append([opening, *_moves(between, seat, seen)])
    return min(turns, key=lambda turn: (_robberies(state, turn), len(turn)), default=None) or _moves(state, seat, seen)


def _robberies(state: "Launchpad", turn: list[Action]) -> int:
    return sum(isinstance(move, Move) and state.pads.get(move.start, move.seat) != move.seat for move in turn)


def _where(board: Board, part: Piece) -> list[str]:
    return [square for square, parts in board.items() for other in parts if other == part]


def _moves(state: "Launchpad", seat: int, seen: Board) -> list[Action]:
    pad = state.pad(seat)
    trips = [trip for part in sorted(set(sum(state.squares, ()))) for trip in _trips(state, seat, part, seen)]
    # Parts leave the board only through a Total System Failure. Without one, they are merely out of sight.
    failed = any(start == pad and end is None for _, start, end in trips)
    if not failed or any(start == end == pad for _, start, end in trips):
        return [move for part, start, end in trips if end for move in _walk(seat, part, start, end)]
    first = [move for part, start, end in trips if end != pad for move in _walk(seat, part, start, end or pad)]
    then = [move for part, start, end in trips if end == pad for move in _walk(seat, part, start, pad)]
    return [*first, TotalSystemFailure(seat), *then]


def _trips(state: "Launchpad", seat: int, part: Piece, seen: Board) -> list[Trip]:
    """The two copies of a part look alike, so pair them up in the way that takes the fewest moves."""
    starts = _where(state.board, part)
    ends = [*_where(seen, part), None, None][: len(starts)]

    def cost(order: tuple[str | None, ...]) -> int:
        steps = [STEPS[start][end or state.pad(seat)] for start, end in zip(starts, order, strict=True)]
        return sum(n * (1 if state.pads.get(at, seat) == seat else 9) for at, n in zip(starts, steps, strict=True))

    return [(part, *trip) for trip in zip(starts, min(itertools.permutations(ends), key=cost), strict=True)]


def _walk(seat: int, part: Piece, start: str, end: str) -> list[Action]:
    return [Move(seat, part, *step) for step in itertools.pairwise(way(start, end))]
