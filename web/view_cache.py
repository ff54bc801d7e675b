"""What every phone's view of a match has in common, worked out once for each change."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from referee.matches.match import Match
from web.place_names import names_of
from web.wording import log_formatter

Value = TypeVar("Value")


class ViewCache:
    def __init__(self, match: Match) -> None:
        self.tag = match.changes.tag  # Read first: if the match changes meanwhile, the phone merely asks again.
        self.now = match.now
        self.names = names_of(match)
        self.name = log_formatter(self.now, self.names)
        self._values: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Phones that wake together wait for the first, instead of each doing the work."""
        with self._lock:
            if key not in self._values:
                self._values[key] = make()
            return self._values[key]


_caches: WeakKeyDictionary[Match, ViewCache] = WeakKeyDictionary()
_lock = threading.Lock()


def cache_of(match: Match) -> ViewCache:
    with _lock:
        cache = _caches.get(match)
        if cache is None or cache.now is not match.now or cache.tag != match.changes.tag:
            cache = _caches[match] = ViewCache(match)
        return cache
