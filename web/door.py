"""Who is at the table: joining by code, and which guests are hosts."""

import hashlib
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass

from referee.errors import Forbidden
from referee.store import Store
from rules.errors import Refused
from web.network import is_own_address

GUESSES_A_MINUTE = 5
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # Without vowels a code spells no word.


class TooManyGuesses(Refused):
    pass


@dataclass(frozen=True)
class Guest:
    id: str
    host: bool

    def must_be_host(self, to: str) -> None:
        if not self.host:
            raise Forbidden(f"Only the host can {to}. Enter the host's code on the front page to become one.")


class Door:
    """A browser is known by a random token in its cookie. Only the token's hash is stored."""

    def __init__(self, store: Store, trust_own_machine: bool = True) -> None:
        self._store = store
        self._trust_own_machine = trust_own_machine
        self._wrong_guesses: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()
        self.code = self._kept_code("code", 5)
        self.host_code = self._kept_code("host-code", 8)

    def _kept_code(self, key: str, length: int) -> str:
        if (code := self._store.note(key)) is None:
            code = "".join(secrets.choice(_LETTERS) for _ in range(length))
            self._store.set_note(key, code)
        return code

    def invitation(self, address: str, host: bool = False) -> str:
        return f"{address}/?code={self.host_code if host else self.code}"

    def guest(self, token: str, address: str) -> Guest | None:
        """Whoever is on the server's own machine could read its files anyway, so they are a host with no code."""
        if self._trust_own_machine and is_own_address(address):
            return Guest(_hashed(token), host=True)
        known = self._store.note(f"guest:{_hashed(token)}")
        return Guest(_hashed(token), known["host"]) if known else None

    def join(self, token: str, address: str, code: str) -> Guest:
        guess = code.strip().upper().encode(errors="replace")
        with self._lock:
            now = time.monotonic()
            while self._wrong_guesses and self._wrong_guesses[0][0] < now - 60:
                self._wrong_guesses.popleft()
            if sum(guesser == address for _, guesser in self._wrong_guesses) >= GUESSES_A_MINUTE:
                raise TooManyGuesses("Too many wrong codes. Wait a minute and try again.")
            host = secrets.compare_digest(guess, self.host_code.encode())
            if not host and not secrets.compare_digest(guess, self.code.encode()):
                self._wrong_guesses.append((now, address))
                raise Forbidden("That is not this table's code.")
        before = self.guest(token, address)
        guest = Guest(_hashed(token), host or bool(before and before.host))
        self._store.set_note(f"guest:{guest.id}", {"host": guest.host})
        return guest


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
