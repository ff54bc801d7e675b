"""The text of a file, however an editor saved it."""

import chardet

from rules.actions import Unreadable

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
"""A few accented letters cannot tell one old code page from another, so only Windows' Latin-1 is allowed."""


def as_text(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if not encoding or "\0" in (text := data.decode(encoding, "replace")):
        raise Unreadable("This is not a text file.")
    return text
