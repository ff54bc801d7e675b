"""Which steps that nobody need report would make an action legal.

A roll that nobody saw is only a guess. It is guessed again whenever later play needs another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

from referee.core.steps import Continuation, Step
from referee.search.lines import SILENT_TURN, Line, unseen_actions
from rules.actions import CHANCE, Action, IllegalAction
from rules.state import State

_MOST_TRIED = 40
_DETOUR = 2.0
"""A turn took more steps than the table shows."""


def with_another_guess(line: Line, action: Action, misread: bool = False) -> Line | None:
    """With its last roll changed so that the action is legal, if that was a guess, or is taken to be `misread`."""
    steps, last = line.play.steps, line.index_of_last_roll
    if last is None or not line.state.has_dice() or steps[last].told or not (steps[last].assumed or misread):
        return None
    before, later = steps[last].before, steps[last + 1 :]
    if not (roll := _roll_for(before, (*(step.action for step in later), action))):
        return None
    play = Continuation(line.play.start, (*steps[:last], Step.of(before, roll, assumed=True)))
    for step in later:
        play = play.then([Step.of(play.end, step.action, step.assumed, step.told)])
    return replace(line, play=play)


def with_a_roll_for(line: Line, action: Action) -> Line | None:
    """With one more guess that makes the action legal, after the turn is ended or the dice picked up if need be."""
    if action.seat == CHANCE or not line.state.has_dice():
        return None
    to_roll = [line] if CHANCE in line.state.actors() else map(line.assumed, unseen_actions(line.state))
    return next((each.assumed(roll) for each in to_roll if (roll := _roll_for(each.state, (action,)))), None)


def with_its_turn_played_out(line: Line) -> Line | None:
    """If the open turn may have ended after all, by a longer way to the same table."""
    play = line.before_its_moves
    actions = play.end.rest_of_turn(line.state.layout()) if play is not line.play else ()
    if not (actions and _allows(play.end, actions)):
        return None
    for action in actions:
        play = play.then([Step.of(play.end, action)])
    return replace(line, play=play, cost=line.cost + _DETOUR)


@lru_cache(maxsize=256)
def _roll_for(state: State, actions: tuple[Action, ...]) -> Action | None:
    """The likeliest."""
    rolls = (each for each in unseen_actions(state) if each.seat == CHANCE) if CHANCE in state.actors() else ()
    return next((roll for roll in rolls if _allows(state, (roll, *actions))), None)


def _allows(state: State, actions: Sequence[Action]) -> bool:
    try:
        reduce(State.play, actions, state)
    except IllegalAction:
        return False
    return True


def after_telling(lines: Sequence[Line], action: Action) -> Iterator[tuple[int, Line]]:
    """Each way that a reported action is legal, with any unseen steps first, and the number of its line."""
    waiting, tries = list(enumerate(lines)), 0
    while waiting:
        waiting.sort(key=lambda each: each[1].cost)
        number, line = waiting.pop(0)
        try:
            told = line.then(Step.of(line.state, action, told=True), 0)
        except IllegalAction:
            if line is lines[number] and (guessed := with_another_guess(line, action) or with_a_roll_for(line, action)):
                waiting.append((number, guessed))
            if (tries := tries + 1) < _MOST_TRIED and line.cost < lines[number].cost + SILENT_TURN:
                waiting += [(number, line.assumed(each)) for each in unseen_actions(line.state)]
        else:
            yield number, replace(told, reported=told.reported or action.seat == CHANCE)
