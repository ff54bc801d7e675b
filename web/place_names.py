"""Names that players give to places, such as star systems. Pages show them; the rules and the log keep their own."""

import re

from referee.errors import Forbidden, NotFound
from referee.matches.match import Match
from referee.people import Person
from rules.errors import Refused
from web.services import services

_VERSION = 1
_ONE_WORD = re.compile(r"[^\s,;]*")
"""So that it can be typed in a turn."""


def names_of(match: Match) -> dict[str, str]:
    """By the place's own name. One is left out while the rules have given it to another place."""
    names = services().library.store.versioned_note(f"names:{match.id}", _VERSION).get("names", {})
    taken = {place.name.casefold(): place.name for place in match.now.position.layout()} if names else {}
    return {place: name for place, name in names.items() if taken.get(name.casefold(), place) == place}


def rename(match: Match, person: Person, place: str, name: str) -> None:
    with match.lock:
        if not match.now.may_rule(person):
            raise Forbidden("Only a player can do that. Take a seat first.")
        places = match.now.position.view(None).diagram().renamable
        if place not in places:
            raise NotFound(f"Nothing called {place} can be renamed.")
        if not _ONE_WORD.fullmatch(name):
            raise Refused("Write one word, with no comma or semicolon.")
        others = {other: given for other, given in names_of(match).items() if other in places and other != place}
        if name.casefold() in {word.casefold() for word in (*places, *others.values()) if word != place}:
            raise Refused(f"The name {name} is taken.")
        names = others | ({place: name} if name else {})
        services().library.store.set_note(f"names:{match.id}", {"version": _VERSION, "names": names})
    match.changes.notify()
