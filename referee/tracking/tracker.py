"""Joins the match core to the search. The server, `watch` and the benchmarks all referee through it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from referee.core import inputs
from referee.core.advance import advance
from referee.core.calls import Call
from referee.core.events import Event
from referee.core.state import FRAME_CORNERS, MatchState, PhotoFrame, Start
from referee.core.verdicts import Explanation, Verdict
from referee.errors import Forbidden
from referee.people import Person, Seat
from referee.search.follower import Follower
from rules.actions import Action, IllegalAction
from rules.game import Game
from rules.layout import Site
from rules.options import Setup
from rules.pieces import Piece
from rules.state import State
from rules.table import Point, Table

REFEREE = Person("referee", "The referee", host=True)
"""Whoever calls a tracker that no server holds. They speak for every seat."""


class TablePhoto(NamedTuple):
    """One to keep with the events that an input causes."""

    jpeg: bytes | None
    """None for one that may not be kept."""
    size: tuple[int, int] = (0, 0)
    to_pixels: Callable[[Point], Point] | None = None
    """From the millimetres of its reading."""
    required: bool = False
    """Whether the input is refused if there is no room for it."""


class LookedFor(NamedTuple):
    """What to read in a picture besides the pyramids."""

    prints: bool
    lines: bool


def looked_for(match: MatchState) -> LookedFor:
    """Until a game has started, its token may show whose turn it is."""
    has_board = any(place.site is Site.FIXED for place in match.position.layout())
    return LookedFor(match.game.reads_prints or match.start is Start.AWAITED, has_board)


class MatchLog(Protocol):
    """Where a tracker's events go."""

    @property
    def lock(self) -> AbstractContextManager[object]: ...

    def instant(self) -> inputs.Instant: ...

    def write(self, match: MatchState, events: Sequence[Event], photo: TablePhoto | None) -> None:
        """Keep all of it, or raise and keep none."""


class _NoLog:
    lock = nullcontext()

    def instant(self) -> inputs.Instant:
        return inputs.Instant()

    def write(self, match: MatchState, events: Sequence[Event], photo: TablePhoto | None) -> None:
        pass


