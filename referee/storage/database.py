"""The SQLite file: opening and migrating it, transactions, and getting room back from a full disk."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from referee.errors import StoreError
from referee.storage.data_folder import DATABASE, PRIVATE, claim
from referee.storage.schema import MIGRATIONS, VERSION

DISK_FULL = "The disk is full or failing, so nothing can be saved. The host can make room under Storage."
RESERVE_BYTES = 4_000_000
"""Deleting is itself a write, so a file of this size is kept ready to be given up for it."""

_INCREMENTAL = 2
_VACUUM_STEP_PAGES = 256
_SETTINGS = f"""
PRAGMA auto_vacuum = {_INCREMENTAL};
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
-- These two keep what a deletion must write within the reserve.
PRAGMA wal_autocheckpoint = 400;
PRAGMA secure_delete = FAST;
"""


class Database:
    """Safe to share between threads. A write is on the disk when its transaction ends."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE
        self.full = False
        """Whether the last write failed for want of disk."""
        self.lock = threading.RLock()
        self._writing = False
        self._reserve = folder / "icewatch.reserve"
        with ExitStack() as opened:
            opened.callback(claim(folder).release)
            try:
                self.path.touch(PRIVATE)  # SQLite gives its side files the same mode.
                self._db = opened.enter_context(closing(sqlite3.connect(self.path, 1, check_same_thread=False)))
            except (OSError, sqlite3.Error) as error:
                raise StoreError(f"Games cannot be kept in {folder}: {error}.") from error
            self._migrate()
            self.shrink()
            self._opened = opened.pop_all()

    def _migrate(self) -> None:
        with self.transaction(making_room=True) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise StoreError(f"{self.path} was written by a newer Icewatch (format {version}). Upgrade to open it.")
            db.executescript(_SETTINGS)
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                db.executescript(f"BEGIN; {migration} PRAGMA user_version = {number}; COMMIT;")

    def close(self) -> None:
        with self.lock:
            self._opened.close()

    @contextmanager
    def transaction(self, making_room: bool = False) -> Iterator[sqlite3.Connection]:
        """One that is `making_room`, or that the host needs in order to, works on a full disk too.

        One inside another is part of it.
        """
        with self.lock:
            if self._writing:
                yield self._db
                return
            if making_room and (self.full or self._free_on_disk() < RESERVE_BYTES):
                self._reserve.unlink(missing_ok=True)
                self._checkpoint()
            try:
                changes, self._writing = self._db.total_changes, True
                with self._db:
                    yield self._db
                self.full &= self._db.total_changes == changes
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                    raise StoreError(f"{self.path} cannot be used: {error}. Nothing in it was changed.") from error
                self.full = True
                self._checkpoint()
                raise StoreError(DISK_FULL) from error
            finally:
                self._writing = False
                if making_room:
                    self._checkpoint()
                    self._refill_reserve()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as db:
            return db.execute(query, values).fetchall()

    def shrink(self) -> None:
        """Give the room of what was deleted back to the disk, a step at a time so that play goes on."""
        if self._pragma("auto_vacuum") == _INCREMENTAL:
            for _ in range(0, self._pragma("freelist_count"), _VACUUM_STEP_PAGES):
                with self.transaction(making_room=True) as db:
                    db.executescript(f"PRAGMA incremental_vacuum({_VACUUM_STEP_PAGES})")
        elif self._free_on_disk() > 2 * self.used_bytes() + RESERVE_BYTES:
            # A file of format 1 or 2 must be copied once before it can shrink. Until then it reuses its own room.
            with suppress(StoreError):
                self.rows("VACUUM")
        self._checkpoint("TRUNCATE")

    def used_bytes(self) -> int:
        return self._pragma("page_count") * self._pragma("page_size") - self.unused_bytes()

    def unused_bytes(self) -> int:
        """Inside the file."""
        return self._pragma("freelist_count") * self._pragma("page_size")

    def _free_on_disk(self) -> int:
        return shutil.disk_usage(self.path.parent).free

    def _pragma(self, name: str) -> int:
        return self.rows(f"PRAGMA {name}")[0][0]

    def _checkpoint(self, mode: str = "PASSIVE") -> None:
        """Lets the next write reuse the room of the write-ahead log. If it fails, the log still holds everything."""
        with self.lock, suppress(sqlite3.Error):
            self._db.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()

    def _refill_reserve(self) -> None:
        with suppress(OSError):  # As much as fits will do.
            self._reserve.touch(PRIVATE)
            with self._reserve.open("ab") as file:
                file.write(bytes(max(0, RESERVE_BYTES - file.tell())))
