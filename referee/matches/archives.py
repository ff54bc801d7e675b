"""The files in a zip archive, for importing many games at once."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from natsort import natsorted

from referee.errors import TooLarge
from referee.matches.saved_game_parser import MOST_LOG_BYTES
from rules.errors import Refused

MOST_FILES = 5_000
MOST_UNPACKED_BYTES = 200_000_000
_MOST_ENTRIES = 4 * MOST_FILES
"""Folders and the Finder's own files count here."""


def is_zip(data: bytes | memoryview) -> bool:
    return bytes(data[:4]) in (b"PK\x03\x04", b"PK\x05\x06")


def files_in(data: memoryview) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Each one's name, and what reads it. The limits are checked before the first."""
    if len(data) > MOST_LOG_BYTES:
        raise TooLarge(f"A zip file can be at most {MOST_LOG_BYTES // 10**6} MB. Import large games one by one.")
    packed = bytes(data)
    too_many = TooLarge(f"A zip file can hold at most {MOST_FILES:,} games.")
    if packed.count(b"PK\x01\x02") > _MOST_ENTRIES:  # Opening it would list them all.
        raise too_many
    archive = _opened(io.BytesIO(packed))
    files = natsorted((each for each in archive.infolist() if _is_wanted(each)), key=lambda each: each.filename)
    if len(files) > MOST_FILES:
        raise too_many
    if not files:
        raise Refused("This zip file holds no files.")
    if sum(each.file_size for each in files) > MOST_UNPACKED_BYTES:
        raise TooLarge(f"This zip file unpacks to more than the limit of {MOST_UNPACKED_BYTES // 10**6} MB.")
    return ((each.filename, partial(_read, archive, each)) for each in files)


def _opened(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refused("This zip file is damaged or cut short.") from None


def _is_wanted(entry: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(entry.filename).parts
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts)
    return not (entry.filename.endswith("/") or hidden)


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Only with these two does zipfile stop unpacking at the size that was declared.
    if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("It has a password or an unusual compression. Zip it again in the ordinary way.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Refused("It is damaged inside the zip file.") from None
