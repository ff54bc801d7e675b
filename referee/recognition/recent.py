"""Things kept in memory for as long as players may want to come back to them."""

import threading
from typing import Generic, Protocol, TypeVar

from referee.errors import NotFound

_MOST_KEPT = 32


class Named(Protocol):
    @property
    def id(self) -> str: ...


Thing = TypeVar("Thing", bound=Named)


class Recent(Generic[Thing]):
    def __init__(self) -> None:
        self._things: dict[str, Thing] = {}
        self._lock = threading.Lock()

    def keep(self, thing: Thing) -> Thing:
        with self._lock:
            self._things[thing.id] = thing
            if len(self._things) > _MOST_KEPT:
                del self._things[next(iter(self._things))]
        return thing

    def __getitem__(self, name: str) -> Thing:
        if thing := self._things.get(name):
            return thing
        raise NotFound("That photo is no longer kept. Take it again.")
