"""Everything that outlives a restart, in one SQLite file. Order comes from counters: an offline Pi has no clock."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

PHOTO_BUDGET_BYTES = 1_000_000_000

_FIRST_SCHEMA = """
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL, date TEXT NOT NULL, touched INTEGER NOT NULL
);
CREATE INDEX matches_by_touch ON matches (touched);
CREATE TABLE events (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, revision INTEGER NOT NULL,
    kind TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, undo_to INTEGER, photo INTEGER, detail TEXT NOT NULL,
    PRIMARY KEY (match, revision)
);
CREATE TABLE seats (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE, seat INTEGER NOT NULL,
    name TEXT NOT NULL, holder TEXT, PRIMARY KEY (match, seat)
);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    kept INTEGER NOT NULL, bytes INTEGER NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX photos_by_age ON photos (kept, id, bytes);
CREATE INDEX photos_by_match ON photos (match);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_MIGRATIONS = (
    _FIRST_SCHEMA,
    """
CREATE TABLE keepsakes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, body TEXT NOT NULL, jpeg BLOB NOT NULL
);
CREATE INDEX keepsakes_by_kind ON keepsakes (kind, id);
""",
)
"""Each leads from one version of the format to the next. Add to them, and never change one."""
VERSION = len(_MIGRATIONS)
_EVENT = "revision, kind, text, state, undo_to, photo, detail"


class StoreError(OSError):
    """The file could not be read or written. What it held before is untouched."""


@dataclass(frozen=True)
class Event:
    """One line of a match's log. It carries the state it left, so the last one alone resumes the match."""

    revision: int
    kind: str
    text: str
    state: str
    undo_to: int | None = None
    """The revision that an undo returns to from here."""
    photo: int | None = None
    detail: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Seat:
    name: str
    holder: str | None = None
    """The guest who alone may act for it, or a computer player. Anyone at the table may play an open seat."""


@dataclass(frozen=True)
class Entry:
    """A match as the library lists it."""

    id: int
    game: str
    date: str
    seats: tuple[Seat, ...]
    last: Event


