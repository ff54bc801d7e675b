"""Who is asking: a browser by its cookie, or a script by the host's code. No address gives any right."""

import hashlib
import secrets
import threading
import time
from collections import deque
from dataclasses import replace

from werkzeug.sansio.request import Request

from referee.club.guests import Guest, GuestList
from referee.errors import Forbidden
from referee.storage.store import Store
from rules.errors import Refused
from web.host_keys import IN_CLEAR, HostKeys
from web.lan import is_loopback

COOKIE = "icewatch"
HOST_COOKIE = "__Host-icewatch"
GUESSES_A_MINUTE = 5


class NotJoined(Refused):
    pass


class TooManyGuesses(Refused):
    pass


def invitation(address: str, code: str) -> str:
    return f"{address}/?code={code}"


class Auth:
    """A browser is known by a random token in its cookie. Only the token's hash is stored."""

    def __init__(self, store: Store, https: bool = False) -> None:
        self.guests = GuestList(store)
        self._https, self._host_keys = https, HostKeys(store, self.guests)
        self._wrong_guesses: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    @property
    def code(self) -> str:
        return self.guests.codes.table

    @property
    def host_code(self) -> str:
        return self.guests.codes.host

    def invitation(self, address: str, host: bool = False) -> str:
        return invitation(address, self.host_code if host else self.code)

    def guest(self, request: Request) -> Guest:
        if request.authorization and request.authorization.type == "bearer":
            # Everyone knows the table's code, so it could not tell one guest's secrets from another's.
            if self._which_code(request.authorization.token or "", request) != "host":
                raise NotJoined("A bearer token must be the host's code. With the table's code, use /api/join.")
            return Guest(_hashed(""), host=True)
        if guest := self.guests.get(_hashed(request.cookies.get(COOKIE, ""))):
            return replace(guest, host=False) if guest.host and not self._shows_host_key(guest, request) else guest
        raise NotJoined("Join with the table's code first. A script may send the host's code as a bearer token.")

    def _shows_host_key(self, guest: Guest, request: Request) -> bool:
        key = self._host_keys.of(guest)
        if not self._https or key == IN_CLEAR:
            return True
        if key is None:
            return is_loopback(request.remote_addr or "")  # Their cookie has crossed no network.
        return secrets.compare_digest(key, _hashed(request.cookies.get(HOST_COOKIE, "")))

    def first_host_key(self, token: str) -> str | None:
        """For a host who was promoted, as they first come by HTTPS."""
        guest = self.guests.get(_hashed(token))
        return self._new_host_key(guest) if guest and guest.host and self._host_keys.of(guest) is None else None

    def _new_host_key(self, guest: Guest) -> str:
        key = secrets.token_urlsafe(24)
        self._host_keys.keep(guest, _hashed(key))
        return key

    def join(self, token: str, code: str, request: Request) -> tuple[Guest, str | None]:
        """The guest, and any key for `HOST_COOKIE`."""
        if not (which := self._which_code(code, request)):
            raise Forbidden("That is not this table's code.")
        guest = self.guests.admit(_hashed(token), host=which == "host")
        if which != "host":
            return replace(guest, host=guest.host and self._shows_host_key(guest, request)), None
        if request.is_secure:
            return guest, self._new_host_key(guest)
        if self._https:
            self._host_keys.keep(guest, IN_CLEAR)
        return guest, None

    def _which_code(self, code: str, request: Request) -> str | None:
        guess, address = code.strip().upper().encode(errors="replace"), request.remote_addr or ""
        with self._lock:
            now = time.monotonic()
            while self._wrong_guesses and self._wrong_guesses[0][0] < now - 60:
                self._wrong_guesses.popleft()
            if sum(guesser == address for _, guesser in self._wrong_guesses) >= GUESSES_A_MINUTE:
                raise TooManyGuesses("Too many wrong codes. Wait a minute and try again.")
            for which, right in self.guests.codes._asdict().items():
                if secrets.compare_digest(guess, right.encode()):
                    return which
            self._wrong_guesses.append((now, address))
            return None


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
