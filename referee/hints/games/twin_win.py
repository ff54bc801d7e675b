"""Hints for Twin Win: the turn that brings one of the player's own goals nearest."""

from collections.abc import Iterator
from random import Random

from referee.hints.advice import Advice, NoHint
from rules.actions import Action
from rules.games.twin_win import GOALS, Move, ShowGoal, TwinWin, goal_name
from rules.jottings import Known

_RISK = 0.6
"""What it costs to leave another goal standing, which an opponent may hold."""


def advise_knowing(view: TwinWin, seat: int, known: Known, rng: Random) -> Advice:
    goals = [goal for goal in GOALS if goal_name(goal) in known.get("goals", ())]
    if not goals:
        raise NoHint("Note your goals on this phone first.")
    for turn, after in _turns(view, seat):
        if standing := [goal for goal in goals if goal in after.standing()]:
            return Advice((*turn, ShowGoal(seat, *standing[0])), f"Your {goal_name(standing[0])} stands.")
    if view.turn != seat:
        raise NoHint("None of your goals stands, and it is not your turn.")

    def worth(after: TwinWin) -> float:
        nearest, *other = sorted((after.progress(GOALS[goal]) for goal in goals), reverse=True)
        return nearest + sum(other) / 4 - _RISK * len(after.standing()) + rng.random() / 100

    turn, after = max(((t, state) for t, state in _turns(view, seat) if state.turn != seat), key=lambda p: worth(p[1]))
    goal = max(goals, key=lambda goal: after.progress(GOALS[goal]))
    return Advice(turn, f"It brings your {goal_name(goal)} nearest.")


def _turns(view: TwinWin, seat: int) -> Iterator[tuple[tuple[Action, ...], TwinWin]]:
    """No move, then each single one, then each pair."""
    turns: list[tuple[tuple[Action, ...], TwinWin]] = [((), view)]
    for turn, state in turns:
        yield turn, state
        if state.turn == seat:
            turns += [((*turn, move), state.play(move)) for move in state.actions(seat) if isinstance(move, Move)]