class Store:
    """Safe to share between threads. A write is on the disk when its call returns."""

    def __init__(self, folder: Path, photo_budget: int = PHOTO_BUDGET_BYTES) -> None:
        self.path = folder / "icewatch.sqlite"
        self._photo_budget = photo_budget
        self._lock = threading.RLock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(self.path, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"Games cannot be kept in {folder}: {error}.") from error
        with self._transaction() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise StoreError(f"{self.path} was written by a newer Icewatch (format {version}). Upgrade to open it.")
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            for number, migration in enumerate(_MIGRATIONS[version:], version + 1):
                db.executescript(f"BEGIN; {migration} PRAGMA user_version = {number}; COMMIT;")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.Error as error:
            raise StoreError(f"{self.path} cannot be used: {error}. Nothing in it was changed.") from error

    def create(
        self,
        game: str,
        date: str,
        seats: Sequence[Seat],
        events: Sequence[Event],
        photos: Mapping[int, bytes] | None = None,
    ) -> int:
        """Store a whole match or none of it. `photos` are by revision, and the last is kept for good."""
        with self._transaction() as db:
            match = db.execute("INSERT INTO matches (game, date, touched) VALUES (?, ?, 0)", (game, date)).lastrowid
            assert match is not None
            rows = [(match, number, seat.name, seat.holder) for number, seat in enumerate(seats, 1)]
            db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", rows)
            last = max(photos or [0])
            stored = {at: self._add_photo(db, jpeg, match, at == last) for at, jpeg in (photos or {}).items()}
            _append(db, match, [replace(event, photo=stored.get(event.revision)) for event in events])
        return match

    def append(self, match: int, event: Event) -> None:
        with self._transaction() as db:
            _append(db, match, [event])

    def seat(self, match: int, number: int, seat: Seat) -> None:
        with self._transaction() as db:
            db.execute("REPLACE INTO seats VALUES (?, ?, ?, ?)", (match, number, seat.name, seat.holder))

    def delete(self, match: int) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM matches WHERE id = ?", (match,))

    def entry(self, match: int) -> Entry | None:
        return next(iter(self._entries("WHERE id = ?", match)), None)

    def entries(self, count: int, skip: int = 0) -> list[Entry]:
        """The matches played most lately come first."""
        return self._entries("ORDER BY touched DESC LIMIT ? OFFSET ?", count, skip)

    def _entries(self, clause: str, *values: int) -> list[Entry]:
        with self._lock:
            rows = self._rows(f"SELECT id, game, date FROM matches {clause}", *values)
            return [
                Entry(match, game, date, self._seats(match), self.events(match, 1)[0]) for match, game, date in rows
            ]

    def _seats(self, match: int) -> tuple[Seat, ...]:
        rows = self._rows("SELECT name, holder FROM seats WHERE match = ? ORDER BY seat", match)
        return tuple(Seat(*row) for row in rows)

    def event(self, match: int, revision: int) -> Event | None:
        rows = self._rows(f"SELECT {_EVENT} FROM events WHERE match = ? AND revision = ?", match, revision)
        return _event(rows[0]) if rows else None

    def events(self, match: int, last: int = -1) -> list[Event]:
        """The whole log in order, or only its `last` few events."""
        rows = self._rows(f"SELECT {_EVENT} FROM events WHERE match = ? ORDER BY revision DESC LIMIT ?", match, last)
        return [_event(row) for row in reversed(rows)]

    def add_photo(self, jpeg: bytes, match: int, kept: bool = False) -> int:
        """Past the budget the oldest photos go, but never one that is `kept`, nor this one."""
        with self._transaction() as db:
            return self._add_photo(db, jpeg, match, kept)

    def _add_photo(self, db: sqlite3.Connection, jpeg: bytes, match: int, kept: bool) -> int:
        (spent,) = db.execute("SELECT total(bytes) FROM photos").fetchone()
        excess = spent + len(jpeg) - self._photo_budget
        while excess > 0 and (old := db.execute("SELECT id, bytes FROM photos WHERE kept = 0 ORDER BY id").fetchone()):
            db.execute("DELETE FROM photos WHERE id = ?", old[:1])
            excess -= old[1]
        photo = db.execute("INSERT INTO photos VALUES (NULL, ?, ?, ?, ?)", (match, kept, len(jpeg), jpeg)).lastrowid
        assert photo is not None
        return photo

    def photo(self, match: int, photo: int) -> bytes | None:
        rows = self._rows("SELECT jpeg FROM photos WHERE id = ? AND match = ?", photo, match)
        return rows[0][0] if rows else None

    def note(self, key: str) -> Any:
        """A small value kept by name, such as the table's code. None if it was never set."""
        rows = self._rows("SELECT value FROM notes WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, key: str, value: Any) -> None:
        with self._transaction() as db:
            db.execute("REPLACE INTO notes VALUES (?, ?)", (key, json.dumps(value)))

    def versioned_note(self, key: str, version: int) -> dict[str, Any]:
        """A note that holds its own format's `version`. Empty if it was never set."""
        note = self.note(key) or {}
        if note.get("version", version) != version:
            raise StoreError(f"{self.path} holds {key} in format {note['version']}, from a newer Icewatch. Upgrade.")
        return note

    def keep(self, kind: str, body: Any, jpeg: bytes, most: int = -1) -> int:
        """A photo with some JSON, that belongs to no match. Past `most` of its kind, the oldest go."""
        with self._transaction() as db:
            number = db.execute(
                "INSERT INTO keepsakes VALUES (NULL, ?, ?, ?)", (kind, json.dumps(body), jpeg)
            ).lastrowid
            newest = "SELECT id FROM keepsakes WHERE kind = ? ORDER BY id DESC LIMIT ?"
            db.execute(f"DELETE FROM keepsakes WHERE kind = ? AND id NOT IN ({newest})", (kind, kind, most))
        assert number is not None
        return number

    def keepsakes(self, kind: str) -> list[tuple[int, Any]]:
        """Newest first."""
        rows = self._rows("SELECT id, body FROM keepsakes WHERE kind = ? ORDER BY id DESC", kind)
        return [(number, json.loads(body)) for number, body in rows]

    def keepsake(self, kind: str, number: int) -> tuple[Any, bytes] | None:
        rows = self._rows("SELECT body, jpeg FROM keepsakes WHERE kind = ? AND id = ?", kind, number)
        return (json.loads(rows[0][0]), rows[0][1]) if rows else None

    def amend(self, kind: str, number: int, body: Any) -> None:
        self._rows("UPDATE keepsakes SET body = ? WHERE kind = ? AND id = ?", json.dumps(body), kind, number)

    def discard(self, kind: str, number: int) -> bool:
        with self._transaction() as db:
            return bool(db.execute("DELETE FROM keepsakes WHERE kind = ? AND id = ?", (kind, number)).rowcount)

    def _rows(self, query: str, *values: int | str) -> list[Any]:
        with self._transaction() as db:
            return db.execute(query, values).fetchall()


def _append(db: sqlite3.Connection, match: int, events: Sequence[Event]) -> None:
    rows = [(match, e.revision, e.kind, e.text, e.state, e.undo_to, e.photo, json.dumps(e.detail)) for e in events]
    db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    db.execute("UPDATE matches SET touched = (SELECT max(touched) + 1 FROM matches) WHERE id = ?", (match,))


def _event(row: Sequence[Any]) -> Event:
    revision, kind, text, state, undo_to, photo, detail = row
    return Event(revision, kind, text, state, undo_to, photo, json.loads(detail))
