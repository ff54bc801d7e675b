"""All the matches of one server."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakValueDictionary

from referee.errors import NotFound
from referee.match import Match
from referee.moment import Kind, pack
from referee.store import Event, Seat, Store
from rules.state import State

_KEPT_IN_MEMORY = 32


class Club:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.listeners: list[Callable[[Match], None]] = []
        """Told of each match as it is opened, and after each of its events."""
        self._lock = threading.Lock()
        # There is never a second Match for one id while anything still holds the first.
        self._open: WeakValueDictionary[int, Match] = WeakValueDictionary()
        self._recent: deque[Match] = deque(maxlen=_KEPT_IN_MEMORY)

    def start(self, state: State, seats: Sequence[Seat] = (), date: str = "", **terms: Any) -> Match:
        seats = [*seats, *[Seat("")] * state.setup.players][: state.setup.players]
        opening = Event(0, Kind.START, "A new game.", pack(state), detail=terms)
        return self.match(self.store.create(state.setup.game, date, seats, [opening]))

    def match(self, number: int) -> Match:
        with self._lock:
            match = self._open.get(number)
            if match is None:
                entry = self.store.entry(number)
                if entry is None:
                    raise NotFound(f"There is no game number {number}.")
                match = self._open[number] = Match(self.store, entry, self._changed)
                self._changed(match)
            if match in self._recent:
                self._recent.remove(match)
            self._recent.append(match)
            return match

    def _changed(self, match: Match) -> None:
        for listener in self.listeners:
            listener(match)

    def delete(self, number: int) -> None:
        """It need not open to be deleted, so a match of a game that is gone can be cleared away."""
        with self._lock:
            if self.store.entry(number) is None:
                raise NotFound(f"There is no game number {number}.")
            self.store.delete(number)
            match = self._open.pop(number, None)
        if match:
            match.bell.ring()
