"""A match as one file, to keep or to carry to another Icewatch. Its photos pass through memory one at a time."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from referee.errors import TooLarge
from referee.hints import why_no_play
from referee.limits import levels
from referee.matches.clocks import set_clocks
from referee.matches.library import Library
from referee.matches.match import Match
from referee.matches.moment import COMPUTER, LogKind, pack, unpack
from referee.matches.saved_game_parser import FORMAT, VERSION, SavedGameFile, damaged
from referee.storage.store import LogEvent, Seat, Store
from rules import registry
from rules.names import plain
from rules.options import Setup
from rules.state import State
from vision.photos import as_stored

TryOut = Callable[[State, bool], object]
"""Does with a state what a page will, and raises if it cannot. It is told whether play goes on from that state."""

_EVENTS_A_PIECE = 100
_BYTES_A_WRITE = 500_000
"""A write holds up every game, and for a moment takes twice its size on the disk."""
# The largest position of the 25 games has some 600 values and 90 pieces.
_MOST_VALUES = 3_000
_MOST_PIECES = 500


def export_match(store: Store, match: Match, clocks: Sequence[float] | None = None) -> Iterator[bytes]:
    """The file, in pieces, of the match as it stands at this call. `clocks` is each seat's seconds."""
    with match.lock:
        events, seats = store.events(match.id), match.now.seats
    keys = {photo: str(n) for n, photo in enumerate(dict.fromkeys(e.photo for e in events if e.photo), 1)}
    head = {
        "format": FORMAT,
        "version": VERSION,
        "game": match.game.id,
        "date": plain(match.date),
        "names": [plain(seat.name) for seat in seats],
        "computers": [number for number, seat in enumerate(seats, 1) if seat.holder == COMPUTER],
        "clocks": clocks,
    }

    def pieces() -> Iterator[bytes]:
        yield _json(head).removesuffix(b"}") + b',"events":['
        batches = (events[start : start + _EVENTS_A_PIECE] for start in range(0, len(events), _EVENTS_A_PIECE))
        yield from _with_commas(b",".join(_json(_exported(event, keys)) for event in batch) for batch in batches)
        yield b'],"photos":{'
        jpegs = ((key, store.photos.get(match.id, photo)) for photo, key in keys.items())
        yield from _with_commas(b'%s:"%s"' % (_json(key), base64.b64encode(jpeg)) for key, jpeg in jpegs if jpeg)
        yield b"}}"

    return pieces()


def _exported(event: LogEvent, keys: Mapping[int, str]) -> dict[str, Any]:
    fields = asdict(event)
    fields |= fields.pop("detail") | {"state": json.loads(event.state), "photo": event.photo and keys[event.photo]}
    fields["choices"] = [choice | {"state": json.loads(choice["state"])} for choice in fields.get("choices", [])]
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
    """The whole file is checked before anything is stored. People's seats are open, whoever held them."""
    store, file = library.store, SavedGameFile(data)
    events, keys = _events(file, try_out)
    setup = unpack(events[0].state).setup
    seats = _seats(file, setup)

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
    pauses = {key for event, key in zip(events, keys, strict=True) if event.kind == LogKind.PAUSE}
    with store.importing(setup.game, file.date, seats) as number:
        stored = {key: store.photos.add(photo(key), number, key in pauses, asked=True) for key in used}
        events = [replace(event, photo=stored.get(key or "")) for event, key in zip(events, keys, strict=True)]
        step = max(1, _BYTES_A_WRITE // max(event_sizes))
        for start in range(0, len(events), step):
            store.append(number, *events[start : start + step])
        if file.clocks:
            set_clocks(store, number, file.clocks)
    return library.match(number)


def _events(file: SavedGameFile, try_out: TryOut) -> tuple[list[LogEvent], list[str | None]]:
    """With the key of each one's photo."""
    events, keys, games = [], [], set()

    def packed(stored: dict[str, Any], last: bool = False) -> str:
        state = _state(stored, try_out, last)
        games.add((state.setup.game, state.setup.players))
        if len(games) > 1:
            raise damaged("it mixes positions from different games")
        return pack(state)

    for revision, detail in enumerate(file.events()):
        kind, text, state, undo_to, key = (detail.pop(name) for name in ("kind", "text", "state", "undo_to", "photo"))
        if undo_to is not None and not 0 <= undo_to < revision:
            raise damaged(f"event {revision} follows one that does not come before it")
        detail["choices"] = [choice | {"state": packed(choice["state"])} for choice in detail["choices"]]
        events.append(LogEvent(revision, kind, text, packed(state, revision == file.length - 1), undo_to, None, detail))
        keys.append(key)
    return events, keys


def _seats(file: SavedGameFile, setup: Setup) -> list[Seat]:
    if len(file.names) != setup.players:
        raise damaged(f"it is for {setup.players} players but names {len(file.names)}")
    if file.clocks and len(file.clocks) != setup.players:
        raise damaged(f"it is for {setup.players} players but has {len(file.clocks)} clocks")
    if file.computers and (not set(file.computers) < set(setup.seats) or why_no_play(setup.game)):
        raise damaged("it gives Icewatch seats that it cannot play")
    return [Seat(name, COMPUTER if number in file.computers else None) for number, name in enumerate(file.names, 1)]


def _state(stored: dict[str, Any], try_out: TryOut, last: bool) -> State:
    if sum(map(len, levels(stored))) > _MOST_VALUES:
        raise TooLarge(f"A position in this saved game has more than the limit of {_MOST_VALUES:,} values.")
    state = registry.restore(stored)
    setup = state.setup
    registry.find(setup.game).setup(setup.players, dict(setup.options), first=setup.first)
    try:
        state.outcome(), state.actors(), state.position(), state.scores()
        sound = state.turn in (0, *setup.seats) and state.layout().pieces().total() <= _MOST_PIECES
        if sound:
            try_out(state, last)
    except Exception:  # Well-formed fields can still make a position that no game reaches.
        sound = False
    if not sound:
        raise damaged("it holds a position that makes no sense")
    return state
