"""Photos and scorecards, kept in memory for as long as players may want to come back to them."""

import threading
from typing import NoReturn, TypeVar

from cachetools import FIFOCache

from referee.errors import NotFound
from referee.recognition.recogniser import Snapshot
from referee.recognition.scorecards import Scorecard

_MOST_KEPT = 32

Thing = TypeVar("Thing", Snapshot, Scorecard)


class Recent(FIFOCache[str, Thing]):
    def __init__(self) -> None:
        super().__init__(_MOST_KEPT)
        self._lock = threading.Lock()

    def keep(self, thing: Thing) -> None:
        with self._lock:
            self[thing.id] = thing

    def __missing__(self, name: str) -> NoReturn:
        raise NotFound("That photo is no longer kept. Take it again.")
