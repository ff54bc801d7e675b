"""What the camera read in a match, kept so that its owner can report a wrong verdict and anyone can replay it."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from referee.core.events import Event
from referee.core.state import MatchState, Start
from referee.errors import NoRoom, NotFound, StoreError
from referee.matches.rows import pack, unpack
from referee.storage.store import Store, encoded
from referee.tracking.tracker import Tracker
from rules import registry
from rules.actions import IllegalAction
from rules.errors import Refused
from rules.table import Table

_VERSION = 1
_MOST_KEPT = 3000
"""Of all matches together, at about 10 KB each. The oldest go first."""


@dataclass(frozen=True)
class KeptReading:
    """Its fields' names are a stored format."""

    position: str
    """The official one before it."""
    started: bool
    taps: tuple[str, ...]
    """Since the reading before."""
    table: Table
    mounted: bool
    said: tuple[str, ...]
    """The text of each event that it caused."""
    second: Table | None = None
    """Another camera's, of the same moment."""


@dataclass(frozen=True)
class _Line:
    version: Literal[1]
    body: KeptReading


def keep(
    store: Store,
    match: int,
    before: MatchState,
    since: int,
    table: Table,
    mounted: bool,
    said: Sequence[Event],
    second: Table | None = None,
) -> None:
    """`since` is the revision after the last reading. The game does not depend on this, so it gives way to all else."""
    taps = tuple(str(step.action) for step in before.recent.steps if step.told and step.revision > since)
    texts = tuple(event.text for event in said)
    reading = KeptReading(pack(before.position), before.start is not Start.AWAITED, taps, table, mounted, texts, second)
    if store.photos.room().keeps_turn_photos:
        with suppress(StoreError, NoRoom), store.database.transaction() as db:
            body = zlib.compress(encoded(reading, _VERSION).encode(), 1)
            newest = db.execute("INSERT INTO readings VALUES (NULL, ?, ?)", (match, body)).lastrowid or 0
            db.execute("DELETE FROM readings WHERE id <= ?", (newest - _MOST_KEPT,))


def report(store: Store, match: int) -> bytes:
    """A line of JSON for each reading, gzipped. It holds no picture and no player's name."""
    rows = store.database.rows("SELECT body FROM readings WHERE match = ? ORDER BY id", match)
    if not rows:
        raise NotFound("No readings of this game are kept: no camera watched it, or newer games have taken their room.")
    return gzip.compress(b"".join(zlib.decompress(body) + b"\n" for (body,) in rows), 4)


def replayed(file: bytes) -> Iterator[tuple[KeptReading, list[Event]]]:
    """Each reading of a report, with what today's tracker makes of it. An answer or a correction is taken as given."""
    try:
        lines = msgspec.json.Decoder(_Line).decode_lines(gzip.decompress(file))
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as problem:
        raise Refused(f"This is not a report of readings that this Icewatch can read: {problem}") from None
    tracker = None
    for reading in (line.body for line in lines):
        position = unpack(reading.position)
        tracker = tracker or Tracker(
            registry.find(position.setup.game), position.setup, position if reading.started else None
        )
        for text in reading.taps if tracker.state != position else ():
            with suppress(IllegalAction):
                tracker.tell(position.parse_action(text))
        if reading.started and tracker.state != position:
            tracker.restart(position, corrected=True)
        yield reading, tracker.see(reading.table, reading.mounted, second=reading.second)
