"""The table's two codes, and who has joined with them."""

import json
import secrets
import sqlite3
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from referee.errors import Forbidden, NotFound
from referee.people import Person
from referee.storage.data_folder import DATABASE, make_private
from referee.storage.store import Store

MOST_GUESTS = 1000

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # Without vowels a code spells no word.
_CODES = {"table": ("code", 5), "host": ("host-code", 8)}
"""The note that holds each, and its length."""


class Codes(NamedTuple):
    table: str
    host: str


@dataclass(frozen=True)
class Guest:
    id: str
    host: bool
    number: int = 0
    """In the order of joining. A script that sends the host's code with each request has none."""

    @property
    def person(self) -> Person:
        return Person(self.id, "The host" if self.host else f"Guest {self.number}", self.host)

    def must_be_host(self, to: str) -> None:
        if not self.host:
            raise Forbidden(f"Only the host can {to}. Enter the host's code on the front page to become one.")


class GuestList:
    """It is read from memory, so that a long write never holds up the check on a request."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self.codes = Codes(*(store.note(note) or self._new_code(which) for which, (note, _) in _CODES.items()))
        self._load()

    def get(self, guest: str) -> Guest | None:
        return self._guests.get(guest)

    def all(self) -> list[Guest]:
        return list(self._guests.values())

    def admit(self, guest: str, host: bool) -> Guest:
        """The table's code never demotes. The host's always gets in, since it is a host who can make room."""
        with self._lock:
            known = self.get(guest)
            if not (known or host) and len(self._guests) >= MOST_GUESTS:
                raise Forbidden(f"This table has its limit of {MOST_GUESTS:,} guests. Ask the host to remove some.")
            if not known or (host and not known.host):
                query = "INSERT INTO guests (id, host) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET host = 1"
                self._write(query, guest, host, by_host=host)
            return self._guests[guest]

    def set_host(self, number: int, host: bool) -> None:
        with self._lock:
            self._write("UPDATE guests SET host = ? WHERE number = ?", host, self._known(number))

    def remove(self, number: int) -> None:
        with self._lock:
            self._write("DELETE FROM guests WHERE number = ?", self._known(number))

    def remove_all_but_hosts(self) -> None:
        with self._lock:
            self._write("DELETE FROM guests WHERE NOT host")

    def change_code(self, which: str) -> None:
        with self._lock:
            self.codes = self.codes._replace(**{which: self._new_code(which)})

    def _known(self, number: int) -> int:
        if all(guest.number != number for guest in self.all()):
            raise NotFound(f"There is no guest number {number}.")
        return number

    def _new_code(self, which: str) -> str:
        note, length = _CODES[which]
        code = "".join(secrets.choice(_LETTERS) for _ in range(length))
        with self._store.database.transaction(making_room=True):
            self._store.set_note(note, code)
        return code

    def _write(self, query: str, *values: object, by_host: bool = True) -> None:
        with self._store.database.transaction(making_room=by_host) as db:
            db.execute(query, values)
        self._load()

    def _load(self) -> None:
        rows = self._store.database.rows("SELECT id, host, number FROM guests ORDER BY number")
        self._guests = {guest: Guest(guest, bool(host), number) for guest, host, number in rows}


def codes_in(folder: Path) -> Codes:
    """A server of any release may be running on the folder, so codes that exist are read and nothing is migrated."""
    if (folder / DATABASE).is_file():
        make_private(folder)
        with suppress(sqlite3.Error, KeyError), closing(sqlite3.connect(folder / DATABASE)) as db:
            notes = dict(db.execute("SELECT key, value FROM notes WHERE key GLOB '*code'"))
            return Codes(*(json.loads(notes[note]) for note, _ in _CODES.values()))
    with closing(Store(folder)) as store:
        return GuestList(store).codes
