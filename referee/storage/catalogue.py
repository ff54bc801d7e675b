"""The library's index: a row for each match, scored table and saved table, with its note and who played."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from referee.errors import NotFound, StoreError
from referee.storage.database import Database
from referee.storage.members import Members
from rules.names import plain

MOST_NOTE = 2_000
"""In characters."""

_ROWS_A_WRITE = 200
_ACCENT = re.compile(r"[\u0300-\u036f]")
_COLUMNS = "items.id, kind, number, game, date, title, note, finished, rated, decided"


class ItemKind(StrEnum):
    MATCH = "match"
    SCORE = "score"
    TABLE = "table"


class ItemPlayer(NamedTuple):
    role: str
    """A seat's number, or a colour."""
    member: int | None = None
    won: bool = False
    points: int | None = None
    name: str = ""
    """The member's. It is filled in as the row is read."""


@dataclass(frozen=True, kw_only=True)
class Summary:
    game: str = ""
    date: str = ""
    title: str = ""
    finished: bool = False
    """Whether it has a result that counts."""
    rated: bool = False
    players: Sequence[ItemPlayer] = ()


@dataclass(frozen=True, kw_only=True)
class CatalogueItem(Summary):
    id: int
    kind: ItemKind
    number: int
    """Among its kind."""
    note: str
    decided: int
    """Orders results by when they came to count."""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    words: str = ""
    """Each must be in a name, the game, the date, the title or the note, whatever its case and accents."""
    kind: ItemKind | None = None
    game: str = ""
    member: int | None = None
    since: str = ""
    until: str = ""


