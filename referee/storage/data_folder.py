"""The data folder: private to one account, and used by one Icewatch at a time."""

import logging
import stat
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from referee.errors import StoreError

DATABASE = "icewatch.sqlite"
PRIVATE = 0o600
"""The database holds the codes, so every copy of it has this mode."""

_log = logging.getLogger(__name__)


def claim(folder: Path) -> BaseFileLock:
    """Make the folder if need be, and lock it. The lock goes with the process, however that ends."""
    lock = FileLock(folder / "icewatch.lock", timeout=0, mode=PRIVATE, thread_local=False)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StoreError(
            f"Another Icewatch is running on the data folder {folder}. "
            "Stop it first (on a Pi, `sudo systemctl stop icewatch`), or choose another folder with --data."
        ) from None
    except OSError as error:
        raise StoreError(f"Games cannot be kept in {folder}: {error.strerror}.") from error
    make_private(folder)
    return lock


def make_private(folder: Path) -> None:
    modes = {file: PRIVATE for name in (DATABASE, "before-restore-*.sqlite") for file in folder.glob(f"{name}*")}
    if not folder.stat().st_mode & stat.S_ISVTX:  # A folder such as /tmp is everybody's.
        modes[folder] = 0o700
    for path, mode in modes.items():
        try:
            path.chmod(mode)
        except FileNotFoundError:  # SQLite's side files come and go.
            continue
        except OSError as error:  # A FAT disk has no modes.
            _log.warning("%s cannot be made private: %s.", path, error.strerror)
