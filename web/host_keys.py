"""Keeps a host's rights off plain HTTP.

A browser sends its one cookie to both ports, so anyone who reads the network may have it. That cookie says who a guest
is. To act as a host they must also show a second, which is marked to travel over HTTPS alone.
"""

import threading

from referee.club.guests import Guest, GuestList
from referee.storage.store import Store

_NOTE, _VERSION = "host-keys", 1
IN_CLEAR = ""
"""In place of a key, for a script that chose to send the host's code over plain HTTP."""


class HostKeys:
    """By guest, the hash of the second cookie. One who was promoted has none until they first come by HTTPS."""

    def __init__(self, store: Store, guests: GuestList) -> None:
        self._store, self._guests = store, guests
        self._keys: dict[str, str] = store.versioned_note(_NOTE, _VERSION).get("keys", {})
        self._lock = threading.Lock()

    def of(self, guest: Guest) -> str | None:
        return self._keys.get(guest.id)

    def keep(self, guest: Guest, key: str) -> None:
        with self._lock, self._store.database.transaction(making_room=True):
            hosts = {each.id for each in self._guests.all() if each.host}
            keys = {other: kept for other, kept in self._keys.items() if other in hosts} | {guest.id: key}
            self._store.set_note(_NOTE, {"version": _VERSION, "keys": keys})
            self._keys = keys
