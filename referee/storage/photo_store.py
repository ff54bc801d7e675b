"""Stored photos, and the room that is left for more. Nothing here deletes one unless it is asked to."""

import json
import shutil
from collections.abc import Iterable
from typing import Any, NamedTuple

from referee.errors import NoRoom
from referee.storage.database import DISK_FULL, Database

BUDGET_BYTES = 1_000_000_000
_DISK_FOR_LOGS_BYTES = 200_000_000
_WARNING_BYTES = 250_000_000
_SET_ASIDE_BYTES = 20_000_000


class Room(NamedTuple):
    """In bytes."""

    budget: int
    used: int
    disk: int
    """What is free on the disk, less what is kept for the logs of games in play."""

    @property
    def left(self) -> int:
        return max(0, min(self.budget - self.used, self.disk))

    @property
    def keeps_turn_photos(self) -> bool:
        """The last of the room is set aside for photos that somebody asks to keep."""
        return self.left >= min(self.budget // 10, _SET_ASIDE_BYTES)

    @property
    def low(self) -> bool:
        return self.left < min(self.budget // 4, _WARNING_BYTES)

    @property
    def limit(self) -> str:
        return "the photo budget" if self.left >= self.budget - self.used else "the disk"

    def check(self, photos: int, what: str, log: int = 0) -> None:
        for size, left, limit in ((photos, self.left, self.limit), (photos + log, self.disk, "the disk")):
            if size > left:
                raise NoRoom(
                    f"There is no room for {what}: that takes {megabytes(size)}, and {limit} has "
                    f"{megabytes(left)} left. The host can make room under Storage."
                )


class Usage(NamedTuple):
    photos: int = 0
    bytes: int = 0
    turn_bytes: int = 0
    """Of all but the photos of pauses."""


class PhotoStore:
    """A match's photos, and labelled ones: those have some JSON, belong to no match, and are in `keepsakes`."""

    def __init__(self, database: Database, budget: int) -> None:
        self._database, self._budget = database, budget
        self._disk_for_logs = min(_DISK_FOR_LOGS_BYTES, shutil.disk_usage(database.path).total // 10)
        self.recount()

    def recount(self) -> None:
        """Call it after a deletion. The room is read for every page, so it is not counted each time."""
        with self._database.lock:
            ((self._used,),) = self._database.rows(
                "SELECT (SELECT ifnull(sum(bytes), 0) FROM photos) + ifnull(sum(length(jpeg)), 0) FROM keepsakes"
            )
            self._spare_in_file = self._database.unused_bytes()

    def room(self) -> Room:
        """It takes no lock, so the thread that receives requests may ask."""
        disk = shutil.disk_usage(self._database.path).free + self._spare_in_file - self._disk_for_logs
        return Room(self._budget, self._used, max(0, disk))

    def notice(self) -> str:
        """What players should know of the room, if anything."""
        room = self.room()
        if self._database.full:
            return DISK_FULL
        if not room.keeps_turn_photos:
            return (
                f"Photos of turns are no longer kept, because {room.limit} is full. "
                "Refereeing goes on. The host can make room under Storage."
            )
        if room.low:
            return (
                f"Room for photos is running out: {room.limit} has {megabytes(room.left)} left. "
                "The host can make room under Storage."
            )
        return ""

    def add(self, jpeg: bytes, match: int, pause: bool = False, asked: bool = False) -> int:
        """A match holds each picture once. That of a `pause`, or one `asked` for, may use the room set aside."""
        same = "SELECT id FROM photos WHERE match = ? AND bytes = ? AND jpeg = ?"
        with self._database.lock:
            if rows := self._database.rows(same, match, len(jpeg), jpeg):
                self._database.rows("UPDATE photos SET kept = 1 WHERE id = ? AND kept < ?", rows[0][0], pause)
                return rows[0][0]
            return self._insert("photos", (match, pause, len(jpeg)), jpeg, pause or asked)

    def get(self, match: int, photo: int) -> bytes | None:
        rows = self._database.rows("SELECT jpeg FROM photos WHERE id = ? AND match = ?", photo, match)
        return rows[0][0] if rows else None

    def latest(self, match: int) -> bytes | None:
        rows = self._database.rows("SELECT max(id) FROM photos WHERE match = ?", match)
        return self.get(match, rows[0][0])

    def usage(self) -> dict[int, Usage]:
        """By match."""
        query = "SELECT match, count(*), sum(bytes), sum(bytes * NOT kept) FROM photos GROUP BY match"
        return {match: Usage(*rest) for match, *rest in self._database.rows(query)}

    def delete(self, matches: Iterable[int], pauses_too: bool) -> None:
        for match in matches:
            self._delete("photos WHERE match = ? AND kept <= ?", match, pauses_too)
        self.shrink()

    def add_labelled(self, kind: str, body: Any, jpeg: bytes, asked: bool = True) -> int:
        return self._insert("keepsakes", (kind, json.dumps(body)), jpeg, asked)

    def find_labelled(self, kind: str, jpeg: bytes) -> int | None:
        query = "SELECT max(id) FROM keepsakes WHERE kind = ? AND length(jpeg) = ? AND jpeg = ?"
        return self._database.rows(query, kind, len(jpeg), jpeg)[0][0]

    def all_labelled(self, kind: str) -> list[tuple[int, Any]]:
        """Newest first."""
        rows = self._database.rows("SELECT id, body FROM keepsakes WHERE kind = ? ORDER BY id DESC", kind)
        return [(number, json.loads(body)) for number, body in rows]

    def labelled(self, kind: str, number: int) -> tuple[Any, bytes] | None:
        rows = self._database.rows("SELECT body, jpeg FROM keepsakes WHERE kind = ? AND id = ?", kind, number)
        return (json.loads(rows[0][0]), rows[0][1]) if rows else None

    def labelled_usage(self, kind: str) -> Usage:
        query = "SELECT count(*), ifnull(sum(length(jpeg)), 0) FROM keepsakes WHERE kind = ?"
        return Usage(*self._database.rows(query, kind)[0])

    def relabel(self, kind: str, number: int, body: Any) -> None:
        self._database.rows("UPDATE keepsakes SET body = ? WHERE kind = ? AND id = ?", json.dumps(body), kind, number)

    def delete_labelled(self, kind: str, number: int | None = None) -> bool:
        """One labelled photo, or all of a kind."""
        found = self._delete("keepsakes WHERE kind = ? AND id = ifnull(?, id)", kind, number)
        self.shrink()
        return found

    def shrink(self) -> None:
        try:
            self._database.shrink()
        finally:
            self.recount()

    def _insert(self, table: str, values: tuple[object, ...], jpeg: bytes, asked: bool) -> int:
        with self._database.lock:
            room = self.room()
            if not (asked or room.keeps_turn_photos):
                raise NoRoom(self.notice())
            room.check(len(jpeg), "this photo")
            with self._database.transaction() as db:
                number = db.execute(f"INSERT INTO {table} VALUES (NULL, {'?, ' * len(values)}?)", (*values, jpeg))
            self._used += len(jpeg)
            self._spare_in_file = max(0, self._spare_in_file - len(jpeg))
        assert number.lastrowid is not None
        return number.lastrowid

    def _delete(self, which: str, *values: object) -> bool:
        with self._database.transaction(making_room=True) as db:
            return bool(db.execute(f"DELETE FROM {which}", values).rowcount)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.{int(size < 1e7)}f} MB"
