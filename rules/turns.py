"""Whole turns: the runs of single actions that take a state to the end of its turn."""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from rules.actions import CHANCE, Action
from rules.state import State


class Turn(NamedTuple):
    actions: tuple[Action, ...]
    after: State


def whole_turns(state: State) -> Iterator[Turn]:
    """One shortest turn for each distinct result, less those that throw the game away.

    A turn is cut short where chance takes over, and a state that waits for chance lists what chance may do.
    """
    seen: set[Hashable] = set()
    open_turns = deque([Turn((), state)])
    while open_turns:
        so_far, now = open_turns.popleft()
        for action in now.actions():
            after = now.play(action)
            closed = action.seat == CHANCE or now.closes_turn(action, after) or CHANCE in after.actors()
            if (key := (closed, after.identity())) in seen:
                continue
            seen.add(key)
            if not closed:
                open_turns.append(Turn((*so_far, action), after))
            elif not after.forfeits(state.turn):
                yield Turn((*so_far, action), after)


def count_sequences(state: State, depth: int) -> int:
    """How many runs of exactly `depth` whole turns there are."""
    if depth == 0:
        return 1
    return sum(count_sequences(turn.after, depth - 1) for turn in whole_turns(state))
