"""One match: its log, its seats, and everything that players may do to it."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from random import SystemRandom
from typing import Any

from referee.errors import Forbidden, NoRoom, NotFound, OutOfDate, StoreError, TooLarge
from referee.following import Follower
from referee.limits import MOST_EVENTS
from referee.matches.change_signal import ChangeSignal
from referee.matches.moment import COMPUTER, LogKind, Moment, pack, unpack
from referee.storage.store import Entry, LogEvent, Seat, Store
from referee.tracking import Event as Verdict
from rules import registry
from rules.actions import CHANCE, Action, IllegalAction, Source
from rules.errors import Refused
from rules.pieces import Piece
from rules.stand_ins import undressed
from rules.state import State
from rules.table import Point, Stack, Table

_BEARING_VERSION = 1
_EXPORTED_VERSION = 1


def _choices(verdict: Verdict) -> list[dict[str, str]]:
    return [{"label": choice.text, "state": pack(choice.state)} for choice in verdict.choices]


class Match:
    """Each change names the revision that it was decided on, and is refused if the match has moved on."""

    def __init__(self, store: Store, entry: Entry, on_change: Callable[["Match"], None]) -> None:
        self.id = entry.id
        self.date = entry.date
        self.game = registry.find(entry.game)
        self.now = Moment(entry.last, unpack(entry.last.state), entry.seats)
        opening = store.event(entry.id, 0)
        self.terms = opening.detail if opening else {}
        """What was agreed at the start: `seed`, Icewatch's `strength`, the seats with `hints`, the `clock`."""
        self.changes = ChangeSignal()
        self.lock = threading.RLock()
        self._store = store
        self._on_change = on_change
        self._follower: Follower | None = None
        """Made when a picture first needs it. The log is the truth, so it can be dropped at any time."""
        self._bearing: float | None = store.versioned_note(f"bearing:{entry.id}", _BEARING_VERSION).get("degrees")
        self._exported = bool(store.versioned_note(f"handed-out:{entry.id}", _EXPORTED_VERSION))
        self.binned = False
        self.obscured = False
        """Whether the last picture waits to be judged, because hands hid part of it."""

    def record(
        self, kind: LogKind, text: str, state: State | None = None, photo: int | None = None, **detail: Any
    ) -> None:
        """Write an event to disk, and only then tell the phones. A new `state` is a step that undo takes back."""
        with self.lock:
            last = self.now.event
            if state is None:
                self._append(replace(last, kind=kind, text=text, photo=photo, detail=detail), self.now.state)
            else:
                self._append(LogEvent(last.revision, kind, text, pack(state), last.revision, photo, detail), state)

    def _append(self, event: LogEvent, state: State) -> None:
        event = replace(event, revision=self.now.event.revision + 1)
        if self.binned:
            raise NotFound("This game has been deleted.")
        if event.revision >= MOST_EVENTS:
            raise TooLarge(f"A game holds at most {MOST_EVENTS:,} events, and this one is full. Start another.")
        self._store.append(self.id, event)
        self._become(replace(self.now, event=event, state=state))

    def _become(self, now: Moment) -> None:
        self.now = now
        self.changes.notify()
        self._on_change(self)

    def lose_camera(self, text: str) -> None:
        """Tell the players. A call stands only while it is the last event, so it is made again."""
        with self.lock:
            now = self.now
            if now.in_play:
                self.record(LogKind.CAMERA, text)
                if now.alerted:
                    self._append(now.event, now.state)

    def history(self) -> list[tuple[State, LogEvent]]:
        """Each change of the position that stands, with the event that made it."""
        events = self._store.events(self.id)
        # Later events that left the position alone, or came back to it, repeat the first one's `undo_to` and state.
        made = {(event.undo_to, event.state): event for event in reversed(events)}
        history = [events[-1]]
        while history[-1].undo_to is not None:
            history.append(events[history[-1].undo_to])
        return [(unpack(event.state), made[event.undo_to, event.state]) for event in reversed(history)]

    def turn_starts(self) -> list[State]:
        """The state before each turn that stands, and the present one."""
        return [state for state, event in self.history() if event.kind != LogKind.STEP]

    @property
    def revealed(self) -> bool:
        """Its end has shown its secrets. A player who could reopen it could resign, look, and undo."""
        ended = self.now.has_secrets and not self.now.keeps_secrets
        return ended and (self._exported or self._store.was_pictured(self.id))

    def mark_exported(self) -> None:
        """Call it before the whole log is given to anyone."""
        with self.lock:
            if self.now.has_secrets and not (self.now.keeps_secrets or self._exported):
                self._exported = True
                with suppress(StoreError):  # Exporting is how a game is saved from a full disk.
                    self._store.set_note(f"handed-out:{self.id}", {"version": _EXPORTED_VERSION})

    def may_decide(self, guest: str, host: bool) -> bool:
        return host if self.revealed else bool(self.now.playable_by(guest))

    def may_have_hints(self, seat: int) -> bool:
        return seat in self.terms.get("hints", self.now.state.setup.seats)

    # What the camera says.

    def wants(self) -> tuple[Mapping[Piece, int] | None, bool]:
        """The pieces that the next picture may show, and whether its cards and dice matter."""
        with self._tracking() as follower:
            return follower.tracker.stock, follower.tracker.reads_prints

    def truths(self) -> dict[int, tuple[Piece, ...]]:
        """What stacks of the last picture are agreed to be."""
        with self._tracking() as follower:
            return follower.tracker.truths()

    def spots(self) -> dict[str, Point]:
        with self._tracking() as follower:
            return follower.spots()

    def pin(self, spots: Mapping[str, Point]) -> None:
        with self._tracking() as follower:
            follower.pin(spots)

    def see(self, table: Table, jpeg: bytes | None, mounted: bool = False) -> None:
        """Log what the tracker makes of a settled table. The photo is kept only if something happened."""
        with self._tracking() as follower:
            if self.now.paused or self.revealed:
                return
            verdicts = [verdict for verdict in follower.see(table, mounted) if self._is_news(verdict)]
            self.obscured = follower.obscured
            photo = self._keep_if_room(jpeg) if verdicts else {}
            for verdict in verdicts:
                self._log(verdict, **photo)
            # It was called before a restart, and is now put right.
            if self.now.alerted and not (follower.pending or follower.obscured):
                self.record(LogKind.CLEARED, "Play on.")

    def _keep_if_room(self, jpeg: bytes | None, pause: bool = False) -> dict[str, Any]:
        """What an event says of its photo."""
        if jpeg:
            with suppress(NoRoom, StoreError):
                return {"photo": self._store.photos.add(jpeg, self.id, pause)}
        return {"photo_not_kept": True}

    @contextmanager
    def _tracking(self) -> Iterator[Follower]:
        """A tracker that fails, or whose verdict cannot be written, is ahead of the log and is dropped."""
        with self.lock:
            # Until something is played, the game starts from whatever is on the table.
            state = None if self.now.event.undo_to is None else self.now.state
            follower = self._follower or Follower(self.game, self.now.state.setup, state, self._bearing)
            self._follower = None
            yield follower
            if follower.seats_known and follower.bearing != self._bearing:
                self._store.set_note(f"bearing:{self.id}", {"version": _BEARING_VERSION, "degrees": follower.bearing})
                self._bearing = follower.bearing
            self._follower = follower

    def _is_news(self, verdict: Verdict) -> bool:
        """The end shows in the state. A call that already stands, as one may after a restart, is not made twice."""
        last = self.now.event
        call = verdict.kind, verdict.text, list(verdict.advice), _choices(verdict)
        standing = last.kind, last.text, last.detail.get("advice"), last.detail.get("choices")
        return verdict.kind != "end" and not (self.now.alerted and call == standing)

    def _log(self, verdict: Verdict, **photo: Any) -> None:
        moved = verdict.state != self.now.state or verdict.kind == LogKind.START
        self.record(
            LogKind(verdict.kind),
            verdict.text,
            verdict.state if moved else None,
            actions=list(map(str, verdict.actions)),
            unchecked=verdict.unchecked,
            advice=list(verdict.advice),
            choices=_choices(verdict),
            opening=verdict.opening,
            **photo,
        )

    def _realign(self, corrected: bool = False, told: Action | None = None) -> None:
        """Bring the tracker, if there is one, to the state that a phone has just set."""
        if self._follower and self._follower.tracker.state:
            with self._tracking() as follower:
                if told:
                    with suppress(IllegalAction):
                        follower.tell(told)
                if not told or follower.tracker.state != self.now.state:
                    follower.restart(self.now.state, corrected)
        else:
            self._follower = None

    def set_up(self, state: State, text: str) -> None:
        """Go on from another position altogether."""
        with self.lock:
            self.record(LogKind.SET, text, state)
            self._follower = None

    # What players say.

    @contextmanager
    def deciding(self, guest: str, revision: int, host: bool = False) -> Iterator[Moment]:
        """Hold the match still for a player who has seen it as it is."""
        with self.lock:
            if not self.may_decide(guest, host):
                if self.revealed:
                    raise Forbidden("This game's secrets have been shown, so only the host can undo its end.")
                raise Forbidden("Only a player can do that. Take a seat first.")
            if revision != self.now.event.revision:
                raise OutOfDate("The game has moved on. Take another look.")
            yield self.now

    def play(self, guest: str, revision: int, text: str) -> None:
        with self.lock:
            action = self.now.state.parse_action(text)
            if self._only_others_acted(action.seat, revision):
                revision = self.now.event.revision
            with self.deciding(guest, revision):
                self._play(guest, action)

    def roll(self, guest: str, revision: int) -> None:
        """Let the server throw the dice or draw from the bag."""
        with self.deciding(guest, revision) as now:
            outcomes = now.state.actions(CHANCE)
            if not outcomes:
                raise Refused("There is nothing to roll or draw now.")
            self._play(guest, SystemRandom().choices(outcomes, list(map(now.state.weight, outcomes)))[0])

    def _play(self, guest: str, action: Action) -> None:
        if self.now.paused:
            raise Refused("The game is paused.")
        if not self.now.may_act(guest, action.seat):
            raise Forbidden("This phone does not play that seat.")
        self._take(action)

    def time_up(self) -> None:
        with self.lock:
            if action := next((action for action in self.now.state.actions() if action.source is Source.CLOCK), None):
                self._take(action)

    def _take(self, action: Action) -> None:
        before = self.now.state
        after = before.play(action)
        kind = LogKind.TURN if before.closes_turn(action, after) else LogKind.STEP
        self.record(kind, action.sentence(before), after, by=action.seat, actions=[str(action)])
        self._realign(told=action)

    def _only_others_acted(self, seat: int, revision: int) -> bool:
        """Seats that act at once must not turn each other's taps away."""
        behind = self.now.event.revision - revision
        if revision < 0 or not 0 < behind <= len(self.now.seats):
            return False
        seen, *since = self._store.events(self.id, behind + 1)
        by_others = all(event.detail.get("by", seat) not in (seat, CHANCE) for event in since)
        return by_others and all(seat in unpack(event.state).actors() for event in (seen, *since))

    def undo(self, guest: str, revision: int, host: bool = False) -> None:
        """Take back the last step, and with it any replies that Icewatch made."""
        with self.deciding(guest, revision, host) as now:
            target = now.event
            while target.undo_to is not None and (earlier := self._store.event(self.id, target.undo_to)):
                target = earlier
                state = unpack(target.state)
                if any((seat or state.turn) not in now.held_by(COMPUTER) for seat in state.actors()):
                    break
            if target is now.event:
                raise Refused("There is nothing to undo.")
            self._append(replace(target, kind=LogKind.UNDO, text="Taken back.", photo=None, detail={}), state)
            self._realign()

    def answer(self, guest: str, revision: int, choice: int) -> None:
        """Pick one of the choices that the last foul or question offered."""
        with self.deciding(guest, revision) as now:
            choices = now.event.detail.get("choices", [])
            if not 0 <= choice < len(choices):
                raise Refused("That is not one of the choices.")
            text = "The foul stands." if now.event.kind == LogKind.FOUL else choices[choice]["label"]
            if not (self._follower and self._follower.pending and _choices(self._follower.pending) == choices):
                self.record(LogKind.ANSWER, text, unpack(choices[choice]["state"]))
                self._realign(corrected=True)
                return
            with self._tracking() as follower:
                verdicts = [verdict for verdict in follower.answer(choice) if verdict.kind != "end"]
                if not verdicts or verdicts[0].kind == LogKind.SET:
                    state = verdicts.pop(0).state if verdicts else now.state
                    self.record(LogKind.ANSWER, text, None if state == now.state else state)
                for verdict in verdicts:
                    self._log(verdict)

    def correct(self, guest: str, revision: int, places: Mapping[str, Sequence[Stack]], turn: int | None) -> None:
        """Say what some places really hold, in the colours on the table, or whose turn it really is."""
        with self.deciding(guest, revision) as now:
            state, layout = now.state, now.state.layout()
            if unknown := set(places) - {place.name for place in layout}:
                raise NotFound(f"There is no place called {min(unknown)} on the table.")
            if places:
                held = {name: undressed(Table(tuple(stacks)), state.setup).stacks for name, stacks in places.items()}
                mended = tuple(place.holding(held.get(place.name, place.stacks)) for place in layout)
                state = state.rearranged(replace(layout, places=mended))
            if turn is not None and turn != state.turn:
                if not state.turn or turn not in state.playing():
                    raise Refused("It cannot be that seat's turn.")
                state = state.next_turn().but(turn=turn)
            if state == now.state:
                raise Refused("That is how the table already stands.")
            self.record(LogKind.CORRECTION, "The table was corrected.", state)
            self._realign(corrected=True)

    def pause(self, guest: str, revision: int, jpeg: bytes | None, sent: bool = False) -> None:
        """A photo that was `sent` for the purpose is kept, or else the pause is refused."""
        with self.deciding(guest, revision):
            if jpeg and sent:
                self.record(LogKind.PAUSE, "Paused.", photo=self._store.photos.add(jpeg, self.id, pause=True))
            else:
                self.record(LogKind.PAUSE, "Paused.", **self._keep_if_room(jpeg, pause=True) if jpeg else {})

    def resume(self, guest: str, revision: int) -> None:
        with self.deciding(guest, revision) as now:
            if not now.paused:
                raise Refused("The game is not paused.")
            self.record(LogKind.RESUME, "The game goes on.")
            self._follower = None
            with self._tracking() as follower:
                if follower.tracker.state:
                    follower.restart(now.state)

    def sit(self, guest: str, number: int, name: str) -> None:
        with self.lock:
            seat = self._seat(number)
            if seat.holder not in (None, guest):
                raise Forbidden("That seat is taken.")
            self._reseat(number, Seat(name or seat.name, guest))

    def free(self, guest: str, number: int, host: bool = False) -> None:
        """A host may free anyone's seat, since phones get lost and flat."""
        with self.lock:
            seat = self._seat(number)
            if seat.holder != guest and not host:
                raise Forbidden("Only its player or the host can free a seat.")
            self._reseat(number, Seat(seat.name))

    def _seat(self, number: int) -> Seat:
        if not 1 <= number <= len(self.now.seats):
            raise NotFound(f"This game has no seat {number}.")
        return self.now.seats[number - 1]

    def _reseat(self, number: int, seat: Seat) -> None:
        self._store.seat(self.id, number, seat)
        self._become(replace(self.now, seats=(*self.now.seats[: number - 1], seat, *self.now.seats[number:])))
