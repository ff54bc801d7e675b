"""Matches as written records, in and out."""

from collections.abc import Sequence

from referee.limits import MOST_TEXT
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.moment import LogKind, pack
from referee.storage.store import LogEvent, Seat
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
    events = [LogEvent(0, LogKind.START, "From a written record.", pack(replay.states[0]))]
    for number, (before, actions) in enumerate(zip(replay.states, replay.played, strict=False)):
        detail = {"actions": list(map(str, actions)), "by": actions[0].seat if actions else 0}
        events.append(
            LogEvent(
                number + 1, LogKind.TURN, _told(before, actions), pack(replay.states[number + 1]), number, None, detail
            )
        )
    library.store.photos.room().check(0, "this game", sum(event.size for event in events))
    return library.match(library.store.create(game.id, date, [Seat("")] * replay.state.setup.players, events))


def export_record(match: Match) -> str:
    """In the notation of the game's own sites, if it has any."""
    history = match.history()
    opening, actions, open_turn = history[0][0], list[Action](), 0
    for state, event in history[1:]:
        if event.kind in (LogKind.TURN, LogKind.STEP):
            played = [opening.parse_action(text) for text in event.detail.get("actions", ())]
            # A phone logs each step by itself. The camera logs the whole turn so far, each time.
            actions[len(actions) - (0 if "by" in event.detail else open_turn) :] = played
            open_turn = 0 if event.kind == LogKind.TURN else len(played) + open_turn * ("by" in event.detail)
        elif not actions:
            opening = state
    names = [seat.name for seat in match.now.seats]
    try:
        text = records.write_record(match.game, opening.setup, match.terms.get("seed", 0), actions, names)
        true_to_the_game = records.replay(match.game, text).state.identity() == match.now.state.identity()
    except Refused:
        true_to_the_game = False
    if not true_to_the_game:
        raise Refused(
            "This game was corrected or taken up part-way, so no record of turns tells it. Export it as a file."
        )
    return text


def _told(state: State, actions: Sequence[Action]) -> str:
    sentences = []
    for action in actions:
        sentences += [action.sentence(state)] * (not action.implied or action.seat == 0 or len(actions) == 1)
        state = state.play(action)
    return " ".join(sentences)[:MOST_TEXT]
