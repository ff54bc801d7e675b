"""All the matches of one server."""

import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from referee.core.events import Event, Kind
from referee.core.inputs import Instant
from referee.core.state import MatchState
from referee.errors import NotFound
from referee.matches import rows
from referee.matches.match import Match, real_time
from referee.matches.summaries import outdate_if_games_changed
from referee.people import COMPUTER, Person, Seat
from referee.storage.store import Status, Store
from rules.errors import Refused
from rules.state import State

TERMS = ("strength", "hints", "rated", "clock", "takebacks")
"""What may be agreed for a match, besides its game's options."""

_KEPT_IN_MEMORY = 32
_AGAIN_VERSION = 1


class Library:
    def __init__(self, store: Store, instant: Callable[[], Instant] = real_time) -> None:
        self.store = store
        outdate_if_games_changed(store)
        self._instant = instant
        self.listeners: list[Callable[[Match], None]] = []
        """Told of each match as it is opened, and after each of its events."""
        self._lock = threading.Lock()
        self._starting_again = threading.Lock()
        # There is never a second Match for one id while anything still holds the first.
        self._open: WeakValueDictionary[int, Match] = WeakValueDictionary()
        self._recent: LRUCache[int, Match] = LRUCache(_KEPT_IN_MEMORY)

    def start(self, state: State, seats: Sequence[Seat] = (), date: str = "", **terms: Any) -> Match:
        players, clocks = state.setup.players, rows.clocks_from(terms, state.setup.players)
        if clocks and len(clocks.left) != players:
            raise Refused(f"Give each of the {players} players a time.")
        match = MatchState.new(state, seats, clocks, terms.get("rated", False), terms.get("hints"))
        match = replace(match, takebacks=terms.get("takebacks", True))
        opening = Event(
            Kind.START, "A new game.", state, at=self._instant().of_day, clocks=clocks.left if clocks else ()
        )
        events = [rows.event_row(opening, **terms)]
        return self.match(self.store.create(state.setup.game, date, match.seats, events, rows.state_row(match)))

    def again(self, number: int, person: Person, date: str) -> Match:
        """A new match with the same players, options and terms. Asking twice finds the first, while it is in play."""
        old = self.match(number)
        with self._starting_again:
            earlier = self.store.versioned_note(f"again:{number}", _AGAIN_VERSION).get("match")
            for match in self.matches([earlier] if earlier else []):
                if not match.now.position.outcome():
                    return match
            # Only a player may keep the others in their seats.
            kept = {seat.holder for seat in old.now.seats} if old.now.played_by(person) else {COMPUTER.id}
            seats = [seat if seat.holder in kept else Seat(seat.name) for seat in old.now.seats]
            terms = {name: old.terms[name] for name in TERMS if name in old.terms}
            seed = secrets.randbits(32)
            match = self.start(old.game.start(old.now.position.setup, seed), seats, date, seed=seed, **terms)
            self.store.set_note(f"again:{number}", {"version": _AGAIN_VERSION, "match": match.id})
            return match

    def rename(self, renamed: Callable[[Seat], Seat], alongside: Callable[[], None]) -> None:
        """Change names at the seats of every match, in one transaction with whatever `alongside` writes."""
        with self._lock:
            with self.store.database.transaction():
                self.store.rename_seats(renamed)
                alongside()
            matches = list(self._open.values())
        for match in matches:
            with match.lock, suppress(Refused):  # It is in the bin, and will be opened afresh.
                match.write(replace(match.now, seats=tuple(map(renamed, match.now.seats))), [], None)
                match.tracker.match = match.now

    def match(self, number: int) -> Match:
        with self._lock:
            match = self._open.get(number)
            if match is None or match.binned:
                entry = self.store.entry(number)
                if entry is None:
                    raise NotFound(f"There is no game number {number}.")
                match = self._open[number] = Match(self.store, entry, self._changed, self._instant)
                self._changed(match)
            self._recent[number] = match
            return match

    def matches(self, numbers: Iterable[int]) -> list[Match]:
        """Those of them that open."""
        found = []
        for number in numbers:
            with suppress(Refused):  # It was deleted, or its game is no longer installed.
                found.append(self.match(number))
        return found

    def _changed(self, match: Match) -> None:
        for listener in self.listeners:
            listener(match)

    def notify_all(self) -> None:
        """Something has changed that every match's page shows."""
        with self._lock:
            matches = list(self._open.values())
        for match in matches:
            match.changes.notify()

    def delete(self, number: int) -> None:
        """Put a match in the bin. It need not open, so one of a game that is gone can be cleared away."""
        self._move(number, Status.LISTED, Status.BINNED, f"There is no game number {number}.")

    def take_from_bin(self, number: int) -> None:
        self._move(number, Status.BINNED, Status.LISTED, f"The bin holds no game number {number}.")

    def _move(self, number: int, old: Status, new: Status, missing: str) -> None:
        with self._lock:
            if not self.store.move(number, old, new):
                raise NotFound(missing)
            if match := self._open.get(number):
                match.binned = True  # One that comes back is opened afresh, so its clocks have stood still.
        if match:
            with match.lock:
                match.changes.notify()
                self._changed(match)
