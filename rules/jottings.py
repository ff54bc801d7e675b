"""Secrets that players may note on their own phones, in games whose states never hold them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.actions import Unreadable

Known = Mapping[str, Sequence[str]]
"""What a player has noted, by the key of each jotting."""


class Jotting(NamedTuple):
    key: str
    """It changes when what was noted under it stops being true."""
    label: str
    choices: tuple[str, ...]
    most: int = 1


def known_from(notes: Sequence[str], jottings: Sequence[Jotting]) -> Known:
    """From texts such as `goals=red Tree`."""
    known: dict[str, list[str]] = {}
    by_key = {jotting.key: jotting for jotting in jottings}
    for key, _, value in (note.partition("=") for note in notes):
        if key not in by_key:
            raise Unreadable(f"There is nothing to note as {key!r} now. There is: {', '.join(by_key) or 'nothing'}.")
        if value not in by_key[key].choices or len(known.get(key, ())) >= by_key[key].most:
            raise Unreadable(f"{by_key[key].label}: note up to {by_key[key].most} of {', '.join(by_key[key].choices)}.")
        known.setdefault(key, []).append(value)
    return known
