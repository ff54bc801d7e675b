"""Stands between readings and the tracker: turns each into the table's frame, and holds back what hands obscure."""

import cmath
import math
from collections.abc import Mapping, Sequence

import numpy as np

from referee.following.bearings import rotation_between
from referee.following.seating import Trial, question, work_out
from referee.tracking import Event, Kind, Tracker
from rules.actions import Action
from rules.appearance import look_alike
from rules.errors import Refused
from rules.game import Game
from rules.options import Setup
from rules.state import State
from rules.table import Point, Table

_CALLS = (Kind.FOUL, Kind.QUESTION, Kind.WAITING)
_MOST_TABLES = 4
"""Each is followed again from every side, so the likeliest seats are taken after this many."""
_HAND_STILL_MM = 20.0


class Follower:
    """Its calls are the tracker's, but tables and spots are as a reading gives them. `bearing` is one kept earlier."""

    def __init__(self, game: Game, setup: Setup, state: State | None = None, bearing: float | None = None) -> None:
        self.tracker = Tracker(game, setup, state)
        self.bearing = bearing or 0.0
        self.seats_known = False
        self.obscured = False
        """Whether the last reading was held back, because what a hand hid could change its meaning."""
        self._kept, self._expected = bearing, state
        self._tables: list[Table] = []
        """Until the seats are known: the first reading, and each since that showed a move."""
        self._rivals: Sequence[Trial] = ()
        """While the players are being asked where they sit."""
        self._last = self._last_shown = Table()
        """The last reading that was judged, and the last of all."""

    @property
    def pending(self) -> Event | None:
        if self._rivals and self.tracker.state:
            return question(self._rivals, self.tracker.state)
        return self.tracker.pending

    @property
    def bearings_offered(self) -> list[float]:
        """One for each choice, while the players are being asked where they sit."""
        return [trial.bearing for trial in self._rivals]

    def see(self, table: Table, mounted: bool = True) -> list[Event]:
        """Take in a reading. One that is not from a `mounted` camera is taken to be from a player's seat."""
        hands_stayed, self._last_shown = _same_hands(table, self._last_shown), table
        self.obscured = bool(table.hidden) and not self._can_judge(table, hands_stayed)
        if self.obscured:
            return []
        events = self._follow(table) if self.seats_known else self._find_seats(table, mounted)
        self._last = table
        return events

    def tell(self, action: Action) -> list[Event]:
        before, events = self.tracker.state, self.tracker.tell(action)
        self._expect(after := self.tracker.state)
        if before and after and not look_alike(before, after):
            self._tables = []
        return events

    def answer(self, choice: int) -> list[Event]:
        if not self._rivals:
            events = self.tracker.answer(choice)
            self._expect(self.tracker.state)
            self._tables = [self._last]
            return events
        if not 0 <= choice < len(self._rivals):
            raise Refused("That is not one of the choices.")
        trial, before = self._rivals[choice], self.tracker.state
        if trial.bearing != self.bearing:
            self.tracker, self.bearing = trial.tracker, trial.bearing
        self._rivals, self.seats_known = (), True
        now = self.tracker.state
        changed = [Event(Kind.SET, "The position is set.", now)] if now != before else []
        return [*changed, *filter(None, [self.tracker.pending])]

    def finish(self) -> list[Event]:
        """Close the open turn, and make any call that was waiting for word of the seats."""
        held = self.tracker.pending if self._rivals else None
        self._rivals = ()
        return [*self.tracker.finish(), *filter(None, [held])]

    def restart(self, state: State, corrected: bool = False) -> None:
        self.tracker.restart(state, corrected)
        self._expect(state)
        self._tables = []
        if self.seats_known and not corrected:  # It may be a wrong answer about the seats that was undone.
            self._kept, self.seats_known = self.bearing, False

    def pin(self, spots: Mapping[str, Point]) -> None:
        """A marked board says where the seats are."""
        self.tracker.pin(_turned(spots, self.bearing))
        self._rivals, self.seats_known = (), True

    def spots(self) -> dict[str, Point]:
        return _turned(self.tracker.spots(), -self.bearing)

    def _expect(self, state: State | None) -> None:
        """Play has gone on by phone, which takes the likeliest answer to a question about the seats."""
        self._expected, self._tables = state, self._tables[:1]
        self._rivals, self.seats_known = (), self.seats_known or bool(self._rivals)

    def _can_judge(self, table: Table, hands_stayed: bool) -> bool:
        """Whether what a partly hidden table shows would stand, whatever is under the hands."""
        trial = self.tracker.copy()
        events = trial.see(table.turned(self.bearing))
        call = trial.pending if trial.pending != self.tracker.pending else None
        # Half a move shows as a piece too many or too few.
        whole = _count(table) == _count(self._last) or any(event.opening for event in events)
        if call:
            return call.kind is Kind.FOUL and whole and hands_stayed
        return whole or _same_hands(table, self._last)

    def _follow(self, table: Table) -> list[Event]:
        before = self.tracker.copy()
        events = self.tracker.see(table.turned(self.bearing))
        if self.tracker.pending and (degrees := rotation_between(self._last, table)):
            self.tracker, self.bearing = before, (self.bearing + degrees) % 360
            return self.tracker.see(table.turned(self.bearing))
        return events

    def _find_seats(self, table: Table, mounted: bool) -> list[Event]:
        old, asked, was = self.tracker, self.pending if self._rivals else None, self.tracker.state
        tables = [*self._tables, table]
        seating = work_out(old.game, old.setup, self._expected, tables, self._kept, mounted)
        best = seating.trials[0]
        if best.bearing == self.bearing:
            events = old.see(table.turned(self.bearing))
        else:
            self.tracker, self.bearing, events = best.tracker, best.bearing, _taking_over(best, was)
        if not (self._tables or best.started):
            return events
        self._tables = tables if any(trial.moved for trial in seating.trials) or not self._tables else self._tables
        went_on = bool(asked) and any(event.kind is Kind.TURN for event in events)
        self.seats_known = seating.known or went_on or len(self._tables) > _MOST_TABLES
        left_to_right = sorted(seating.trials, key=lambda trial: -math.sin(math.radians(trial.bearing)))
        self._rivals = () if self.seats_known or len(seating.trials) == 1 else left_to_right
        if not (self._rivals or asked):
            return events
        # No foul is called while it may be only the seats that are wrong.
        told, call = [event for event in events if event.kind not in _CALLS], self.pending
        return [*told, *([call] if call and (told or not (asked and self._rivals)) else [])]


def _taking_over(trial: Trial, announced: State | None) -> list[Event]:
    """What to say on changing to another bearing: its last table's events, from the position that they began at."""
    earlier = [event.state for events in trial.events[:-1] for event in events if event.state]
    began = earlier[-1] if earlier else None
    revised = announced and began and not look_alike(began, announced)
    return [
        *([Event(Kind.SET, "The seats are not where they were taken to be.", began)] if revised else []),
        *trial.events[-1],
    ]


def _count(table: Table) -> int:
    return sum(len(stack.pieces) for stack in table.stacks)


def _same_hands(one: Table, other: Table) -> bool:
    """Whether all that hides the first table lay just so in the other, and so can have moved nothing since."""
    boxes, others = ([np.array([np.min(o, 0), np.max(o, 0)]) for o in table.hidden] for table in (one, other))
    return all(any(np.abs(box - old).max() < _HAND_STILL_MM for old in others) for box in boxes)


def _turned(spots: Mapping[str, Point], degrees: float) -> dict[str, Point]:
    moved = {name: complex(*spot) * cmath.rect(1, math.radians(degrees)) for name, spot in spots.items()}
    return {name: (spot.real, spot.imag) for name, spot in moved.items()}
