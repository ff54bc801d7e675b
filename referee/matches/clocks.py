"""Chess clocks. They only tell the time: what running out costs is for the players to settle."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.errors import StoreError
from referee.matches.match import Match
from referee.matches.moment import LogKind
from referee.storage.store import Store

_VERSION = 1


class ClockTimes(NamedTuple):
    """The seconds that each seat had at a moment, and whose have been running since."""

    seconds: tuple[float, ...]
    running: tuple[int, ...]
    since: float
    revision: int

    def at(self, now: float) -> tuple[float, ...]:
        spent = now - self.since
        return tuple(max(0.0, left - spent * (seat in self.running)) for seat, left in enumerate(self.seconds, 1))


class Clocks:
    """They start with the first move, and stop for a pause, a foul, a question and while Icewatch is off."""

    def __init__(self, store: Store, now: Callable[[], float] = time.monotonic) -> None:
        self._store, self._now = store, now
        self._times: dict[int, ClockTimes] = {}

    def seconds_left(self, match: Match) -> tuple[tuple[float, ...], tuple[int, ...]] | None:
        """Of each seat, and the seats whose clocks are running."""
        times = self._times.get(match.id)
        return (times.at(self._now()), times.running) if times else None

    def notice(self, match: Match) -> None:
        if not (terms := match.terms.get("clock")):
            return
        moment, now = match.now, self._now()
        state, event = moment.state, moment.event
        if times := self._times.get(match.id):
            moved = event.kind == LogKind.TURN and event.revision != times.revision
            seconds = [
                left + terms["increment"] * (moved and seat in times.running and left > 0)
                for seat, left in enumerate(times.at(now), 1)
            ]
            with suppress(StoreError):  # The move itself is already safe.
                set_clocks(self._store, match.id, seconds)
        else:
            kept = self._store.versioned_note(f"clock:{match.id}", _VERSION)
            seconds = kept.get("seconds") or [60.0 * terms["minutes"]] * state.setup.players
        stopped = moment.paused or moment.alerted or event.undo_to is None or event.kind == LogKind.START
        stopped |= match.binned or (event.kind == LogKind.CAMERA and not (times and times.running))
        running = () if stopped else tuple(seat or state.turn for seat in state.actors())
        self._times[match.id] = ClockTimes(tuple(seconds), running, now, event.revision)


def set_clocks(store: Store, match: int, seconds: Sequence[float]) -> None:
    store.set_note(f"clock:{match}", {"version": _VERSION, "seconds": seconds})
