"""Which phones are cameras. A host's invitation works once, and gives a token that can only send pictures."""

import hashlib
import secrets
import threading
from contextlib import suppress
from typing import NamedTuple

from cachetools import TTLCache

from referee.cameras.feeds import CameraArea
from referee.cameras.phone_camera import PhoneCamera, PhoneFeed
from referee.cameras.watching import Cameras
from referee.errors import Forbidden, NotFound, TooLarge
from referee.matches.match import Match
from referee.storage.store import Store
from rules.errors import Refused

MOST_PHONES = 8
INVITATION_S = 600
FIRST_NUMBER = 100
"""Past the server's own cameras, whose count may differ at the next start. No number is used twice."""
_NOTE, _VERSION = "phone-cameras", 1
_MOST_INVITATIONS = 100


class Paired(NamedTuple):
    camera: int
    token: str


class PairedPhones:
    def __init__(self, store: Store, cameras: Cameras) -> None:
        self._store, self._cameras = store, cameras
        kept = store.versioned_note(_NOTE, _VERSION)
        self._numbers: dict[str, int] = kept.get("numbers", {})
        """By the hash of each one's token."""
        self._next: int = kept.get("next", FIRST_NUMBER)
        self._invitations: TTLCache[str, Match | None] = TTLCache(_MOST_INVITATIONS, INVITATION_S)
        self._lock = threading.Lock()
        self.feeds: dict[int, PhoneFeed] = {}
        for number in self._numbers.values():
            self._connect(number)

    def invite(self, match: Match | None) -> str:
        """With a match, the phone will watch it."""
        if self._cameras.fixed:
            raise Refused("The demo takes no other camera. Start Icewatch with `icewatch serve`.")
        code = secrets.token_urlsafe(12)
        with self._lock:
            self._invitations[code] = match
        return code

    def is_open(self, code: str) -> bool:
        with self._lock:
            return code in self._invitations

    def pair(self, code: str, earlier_token: str = "") -> Paired:
        """A phone that is a camera already stays the same one."""
        with self._lock:
            if code not in self._invitations:
                raise Forbidden("That code has been used or is too old. Ask the host to show a new one.")
            match, token = self._invitations.get(code), secrets.token_urlsafe(24)
            number = self.number_of(earlier_token) or self._next
            if number not in self.feeds and len(self.feeds) >= MOST_PHONES:
                raise TooLarge(f"At most {MOST_PHONES} phones can be cameras. Ask the host to remove one.")
            self._cameras.may_replace(number)
            self._keep(self._without(number) | {_hashed(token): number}, max(self._next, number + 1))
            self._invitations.pop(code, None)
            if number not in self.feeds:
                self._connect(number)
        if match:
            with suppress(NotFound):  # The game has been deleted. The phone is paired all the same.
                self._cameras.watch(match, CameraArea(number))
        return Paired(number, token)

    def number_of(self, token: str) -> int | None:
        return self._numbers.get(_hashed(token))

    def remove(self, number: int) -> None:
        with self._lock:
            if number not in self.feeds:
                raise NotFound(f"No phone is camera number {number}.")
            self._cameras.stop(number, None)
            self._keep(self._without(number), self._next)
            self._cameras.remove(number)
            self.feeds.pop(number).frames.close()

    def close(self) -> None:
        for feed in list(self.feeds.values()):
            feed.frames.close()

    def _without(self, number: int) -> dict[str, int]:
        return {token: each for token, each in self._numbers.items() if each != number}

    def _keep(self, numbers: dict[str, int], following: int) -> None:
        self._store.set_note(_NOTE, {"version": _VERSION, "numbers": numbers, "next": following})
        self._numbers, self._next = numbers, following

    def _connect(self, number: int) -> None:
        self.feeds[number] = PhoneFeed(PhoneCamera(f"Phone {number - FIRST_NUMBER + 1}"))
        self._cameras.add(number, self.feeds[number])


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
