"""The turns of a match that stand, numbered as in its written record."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.events import Kind
from referee.limits import MOST_TEXT
from referee.matches.match import Match
from rules.actions import Action
from rules.state import State


class ListedTurn(NamedTuple):
    """A turn, or a change of the position that is none: the opening, a correction, or a result that a record states."""

    after: State
    event: str
    """What the log last said of it."""
    number: int | None = None
    actions: tuple[Action, ...] = ()
    finished: bool = True


class MoveList(NamedTuple):
    turns: list[ListedTurn]
    """The opening comes first."""
    actions: list[Action]
    """All of them, with those of turns that a correction cut short."""


def move_list(match: Match) -> MoveList:
    (opening, first), *history = match.history()
    actions, open_turn = list[Action](), 0
    # Each change that stands, after how many of the actions.
    changes, counts = [(0, Kind.START, opening, first.text)], {opening: 0}
    for state, event in history:
        played = []
        if event.kind in (Kind.TURN, Kind.STEP):
            played = [opening.parse_action(text) for text in event.detail.get("actions", ())]
            # In logs with no `replaces`, a tap has `by` and adds to the turn, and the camera repeats all of it.
            replaced = event.detail.get("replaces", 0 if "by" in event.detail else open_turn)
            del actions[max(0, len(actions) - replaced) :]
            open_turn = 0 if event.kind == Kind.TURN else len(played) + open_turn - replaced
        elif event.kind != Kind.END:
            del actions[counts.get(state, max(0, len(actions) - event.detail.get("replaces", 0))) :]
        while changes[-1][0] > len(actions):
            changes.pop()
        actions += played
        if not actions and event.kind not in (Kind.TURN, Kind.STEP, Kind.END):
            changes = [(0, Kind.START, state, event.text)]
        elif played or state != changes[-1][2]:
            changes.append((len(actions), Kind(event.kind), state, event.text))
        counts[state] = len(actions)
    return MoveList(_numbered(changes, actions), actions)


def _numbered(changes: Sequence[tuple[int, Kind, State, str]], actions: Sequence[Action]) -> list[ListedTurn]:
    turns, done, number = list[ListedTurn](), 0, 1
    for index, (count, kind, state, text) in enumerate(changes):
        if count == done:
            turns.append(ListedTurn(state, text))
        elif kind is not Kind.STEP or index + 1 == len(changes) or changes[index + 1][0] == count:
            turns.append(ListedTurn(state, text, number, tuple(actions[done:count]), kind is Kind.TURN))
            done, number = count, number + (kind is Kind.TURN)
    return turns


def told(state: State, actions: Sequence[Action]) -> str:
    """A turn in words, without what goes without saying. Raises IllegalAction."""
    sentences = []
    for action in actions:
        sentences += [action.sentence(state)] * (not action.implied or action.seat == 0 or len(actions) == 1)
        state = state.play(action)
    return " ".join(sentences)[:MOST_TEXT]
