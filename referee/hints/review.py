"""The turns on which a finished game was won and lost."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from referee.hints import search
from referee.hints.advice import Advice, Budget, NoHint
from referee.hints.games import why_no_play
from referee.hints.hinting import advise
from rules.state import State

_SWING = 0.2
_MOST = 3


class TurningPoint(NamedTuple):
    turn: int
    """Counted from 1."""
    seat: int
    text: str


def review(
    states: Sequence[State], seconds: float = 10.0, clock: Callable[[], float] = time.monotonic
) -> list[TurningPoint]:
    """The few turns that cost their player most, given the state at the start of each turn and at the end."""
    if reason := why_no_play(states[0].setup.game):
        raise NoHint(reason)
    assessed = [_assess(state, Budget(seconds / len(states), clock=clock)) for state in states]
    drops = []
    for index, state in enumerate(states[:-1]):
        (before, advice), (after, _) = assessed[index], assessed[index + 1]
        if state.turn and (drop := before[state.turn] - after[state.turn]) >= _SWING:
            if advice and _was_played(state, advice, states[index + 1]):
                continue
            text = _describe(state, before[state.turn], after[state.turn], advice)
            drops.append((drop, TurningPoint(index + 1, state.turn, f"Turn {index + 1}: {text}")))
    return sorted(point for _, point in sorted(drops, reverse=True)[:_MOST])


def _assess(state: State, budget: Budget) -> tuple[Mapping[int, float], Advice | None]:
    advice, rng = None, Random(0)
    with suppress(NoHint):
        advice = advise(state, state.turn, budget, rng)
    if advice and advice.prospects:
        return advice.prospects, advice
    return search.prospects(state, Budget(budget.seconds, clock=budget.clock), rng), advice


def _was_played(state: State, advice: Advice, played: State) -> bool:
    """A drop after the very turn that we advise shows only that we had not looked far enough."""
    rng = Random(0)
    for action in advice.actions:
        state = state.sample(rng).play(action)
    return state.identity() == played.identity()


def _describe(state: State, before: float, after: float, advice: Advice | None) -> str:
    who = state.name(state.turn)
    if before == 1 and advice and advice.prospects:
        what = f"{who} had a win and let it go."
    elif after == 0:
        what = f"after this, Icewatch finds no way for {who} to save the game."
    else:
        what = f"the game swung against {who}."
    return f"{what} Icewatch would have played: {state.write_turn(advice.actions)}." if advice else what
