"""Tells matches that time has passed, so that clocks and timers run out, and a power cut refunds a second at most."""

import logging
import threading
from contextlib import suppress

from referee.core.inputs import TimePassed
from referee.errors import StoreError
from referee.matches.match import Match
from rules.errors import Refused

_TICK_S = 1.0

_log = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self) -> None:
        self._ticking: set[Match] = set()

    def notice(self, match: Match) -> None:
        """Call this whenever a match changes or is opened."""
        if match.now.ticking and not match.binned:
            self._ticking.add(match)
        else:
            self._ticking.discard(match)

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_TICK_S):
            self.tick()
        self.tick()

    def tick(self) -> None:
        for match in self._ticking.copy():
            try:
                with suppress(StoreError, Refused):  # The time is not lost: the next input takes it in.
                    match.apply(TimePassed())
            except Exception:  # Other matches' clocks go on.
                _log.exception("The clocks of game %d could not be run.", match.id)
                self._ticking.discard(match)
