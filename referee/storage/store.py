"""Everything that outlives a restart, in one SQLite file. Order comes from counters: an offline Pi has no clock."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from referee.errors import StoreError
from referee.people import Seat
from referee.storage.catalogue import Catalogue, ItemKind
from referee.storage.database import Database
from referee.storage.members import Members
from referee.storage.photo_store import BUDGET_BYTES, PhotoStore

# An event forgets a photo that has been deleted.
_EVENT = "revision, kind, text, state, undo_to, (SELECT id FROM photos WHERE id = photo), detail"
_DECIDING = ("end", "confirmed")


Stored = TypeVar("Stored")


class _Versioned(msgspec.Struct):
    version: int
    body: msgspec.Raw


class Status(StrEnum):
    LISTED = "listed"
    BINNED = "binned"
    IMPORTING = "importing"


@dataclass(frozen=True)
class EventRow:
    """One line of a match's log. It carries the position that it left, so nothing is ever replayed."""

    revision: int
    kind: str
    text: str
    state: str
    undo_to: int | None = None
    """The revision that an undo returns to from here."""
    photo: int | None = None
    detail: Mapping[str, Any] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return len(self.text) + len(self.state) + len(json.dumps(self.detail))


@dataclass(frozen=True)
class Entry:
    """A match as the library lists it."""

    id: int
    game: str
    date: str
    seats: tuple[Seat, ...]
    last: EventRow
    state: dict[str, Any] | None
    """What stands beside the position, such as a foul. None until a match of format 3 or less is played on."""


