"""A match's analysis board: its move list, any position of it or of a variation, and Icewatch's judgement."""

import functools
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from referee.core.steps import Continuation, Step
from referee.errors import Forbidden, NotFound, TooLarge
from referee.hints import TurningPoint, why_no_play
from referee.matches.match import Match
from referee.matches.move_list import ListedTurn, move_list, told
from referee.people import Person
from rules import registry
from rules.actions import CHANCE, Action, IllegalAction
from rules.errors import Refused
from rules.gestures import Tap
from rules.state import State
from web.drawing import Json, changed_places, layout_of
from web.objections import objection
from web.place_names import names_of
from web.tables import any_seats_actions, table_view
from web.touch import gestures_of, target_json
from web.views import seats_view
from web.wording import log_formatter, status, text_formatter

MOST_EVENTS = 10_000
"""The move list is made from the whole log, while the phone waits."""
MOST_IN_A_VARIATION = 300

_move_lists: WeakKeyDictionary[Match, tuple[int, list[ListedTurn]]] = WeakKeyDictionary()


class TriedLine(NamedTuple):
    at: int
    """The entry of the move list that it goes on from."""
    play: Continuation


class Analysis:
    """Making one checks that the person may have it."""

    def __init__(self, match: Match, person: Person) -> None:
        with match.lock:  # Lest a result be taken back, and a secret chosen, between the check and the reading.
            self.now = now = match.now
            if why_not := now.why_no_analysis(person):
                raise Forbidden(why_not)
            if now.revision > MOST_EVENTS:
                raise TooLarge(f"A game of over {MOST_EVENTS:,} events cannot be analysed. Its timeline has them all.")
            if _move_lists.get(match, (None,))[0] != now.moved_at:
                _move_lists[match] = now.moved_at, move_list(match).turns
            self.turns = _move_lists[match][1]
        self._names = names_of(match)
        self._say = text_formatter(now, self._names)
        # A notation may call a seat's place by one word, where a record has the player's name.
        seats = {f"Player{number}": seat.name for number, seat in enumerate(now.seats, 1) if seat.name}
        self._name = log_formatter(now, seats | self._names)

    def listing(self) -> Json:
        opening, *rest = self.turns
        befores = (turn.after for turn in self.turns)
        return {
            "moved_at": self.now.moved_at,
            "why_no_review": why_no_play(self.now.game.id) or "",
            "turns": [self._turn(opening.after, opening), *map(self._turn, befores, rest)],
        }

    def variation(self, at: int, line: str = "", roll: bool = False) -> TriedLine:
        """`line` is actions with semicolons between. With `roll`, chance then acts."""
        if at >= len(self.turns):
            raise NotFound(f"This game has no position {at}. Its last is {len(self.turns) - 1}.")
        texts = [text for text in line.split(";") if text.strip()]
        if len(texts) + roll > MOST_IN_A_VARIATION:
            raise TooLarge(f"A variation has at most {MOST_IN_A_VARIATION} actions. Play from here to go on.")
        steps, state = [], self.turns[at].after
        for text in texts:
            steps.append(Step.of(state, state.parse_action(text)))
            state = steps[-1].after
        if roll:
            if not (outcomes := state.actions(CHANCE)):
                raise Refused("There is nothing to roll or draw now.")
            steps.append(Step.of(state, secrets.SystemRandom().choices(outcomes, list(map(state.weight, outcomes)))[0]))
        return TriedLine(at, Continuation(self.turns[at].after, steps))

    def position(self, variation: TriedLine) -> Json:
        state, viewer = variation.play.end, _viewer_of(variation.play.end)
        now, outcome = replace(self.now, recent=Continuation(state)), state.outcome()
        turns = [self.turns[max(0, variation.at - 1)], self.turns[variation.at], *self._turns_of(variation)]
        return {
            "at": variation.at,
            "variation": [self._turn(before.after, turn) for before, turn in pairwise(turns[1:])],
            "viewer": viewer,
            "seats": [seat | {"holder": None, "yours": True} for seat in seats_view(now)],
            "status": self._say(status(state)),
            "notes": list(map(self._say, outcome[1:] if outcome else layout_of(state, viewer).notes)),
            "over": outcome is not None,
            "table": table_view(now, state, viewer, self._names),
            "changed": changed_places(layout_of(turns[-2].after, viewer), layout_of(state, viewer)),
            "legal": any_seats_actions(now, viewer, self._names),
        }

    def objection(self, variation: TriedLine, **attempt: str) -> str:
        state = variation.play.end
        return self._say(objection(state.view(_viewer_of(state)), **attempt))

    def turning_point(self, point: TurningPoint) -> Json:
        before = self.turns[point.at].after
        taps = list(_taps(before, point.better))
        layout = layout_of(before, _viewer_of(before))
        return {
            "at": point.at,
            "seat": point.seat,
            "text": self._say(point.what),
            "better": self._turn(before, ListedTurn(before, "", point.turn, point.better), exact=False)
            if point.better
            else None,
            "taps": [[target_json(tap, layout, before.setup) for tap in run] for run in taps],
        }

    def _turns_of(self, variation: TriedLine) -> Iterator[ListedTurn]:
        last = next((turn for turn in reversed(self.turns[: variation.at + 1]) if turn.number), None)
        number, actions = (last.number or 0) + last.finished if last else 1, []
        for count, step in enumerate(variation.play.steps, 1):
            actions.append(step.action)
            if step.closes or count == len(variation.play.steps):
                yield ListedTurn(step.after, "", number, tuple(actions), step.closes)
                number, actions = number + 1, []

    def _turn(self, before: State, turn: ListedTurn, exact: bool = True) -> Json:
        """If its actions do not lead to its position, as under rules that have changed, the log's words stand."""
        texts = list(map(str, turn.actions))
        notation, words = "; ".join(texts), self._name(turn.event)
        with suppress(IllegalAction):
            if turn.actions and (functools.reduce(State.play, turn.actions, before) == turn.after or not exact):
                notation, words = self._name(before.write_turn(turn.actions)), self._say(told(before, turn.actions))
        return {
            "number": turn.number,
            "notation": notation,
            "words": words or notation,
            "actions": texts,
            "finished": turn.finished,
        }


def _viewer_of(state: State) -> int | None:
    """Seats that choose in secret do so one after the other, each seeing its own."""
    return next(filter(None, state.actors()), None) if registry.find(state.setup.game).has_secrets else None


def _taps(start: State, actions: Sequence[Action]) -> Iterator[list[Tap]]:
    """What each action would be entered by, as far as those places are there at the start."""
    places, state = {place.name for place in start.lay_out()}, start
    with suppress(IllegalAction):  # Advice may rest on a guess about what is hidden.
        for action in actions:
            gesture = gestures_of(state, state.lay_out(), [action])[action][0]
            yield [tap for tap in gesture if isinstance(tap, Tap) and tap.place in places]
            state = state.play(action)
