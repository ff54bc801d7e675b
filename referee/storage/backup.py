"""Backing up and restoring everything in the store. A backup is itself a store's file, photos included."""

import itertools
import os
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from referee.errors import StoreError
from referee.storage.data_folder import DATABASE, PRIVATE, claim, make_private
from referee.storage.schema import VERSION

_TABLES = {"matches", "events", "seats", "photos", "notes"}


def back_up(folder: Path, backup: Path) -> int:
    """Copy the store, which may be in use, to a new file. Returns the number of games."""
    if not (folder / DATABASE).is_file():
        raise StoreError(f"There are no games in {folder} to back up.")
    make_private(folder)
    if backup.exists():
        raise StoreError(f"{backup} already exists. Choose another name.")
    if not backup.parent.is_dir():
        raise StoreError(f"There is no folder {backup.parent}.")
    with tempfile.TemporaryDirectory(dir=backup.parent) as scratch:
        copy = Path(scratch, DATABASE)
        copy.touch(PRIVATE)
        try:
            with closing(sqlite3.connect(folder / DATABASE)) as source, closing(sqlite3.connect(copy)) as target:
                source.backup(target)
                target.execute("PRAGMA journal_mode = DELETE")  # so that it opens from a read-only disk
        except sqlite3.Error as error:
            raise StoreError(f"{folder / DATABASE} could not be backed up to {backup}: {error}.") from error
        games = _verified(copy, folder / DATABASE)
        _put_in_place(copy, backup)
    return games


def restore(backup: Path, folder: Path) -> tuple[int, Path | None]:
    """Replace the store with a backup. Returns the number of games, and where the store it replaced was put."""
    with ExitStack() as held:
        held.callback(claim(folder).release)
        copy = Path(held.enter_context(tempfile.TemporaryDirectory(dir=folder)), DATABASE)
        copy.touch(PRIVATE)
        shutil.copyfile(backup, copy)
        games = _verified(copy, backup)
        kept = _set_aside(folder / DATABASE)
        _put_in_place(copy, folder / DATABASE)
    return games, kept


def check_store(folder: Path) -> int:
    """The number of games in the store, which may be in use, or StoreError if it is not whole."""
    return _verified(folder / DATABASE, folder / DATABASE) if (folder / DATABASE).exists() else 0


def _verified(copy: Path, original: Path) -> int:
    """The number of games in a file that is whole, and holds nothing but a store's own tables."""
    try:
        with closing(sqlite3.connect(copy)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise StoreError(f"{original} was written by a newer Icewatch (format {version}). Upgrade to open it.")
            parts = db.execute("SELECT type, name FROM sqlite_master WHERE type != 'index'").fetchall()
            if any(kind != "table" for kind, _ in parts) or _TABLES - {name for _, name in parts}:
                raise StoreError(f"{original} is not Icewatch's.")
            if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise StoreError(f"{original} is damaged. Nothing was changed.")
            return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    except sqlite3.Error as error:
        raise StoreError(f"{original} is damaged, or is not Icewatch's ({error}). Nothing was changed.") from error


def _set_aside(store: Path) -> Path | None:
    if store.exists():
        try:
            # Leaving write-ahead mode folds the log into the file, and is refused while anyone else has it open.
            with closing(sqlite3.connect(store, timeout=0.5)) as db:
                db.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError(f"Another program has {store} open. Stop it first.") from None
    names = (store.with_name(f"before-restore-{number}.sqlite") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    # A damaged store keeps its log, which must not be replayed into the backup.
    for ending in ("-wal", "-shm", "-journal", ""):
        if (part := Path(f"{store}{ending}")).exists():
            part.rename(f"{kept}{ending}")
    return kept if kept.exists() else None


def _put_in_place(copy: Path, path: Path) -> None:
    with copy.open("r+b") as file:
        os.fsync(file.fileno())
    copy.replace(path)
