"""Icewatch as a player. It sees only its seat's view, and plays through the same calls as a phone."""

import logging
import queue
import secrets
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar
from weakref import WeakKeyDictionary

from referee.core.state import MatchState
from referee.errors import OutOfDate, StoreError
from referee.hints import Hinter, NoHint, Strength
from referee.matches.match import Match
from referee.people import COMPUTER
from rules.actions import CHANCE, Action, AgreeDraw, IllegalAction
from rules.errors import Refused

_THINKING_S = 1.5
_BETWEEN_STEPS_S = 0.8
"""Long enough for people to see each step."""
_RETRY_S = 3.0
_WORSE, _BETTER = 0.4, 0.55
"""It takes a draw if its prospects are under the first, or in a long game under the second."""
_LONG_GAME = 80
"""In events."""
_DECLINED = "Icewatch declines the draw. It thinks that it may still win."

Answer = TypeVar("Answer")

_log = logging.getLogger(__name__)


class Opponent:
    def __init__(self, hinter: Hinter, stop: threading.Event) -> None:
        self._hinter, self._stop = hinter, stop
        self._due: queue.SimpleQueue[tuple[Match, MatchState] | None] = queue.SimpleQueue()
        self._problems: WeakKeyDictionary[Match, tuple[int, str]] = WeakKeyDictionary()
        self._declined_at: WeakKeyDictionary[Match, int] = WeakKeyDictionary()

    def problem(self, match: Match) -> str:
        """Why it has not taken the turn that it owes."""
        when, text = self._problems.get(match, (None, ""))
        return text if when == match.now.moved_at else ""

    def answer_to_a_draw(self, match: Match) -> str:
        """A refusal stands until somebody else has played."""
        return _DECLINED if self._declined_at.get(match) == match.now.moved_at else ""

    def notice(self, match: Match) -> None:
        """Call this whenever a match changes or is opened."""
        if not match.binned and (_seat_to_play(match.now) is not None or _asked_for_a_draw(match.now)):
            self._due.put((match, match.now))

    def run(self) -> None:
        while (due := self._due.get()) and not self._stop.is_set():
            match, now = due
            try:
                with suppress(OutOfDate):
                    if match.now.moved_at == now.moved_at and not match.binned:
                        self._act(match, now)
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

    def _act(self, match: Match, now: MatchState) -> None:
        asked = _asked_for_a_draw(now)
        if asked and not self.answer_to_a_draw(match):
            prospects = self._awaited(self._hinter.prospects(now.position, asked[0], _THINKING_S))
            if prospects is None or match.now.moved_at != now.moved_at:
                return
            if prospects < (_BETTER if now.revision >= _LONG_GAME else _WORSE):
                match.play(COMPUTER, now.revision, str(AgreeDraw(asked[0])))
                return
            self._declined_at[match] = now.moved_at
            match.changes.notify()
        self._take_turn(match, now)

    def _play(self, match: Match, revision: int, action: Action | None) -> int:
        """With no action it rolls. Gives the new revision."""
        declined = self.answer_to_a_draw(match)
        if not declined and _asked_for_a_draw(match.now):
            raise OutOfDate("A draw was offered while it thought, and playing would withdraw that unanswered.")
        events = match.play(COMPUTER, revision, str(action)) if action else match.roll(COMPUTER, revision)
        if declined:
            self._declined_at[match] = match.now.moved_at
            match.changes.notify()
        return events[-1].revision

    def _take_turn(self, match: Match, now: MatchState) -> None:
        seat, revision = _seat_to_play(now), now.revision
        if seat is None or self._stop.wait(_BETWEEN_STEPS_S):
            return
        if seat == CHANCE:
            self._play(match, revision, None)
            return
        for step, action in enumerate(self._plan(match, now, seat)):
            if step and self._stop.wait(_BETWEEN_STEPS_S):
                return
            try:
                revision = self._play(match, revision, action)
            except IllegalAction:
                if not step:  # Later steps may rest on a guess about what is hidden, and are simply planned again.
                    self._play(match, revision, secrets.choice(now.position.actions(seat)))
                return

    def _plan(self, match: Match, now: MatchState, seat: int) -> tuple[Action, ...]:
        strength = Strength(match.terms.get("strength", Strength.MEDIUM))
        try:
            hint = self._awaited(self._hinter.ask(now.position, seat, _THINKING_S, strength, secrets.randbits(32)))
        except NoHint:
            return (secrets.choice(now.position.actions(seat)),)
        return hint.actions if hint else ()

    def _awaited(self, asked: Future[Answer]) -> Answer | None:
        """None if the server stops first."""
        while not wait([asked], timeout=0.5).done:
            if self._stop.is_set():
                return None
        return asked.result()


def _asked_for_a_draw(now: MatchState) -> list[int]:
    return [] if now.paused or now.call else now.owing_an_answer(now.position)


def _seat_to_play(now: MatchState) -> int | None:
    """It leaves a foul or a question to be settled first, and rolls only on its own turn."""
    own = now.held_by(COMPUTER)
    if not own or now.paused or now.call:
        return None
    return next((seat for seat in now.position.actors() if (seat or now.position.turn) in own), None)
