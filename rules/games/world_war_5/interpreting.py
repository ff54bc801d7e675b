"""What a change on the map says that the players did."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.actions import CHANCE, Action
from rules.games.world_war_5.actions import Build, Deploy, Grow, Invade, Move, Retreat, Shrink
from rules.games.world_war_5.world import World
from rules.layout import Layout
from rules.mechanics.dice import Roll
from rules.mechanics.supplies import seat_of
from rules.shifts import Shift, shifts

if TYPE_CHECKING:
    from rules.games.world_war_5.state import WorldWar5

_AIM_DEGREES = 35
"""How far off its target an attacker may point."""


def aim(world: World, start: str, end: str) -> float:
    """The heading of a piece that attacks along the line drawn between two territories."""
    (x, y), (to_x, to_y) = world.spaces[start].at, world.toward(start, end)
    return round(math.degrees(math.atan2(to_y - y, to_x - x))) % 360


def interpret(state: "WorldWar5", before: Layout, after: Layout) -> Sequence[Action]:
    changes = [shift for shift in shifts(before, after) if seat_of(shift.piece) in state.setup.seats]
    if state.deploying:
        placed = [Deploy(seat_of(piece), piece.size, end) for piece, start, end in changes if end and not start]
        return sorted(placed, key=lambda deploy: (deploy.size, (deploy.seat - state.turn) % state.setup.players))
    if state.battle:
        return _battle(state, state.battle.start, state.battle.end, changes, after)
    for piece, start, end in sorted(changes, key=lambda shift: seat_of(shift.piece) != state.turn):
        if start and end and state.holder(end) not in (None, seat_of(piece)) and len(after[end].pieces) == 1:
            return [Invade(seat_of(piece), start, end), *_battle(state, start, end, changes, after)]
    actions = [action for shift in changes for action in _peaceful(state, shift)] + _attacks(state, after)
    return sorted(actions, key=lambda action: (action.seat - state.turn) % state.setup.players)


def _peaceful(state: "WorldWar5", shift: Shift) -> list[Action]:
    piece, start, end = shift
    if not end:
        return []
    seat, old = seat_of(piece), state.at(end)
    if start:
        return [Move(seat, start, end)]
    if old and old.colour == piece.colour:
        return [Grow(seat, end)] * (piece.size - old.size)
    return [Build(seat, end), *[Grow(seat, end)] * (piece.size - 1)]


def _attacks(state: "WorldWar5", after: Layout) -> list[Action]:
    """A piece on its side attacks the enemy that it points at: a linked one if it can be."""
    attacks: list[Action] = []
    for start, piece in state.pieces:
        for stack in after[start].stacks:
            if stack.flat and stack.pieces == (piece,):
                enemies = [end for end, other in state.pieces if other.colour != piece.colour]
                off = {end: abs((aim(state.world, start, end) - stack.heading + 180) % 360 - 180) for end in enemies}
                ranked = [(end not in state.world.neighbours(start), off[end], end) for end in enemies]
                aimed = sorted(rank for rank in ranked if rank[1] <= _AIM_DEGREES)
                attacks += [Invade(seat_of(piece), start, end) for *_, end in aimed[:1]]
    return attacks


def _battle(state: "WorldWar5", start: str, end: str, changes: list[Shift], after: Layout) -> list[Action]:
    """The rest of an attack, if the defender is no longer as it was. Rolls that nobody entered are assumed."""
    board, battle = dict(state.pieces), state.battle
    if after[end].pieces == (board[end],):
        return []
    rolls: list[Action] = [Roll(CHANCE, ("6",) * board[start].size), Roll(CHANCE, ("1",) * board[end].size)]
    if battle:
        rolls = [] if battle.won else rolls[bool(battle.attack) :]
    defender = seat_of(board[end])
    fled = next((shift.end for shift in changes if shift.start == end), None)
    if not fled and state.garrison(defender) == [end] and after[end].pieces == (board[start],):
        # It retreated out of its home, and left the map with the rest of its colour.
        fled = next((way for way in state.ways_out(end) if not state.at_home(defender, way)), None)
    return [*rolls, Retreat(defender, fled) if fled else Shrink(defender)]