class Catalogue:
    """A move only marks its match's row as stale, in the same transaction. Readers `refresh` first."""

    def __init__(self, database: Database, members: Members) -> None:
        self._database, self._members = database, members

    # Writing.

    def add(self, kind: ItemKind, number: int, listed: bool = True) -> None:
        query = "INSERT INTO items (kind, number, listed, touched) VALUES (?, ?, ?, ?)"
        self._database.rows(query, kind, number, listed, self.counter() + 1)

    def counter(self) -> int:
        """It rises with every change to any item."""
        return self._database.rows("SELECT ifnull(max(touched), 0) FROM items")[0][0]

    def touch(self, kind: ItemKind, number: int, decided: bool = False) -> None:
        query = """
            UPDATE items SET touched = ?1, stale = 1, decided = CASE WHEN ?2 THEN ?1 ELSE decided END
            WHERE kind = ?3 AND number = ?4
        """
        self._database.rows(query, self.counter() + 1, decided, kind, number)

    def outdate(self, kind: ItemKind, number: int | None = None) -> None:
        """One, or all of a kind."""
        which, values = ("", ()) if number is None else (" AND number = ?", (number,))
        self._database.rows(f"UPDATE items SET stale = 1 WHERE kind = ?{which}", kind, *values)

    def set_listed(self, kind: ItemKind, number: int, listed: bool) -> None:
        self._database.rows("UPDATE items SET listed = ? WHERE kind = ? AND number = ?", listed, kind, number)

    def remove(self, kind: ItemKind, number: int) -> None:
        with self._database.transaction(making_room=True) as db:
            db.execute("DELETE FROM items WHERE kind = ? AND number = ?", (kind, number))
            self._members.forget_unused()

    def refresh(self, kind: ItemKind, summarise: Callable[[int], Summary]) -> None:
        """A batch at a time, so that play goes on. On a full disk the rows stay as they were."""
        query = "SELECT number FROM items INDEXED BY stale_items WHERE stale AND listed AND kind = ? LIMIT ?"
        with suppress(StoreError):
            while numbers := self._database.rows(query, kind, _ROWS_A_WRITE):
                with self._database.transaction():
                    for (number,) in numbers:
                        self.describe(kind, number, summarise(number))

    def describe(self, kind: ItemKind, number: int, summary: Summary) -> None:
        values = summary.game, summary.date, summary.title, summary.finished, summary.rated
        with self._database.transaction() as db:
            if not (item := self.id_of(kind, number)):
                return
            query = "UPDATE items SET game = ?, date = ?, title = ?, finished = ?, rated = ?, stale = 0 WHERE id = ?"
            db.execute(query, (*values, item))
            db.execute("DELETE FROM item_players WHERE item = ?", (item,))
            rows = [(item, place, *player[:4]) for place, player in enumerate(summary.players)]
            db.executemany("INSERT INTO item_players VALUES (?, ?, ?, ?, ?, ?)", rows)
            self._index(item)

    def set_note(self, item: int, note: str) -> None:
        with self._database.transaction() as db:
            db.execute("UPDATE items SET note = ? WHERE id = ?", (note, item))
            self._index(item)

    def set_imported(self, match: int, fingerprint: str, note: str) -> None:
        query = "UPDATE items SET fingerprint = ?, note = ? WHERE kind = ? AND number = ?"
        self._database.rows(query, fingerprint, note, ItemKind.MATCH, match)

    def renamed(self, member: int) -> None:
        for (item,) in self._database.rows("SELECT item FROM item_players WHERE member = ?", member):
            self._index(item)

    def _index(self, item: int) -> None:
        (found,) = self._items("items.id = ?", item)
        words = [found.game, found.date, found.title, found.note, *(player.name for player in found.players)]
        self._database.rows("UPDATE items SET words = ? WHERE id = ?", _folded(" ".join(words)), item)

    # Reading.

    def id_of(self, kind: ItemKind, number: int) -> int | None:
        rows = self._database.rows("SELECT id FROM items WHERE kind = ? AND number = ?", kind, number)
        return rows[0][0] if rows else None

    def item(self, item: int) -> CatalogueItem:
        for found in self._items("listed AND items.id = ?", item):
            return found
        raise NotFound(f"The library has no item number {item}.")

    def of(self, kind: ItemKind, number: int) -> CatalogueItem | None:
        return next(iter(self._items("listed AND kind = ? AND number = ?", kind, number)), None)

    def imported_as(self, fingerprint: str) -> int | None:
        """The match, unless it has been deleted."""
        rows = self._database.rows("SELECT number FROM items WHERE fingerprint = ? AND listed", fingerprint)
        return rows[0][0] if rows else None

    def search(self, wanted: Wanted, count: int, skip: int = 0) -> list[CatalogueItem]:
        """Those changed most lately come first."""
        condition, values = _condition(wanted)
        # This index holds every column that is asked about, in order, so a search reads nothing else.
        found = f"SELECT id FROM items INDEXED BY items_in_order WHERE {condition} ORDER BY touched DESC"
        return self._items(f"items.id IN ({found} LIMIT ? OFFSET ?)", *values, count, skip)

    def finished(self, wanted: Wanted) -> list[CatalogueItem]:
        condition, values = _condition(wanted)
        return self._items(f"items.id IN (SELECT id FROM items WHERE finished AND {condition})", *values)

    def have_met(self, one: int, other: int) -> bool:
        query = "SELECT 1 FROM item_players a JOIN item_players b USING (item) WHERE a.member = ? AND b.member = ?"
        return bool(self._database.rows(query, one, other))

    def _items(self, condition: str, *values: object) -> list[CatalogueItem]:
        query = f"""
            SELECT {_COLUMNS}, role, member, won, points, ifnull(name, '') FROM items
            LEFT JOIN item_players ON item = items.id LEFT JOIN members ON members.id = member
            WHERE {condition} ORDER BY touched DESC, items.id DESC, place
        """
        items = []
        for head, rows in groupby(self._database.rows(query, *values), lambda row: row[:-5]):
            item, kind, number, game, date, title, note, finished, rated, decided = head
            players = [ItemPlayer(row[-5], row[-4], bool(row[-3]), *row[-2:]) for row in rows if row[-5] is not None]
            kind, finished, rated = ItemKind(kind), bool(finished), bool(rated)
            summary = {"game": game, "date": date, "title": title, "finished": finished, "rated": rated}
            items.append(
                CatalogueItem(id=item, kind=kind, number=number, note=note, decided=decided, players=players, **summary)
            )
        return items


def _condition(wanted: Wanted) -> tuple[str, list[object]]:
    tests = [
        ("kind = ?", wanted.kind),
        ("game = ?", wanted.game),
        ("date >= ?", wanted.since),
        ("date BETWEEN '0' AND ?", wanted.until),
        ("id IN (SELECT item FROM item_players WHERE member = ?)", wanted.member),
        *(("instr(words, ?)", word) for word in map(plain, _folded(wanted.words).split())),
    ]
    used = [(test, value) for test, value in tests if value]
    return " AND ".join(["listed", *(test for test, _ in used)]), [value for _, value in used]


def _folded(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
