"""Events and a match's state as the store keeps them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from referee.core import stored
from referee.core.calls import Call, Choice
from referee.core.clocks import Clocks
from referee.core.events import CALLS, Event, Kind
from referee.core.state import MatchState, Start
from referee.core.steps import Continuation
from referee.people import Seat
from referee.storage.store import Entry, EventRow, Store
from rules import registry
from rules.actions import Unreadable
from rules.state import State

_CLOCK_NOTE_VERSION = 1
_LOOK_BACK = 20


def pack(state: State) -> str:
    return json.dumps(registry.store(state), separators=(",", ":"))


def unpack(text: str) -> State:
    return registry.restore(json.loads(text))


def event_row(event: Event, photo: int | None = None, **more: Any) -> EventRow:
    detail: dict[str, Any] = {
        "at": event.at and round(event.at, 1),
        "clocks": [round(seconds, 1) for seconds in event.clocks],
        "seats": list(event.seats),
        "actions": list(map(str, event.actions)),
        "unchecked": event.unchecked,
        "advice": list(event.advice),
    }
    detail = {name: value for name, value in detail.items() if value}
    if event.replaces or event.kind in (Kind.STEP, Kind.TURN):
        detail["replaces"] = event.replaces
    if event.opening is not None:
        detail["opening"] = event.opening
    return EventRow(event.revision, event.kind, event.text, pack(event.state), event.undo_to, photo, detail | more)


def seats_of(row: EventRow) -> tuple[int, ...]:
    """Whose doing an event was. Logs with no `replaces` do not say, but each action's text begins with its seat."""
    if "seats" in row.detail or "replaces" in row.detail:
        return tuple(row.detail.get("seats", ()))
    return tuple(int(seat[0]) for text in row.detail.get("actions", ()) if (seat := re.match(r"[0-9]{1,2}", text)))


def state_row(match: MatchState) -> dict[str, Any]:
    """The seats have a table of their own."""
    return {name: value for name, value in stored.to_plain(match).items() if name != "seats"}


def load(store: Store, entry: Entry, terms: Mapping[str, Any]) -> MatchState:
    if entry.state is None:
        seconds = store.versioned_note(f"clock:{entry.id}", _CLOCK_NOTE_VERSION).get("seconds")
        return upgraded(store.events(entry.id, _LOOK_BACK), entry.seats, terms, seconds, store.was_pictured(entry.id))
    position, plain = unpack(entry.last.state), entry.state | {"seats": ()}
    try:
        match = stored.from_plain(plain)
    except Unreadable:
        # The game's rules have changed, and its last turns no longer replay. The position is all that play needs.
        bare = {"start": registry.store(position), "steps": []}
        match = stored.from_plain(plain | {"recent": bare, "call": None, "upheld": None, "request": None})
    recent = match.recent if match.position == position else Continuation(position)
    return replace(match, seats=entry.seats, recent=recent)


def upgraded(
    events: Sequence[EventRow],
    seats: Sequence[Seat],
    terms: Mapping[str, Any],
    seconds: Sequence[float] | None,
    pictured: bool,
) -> MatchState:
    """The state of a match from database format 3 or saved game 2, or earlier. Its last events implied it."""
    last, position, call = events[-1], unpack(events[-1].state), None
    said = next((each for each in reversed(events) if each.kind not in (Kind.PAUSE, Kind.RESUME, Kind.CAMERA)), last)
    if said.kind in CALLS:
        choices = tuple(
            Choice(each["label"], Continuation(unpack(each["state"])), takes_back=each["label"] == "Yes, undo it")
            for each in said.detail.get("choices", ())
        )
        call = Call(Kind(said.kind), said.text, choices, tuple(said.detail.get("advice", ()))).with_rulings(position)
    clocks = clocks_from(terms, len(seats))
    if clocks:
        started = last.undo_to is not None and last.kind != Kind.START
        clocks = replace(clocks, left=tuple(seconds or clocks.left), started=started)
    return replace(
        MatchState.new(position, seats, clocks, hints_for=terms.get("hints")),
        start=Start.AWAITED if last.undo_to is None else Start.FINAL,
        watched=pictured,
        revision=last.revision,
        undo_to=last.undo_to,
        paused=last.kind == Kind.PAUSE,
        call=call,
    ).outdating()


def clocks_from(terms: Mapping[str, Any], players: int) -> Clocks | None:
    if not (clock := terms.get("clock")):
        return None
    return Clocks(tuple(map(float, clock.get("seconds") or [60 * clock["minutes"]] * players)), clock["increment"])


# A list of matches opens none of them.


def is_paused(entry: Entry) -> bool:
    return entry.state["paused"] if entry.state else entry.last.kind == Kind.PAUSE


def is_provisional(entry: Entry) -> bool:
    return bool(entry.state and entry.state["provisional"])
