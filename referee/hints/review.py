"""The turns on which a finished game was won and lost."""

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from random import Random
from typing import NamedTuple

from referee.hints import search
from referee.hints.advice import Advice, Budget, NoHint
from referee.hints.games import why_no_play
from referee.hints.hinting import advise
from rules.actions import CHANCE, Action, IllegalAction
from rules.state import State

Assessment = tuple[Mapping[int, float], Advice | None]
"""How each seat stands, and the advice for the one who is to play."""

_SWING = 0.2
_MOST = 3


class PlayedTurn(NamedTuple):
    number: int | None
    """None for a change of the position that is no turn, such as a correction."""
    actions: tuple[Action, ...]


class TurningPoint(NamedTuple):
    at: int
    """Which of the states it was played from."""
    turn: int
    seat: int
    what: str
    better: tuple[Action, ...]
    text: str
    """All of that, in a sentence or two."""


class Review(NamedTuple):
    prospects: list[Mapping[int, float]]
    """For each state."""
    turning_points: list[TurningPoint]
    """The few turns that cost their player most."""


def assess(state: State, seconds: float, clock: Callable[[], float] = time.monotonic) -> Assessment:
    advice, rng = None, Random(0)
    with suppress(NoHint):
        advice = advise(state, state.turn, Budget(seconds, clock=clock), rng)
    if advice and advice.prospects:
        return advice.prospects, advice
    return search.prospects(state, Budget(seconds, clock=clock), rng), advice


def review(
    states: Sequence[State],
    turns: Sequence[PlayedTurn],
    seconds: float = 10.0,
    assess: Callable[[State, float], Assessment] = assess,
) -> Review:
    """`states` are the one before each turn, and the last."""
    if reason := why_no_play(states[0].setup.game):
        raise NoHint(reason)
    rolls = [tuple(takewhile(lambda action: action.seat == CHANCE, turn.actions)) for turn in turns]
    each = seconds / (len(states) + sum(map(bool, rolls)))
    assessed, drops = [assess(state, each) for state in states], []
    prospects = _with_hindsight(assessed, states, turns)
    for at, ((number, actions), (state, played)) in enumerate(zip(turns, pairwise(states), strict=True)):
        before, after, advice = prospects[at], prospects[at + 1], assessed[at][1]
        if rolls[at]:
            # A turn is judged from its roll, so that bad luck is not taken for bad play.
            with suppress(IllegalAction):
                before, advice = assess(functools.reduce(State.play, rolls[at], state), each)
                advice = advice and advice._replace(actions=rolls[at] + advice.actions)
        if not (number and _is_judged(state, played)) or (drop := before[state.turn] - after[state.turn]) < _SWING:
            continue
        if advice and _was_played(state, advice, actions, played):
            continue
        what, better = _describe(state, before[state.turn], after[state.turn], advice), advice.actions if advice else ()
        instead = f" Icewatch would have played: {state.write_turn(better)}." if better else ""
        drops.append((drop, TurningPoint(at, number, state.turn, what, better, f"Turn {number}: {what}{instead}")))
    worst = sorted(drops, key=lambda pair: -pair[0])[:_MOST]
    return Review(prospects, sorted(point for _, point in worst))


def prospects_of(state: State, seat: int, seconds: float) -> float:
    """How a seat stands, from its own view, whoever is to play."""
    return assess(state.view(seat), seconds)[0][seat]


def _is_judged(state: State, played: State) -> bool:
    """Giving up, or offering a draw, is no mistake."""
    return bool(state.turn) and played.resigned == state.resigned and not played.drawing


def _with_hindsight(
    assessed: Sequence[Assessment], states: Sequence[State], turns: Sequence[PlayedTurn]
) -> list[Mapping[int, float]]:
    """What a short search saw too late is put down to the turn that allowed it.

    Luck aside, a player stood at least as well as their turn left them, and no better if it was the one advised.
    """
    prospects = [found for found, _ in assessed]
    for at, (number, actions) in reversed(list(enumerate(turns))):
        (state, played), advice = states[at : at + 2], assessed[at][1]
        if not (number and _is_judged(state, played)) or any(action.seat == CHANCE for action in actions):
            continue
        gained = prospects[at + 1][state.turn] > prospects[at][state.turn]
        if gained or (advice and (advice.actions == actions or _leads_to(state, advice, played))):
            prospects[at] = prospects[at + 1]
    return prospects


def _was_played(state: State, advice: Advice, actions: tuple[Action, ...], played: State) -> bool:
    """A drop after the very turn that we advise shows only that we had not looked far enough."""
    return advice.actions == actions[: len(advice.actions)] or _leads_to(state, advice, played)


def _leads_to(state: State, advice: Advice, played: State) -> bool:
    rng = Random(0)
    try:
        for action in advice.actions:
            state = state.sample(rng).play(action)
    except IllegalAction:  # Advice may rest on a guess about what is hidden.
        return False
    return state.identity() == played.identity()


def _describe(state: State, before: float, after: float, advice: Advice | None) -> str:
    who = state.name(state.turn)
    if before == 1 and advice and advice.prospects:
        return f"{who} had a win and let it go."
    if after == 0:
        return f"after this, Icewatch finds no way for {who} to save the game."
    return f"the game swung against {who}."
