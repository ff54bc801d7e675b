"""The summary of Homeworlds Live, rewritten in the plain notation.

Each of the 36 pieces has a letter, as in `g1A`, so an action does not say where its ship is. Systems are numbered
as they appear.
"""

import re

from rules.actions import Unreadable
from rules.games.homeworlds.site_names import SiteRecord, check_two

_PIECE = "[rygb][123][a-e]"
_FOUNDING = re.compile(rf"\s*+h(?:\s*+,\s*+{_PIECE}){{3}}[\s;]*+", re.IGNORECASE)
_HEADER = re.compile(r"(players|winner):(.*)|#.*")
_ACTION = re.compile(
    rf"h(?:,{_PIECE}){{3}}|[bm],{_PIECE},\d++|[td],{_PIECE},{_PIECE}|[xas],{_PIECE}|c,[rygb],\d++|p|pass"
)
_FORMS = {
    "h": "homeworld {0} {1} {2} {new}",
    "b": "build {0} {1}",
    "t": "trade {0} {1} {at}",
    "m": "move {0} {at} {1}",
    "d": "discover {0} {at} {1} {new}",
    "x": "attack {0} {at}",
    "a": "attack {0} {at}",
    "s": "sacrifice {0} {at}",
    "c": "catastrophe {1} {0}",
}
_MOST_ACTIONS = 25


def live_record(typed: list[str]) -> SiteRecord | None:
    """None if this is no such summary."""
    if not any(map(_FOUNDING.fullmatch, typed)):
        return None
    lines, remarks = [], []
    for written in typed:
        if header := _HEADER.fullmatch(line := "".join(written.split()).lower()):
            check_two(header[2].split(",") if header[1] == "players" else [])
            # A count of players would be taken for the general form's header.
            if header[1] == "winner" or (header[1] and "," in line):
                remarks.append(f"{header[1]}: {written.partition(':')[2]}")
        elif line.startswith("e,"):
            # The site puts out a player who resigns or runs out of time, which is no move.
            remarks.append(f"result: {written.partition(',')[2].strip(' ;')} loses")
            break
        else:
            lines.append(line)
    lines = "\n".join(lines).strip().split("\n")
    # An empty line is a pass, unless one between the homes shows that every line has one after it.
    if lines[1:2] == [""]:
        lines = lines[::2] if not any(lines[1::2]) else list(filter(None, lines))
    fleet = _Fleet()
    turns = [f"{number % 2 + 1}: {fleet.turn(number + 1, line)}" for number, line in enumerate(lines)]
    return SiteRecord(turns, [], remarks)


class _Fleet:
    """Where each ship was last put."""

    def __init__(self) -> None:
        self._places: dict[str, str] = {}
        self._systems = 0

    def turn(self, number: int, line: str) -> str:
        actions = list(filter(None, line.split(";")))
        try:
            if len(actions) > _MOST_ACTIONS:
                raise Unreadable(f"A turn can have at most {_MOST_ACTIONS} actions.")
            return "; ".join(map(self._action, actions)) or "pass"
        except Unreadable as problem:
            raise Unreadable(f"Turn {number}: {problem}") from None

    def _action(self, text: str) -> str:
        if not _ACTION.fullmatch(text):
            raise Unreadable(f"{text!r} is not an action as Homeworlds Live writes them, such as b,g1A,1.")
        verb, *words = text.split(",")
        if not words:
            return "pass"
        at = self._places.get(words[0], "")
        if "{at}" in _FORMS[verb] and not at:
            ship = words[0][:2] + words[0][2].upper()
            raise Unreadable(f"No earlier turn brings in the ship {ship}, so it is not clear which one is meant.")
        self._systems += verb in "hd"
        new = str(self._systems)
        if verb in "bmd":
            self._places[words[0]] = new if verb == "d" else words[1]
        elif verb in "ht":
            self._places[words[-1]] = new if verb == "h" else at
        return _FORMS[verb].format(*words, at=at, new=new)
