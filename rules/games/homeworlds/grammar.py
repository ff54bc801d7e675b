"""The words of a turn, in the ways that players write them. Nothing here knows the table but its systems' names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rules.actions import Unreadable
from rules.games.homeworlds.galaxy import COLOURS
from rules.pieces import Colour, Piece, Size
from rules.records import UNFINISHED

# NEW is a piece, or only its colour, since the rules fix its size.
_FORMS = {
    "homeworld": "STAR STAR SHIP",
    "build": "NEW SYSTEM",
    "trade": "SHIP NEW SYSTEM",
    "move": "SHIP SYSTEM SYSTEM",
    "discover": "SHIP SYSTEM STAR NAME",
    "attack": "SHIP SYSTEM",
    "sacrifice": "SHIP SYSTEM",
    "catastrophe": "SYSTEM COLOUR",
    "pass": "",
    "transfer": "",
}
_SYNONYMS = {
    "homeworld": "hw",
    "build": "construct built grow",
    "trade": "swap exchange convert change",
    "move": "mv travel fly",
    "discover": "explore",
    "attack": "capture conquer take steal atk x",
    "catastrophe": "overpopulate",
}
_VERBS = {verb: verb for verb in _FORMS} | {word: verb for verb, words in _SYNONYMS.items() for word in words.split()}
_EITHER_ORDER = ("build", "trade", "attack", "sacrifice", "catastrophe")
"""Their last two words may change places."""

NO_STAR = "-"

_MOST_WORDS = 100
"""In one turn. A sacrifice, its three actions and nine catastrophes take 45."""
_LONGEST_NAME = 4
"""In words."""
_MARKS = "()[]{}<>\"'\u2018\u2019\u201c\u201d.:!?*/|\\&+-\u2013\u2014\u2026"
_BRACKETS = dict(zip("([{<\"'\u2018\u201c", ")]}>\"'\u2019\u201d", strict=True))
_LINKS = {"and", "then", "1-0", "0-1"}
"""Like marks, these may stand between actions."""
_FILLERS = {"from", "to", "in", "at", "for", "into", "ship", "star", "->", "=>", ">", "@", "\u2192"}
_NAMING = {"named", "called", "as"}
_SIZES = {size.word: size for size in Size}
_SLASH = re.compile(r"[/|\\]")
_LABEL = re.compile(r"\s*+(?:([12]):|(?:player \d|[^\s:;,]++):\s)", re.IGNORECASE)
# SuperDuperGames reads only the first two characters, and players add their seat, as in R1s.
_PIECE = re.compile(r"[rygb][123]", re.IGNORECASE)
_STARS = re.compile(r"(?:[rygb][123][-/+]?){2,3}", re.IGNORECASE)


class Names:
    """The systems that a word can mean. Failing an exact match, marks around it do not count."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._exact: set[str] = set()
        self._loose: dict[str, str] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._exact.add(name.casefold())
        self._loose[_key(name)] = name

    def __contains__(self, word: str) -> bool:
        return word.casefold() in self._exact

    def find(self, word: str) -> str | None:
        return word if word in self else self._loose.get(_key(word))


class Reading(NamedTuple):
    """One action, with its words in the usual order, less a new system's name."""

    verb: str
    words: list[str]

    @property
    def systems(self) -> list[str]:
        return [word for slot, word in zip(slots_of(self.verb), self.words, strict=False) if slot == "SYSTEM"]

    def fault(self) -> str | None:
        for slot, word in zip(slots_of(self.verb), self.words, strict=False):
            if slot == "COLOUR" and not colour_of(word):
                return f"{word!r} is not a colour: write red, yellow, green or blue."
            fits = piece_of(word) or (colour_of(word) if slot == "NEW" else word == NO_STAR and slot == "STAR")
            if slot in ("SHIP", "STAR", "NEW") and not fits:
                return f"{word!r} is not a Homeworlds piece: write r, y, g or b and then 1, 2 or 3."
        return None


class Phrase(NamedTuple):
    """The words of one action."""

    verb: str
    """Or UNFINISHED, or empty for an action in the form that every game has, such as `1 resign`."""
    text: str
    """Without the name."""
    readings: list[Reading]
    """What it can mean, the most usual first."""
    name: str = ""
    """Of the system that it adds, if it gives one."""

    @property
    def adds_system(self) -> bool:
        return self.verb in ("homeworld", "discover")

    def __str__(self) -> str:
        return f"{self.text} {self.name}".rstrip()


@lru_cache(maxsize=256)
def verb_of(word: str) -> str | None:
    """A shortened verb means the first that it fits, so `c` is a catastrophe and `con` a build."""
    word = word.lower().strip(_MARKS)
    fitting = (verb for known, verb in _VERBS.items() if word and known.startswith(word))
    endings = (word.removesuffix(ending) for ending in ("s", "es", "d", "ed"))
    return next(fitting, None) or next((_VERBS[stem] for stem in endings if len(stem) > 2 and stem in _VERBS), None)


def slots_of(verb: str) -> list[str]:
    """What the words after this verb stand for."""
    return _FORMS[verb].split()


def piece_of(word: str) -> Piece | None:
    found = _PIECE.match(word.lstrip(_MARKS))
    return Piece.parse(found[0]) if found else None


def colour_of(word: str) -> Colour | None:
    word = word.lower().strip(_MARKS)
    return next((colour for colour in COLOURS if word and colour.startswith(word)), None)


def seat_of(turn: str) -> int | None:
    """A leading `2:` says who played it."""
    label = _LABEL.match(turn)
    return int(label[1]) if label and label[1] else None


