"""The text of a file, however an editor saved it."""

from collections.abc import Sequence

import chardet

from rules.actions import Unreadable

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


def as_text(data: bytes, encodings: Sequence[str] = (*UNICODE, "cp1252")) -> str:
    """Bytes that fit none of the encodings become U+FFFD."""
    found = chardet.detect(data, include_encodings=encodings, no_match_encoding="utf-8", max_bytes=len(data) + 1)
    text = data.decode(found["encoding"] or "utf-8", "replace")
    if "\0" in text:
        raise Unreadable("This is not a text file.")
    return text
