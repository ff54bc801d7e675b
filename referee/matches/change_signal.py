"""Lets any number of phones wait for the next change."""

import secrets
import threading


class ChangeSignal:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self.tag = secrets.token_hex(6)
        """New at every change. It is random, so that one from before a restart never matches."""

    def notify(self) -> None:
        with self._changed:
            self.tag = secrets.token_hex(6)
            self._changed.notify_all()

    def wait(self, tag: str, seconds: float) -> bool:
        """Whether something has changed since `tag`, waiting that long for it to."""
        with self._changed:
            return self._changed.wait_for(lambda: self.tag != tag, seconds)