def phrases(turn: str, names: Names) -> Iterator[Phrase]:
    """Each action of a turn. The caller adds each new system to `names` before it asks for the next."""
    # The word before a colon is the player, unless it is a whole verb, as in `build: g1 Ann`.
    if (label := _LABEL.match(turn)) and label[0].strip(": \t").lower() not in _FORMS:
        turn = turn[label.end() :]
    if len(re.findall(r"[^\s;,]+", turn)) > _MOST_WORDS:
        raise Unreadable(f"A turn can have at most {_MOST_WORDS} words.")
    for part in turn.split(";"):
        # A comma may stand between actions or between words, and the verbs tell which.
        words = [word for word in part.replace(",", " ").split() if word != "*"]
        if words and words[0].isdecimal():
            yield Phrase("", part.strip(), [])
            continue
        while words:
            if words[0] in (UNFINISHED, "\u2026") and len(words) == 1:
                words.pop()
                yield Phrase(UNFINISHED, UNFINISHED, [])
            elif _is_link(words[0]):
                words.pop(0)
            elif verb_of(words[0]) or not bracketed(words):
                yield _phrase(words, names)


def bracketed(words: list[str]) -> str:
    """Take what is in brackets or quotes off the front, as a name. If there are none, nothing is taken."""
    closer = _BRACKETS.get(words[0][0])
    end = next((at for at, word in enumerate(words, 1) if closer and word.rstrip("./|").endswith(closer)), 0)
    inside = " ".join(words[:end]).rstrip("./|")[1:-1].split()
    if not inside:
        return ""
    del words[:end]
    return "_".join(inside[len(inside) > 1 and inside[0].lower() in _NAMING :])


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip(_MARKS) or name).casefold()


def _is_link(word: str) -> bool:
    return not word.strip(_MARKS) or word.lower() in _LINKS


def _phrase(words: list[str], names: Names) -> Phrase:
    """Read one action, and remove its words from the front of the list."""
    first = _take(words, Names())
    verb = verb_of(first)
    if verb is None:
        raise Unreadable(f"{first!r} is not a Homeworlds action. They are {', '.join(list(_FORMS)[:8])} and pass.")
    if verb == "pass" and words and words[0] in ("1", "2", "3"):
        words.pop(0)
    if verb == "homeworld" and words and _STARS.fullmatch(words[0].strip(_MARKS)):
        words[:1] = _PIECE.findall(words[0])
    slots = [slot for slot in slots_of(verb) if slot != "NAME"]
    given: list[str] = []
    fillers: dict[str, int] = {}
    while words and len(given) < len(slots):
        if words[0].lower() in _FILLERS and words[0] not in names and len(words) > 1:
            fillers[words.pop(0).lower()] = len(given)
        else:
            given.append(_take(words, names))
    if len(given) < len(slots):
        form = _FORMS[verb].replace("NEW", "SHIP")
        raise Unreadable(f"{' '.join([first, *given])!r} is cut short: write {verb} {form}.")
    if verb == "move" and (fillers.get("to"), fillers.get("from")) == (1, 2):
        given[1:] = given[2], given[1]
    phrase = Phrase(verb, " ".join([first, *given]), _readings(first, verb, given, names))
    return phrase._replace(name=_new_name(words, verb)) if phrase.adds_system else phrase


def _take(words: list[str], names: Names) -> str:
    """The next word. A system's name, or a size and a colour, may be several."""
    if words[0] in names:
        return words.pop(0)
    for count in range(0 if piece_of(words[0]) else min(len(words), _LONGEST_NAME), 1, -1):
        if found := names.find("_".join(words[:count])):
            del words[:count]
            return found
    word = words.pop(0)
    if word.lower() in _SIZES and words and words[0].lower() in COLOURS:
        return Piece(Colour(words.pop(0).lower()), _SIZES[word.lower()]).code
    # A name may hold a slash, so one with no space around it parts actions only if a verb follows.
    head, *rest = _SLASH.split(word)
    if head and rest and verb_of(rest[0]) and (words or rest[0].lower() == "pass" or head in names or verb_of(head)):
        words.insert(0, word[len(head) + 1 :])
        return head
    return word


def _new_name(words: list[str], verb: str) -> str:
    def ends() -> bool:
        return not words or (len(words) > 1 and bool(_is_link(words[0]) or (verb_of(words[0]) and piece_of(words[1]))))

    if ends():
        return ""
    if name := bracketed(words):
        return name
    if len(words) > 1 and words[0].lower() in _NAMING:
        words.pop(0)
    name = bracketed(words) or _take(words, Names())
    # A home bears its player's name, which may be several words.
    while verb == "homeworld" and not ends() and words[0].isalpha():
        name += f"_{words.pop(0)}"
    return name.rstrip("/|") or name


def _readings(first: str, verb: str, given: list[str], names: Names) -> list[Reading]:
    readings = [usual := Reading(verb, given)]
    if verb in _EITHER_ORDER:
        # AbstractPlay puts a trade's colour last, so a colour before the system is the rarer order.
        rarer = verb == "trade" and not piece_of(given[1])
        readings.insert(0 if rarer else 1, Reading(verb, [*given[:-2], given[-1], given[-2]]))
    if first.lower() == "c" and piece_of(given[0]):
        readings += [Reading("attack", given), Reading("build", given)]
    sound = [reading for reading in readings if not reading.fault()]
    if not sound:
        raise Unreadable(usual.fault())
    known = [reading for reading in sound if all(map(names.find, reading.systems))] or sound[:1]
    # The usual order stands even if it is a foul. Only a trade has two orders that are both usual.
    return [usual] if usual in known and not (verb == "trade" and colour_of(given[2])) else known
