"""What a record says besides its turns: who played, when, and how a game ended that the moves do not end."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from rules.actions import Action, AgreeDraw, LoseOnTime, Resign
from rules.errors import Refused
from rules.state import State

_KEYS = "winner|result|termination|score|date|started|ended|event|site|place|round|title|participants|variants?|notes?"
REMARK = re.compile(
    rf"(?:{_KEYS}|movers) ?:.*|\[\w+ \".*\"\]|(?:\S+ ){{1,4}}(?:vs\.?|versus) .*|\S+ v\.? \S+", re.IGNORECASE
)
"""What people put above or below the turns. A game's own reader adds `movers:`, the names that the turns show."""
RESULT = re.compile(
    r"(?:1-0|0-1|1/2-1/2|\xbd-\xbd|draw|drawn|resign|timeout|game over"
    r"|(?:player \d |\S+ )?(?:resigns|resigned|concedes|wins|won)"
    r"|(?:player \d|\S+) (?:wins|won|loses|lost) on time)[.!]?",
    re.IGNORECASE,
)
SCORELINE = re.compile(r"1-0|0-1|1/2-1/2|\xbd-\xbd")

_KEYED = re.compile(rf"({_KEYS}|movers|names|players) ?: ?(.*)|\[(\w+) \"(.*)\"\]", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs?\.?|versus) ", re.IGNORECASE)
_LISTED = re.compile(r",| (?:vs?\.?|and|&) ", re.IGNORECASE)
_DRAWN = re.compile(r"1/2-1/2|\xbd-\xbd|draw|drawn|tie", re.IGNORECASE)
_SAID = re.compile(
    r"(?:(.+) )?(resigns?|resigned|concedes|loses|lost|timeout|wins|won)( on time)?(?: by resignation)?", re.IGNORECASE
)
_ENDINGS = ("winner", "result", "termination")
_DATE_FORMS = ("%Y %m %d", "%Y%m%d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_UNKNOWN = ("", "?", "*", "-", "none", "????.??.??")


@dataclass(frozen=True)
class StatedResult:
    concessions: tuple[Action, ...] = ()
    """What ends the game as the record says that it ended."""
    says_how: bool = True
    """False if it names a winner, and not whether by resignation or on time."""
    doubt: str = ""
    """Why what it says is not taken."""


@dataclass(frozen=True)
class Remarks:
    pairs: tuple[tuple[str, str], ...] = ()
    """Each one's keyword, in lower case, and its value."""

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Remarks":
        pairs = []
        for line in lines:
            if keyed := _KEYED.fullmatch(line):
                pairs.append(((keyed[1] or keyed[3]).lower(), (keyed[2] or keyed[4] or "").strip()))
            else:
                pairs.append(("result" if RESULT.fullmatch(line) else "versus", line))
        return cls(tuple(pair for pair in pairs if pair[1].lower() not in _UNKNOWN))

    def _first(self, *keys: str) -> str:
        return next((value for key in keys for found, value in self.pairs if found == key), "")

    def names(self, players: int, first: int = 1) -> list[str]:
        """By seat, and unchecked. Empty where the record gives none."""
        if len(exact := _fields(self._first("names"))) == players:
            return exact
        lists = [
            _LISTED.split(self._first("players", "participants")),
            [self._first("white"), self._first("black")],
            _VERSUS.split(self._first("versus")),
        ]
        listed = next(([n.strip() for n in names] for names in lists if len(names) == players and any(names)), [])
        movers = _fields(self._first("movers"))
        movers = [movers[(seat - first) % players] for seat in range(1, players + 1)] if len(movers) == players else []
        # A title may have the players in any order, and the turns show who began.
        spelt = {_key(name): name for name in listed}
        if movers and {*map(_key, movers)} == spelt.keys():
            return [spelt[_key(name)] for name in movers]
        return listed or movers or [""] * players

    @property
    def date(self) -> str | None:
        """As 2026-12-30. Empty if what is written is no one day, such as 01/02/2024, and None if nothing is."""
        if not (written := self._first("date", "started", "ended")):
            return None
        day = re.sub(r"[T ]\d\d?:\d\d.*|(?<=\d)(?:st|nd|rd|th)\b", "", written[:60])
        words, days = " ".join(re.findall(r"[^\W_]+", day)), set()
        for form in _DATE_FORMS:
            with suppress(ValueError):
                days.add(datetime.strptime(words, form).date().isoformat())
        return days.pop() if len(days) == 1 else ""

    @property
    def others(self) -> list[str]:
        """Those that are of interest only to a reader, such as the event or the site."""
        used = ["names", "movers", "players", "participants", "white", "black", "versus", *_ENDINGS]
        used += ["date", "started"] if self.date else []
        return [value if key == "title" else f"{key.title()}: {value}" for key, value in self.pairs if key not in used]

    def result(self, state: State, names: Sequence[str]) -> StatedResult:
        """For the state that the turns lead to. Where they end the game, that result stands."""
        endings = [(key, value.rstrip(".!")) for key, value in self.pairs if key in _ENDINGS]
        try:
            claims = {claim for key, value in endings if (claim := _winners(key, value, state, names)) is not None}
        except Refused as problem:
            return StatedResult(doubt="" if state.outcome() else str(problem))
        if outcome := state.outcome():
            differs = claims - {outcome.winners}
            return StatedResult(doubt="The record gives another result than its moves do." if differs else "")
        said = " ".join(value.lower() for key, value in endings if key != "winner")
        if not claims and state.turn and state.setup.players == 2 and re.search(r"\b(?:resign|timeout)", said):
            claims = {(state.seat_after(state.turn),)}
        if len(claims) != 1:
            return StatedResult(doubt="The record gives two different results, so it has neither." if claims else "")
        if not (winners := claims.pop()):
            return StatedResult(tuple(AgreeDraw(seat) for seat in state.playing() if seat not in state.drawing))
        on_time = bool(re.search(r"\btime(?:out)?\b", said))
        leaving = tuple((LoseOnTime if on_time else Resign)(seat) for seat in state.playing() if seat not in winners)
        return StatedResult(leaving, on_time or bool(re.search(r"resign|concede", said)))


def listed(key: str, names: Iterable[str]) -> str:
    """A line that gives these names back exactly."""
    quoted = ('"' + name.replace('"', '""') + '"' if not name or {*name} & {*',"'} else name for name in names)
    return f"{key}: {', '.join(quoted)}"


def _fields(text: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("_", " ").casefold().split())


def _winners(key: str, value: str, state: State, names: Sequence[str]) -> tuple[int, ...] | None:
    """Empty for a draw, and None if the remark names nobody."""
    if key == "winner" and _key(value) in map(_key, names):
        return (_seat(value, state, names),)
    if _DRAWN.fullmatch(value):
        return ()
    if value in ("1-0", "0-1") and state.setup.players == 2:
        return (1 if value == "1-0" else 2,)
    if key == "winner":
        return (_seat(value, state, names),)
    if not ((said := _SAID.fullmatch(value)) and said[1]):
        return None
    seat = _seat(said[1], state, names)
    return (seat,) if said[2].lower() in ("wins", "won") else tuple(s for s in state.playing() if s != seat)


def _seat(who: str, state: State, names: Sequence[str]) -> int:
    seats = state.setup.seats
    for called in (names, list(map(state.name, seats)), [f"Player {n}" for n in seats], [f"Player{n}" for n in seats]):
        if len(found := [seat for seat, name in enumerate(called, 1) if _key(name) == _key(who)]) == 1:
            return found[0]
    raise Refused(f"The record's result names {who[:60]!r}, and it is not clear which player that is.")
