"""The names in a site's record, made fit for systems: each one word, and no two alike."""

import re
from itertools import count
from typing import NamedTuple

from rules.actions import Unreadable
from rules.names import NAME_LENGTH

_GAPS = re.compile(r"[\s,;]+")
_MISDECODED = re.compile(r"[\x80-\x9f]")
"""Controls that are left in a name where a site's page was saved in the wrong encoding."""


class SiteRecord(NamedTuple):
    turns: list[str]
    names: list[str]
    """By seat."""
    remarks: list[str]
    """As the general form writes them, such as `result: 1-0`."""


def legible(name: str) -> str:
    return _MISDECODED.sub("", name)


def one_word(name: str) -> str:
    word = legible(_GAPS.sub("_", name.strip()))
    # By itself it would start a comment.
    return "#_" if word == "#" else word


def unlike(taken: set[str], name: str, gap: str) -> str:
    """The name, with a number after it if it is taken. It is taken from then on."""
    free = name[:NAME_LENGTH].strip()
    for number in count(2):
        if one_word(free).casefold() not in taken:
            break
        free = name[: NAME_LENGTH - len(f"{gap}{number}")].strip() + f"{gap}{number}"
    taken.add(one_word(free).casefold())
    return free


def checked(player: str) -> str:
    if len(player) > NAME_LENGTH:
        raise Unreadable(f"A player's name can be at most {NAME_LENGTH} characters long.")
    return player


def check_two(players: list[str]) -> None:
    if len(players) > 2:
        raise Unreadable("This record has more than two players, and Icewatch knows only the two-player game.")
