"""A match as one file, to keep or to carry to another Icewatch. Its photos pass through memory one at a time."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from referee.core import stored
from referee.core.calls import Call, Ruling
from referee.core.clocks import MOST_SECONDS
from referee.core.events import CALLS, Kind
from referee.core.state import FRAME_CORNERS, MatchState
from referee.errors import TooLarge
from referee.hints import why_no_play
from referee.limits import MOST_EVENTS, levels
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.rows import pack, state_row, unpack, upgraded
from referee.matches.saved_game_parser import FORMAT, VERSION, SavedGameFile, damaged
from referee.people import COMPUTER, Seat
from referee.storage.catalogue import ItemKind
from referee.storage.store import EventRow, Store
from rules.actions import Unreadable
from rules.errors import Refused
from rules.names import plain
from rules.options import Setup
from rules.possible import possible_state
from rules.state import State
from vision.photos import as_stored

TryOut = Callable[[State, bool], object]
"""Does with a state what a page will, and raises if it cannot. It is told whether play goes on from that state."""

_EVENTS_A_PIECE = 100
_BYTES_A_WRITE = 500_000
"""A write holds up every game, and for a moment takes twice its size on the disk."""
# The largest position of the 25 games has some 600 values.
_MOST_VALUES = 3_000
_LEFT_BEHIND = ("seats", "players", "request", "revision", "undo_to", "moved_at", "asked_at")
"""The fields of a match's state that name this server's guests, or that its log gives."""


def export_match(store: Store, match: Match) -> Iterator[bytes]:
    """The file, in pieces, of the match as it stands at this call."""
    with match.lock:
        events, now, seats = store.events(match.id), match.now, match.now.seats
    keys = {photo: str(n) for n, photo in enumerate(dict.fromkeys(e.photo for e in events if e.photo), 1)}
    head = {
        "format": FORMAT,
        "version": VERSION,
        "game": match.game.id,
        "date": plain(match.date),
        "names": [plain(seat.name) for seat in seats],
        "computers": [number for number, seat in enumerate(seats, 1) if seat.holder == COMPUTER.id],
        "state": {name: value for name, value in stored.to_plain(now).items() if name not in _LEFT_BEHIND},
    }
    if (item := store.catalogue.of(ItemKind.MATCH, match.id)) and item.note:
        head["note"] = item.note

    def pieces() -> Iterator[bytes]:
        yield _json(head).removesuffix(b"}") + b',"events":['
        batches = (events[start : start + _EVENTS_A_PIECE] for start in range(0, len(events), _EVENTS_A_PIECE))
        yield from _with_commas(b",".join(_json(_exported(event, keys)) for event in batch) for batch in batches)
        yield b'],"photos":{'
        jpegs = ((key, store.photos.get(match.id, photo)) for photo, key in keys.items())
        yield from _with_commas(b'%s:"%s"' % (_json(key), base64.b64encode(jpeg)) for key, jpeg in jpegs if jpeg)
        yield b"}}"

    return pieces()


def _exported(event: EventRow, keys: Mapping[int, str]) -> dict[str, Any]:
    fields = asdict(event)
    fields |= fields.pop("detail") | {"state": json.loads(event.state), "photo": event.photo and keys[event.photo]}
    if choices := fields.pop("choices", None):
        fields["choices"] = [choice | {"state": json.loads(choice["state"])} for choice in choices]
    return dict(sorted(fields.items()))


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _with_commas(items: Iterator[bytes]) -> Iterator[bytes]:
    return (b"," * bool(number) + item for number, item in enumerate(items))


def import_match(
    library: Library,
    data: bytes | memoryview,
    cleaned: Callable[[bytes, str], bytes] = as_stored,
    try_out: TryOut = lambda *_: None,
) -> Match:
    """The whole file is checked before anything is stored. People's seats are open, whoever held them.

    A game that was imported before is not copied.
    """
    store, file = library.store, SavedGameFile(data)
    events, keys = _events(file, try_out)
    setup = unpack(events[0].state).setup
    seats = _seats(file, setup)
    match = _match_state(file, events, seats, any(keys), try_out)
    if known := store.catalogue.imported_as(fingerprint := _fingerprint(file, events, match)):
        return library.match(known)

    def photo(key: str) -> bytes:
        return cleaned(file.photo(key), "A photo in this saved game")

    # Measured as sent, which is quick, and then as they would be stored.
    firsts = file.first_keys(filter(None, keys))
    event_sizes = [event.size for event in events]
    used, log = list(dict.fromkeys(firsts.values())), sum(event_sizes)
    store.photos.room().check(sum(map(file.photo_bytes, used)), "this game", log)
    sizes = {hashlib.sha256(jpeg).digest(): len(jpeg) for jpeg in map(photo, used)}
    store.photos.room().check(sum(sizes.values()), "this game", log)

    keys = [firsts.get(key or "") for key in keys]
    pauses = {key for event, key in zip(events, keys, strict=True) if event.kind == Kind.PAUSE}
    with store.importing(setup.game, file.date, seats) as number:
        numbers = {key: store.photos.add(photo(key), number, key in pauses, asked=True) for key in used}
        events = [replace(event, photo=numbers.get(key or "")) for event, key in zip(events, keys, strict=True)]
        step = max(1, _BYTES_A_WRITE // max(event_sizes))
        for start in range(0, len(events), step):
            store.append(number, *events[start : start + step])
        store.set_state(number, state_row(match))
        store.catalogue.set_imported(number, fingerprint, file.note)
    return library.match(number)


def _fingerprint(file: SavedGameFile, events: Sequence[EventRow], match: MatchState) -> str:
    """The same however an editor has laid the file out."""
    digest = hashlib.sha256(_json([file.date, file.names, file.computers, file.note, state_row(match)]))
    for event in events:
        digest.update(json.dumps([event.kind, event.text, event.state, event.detail], sort_keys=True).encode())
    for key in sorted(file.photos):
        digest.update(memoryview(file.photos[key]))
    return digest.hexdigest()


def _events(file: SavedGameFile, try_out: TryOut) -> tuple[list[EventRow], list[str | None]]:
    """With the key of each one's photo."""
    events, keys, games = [], [], set()

    def packed(data: dict[str, Any], where: str, last: bool = False) -> str:
        state = _state(data, where, try_out, last)
        games.add((state.setup.game, state.setup.players))
        if len(games) > 1:
            raise damaged(f"{where} is from another game than the events before it")
        return pack(state)

    for revision, detail in enumerate(file.events()):
        kind, text, state, undo_to, key = (detail.pop(name) for name in ("kind", "text", "state", "undo_to", "photo"))
        if undo_to is not None and not 0 <= undo_to < revision:
            raise damaged(f"event {revision}: undo_to names no event that comes before it")
        if choices := detail.pop("choices"):
            detail["choices"] = [
                choice | {"state": packed(choice["state"], f"event {revision}: choices")} for choice in choices
            ]
        position = packed(state, f"event {revision}: state", revision == file.length - 1)
        events.append(EventRow(revision, kind, text, position, undo_to, None, detail))
        keys.append(key)
    return events, keys


