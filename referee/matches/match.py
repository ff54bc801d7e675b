"""One stored match: a tracker whose log is on disk, and whose phones are told of each change."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from referee.core import inputs
from referee.core.advance import advance
from referee.core.events import Event, Kind
from referee.core.state import MatchState
from referee.errors import NoRoom, NotFound, StoreError, TooLarge
from referee.limits import MOST_EVENTS
from referee.matches import readings, rows
from referee.matches.change_signal import ChangeSignal
from referee.people import Person
from referee.positions.placing import SAME_SIDE
from referee.scene.transform import apart
from referee.storage.store import Entry, EventRow, Store
from referee.tracking.tracker import TablePhoto, Tracker
from rules.state import State
from rules.table import Table

_BEARING_VERSION = 1


def real_time() -> inputs.Instant:
    return inputs.Instant(time.monotonic(), time.time())


class Match:
    def __init__(
        self, store: Store, entry: Entry, on_change: Callable[["Match"], None], instant: Callable[[], inputs.Instant]
    ) -> None:
        self.id = entry.id
        self.date = entry.date
        opening = store.event(entry.id, 0)
        self.terms = opening.detail if opening else {}
        """What was agreed at the start, such as the `seed` and Icewatch's `strength`."""
        self.instant = instant
        self.now, _ = advance(rows.load(store, entry, self.terms), inputs.TimePassed(), instant())
        self.game = self.now.game
        self.changes = ChangeSignal()
        self.lock = threading.RLock()
        self.pictures = threading.RLock()
        """Held while one is refereed, to keep them in order. No tap waits for it."""
        self.binned = False
        self._store, self._read_at = store, self.now.revision
        self._on_change = on_change
        self._bearing: float | None = store.versioned_note(f"bearing:{entry.id}", _BEARING_VERSION).get("degrees")
        self.tracker = Tracker.of(self.now, self, self._bearing)

    @property
    def present(self) -> MatchState:
        """`now`, with its clocks and timer run up to this moment."""
        now = self.now
        return advance(now, inputs.TimePassed(), self.instant())[0] if now.ticking else now

    # Inputs.

    def apply(self, given: inputs.Input, photo: TablePhoto | None = None) -> list[Event]:
        return self.tracker.apply(given, photo)

    def play(self, person: Person, revision: int, text: str) -> list[Event]:
        return self.tracker.tell(self.now.position.parse_action(text), person, revision)

    def roll(self, person: Person, revision: int) -> list[Event]:
        return self.apply(inputs.Rolled(person, revision, secrets.randbits(64)))

    def undo(self, person: Person, revision: int) -> list[Event]:
        """Take back the last step, and with it any replies that Icewatch made, or ask to."""
        with self.lock:
            changes: list[inputs.LoggedChange] = []
            number = self.now.undo_to
            while number is not None and (not changes or self.now.waits_for_computer(changes[-1].before)):
                before, made = self._store.event(self.id, number), self._store.event(self.id, number + 1)
                assert before and made
                position, number = rows.unpack(before.state), before.undo_to
                changes.append(inputs.LoggedChange(position, number, rows.seats_of(made), made.kind == Kind.TURN))
            return self.apply(inputs.UndoAsked(person, revision, changes))

    def answer(self, person: Person, revision: int, choice: int) -> list[Event]:
        events = self.apply(inputs.Answered(person, revision, choice))
        self._keep_bearing()
        return events

    def see(self, table: Table, photo: TablePhoto, mounted: bool = False, second: Table | None = None) -> list[Event]:
        """Referee a settled table. The photo is kept only if something happened."""
        with self.pictures:
            before, events = self.now, self.tracker.see(table, mounted, photo, second)
            self._keep_bearing()
            if photo.jpeg and before.in_play:  # One that may not be kept may show another game's secrets.
                readings.keep(self._store, self.id, before, self._read_at, table, mounted, events, second)
            self._read_at = self.now.revision
            return events

    def _keep_bearing(self) -> None:
        bearing = self.tracker.bearing
        if bearing is not None and (self._bearing is None or apart(bearing, self._bearing) > SAME_SIDE / 2):
            with suppress(StoreError):  # What led to it is recorded already, and the next picture tries again.
                self._store.set_note(f"bearing:{self.id}", {"version": _BEARING_VERSION, "degrees": bearing})
                self._bearing = bearing

    # The log.

    def write(self, match: MatchState, events: Sequence[Event], photo: TablePhoto | None) -> None:
        """Put all that one input did on the disk, and only then tell the phones."""
        if self.binned:
            raise NotFound("This game has been deleted.")
        if match.revision >= MOST_EVENTS:
            raise TooLarge(f"A game holds at most {MOST_EVENTS:,} events, and this one is full. Start another.")
        if match == self.now:
            return
        try:
            self._write(match, events, photo)
        except (NoRoom, StoreError):
            if not (events and photo and photo.jpeg):
                raise
            self._store.photos.recount()
            if photo.required:
                raise
            self._write(match, events, photo._replace(jpeg=None))
        shown, self.now = events or match.seats != self.now.seats, match
        if shown:
            self.changes.notify()
            self._on_change(self)

    def _write(self, match: MatchState, events: Sequence[Event], photo: TablePhoto | None) -> None:
        store, number, state = self._store, None, rows.state_row(match)
        with store.database.transaction():
            if events:
                if photo and photo.jpeg:
                    number = store.photos.add(photo.jpeg, self.id, pause=events[-1].kind is Kind.PAUSE)
                lost = {"photo_not_kept": True} if photo and not number else {}
                store.append(self.id, *(rows.event_row(event, number, **lost) for event in events))
            for seat, (old, new) in enumerate(zip(self.now.seats, match.seats, strict=True), 1):
                if old != new:
                    store.seat(self.id, seat, new)
            store.set_state(self.id, state)

    def history(self) -> list[tuple[State, EventRow]]:
        """Each change of the position that stands, with the event that made it."""
        events = self._store.events(self.id)
        # Later events that left the position alone, or came back to it, repeat the first one's `undo_to` and state.
        made = {(event.undo_to, event.state): event for event in reversed(events)}
        history = [events[-1]]
        while history[-1].undo_to is not None:
            history.append(events[history[-1].undo_to])
        return [(rows.unpack(event.state), made[event.undo_to, event.state]) for event in reversed(history)]
