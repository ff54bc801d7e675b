"""Photos that were read, kept in memory for as long as players may want to come back to them."""

import threading
from typing import NoReturn

from cachetools import FIFOCache

from referee.errors import NotFound
from referee.recognition.recogniser import Snapshot

_MOST_KEPT = 32


class Recent(FIFOCache[str, Snapshot]):
    def __init__(self) -> None:
        super().__init__(_MOST_KEPT)
        self._lock = threading.Lock()

    def keep(self, snapshot: Snapshot) -> None:
        with self._lock:
            self[snapshot.id] = snapshot

    def __missing__(self, name: str) -> NoReturn:
        raise NotFound("That photo is no longer kept. Take it again.")
