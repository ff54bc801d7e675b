"""Lets any number of phones wait for the next change."""

import secrets
import threading


class Bell:
    def __init__(self) -> None:
        self._rung = threading.Condition()
        self.tag = secrets.token_hex(6)
        """New at every change. It is random, so that one from before a restart never matches."""

    def ring(self) -> None:
        with self._rung:
            self.tag = secrets.token_hex(6)
            self._rung.notify_all()

    def wait(self, tag: str, seconds: float) -> bool:
        """Whether something has changed since `tag`, waiting that long for it to."""
        with self._rung:
            return self._rung.wait_for(lambda: self.tag != tag, seconds)
