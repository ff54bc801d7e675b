"""What a hand-kept record leaves to its reader: that it starts from a position, and the names of its systems."""

import re
from contextlib import suppress
from typing import NamedTuple

from rules.actions import Unreadable
from rules.errors import Refused
from rules.game import LONGEST_POSITION
from rules.games.homeworlds.galaxy import SEATS, home_name, parse_position
from rules.games.homeworlds.grammar import Names, Phrase, bracketed, phrases, seat_of
from rules.games.homeworlds.notation import OWN_HOME
from rules.record_remarks import listed
from rules.records import HEADER, MOST_ACTIONS, MOST_TURNS
from rules.text import RecordLine, lines_of

_FOUNDING = re.compile(r"(?:\S++ ){0,2}?h(?:w|ome\w*+)?:?[ ,]++\(?[rygb][123]", re.IGNORECASE)
_POSITION = re.compile(
    r"position ?:|< ?\d ?>|(?:\S++ )?home="
    r"|[^(;]*+\((?: ?\d ?[,:]?)?(?: ?[rygb][123],?)++ ?\)[^;]*[-\u2013\u2014\u2212]",
    re.IGNORECASE,
)
_TWO_PIECES = re.compile(r"[rygb][123][ ,/+-]*+[rygb][123]|\( ?\d", re.IGNORECASE)
"""Or a home's number. A quick test, since every game's records come here on import."""
_SIDES = ("north", "south", "east", "west", "n", "s", *OWN_HOME)
_OWN_NAMES = {home_name(seat).casefold() for seat in SEATS}


class _Nameless(NamedTuple):
    line: int
    action: int


def completed(typed: list[str]) -> list[str] | None:
    """The record's lines with those things written out, or None if it has no homeworld and no position."""
    if not any(map(_TWO_PIECES.search, typed)):
        return None
    lines = lines_of(typed, len(SEATS))
    starts = (at for at, line in enumerate(lines) if _FOUNDING.match(line.text) or _POSITION.match(line.text))
    if (start := next(starts, None)) is None:
        return None
    head, systems, end = lines[:start], [], start
    for line in lines[start:]:
        if _POSITION.match(line.text):
            systems.append(re.sub(r"(?i)^position ?: ?", "", line.text))
        elif HEADER.fullmatch(line.text):
            head.append(line)
        else:
            break
        end += 1
    names = Names()
    if systems:
        if not re.search(r"\(|home=", position := "; ".join(systems), re.IGNORECASE):
            return None
        head.append(RecordLine(f"position: {position}"))
        with suppress(Refused):
            names = Names(system.name for system in parse_position(position[:LONGEST_POSITION]))
    naming = _Naming(names)
    turns = naming.named(lines[end:])
    movers = [listed("movers", naming.founders)] if naming.founders else []
    return [*movers, *map(str, [*head, *turns])]


class _Naming:
    """Gives a system that was added without a name the first unknown name that is used afterwards."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._turns: list[list[Phrase]] = []
        self._changed: set[int] = set()
        self._homes: list[_Nameless | None] = []
        """In the order of play. None for one that has a name."""
        self._stars: list[_Nameless] = []
        self._opening: list[str] = []
        """The verb of each action after the set-up, until one names a system."""

    @property
    def founders(self) -> list[str]:
        """A home bears its player's name, unless it is called after its side of the table."""
        homes = [phrase.name for turn in self._turns for phrase in turn if phrase.verb == "homeworld"]
        names = ["" if home.lower() in _SIDES else " ".join(home.replace("_", " ").split()) for home in homes]
        return names if any(names) else []

    def named(self, lines: list[RecordLine]) -> list[RecordLine]:
        actions = 0
        # This runs before the limits are checked, so it stops at them.
        for line in lines[:MOST_TURNS]:
            if actions > MOST_ACTIONS or not self._read(line.text):
                break
            actions += len(self._turns[-1])
        if self._turns and [phrase.verb for phrase in self._turns[0]] == ["homeworld"] * 2:
            # Each line holds a turn of each player. With an action to a line, the rules tell where a turn ends.
            return [*(RecordLine(str(phrase)) for turn in self._turns for phrase in turn), *lines[len(self._turns) :]]
        for at in self._changed:
            seat, ending = seat_of(lines[at].text), re.search(r"[;,/|]?$", lines[at].text)
            text = "; ".join(map(str, self._turns[at])) + (f" {ending[0]}" if ending and self._turns[at] else "")
            lines[at] = lines[at]._replace(text=f"{seat}: {text}" if seat else text)
        return lines

    def _read(self, text: str) -> bool:
        """False at a line that makes no sense, which is reported when its turn comes."""
        words, earlier = text.split(), self._turns[-1] if self._turns else []
        self._turns.append(turn := [])
        # A game's page gives a home's name on the line below, in brackets.
        if earlier and earlier[-1].adds_system and not earlier[-1].name and (name := bracketed(words)) and not words:
            self._changed.add(len(self._turns) - 1)
            self._name(_Nameless(len(self._turns) - 2, len(earlier) - 1), name)
            return True
        reader = phrases(text, self._names)
        while True:
            try:
                turn.append(phrase := next(reader))
            except StopIteration:
                return True
            except Unreadable:
                self._changed.discard(len(self._turns) - 1)
                self._turns.pop()
                return False
            self._follow(phrase, _Nameless(len(self._turns) - 1, len(turn) - 1))

    def _follow(self, phrase: Phrase, place: _Nameless) -> None:
        for word in phrase.readings[0].systems if phrase.readings else ():
            if word.casefold() in _OWN_NAMES and not self._names.find(word):
                self._homes = [None] * len(self._homes)
            elif not self._names.find(word) and word.lower() not in OWN_HOME and (meant := self._meant(word)):
                self._name(meant, word.rstrip(".!?/|") or word)
        if phrase.verb == "homeworld":
            self._homes.append(None if phrase.name else place)
        elif phrase.verb == "discover" and not phrase.name:
            self._stars.append(place)
        if phrase.name:
            self._names.add(phrase.name)
        if phrase.verb not in ("", "homeworld"):
            self._opening.append(phrase.verb)

    def _meant(self, word: str) -> _Nameless | None:
        homes = [home for home in self._homes if home]
        if len(homes) == len(SEATS) and set(self._opening) <= {"pass"}:
            # Only passes came before, and a player's first action can only be at their own home.
            return homes[len(self._opening) % len(SEATS)]
        # Players often call a system after its star.
        stars = [star for star in self._stars if self._phrase(star).readings[0].words[2].lower() == word.lower()]
        first_use = len(homes) == 1 and len(self._opening) <= 1
        candidates = stars or (homes if first_use else [*homes, *self._stars])
        if len(candidates) > 1:
            raise Unreadable(
                f"{len(candidates)} systems were added without a name, and {word!r} could be any of them. "
                "Write each name after its homeworld or discovery."
            )
        return candidates[0] if candidates else None

    def _phrase(self, place: _Nameless) -> Phrase:
        return self._turns[place.line][place.action]

    def _name(self, place: _Nameless, name: str) -> None:
        self._turns[place.line][place.action] = self._phrase(place)._replace(name=name)
        self._changed.add(place.line)
        self._names.add(name)
        self._homes = [None if home == place else home for home in self._homes]
        self._stars = [star for star in self._stars if star != place]