class Store:
    """Safe to share between threads. A write is on the disk when its call returns."""

    def __init__(self, folder: Path, photo_budget: int = BUDGET_BYTES) -> None:
        self.database = Database(folder)
        self.photos = PhotoStore(self.database, photo_budget)
        self.members = Members(self.database)
        self.catalogue = Catalogue(self.database, self.members)
        with suppress(StoreError):  # What an interrupted import left is never seen, so it can wait.
            self._purge(Status.IMPORTING)

    def close(self) -> None:
        self.database.close()

    def create(
        self, game: str, date: str, seats: Sequence[Seat], events: Sequence[EventRow], state: Mapping[str, Any]
    ) -> int:
        """Store a whole match or none of it."""
        with self.database.transaction() as db:
            match = _create(db, game, date, seats, Status.LISTED)
            self.catalogue.add(ItemKind.MATCH, match)
            self.append(match, *events)
            self.set_state(match, state)
        return match

    @contextmanager
    def importing(self, game: str, date: str, seats: Sequence[Seat]) -> Iterator[int]:
        """A match too large for one transaction. It is listed once the block has filled it, or else never."""
        with self.database.transaction() as db:
            match = _create(db, game, date, seats, Status.IMPORTING)
            self.catalogue.add(ItemKind.MATCH, match, listed=False)
        try:
            yield match
            self.move(match, Status.IMPORTING, Status.LISTED)
        except Exception:
            self._purge(Status.IMPORTING, match)
            raise

    def append(self, match: int, *events: EventRow) -> None:
        with self.database.transaction() as db:
            _append(db, match, events)
            self.catalogue.touch(ItemKind.MATCH, match, any(event.kind in _DECIDING for event in events))

    def set_state(self, match: int, state: Mapping[str, Any]) -> None:
        self.database.rows("UPDATE matches SET state = ? WHERE id = ?", json.dumps(state, separators=(",", ":")), match)

    def seat(self, match: int, number: int, seat: Seat) -> None:
        with self.database.transaction() as db:
            db.execute("REPLACE INTO seats VALUES (?, ?, ?, ?)", (match, number, seat.name, seat.holder))
            self.catalogue.outdate(ItemKind.MATCH, match)

    def rename_seats(self, renamed: Callable[[Seat], Seat]) -> None:
        """In every match, those in the bin too."""
        with self.database.transaction() as db:
            for match, number, name, holder in db.execute("SELECT match, seat, name, holder FROM seats").fetchall():
                if (seat := renamed(Seat(name, holder))).name != name:
                    self.seat(match, number, seat)

    def move(self, match: int, old: Status, new: Status) -> bool:
        """Whether there was such a match to move."""
        with self.database.transaction(making_room=new is Status.BINNED) as db:
            query = "UPDATE matches SET status = ? WHERE id = ? AND status = ?"
            if moved := bool(db.execute(query, (new, match, old)).rowcount):
                self.catalogue.set_listed(ItemKind.MATCH, match, new is Status.LISTED)
            return moved

    def empty_bin(self) -> None:
        self._purge(Status.BINNED)

    def _purge(self, status: Status, only: int | None = None) -> None:
        doomed = self.database.rows("SELECT id FROM matches WHERE status = ? AND id = ifnull(?, id)", status, only)
        for (match,) in doomed:
            with self.database.transaction(making_room=True) as db:
                if db.execute("DELETE FROM matches WHERE id = ? AND status = ?", (match, status)).rowcount:
                    db.execute("DELETE FROM notes WHERE key GLOB ?", (f"*:{match}",))
                    self.catalogue.remove(ItemKind.MATCH, match)
        if doomed:
            self.photos.shrink()

    def entry(self, match: int) -> Entry | None:
        return next(iter(self._entries(Status.LISTED, "AND id = ?", match)), None)

    def entries(self, count: int, skip: int = 0, status: Status = Status.LISTED) -> list[Entry]:
        """The matches played most lately come first."""
        return self._entries(status, "ORDER BY touched DESC LIMIT ? OFFSET ?", count, skip)

    def newest(self) -> int:
        """The highest id that a match has."""
        return self.database.rows("SELECT ifnull(max(id), 0) FROM matches")[0][0]

    def _entries(self, status: Status, clause: str, *values: int) -> list[Entry]:
        with self.database.lock:
            query = f"SELECT id, game, date, state FROM matches WHERE status = ? {clause}"
            return [
                Entry(match, game, date, self._seats(match), self.events(match, 1)[0], state and json.loads(state))
                for match, game, date, state in self.database.rows(query, status, *values)
            ]

    def _seats(self, match: int) -> tuple[Seat, ...]:
        rows = self.database.rows("SELECT name, holder FROM seats WHERE match = ? ORDER BY seat", match)
        return tuple(Seat(*row) for row in rows)

    def names_by_holder(self) -> dict[str, list[str]]:
        """The names that each guest has sat under, newest first."""
        query = "SELECT holder, name FROM seats WHERE holder NOT NULL AND name != '' GROUP BY 1, 2 ORDER BY -max(match)"
        names: dict[str, list[str]] = {}
        for holder, name in self.database.rows(query):
            names.setdefault(holder, []).append(name)
        return names

    def event(self, match: int, revision: int) -> EventRow | None:
        rows = self.database.rows(f"SELECT {_EVENT} FROM events WHERE match = ? AND revision = ?", match, revision)
        return _event(rows[0]) if rows else None

    def events(self, match: int, last: int = -1) -> list[EventRow]:
        """The whole log in order, or only its `last` few events."""
        query = f"SELECT {_EVENT} FROM events WHERE match = ? ORDER BY revision DESC LIMIT ?"
        return [_event(row) for row in reversed(self.database.rows(query, match, last))]

    def log_bytes(self) -> dict[int, int]:
        """By match. Each is read by itself, so that play goes on."""
        query = "SELECT ifnull(sum(length(text) + length(state) + length(detail)), 0) FROM events WHERE match = ?"
        matches = self.database.rows("SELECT id FROM matches")
        return {match: self.database.rows(query, match)[0][0] for (match,) in matches}

    def was_pictured(self, match: int) -> bool:
        query = "SELECT 1 FROM events WHERE match = ? AND (photo NOT NULL OR detail GLOB '*photo_not_kept*') LIMIT 1"
        return bool(self.database.rows(query, match))

    def decoded(self, text: str, kind: type[Stored], version: int, what: str) -> Stored:
        """The dataclass that `encoded` wrote."""
        if (found := msgspec.json.decode(text, type=_Versioned)).version != version:
            raise StoreError(
                f"{self.database.path} holds {what} in format {found.version}, from a newer Icewatch. Upgrade."
            )
        return msgspec.json.decode(found.body, type=kind)

    def note(self, key: str) -> Any:
        """A small value kept by name, or None. One whose name ends in `:` and a match's id goes with that match."""
        rows = self.database.rows("SELECT value FROM notes WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, key: str, value: Any) -> None:
        self.database.rows("REPLACE INTO notes VALUES (?, ?)", key, json.dumps(value))

    def versioned_note(self, key: str, version: int) -> dict[str, Any]:
        """A note that holds its own format's `version`. Empty if it was never set."""
        note = self.note(key) or {}
        if note.get("version", version) != version:
            raise StoreError(
                f"{self.database.path} holds {key} in format {note['version']}, from a newer Icewatch. Upgrade."
            )
        return note


def encoded(value: object, version: int) -> str:
    """A dataclass as JSON, under its format's version. Its fields' names are that format."""
    # What a camera read holds NumPy's numbers.
    return msgspec.json.encode({"version": version, "body": value}, enc_hook=lambda number: number.tolist()).decode()


def _create(db: sqlite3.Connection, game: str, date: str, seats: Sequence[Seat], status: Status) -> int:
    match = db.execute("INSERT INTO matches VALUES (NULL, ?, ?, 0, ?, NULL)", (game, date, status)).lastrowid
    assert match is not None
    rows = [(match, number, seat.name, seat.holder) for number, seat in enumerate(seats, 1)]
    db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", rows)
    return match


def _append(db: sqlite3.Connection, match: int, events: Sequence[EventRow]) -> None:
    rows = [(match, e.revision, e.kind, e.text, e.state, e.undo_to, e.photo, json.dumps(e.detail)) for e in events]
    db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    db.execute("UPDATE matches SET touched = (SELECT max(touched) + 1 FROM matches) WHERE id = ?", (match,))


def _event(row: Sequence[Any]) -> EventRow:
    revision, kind, text, state, undo_to, photo, detail = row
    return EventRow(revision, kind, text, state, undo_to, photo, json.loads(detail))