def _match_state(
    file: SavedGameFile, events: Sequence[EventRow], seats: Sequence[Seat], pictured: bool, try_out: TryOut
) -> MatchState:
    last, position = events[-1], unpack(events[-1].state)

    def restore(data: dict[str, Any]) -> State:
        state = _state(data, "state", try_out, False)
        if (state.setup.game, state.setup.players) != (position.setup.game, position.setup.players):
            raise damaged("it mixes positions from different games")
        return state

    if file.state is None:
        match = upgraded(events, seats, events[0].detail, file.clocks, pictured)
    else:
        given = {name: value for name, value in file.state.items() if name not in _LEFT_BEHIND}
        try:
            match = stored.from_plain(given | {"seats": (), "players": ()}, restore)
        except Unreadable as problem:
            raise damaged(f"its `state` cannot be read: {problem}") from None
        fresh = MatchState.new(position, seats)
        match = replace(match, seats=fresh.seats, players=fresh.players, asked_at=fresh.asked_at, since=None)
        match = replace(match, revision=last.revision, undo_to=last.undo_to).outdating()
    if match.position != position or not _is_sound(match):
        raise damaged("its clocks, its call or its last turns do not fit its events")
    return match


def _is_sound(match: MatchState) -> bool:
    """Well-formed fields can still make a state that no match reaches."""
    seats, clocks = match.position.setup.seats, match.clocks
    times = [match.timer or 0, *((*clocks.left, clocks.increment) if clocks else ())]
    frames = list(filter(None, (match.agreed_photo, match.called_photo)))
    points = [*(match.call.spots if match.call else ()), *(xy for each in frames for xy in (each.size, *each.corners))]
    return (
        {*match.hints_for, *match.hinted, *match.uncoloured, *(clocks.paid if clocks else ())} <= {*seats}
        and (not clocks or len(clocks.left) == len(seats))
        and all(0 <= seconds <= MOST_SECONDS for seconds in times)
        and all(len(each.corners) == len(FRAME_CORNERS) and 0 <= each.revision < MOST_EVENTS for each in frames)
        and all(abs(value) < 1e6 for point in points for value in point)
        and (not match.provisional or match.position.outcome() is not None)
        and all(_is_a_call(call) for call in (match.call, match.upheld) if call)
        and (not match.upheld or match.upheld.kind is Kind.FOUL)
    )


def _is_a_call(call: Call) -> bool:
    offered = [choice.text for choice in call.choices]
    ruled = call.kind is not Kind.FOUL or offered[: len(Ruling)] == list(Ruling)
    return ruled and call.kind in CALLS and all(choice.then.kind in CALLS for choice in call.choices if choice.then)


def _seats(file: SavedGameFile, setup: Setup) -> list[Seat]:
    if len(file.names) != setup.players:
        raise damaged(f"it is for {setup.players} players but names {len(file.names)}")
    if file.clocks and len(file.clocks) != setup.players:
        raise damaged(f"it is for {setup.players} players but has {len(file.clocks)} clocks")
    if file.computers and (not set(file.computers) < set(setup.seats) or why_no_play(setup.game)):
        raise damaged("it gives Icewatch seats that it cannot play")
    return [Seat(name, COMPUTER.id if number in file.computers else None) for number, name in enumerate(file.names, 1)]


def _state(data: dict[str, Any], where: str, try_out: TryOut, last: bool) -> State:
    if sum(map(len, levels(data))) > _MOST_VALUES:
        raise TooLarge(f"In this saved game, {where} has more than the limit of {_MOST_VALUES:,} values.")
    try:
        return possible_state(data, lambda state: try_out(state, last))
    except Refused as problem:
        raise damaged(f"{where}: {str(problem).removesuffix('.')}") from None
