"""Icewatch as a player. It sees only its seat's view, and plays through the same calls as a phone."""

import logging
import queue
import secrets
import threading
from concurrent.futures import wait
from contextlib import suppress
from weakref import WeakKeyDictionary

from referee.core.state import MatchState
from referee.errors import OutOfDate, StoreError
from referee.hints import Hinter, NoHint, Strength
from referee.matches.match import Match
from referee.people import COMPUTER
from rules.actions import CHANCE, Action, IllegalAction
from rules.errors import Refused

_THINKING_S = 1.5
_BETWEEN_STEPS_S = 0.8
"""Long enough for people to see each step."""
_RETRY_S = 3.0

_log = logging.getLogger(__name__)


class Opponent:
    def __init__(self, hinter: Hinter, stop: threading.Event) -> None:
        self._hinter, self._stop = hinter, stop
        self._due: queue.SimpleQueue[tuple[Match, MatchState] | None] = queue.SimpleQueue()
        self._problems: WeakKeyDictionary[Match, tuple[int, str]] = WeakKeyDictionary()

    def problem(self, match: Match) -> str:
        """Why it has not taken the turn that it owes."""
        when, text = self._problems.get(match, (None, ""))
        return text if when == match.now.moved_at else ""

    def notice(self, match: Match) -> None:
        """Call this whenever a match changes or is opened."""
        if not match.binned and _seat_to_play(match.now) is not None:
            self._due.put((match, match.now))

    def run(self) -> None:
        while (due := self._due.get()) and not self._stop.is_set():
            match, now = due
            try:
                with suppress(OutOfDate):
                    if match.now.moved_at == now.moved_at and not match.binned:
                        self._take_turn(match, now)
            except Exception as error:  # Its other matches go on.
                self._try_again(match, error)

    def close(self) -> None:
        """Ends `run`."""
        self._due.put(None)

    def _try_again(self, match: Match, error: Exception) -> None:
        if self._stop.is_set():
            return
        expected = isinstance(error, StoreError | Refused)
        text = f"Icewatch could not take its turn, and keeps trying. {error if expected else 'Its log says why.'}"
        if text != self.problem(match):
            _log.warning(text, exc_info=None if expected else error)
            self._problems[match] = match.now.moved_at, text
            match.changes.notify()
        timer = threading.Timer(_RETRY_S, self.notice, [match])
        timer.daemon = True
        timer.start()

    def _take_turn(self, match: Match, now: MatchState) -> None:
        seat, revision = _seat_to_play(now), now.revision
        if seat is None or self._stop.wait(_BETWEEN_STEPS_S):
            return
        if seat == CHANCE:
            match.roll(COMPUTER, revision)
            return
        for step, action in enumerate(self._plan(match, now, seat)):
            if step and self._stop.wait(_BETWEEN_STEPS_S):
                return
            try:
                events = match.play(COMPUTER, revision, str(action))
            except IllegalAction:
                if not step:  # Later steps may rest on a guess about what is hidden, and are simply planned again.
                    match.play(COMPUTER, revision, str(secrets.choice(now.position.actions(seat))))
                return
            revision = events[-1].revision

    def _plan(self, match: Match, now: MatchState, seat: int) -> tuple[Action, ...]:
        strength = Strength(match.terms.get("strength", Strength.MEDIUM))
        asked = self._hinter.ask(now.position, seat, _THINKING_S, strength, secrets.randbits(32))
        while not wait([asked], timeout=0.5).done:
            if self._stop.is_set():
                return ()
        try:
            return asked.result().actions
        except NoHint:
            return (secrets.choice(now.position.actions(seat)),)


def _seat_to_play(now: MatchState) -> int | None:
    """It leaves a foul or a question to be settled first, and rolls only on its own turn."""
    own = now.held_by(COMPUTER)
    if not own or now.paused or now.call:
        return None
    return next((seat for seat in now.position.actors() if (seat or now.position.turn) in own), None)
