"""Matches as written records, in and out."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from marshmallow import ValidationError

from referee.core.events import Event, Kind
from referee.core.state import MatchState, Start
from referee.limits import check_name, plain_text
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.move_list import move_list, told
from referee.matches.rows import event_row, pack, state_row
from referee.people import Seat
from referee.storage.catalogue import MOST_NOTE
from rules import records, registry
from rules.errors import Refused
from rules.game import Game
from rules.names import plain
from rules.record_remarks import StatedResult, listed
from rules.state import State


def import_record(library: Library, data: bytes, date: str = "", game_id: str = "") -> Match:
    """With its players, date and result. `date` is for one that has none. One that is here already is not copied."""
    text, store = records.decode(data), library.store
    game = registry.find(game_id) if game_id else records.game_of(text, registry.games().values())
    replay = records.replay(game, text)
    if replay.breach:
        raise Refused(f"Turn {replay.breach.turn} of this record breaks a rule. {replay.breach.message}")
    remarks, setup = replay.remarks, replay.state.setup
    names = _checked(remarks.names(setup.players, setup.first))
    stated = remarks.result(replay.state, names)
    played = [pack(replay.states[0]), [list(map(str, turn)) for turn in (*replay.played, stated.concessions)]]
    whole = json.dumps([*played, names, remarks.date, remarks.others], ensure_ascii=False)
    fingerprint = hashlib.sha256(unicodedata.normalize("NFC", whole).encode()).hexdigest()
    if number := store.catalogue.imported_as(fingerprint):
        return library.match(number)

    events = list(_events(replay, stated))
    rows = [event_row(event, replaces=0) if event.actions else event_row(event) for event in events]
    last, start = events[-1], Start.FINAL if events[1:] else Start.AWAITED
    match = MatchState.new(last.state, list(map(Seat, names)))
    match = replace(match, revision=last.revision, undo_to=last.undo_to, start=start).outdating()
    note = plain_text("\n".join(filter(None, [stated.doubt, *remarks.others])))[:MOST_NOTE]
    store.photos.room().check(0, "this game", sum(row.size for row in rows))
    with store.database.transaction():
        date = date if remarks.date is None else remarks.date
        number = store.create(game.id, date, match.seats, rows, state_row(match))
        store.catalogue.set_imported(number, fingerprint, note)
    return library.match(number)


def _checked(names: list[str]) -> list[str]:
    for seat, name in enumerate(names, 1):
        try:
            check_name(name)
        except ValidationError as error:
            raise Refused(f"This record's name for player {seat} cannot be used. {error}") from None
    return names


def _events(replay: records.Replay, stated: StatedResult) -> Iterator[Event]:
    yield Event(Kind.START, "From a written record.", replay.states[0])
    for number, (before, actions) in enumerate(zip(replay.states, replay.played, strict=False), 1):
        kind = Kind.STEP if number == replay.turns and replay.mid_turn else Kind.TURN
        turn = Event(kind, told(before, actions), replay.states[number], number, number - 1)
        yield replace(turn, seats=tuple(sorted({action.seat for action in actions})), actions=tuple(actions))
    end, last = _concluded(replay.state, stated), replay.turns
    if outcome := end.outcome():
        winners = " and ".join(map(end.name, outcome.winners))
        why = outcome.why if stated.says_how else f"The record gives the win to {winners}, and does not say how."
        # A result that the moves do not give is no turn, but it is a step that can be taken back.
        undo_to = last if stated.concessions else last - 1 if last else None
        yield Event(Kind.END, why, end, last + 1, undo_to, actions=stated.concessions)


def _concluded(state: State, stated: StatedResult) -> State:
    for action in stated.concessions:
        state = state if state.outcome() else state.play(action)
    return state


def export_record(match: Match) -> str:
    """In the notation of the game's own sites, if it has any. Only a text that reads back as the match is given."""
    turns, actions = move_list(match)
    opening = turns[0].after
    game, position, names = match.game, match.now.position, [plain(seat.name) for seat in match.now.seats]
    remarks = [listed("Names", names), *[f"Date: {plain(match.date)}"] * bool(match.date)]
    remarks += _result_lines(position, names)
    seed = match.terms.get("seed", 0)

    def texts() -> Iterator[str]:
        if _alike(game.start(opening.setup, seed), opening):
            with suppress(Refused):  # Two openings can be alike, and yet name their pieces differently.
                yield records.write_record(game, replace(opening.setup, stand_ins=()), seed, actions, names, remarks)
        yield from records.records_from(game, opening, actions, remarks)

    with suppress(Refused):  # The actions do not follow from the opening.
        for text in texts():
            if _tells(game, text, position, names):
                return text
    raise Refused("This game was corrected or a foul let stand, so no record of turns tells it. Export it as a file.")


def _result_lines(position: State, names: Sequence[str]) -> list[str]:
    if not (outcome := position.outcome()):
        return []
    if not outcome.winners:
        return ["Result: draw"] * bool(position.drawing)
    name = names[outcome.winners[0] - 1]
    known = name and " # " not in f" {name} " and [each.casefold() for each in names].count(name.casefold()) == 1
    lines = [f"Winner: {name if known else f'Player {outcome.winners[0]}'}"] * (len(outcome.winners) == 1)
    if position.setup.players == 2 and len(outcome.winners) == 1 and not known:
        lines = [f"Result: {'1-0' if outcome.winners == (1,) else '0-1'}"]
    return lines + ["Termination: time"] * bool(position.lost_on_time)


def _tells(game: Game, text: str, position: State, names: Sequence[str]) -> bool:
    try:
        replay = records.replay(game, text)
    except Refused:
        return False
    return not replay.breach and _alike(_concluded(replay.state, replay.remarks.result(replay.state, names)), position)


def _alike(one: State, other: State) -> bool:
    """A record does not say which colours stood in, nor who began a game that it takes up part-way."""
    one = one.but(setup=other.setup)
    return (one.identity(), one.outcome(), one.drawing) == (other.identity(), other.outcome(), other.drawing)
