"""The timer of a game played against the clock. It lives in memory: after a restart, players start it again."""

import threading
import time
from typing import NamedTuple

from referee.errors import StoreError
from referee.matches.match import Match
from rules.actions import Source
from rules.errors import Refused
from rules.state import State

_RETRY_S = 1.0


class _Running(NamedTuple):
    ends: float
    timer: threading.Timer


def minutes_of(state: State) -> int:
    """A game has a timer if one of its actions is the clock's. Its option `minutes` sets it."""
    timed = any(kind.source is Source.CLOCK for kind in state.ACTIONS)
    return int(dict(state.setup.options).get("minutes", 0)) if timed else 0


class Timers:
    def __init__(self, seconds_in_a_minute: float = 60) -> None:
        self._minute = seconds_in_a_minute
        self._running: dict[int, _Running] = {}

    def start(self, match: Match, guest: str, revision: int) -> None:
        with match.deciding(guest, revision) as now:
            seconds = minutes_of(now.state) * self._minute
            if not seconds or not now.in_play or match.id in self._running:
                raise Refused("There is no timer to start.")
            self._set(match, seconds)

    def _set(self, match: Match, seconds: float) -> None:
        timer = threading.Timer(seconds, self._expire, [match])
        timer.daemon = True
        self._running[match.id] = _Running(time.monotonic() + seconds, timer)
        timer.start()
        match.changes.notify()

    def seconds_left(self, match: Match) -> float | None:
        running = self._running.get(match.id)
        return max(0.0, running.ends - time.monotonic()) if running else None

    def notice(self, match: Match) -> None:
        """A pause, the bin or the end of the game stops it."""
        if match.id in self._running and (match.binned or not match.now.in_play):
            self._running.pop(match.id).timer.cancel()

    def _expire(self, match: Match) -> None:
        with match.lock:
            try:
                if self._running.pop(match.id, None):
                    match.time_up()
            except StoreError:
                self._set(match, _RETRY_S)
