"""The text of a file, however an editor saved it, and the lines of a record, however they are numbered."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import chardet

from rules.actions import Unreadable

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")

_NUMBER = re.compile(
    r"(?:(?:turn|move) ?)?\(?\d{1,6}[ab]? ?[.)\u2026][.\u2026 ]*+|(?:turn|move) \d{1,6}(?: ?: ?|$)|[.\u2026]++ ",
    re.IGNORECASE,
)
_REPLY = re.compile(r" (?=\d{1,6}(?:\.\.\.|\u2026) )")
_COUNT = re.compile(r"(\d{1,6})(?:: ?| |$)")
_UNSEEN = re.compile(r"[\u200b\u2060\ufeff\x1a]")
"""Left by web pages, by joining two files, and by DOS at a file's end."""


class RecordLine(NamedTuple):
    text: str
    numbered: bool = False

    def __str__(self) -> str:
        """What `lines_of` reads back as this line. A number only marks where a turn starts, so any will do."""
        return f"1. {self.text}" if self.numbered else self.text


def as_text(data: bytes, encodings: Sequence[str] = (*UNICODE, "cp1252")) -> str:
    """Bytes that fit none of the encodings become U+FFFD."""
    found = chardet.detect(data, include_encodings=encodings, no_match_encoding="utf-8", max_bytes=len(data) + 1)
    text = data.decode(found["encoding"] or "utf-8", "replace")
    if "\0" in text:
        raise Unreadable("This is not a text file.")
    return text


def lines_of(typed: Iterable[str], seats: int) -> list[RecordLine]:
    """Without blank lines, comments and turn numbers. A number on a line of its own goes to the next line."""
    lines: list[RecordLine] = []
    numbered = False
    for whole in typed:
        whole = " ".join(_UNSEEN.sub("", whole).split()).partition(" # ")[0]
        if not whole or whole.startswith(("#", "//", "---", "===")):
            continue
        for text in _REPLY.split(whole) if _NUMBER.match(whole) else (whole,):
            if number := _NUMBER.match(text):
                text, numbered = text[number.end() :], True
            if text:
                lines.append(RecordLine(text, numbered))
                numbered = False
    return _without_count(lines, seats)


def _without_count(lines: list[RecordLine], seats: int) -> list[RecordLine]:
    """`3` or `3:` can also be a seat, so it is a turn's number only if the lines count up, past the last seat."""
    counts = {at: found for at, line in enumerate(lines) if not line.numbered and (found := _COUNT.match(line.text))}
    if len(counts) <= seats or any(int(found[1]) != number for number, found in enumerate(counts.values(), 1)):
        return lines
    uncounted = (
        str(RecordLine(line.text[counts[at].end() :], True) if at in counts else line) for at, line in enumerate(lines)
    )
    return lines_of(uncounted, seats=len(lines))