class Tracker:
    """With no `state`, it starts from whatever is on the table.

    It is as safe to share between threads as its log's lock makes it, and never searches while it holds that.
    """

    def __init__(self, game: Game, setup: Setup, state: State | None = None) -> None:
        match = MatchState.new(state or game.start(setup), [Seat("", REFEREE.id)] * setup.players)
        self.match = replace(match, watched=True, start=Start.FINAL if state else Start.AWAITED)
        self.bearing: float | None = None
        """Where the camera stands, in degrees anticlockwise from seat 1, once it has seen the table."""
        self._log: MatchLog = _NoLog()
        self._follower: Follower | None = None
        """Made when a picture first needs it. It is never changed, only replaced by a copy."""
        self._unheard: tuple[tuple[inputs.Input, MatchState, MatchState], ...] = ()
        """What has changed the match since the follower last looked, each with the match before and after."""

    @classmethod
    def of(cls, match: MatchState, log: MatchLog | None = None, bearing: float | None = None) -> "Tracker":
        """One that goes on from a match as it was stored."""
        tracker = cls(match.game, match.position.setup, match.position)
        tracker.match, tracker._log, tracker.bearing = match, log or _NoLog(), bearing
        return tracker

    @property
    def state(self) -> State | None:
        """The official position, once the game has started."""
        return None if self.match.start is Start.AWAITED else self.match.position

    @property
    def pending(self) -> Call | None:
        """The foul, question or wait that still stands."""
        return self.match.alert

    def apply(self, given: inputs.Input, photo: TablePhoto | None = None) -> list[Event]:
        """Take in any input that needs no search."""
        with self._log.lock:
            before, events = self.match, self._advance(given, photo)
            if self.match.moved_at != before.moved_at and self._follower:
                self._unheard += ((given, before, self.match),)
                # The table may have been cleared and set out again since it was last seen.
                if isinstance(given, inputs.Resumed) or Start.AWAITED in (before.start, self.match.start):
                    self._follower, self._unheard = None, ()
            return events

    def _advance(self, given: inputs.Input, photo: TablePhoto | None) -> list[Event]:
        match, events = advance(self.match, given, self._log.instant())
        self._log.write(match, events, photo)
        self.match = match
        return events

    # What the camera says.

    def see(
        self, table: Table, mounted: bool = False, photo: TablePhoto | None = None, second: Table | None = None
    ) -> list[Event]:
        """Take in a settled table. One that is not from a `mounted` camera may be from any side.

        `second` is the same table at the same moment, from another mounted camera.
        """
        if not self.match.in_play:
            return []
        return self._search(lambda follower, match: follower.see(table, match, mounted, second), photo)

    def finish(self) -> list[Event]:
        """Close the open turn, if the rules allow it to end here."""
        return self._search(Follower.finish)

    def pin(self, spots: Mapping[str, Point]) -> None:
        """Say where two or more spaces of the board are, in the millimetres of the last reading."""
        self._search(lambda follower, match: follower.pin(spots, match))

    def _search(
        self, work: Callable[[Follower, MatchState], Verdict | None], photo: TablePhoto | None = None
    ) -> list[Event]:
        """A verdict on a match that has meanwhile moved on is worked out again."""
        while True:
            match, follower = self._caught_up()
            verdict, frame = work(follower, match), None
            if photo and photo.to_pixels:
                frame = PhotoFrame(0, photo.size, tuple(map(photo.to_pixels, follower.in_reading(FRAME_CORNERS))))
            with self._log.lock:
                if self.match.moved_at != match.moved_at:
                    continue
                events = self._advance(inputs.Seen(verdict, match.revision, frame), photo) if verdict else []
                self._keep(follower)
                return events

    def _caught_up(self) -> tuple[MatchState, Follower]:
        """The match as it stands, and a follower of it that is the caller's to change."""
        with self._log.lock:
            match, kept, unheard = self.match, self._follower, self._unheard
        follower = kept.copy() if kept else Follower(self.bearing)
        try:
            for change in unheard:
                follower.hear(*change)
        except Exception:
            with self._log.lock:  # Or it would fail in the same way at every tap.
                self._follower, self._unheard = None, ()
            raise
        with self._log.lock:
            if unheard and self._follower is kept and self._unheard is unheard:
                self._keep(follower.copy())
        return match, follower

    def _keep(self, follower: Follower) -> None:
        self._follower, self._unheard = follower, ()
        self.bearing = follower.bearing

    # What players say.

    def tell(self, action: Action, by: Person = REFEREE, revision: int | None = None) -> list[Event]:
        """Take in an action that a phone or the clock reports. Raises IllegalAction."""
        while True:
            match, ways = self._ways_to(action)
            tap = inputs.Tapped(by, match.revision if revision is None else revision, action)
            with self._log.lock:
                if self.match.moved_at != match.moved_at:
                    continue
                for way in ways:
                    with suppress(IllegalAction, Forbidden):
                        return self.apply(replace(tap, explanation=way))
                return self.apply(tap)

    def _ways_to(self, action: Action) -> tuple[MatchState, list[Explanation]]:
        """Under a camera nobody taps the end of a turn, so an action may need steps before it, or lead to more."""
        match = self.match
        if not match.watched and action.seat in match.position.actors() and match.position.allows(action):
            return match, []
        match, follower = self._caught_up()
        return match, follower.ways_to(action, match)

    def answer(self, choice: int) -> list[Event]:
        """Take one of the choices of `pending`, counted from 0."""
        return self.apply(inputs.Answered(REFEREE, self.match.revision, choice))

    def restart(self, state: State, corrected: bool = False) -> None:
        """Go on from `state`, once the table matches it. If `corrected`, it does already and was misread."""
        self.apply(inputs.PositionSet(REFEREE, state, corrected))

    # What the search believes.

    @property
    def obscured(self) -> bool:
        """Whether the last picture waits to be judged, because hands hid part of it."""
        return bool(self._follower and self._follower.obscured)

    def truths(self, table: Table) -> dict[int, tuple[Piece, ...]]:
        """What the stacks of a table are agreed to be, by index, if it is the last that was seen."""
        return self._caught_up()[1].truths(table)

    def spots(self) -> dict[str, Point]:
        """Where the board's spaces are thought to be, in the millimetres of the last reading."""
        match, follower = self._caught_up()
        return follower.spots(match)
