"""Renaming and merging the club's members, wherever their names stand."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from referee.club import players
from referee.club.throwdown import Organiser
from referee.club.tournaments import TournamentDesk, stored_tournaments
from referee.errors import StoreError
from referee.matches.library import Library
from referee.matches.summaries import up_to_date
from referee.people import COMPUTER, Seat
from referee.storage.members import Member, name_key
from rules.errors import Refused

MOST_MEMBERS = 5_000


class Roster:
    def __init__(self, library: Library, organiser: Organiser, desk: TournamentDesk) -> None:
        self._library, self._store, self._organiser, self._desk = library, library.store, organiser, desk
        # Before format 5, a name might stand only on a ranked list or in the Throwdown.
        with suppress(StoreError), self._store.database.transaction():
            for name in (*players.names_with_lists(self._store), *organiser.names):
                self._store.members.id_for(name, enrol=True)
        up_to_date(self._store)

    def members(self) -> list[Member]:
        up_to_date(self._store)
        return self._store.members.all()

    def enrol(self, name: str) -> Member:
        """Or find them, if the name is known."""
        if not self._store.members.named(name) and len(self.members()) >= MOST_MEMBERS:
            raise Refused(f"The roster has its limit of {MOST_MEMBERS:,} members.")
        return self._store.members.get(self._store.members.id_for(_usable(name), enrol=True) or 0)

    def rename(self, number: int, name: str) -> None:
        with self._organiser.lock, self._desk.lock:
            up_to_date(self._store)
            member, name = self._store.members.get(number), _usable(name)
            if (other := self._store.members.named(name)) and other.id != member.id:
                raise Refused(f"{other.name} is on the roster already. If they are one person, merge them.")
            self._replace(member, Member(member.id, name), lambda: self._store.members.rename(member.id, name))

    def merge(self, number: int, into: int) -> None:
        """All of one member's games become another's."""
        with self._organiser.lock, self._desk.lock:
            member, kept = self._store.members.get(number), self._store.members.get(into)
            if member == kept:
                raise Refused("Choose two different members.")
            if self._have_met(member, kept):
                raise Refused(f"{member.name} and {kept.name} have been in one game or tournament, so they are two.")
            self._replace(member, kept, lambda: self._store.members.merge(member.id, kept.id))

    def _have_met(self, one: Member, other: Member) -> bool:
        fields = [
            [self._store.members.get(entrant.member).name for entrant in tournament.entrants]
            for tournament in stored_tournaments(self._store).values()
        ]
        both = {name_key(one.name), name_key(other.name)}
        together = any(both <= {*map(name_key, names)} for names in (*fields, self._organiser.names))
        return together or up_to_date(self._store).have_met(one.id, other.id)

    def _replace(self, old: Member, new: Member, write: Callable[[], None]) -> None:
        def name(given: str) -> str:
            return new.name if name_key(given) == name_key(old.name) else given

        def seat(given: Seat) -> Seat:
            return given if given.holder == COMPUTER.id else replace(given, name=name(given.name))

        def alongside() -> None:
            write()
            self._store.catalogue.renamed(new.id)
            players.move_list(self._store, old.name, new.name)
            if self._organiser.names:
                self._organiser.change(lambda throwdown: replace(throwdown, names=tuple(map(name, throwdown.names))))

        self._library.rename(seat, alongside)
        self._desk.changes.notify()


def _usable(name: str) -> str:
    if not name_key(name):
        raise Refused("A member needs a name, and not one such as Player 2.")
    return name.strip()
