"""Matches as written records, in and out."""

from collections.abc import Sequence
from dataclasses import replace

from referee.core.events import Event, Kind
from referee.core.state import MatchState, Start
from referee.limits import MOST_TEXT
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.rows import event_row, state_row
from referee.storage.store import EventRow
from rules import records, registry
from rules.actions import Action
from rules.errors import Refused
from rules.state import State


def import_record(library: Library, data: bytes, date: str = "") -> Match:
    """A record that names its game in a header, or one saved by a site that plays it."""
    text = records.decode(data)
    game = records.game_of(text, registry.games().values())
    replay = records.replay(game, text)
    if replay.breach:
        raise Refused(f"Turn {replay.breach.turn} of this record breaks a rule. {replay.breach.message}")
    events = [event_row(Event(Kind.START, "From a written record.", replay.states[0]))]
    for number, (before, actions) in enumerate(zip(replay.states, replay.played, strict=False)):
        turn = Event(Kind.TURN, _told(before, actions), replay.states[number + 1], number + 1, number)
        events.append(event_row(replace(turn, seats=tuple(sorted({a.seat for a in actions})), actions=tuple(actions))))
    last = events[-1]
    start = Start.FINAL if replay.played else Start.AWAITED
    match = replace(MatchState.new(replay.state), revision=last.revision, undo_to=last.undo_to, start=start)
    library.store.photos.room().check(0, "this game", sum(event.size for event in events))
    return library.match(library.store.create(game.id, date, match.seats, events, state_row(match.outdating())))


def export_record(match: Match) -> str:
    """In the notation of the game's own sites, if it has any."""
    opening, actions = _played(match.history())
    names = [seat.name for seat in match.now.seats]
    try:
        text = records.write_record(match.game, opening.setup, match.terms.get("seed", 0), actions, names)
        true_to_the_game = records.replay(match.game, text).state.identity() == match.now.position.identity()
    except Refused:
        true_to_the_game = False
    if not true_to_the_game:
        raise Refused(
            "This game was corrected or taken up part-way, so no record of turns tells it. Export it as a file."
        )
    return text


def _played(history: Sequence[tuple[State, EventRow]]) -> tuple[State, list[Action]]:
    """The opening, and the actions that stand."""
    opening, actions, open_turn = history[0][0], list[Action](), 0
    counts = {opening: 0}
    for state, event in history[1:]:
        if event.kind in (Kind.TURN, Kind.STEP):
            played = [opening.parse_action(text) for text in event.detail.get("actions", ())]
            # In logs with no `replaces`, a tap has `by` and adds to the turn, and the camera repeats all of it.
            replaced = event.detail.get("replaces", 0 if "by" in event.detail else open_turn)
            actions[max(0, len(actions) - replaced) :] = played
            open_turn = 0 if event.kind == Kind.TURN else len(played) + open_turn - replaced
        else:
            del actions[counts.get(state, max(0, len(actions) - event.detail.get("replaces", 0))) :]
            opening = opening if actions else state
        counts[state] = len(actions)
    return opening, actions


def _told(state: State, actions: Sequence[Action]) -> str:
    sentences = []
    for action in actions:
        sentences += [action.sentence(state)] * (not action.implied or action.seat == 0 or len(actions) == 1)
        state = state.play(action)
    return " ".join(sentences)[:MOST_TEXT]
