"""A match as one guest may see it. Tables are drawn from a seat's view, so a secret never gets this far."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence

from referee.cameras.secret_tables import why_hidden
from referee.club.guests import Guest
from referee.errors import Forbidden
from referee.hints import why_no_hints
from referee.matches.match import Match
from referee.matches.moment import COMPUTER, LogKind, Moment, unpack
from referee.matches.timers import minutes_of
from referee.recognition.recogniser import Snapshot
from referee.storage.store import LogEvent, Seat
from rules.actions import CHANCE, Action
from rules.stand_ins import reworded
from rules.state import State
from rules.table import Die
from web.drawing import Json, changed_places, drawn, piece_json, tappable
from web.services import services

_RECENT = 8


def viewer_of(now: Moment, guest: str, asked: int | None) -> int | None:
    """A phone that holds several seats with secrets sees none of them until it asks for one."""
    held = now.held_by(guest)
    if asked in held:
        return asked
    return held[0] if len(held) == 1 else None


def named(text: str, seats: Sequence[Seat]) -> str:
    """The rules say "Player 2"; the page says the name that was typed."""
    names = {str(number): seat.name for number, seat in enumerate(seats, 1)}
    return re.sub(r"\bPlayer (\d+)", lambda found: names.get(found[1]) or found[0], text)


def text_formatter(now: Moment) -> Callable[[str], str]:
    return lambda text: named(reworded(text, now.state.setup), now.seats)


def match_view(match: Match, caller: Guest, asked: int | None = None) -> Json:
    guest = caller.id
    tag = match.changes.tag  # Read first: if the match changes meanwhile, the phone merely asks again.
    now, recogniser, store = match.now, services().recogniser, services().library.store
    state, say, viewer = now.state, text_formatter(now), viewer_of(now, guest, asked)
    recent = [event for event in store.events(match.id, _RECENT) if event.revision <= now.event.revision]
    before = None if now.event.undo_to is None else store.event(match.id, now.event.undo_to)
    outcome, area = state.outcome(), services().cameras.area(match)
    clocks = services().clocks.seconds_left(match)
    return {
        "id": match.id,
        "tag": tag,
        "revision": now.event.revision,
        "game": {"id": match.game.id, "name": match.game.name},
        "seats": [_seat(now, number, guest) for number in state.setup.seats],
        "viewer": viewer,
        "has_secrets": now.has_secrets,
        "turn": state.turn,
        "position": state.position(),
        "status": "Paused" if now.paused else say(status(state)),
        "notes": [say(note) for note in (outcome[1:] if outcome else state.layout(viewer).notes)],
        "over": outcome is not None,
        "paused": now.paused,
        "may_act": bool(acting_seats(now, guest, viewer)),
        "has_hints": not why_no_hints(match.game.id) and any(map(match.may_have_hints, state.setup.seats)),
        "may_hint": any(map(match.may_have_hints, acting_seats(now, guest, viewer))),
        "jottings": [each._asdict() for each in state.jottings(viewer)] if viewer and not outcome else [],
        "clocks": clocks and {"seconds_left": clocks[0], "running": clocks[1]},
        "may_correct_board": bool(_board_corrections(now, guest)),
        "timer": None if outcome or not minutes_of(state) else {"seconds_left": services().timers.seconds_left(match)},
        "may_undo": before is not None and match.may_decide(guest, caller.host),
        "table": table_view(now, state, viewer),
        "changed": _changed(before.state, state, viewer) if before else [],
        "alert": _alert(now, viewer),
        "notices": _notices(match),
        "recent": [event_view(match.id, now, event) for event in recent],
        "photo": None if now.keeps_secrets else _photo(match, recogniser.snapshot(match), recent),
        "camera": {
            "present": services().cameras.movable,
            "watching": area is not None,
            "obscured": area is not None and match.obscured and now.in_play,
            "problem": services().cameras.feed(area.camera).problem if area else "",
            "may_put_away": now.paused and services().cameras.before_a_camera(match),
        },
    }


def _notices(match: Match) -> list[str]:
    area = services().cameras.area(match)
    secrets = [other for other in services().cameras.secrets_in_view(area.camera) if other is not match] if area else []
    notices = [
        services().opponent.problem(match) or services().library.store.photos.notice(),
        *(f"No photos of this game are kept for now. {why_hidden(other)}" for other in secrets[:1]),
    ]
    return list(filter(None, notices))


def _seat(now: Moment, number: int, guest: str) -> Json:
    state, seat = now.state, now.seats[number - 1]
    outcome, actors = state.outcome(), state.actors()
    role = reworded(state.name(number), state.setup)
    return {
        "number": number,
        "name": seat.name or role,
        "role": role,
        "holder": {None: None, guest: "you", COMPUTER: "icewatch"}.get(seat.holder, "other"),
        "yours": number in now.playable_by(guest),
        "to_act": number in actors or (CHANCE in actors and number == state.turn),
        "score": (state.scores() or {}).get(number),
        "won": bool(outcome and number in outcome.winners),
        "out": number not in state.playing(),
        "offers_draw": number in state.drawing and not outcome,
    }


def status(state: State) -> str:
    if outcome := state.outcome():
        winners = " and ".join(map(state.name, outcome.winners))
        return f"{winners} {'win' if len(outcome.winners) > 1 else 'wins'}" if winners else "Nobody wins"
    actors = [seat or state.turn for seat in state.actors() if seat or state.turn]
    if len(actors) > 1 and len(actors) == len(state.playing()):
        return "Everyone plays"
    return f"{' and '.join(map(state.name, actors))} to play" if actors else "Roll or draw"


def table_view(now: Moment, state: State, viewer: int | None) -> Json:
    table, say = _drawn(state, viewer), text_formatter(now)
    return table | {"places": [place | {"label": say(place["label"])} for place in table["places"]]}


# Every phone at a table asks for the same things at the same moment.
_drawn = functools.lru_cache(64)(drawn)


@functools.lru_cache(64)
def _changed(before: str, state: State, viewer: int | None) -> list[str]:
    return changed_places(unpack(before).layout(viewer), state.layout(viewer))


def event_view(match: int, now: Moment, event: LogEvent) -> Json:
    return {
        "revision": event.revision,
        "kind": event.kind,
        "text": _told(now, event, event.text),
        "under_way": event.kind == LogKind.START and event.detail.get("opening") is False,
        "unchecked": event.detail.get("unchecked", False),
        "photo": f"/api/matches/{match}/photos/{event.photo}" if event.photo and not now.keeps_secrets else None,
        "photo_not_kept": event.detail.get("photo_not_kept", False),
    }


def _told(now: Moment, event: LogEvent, text: str) -> str:
    """The tracker's words are in the table's own colours already."""
    return text_formatter(now)(text) if "by" in event.detail else named(text, now.seats)


def _alert(now: Moment, viewer: int | None) -> Json | None:
    event = now.event
    if not now.alerted:
        return None
    choices = [
        {"label": _told(now, event, choice["label"]), "table": table_view(now, unpack(choice["state"]), viewer)}
        for choice in event.detail.get("choices", [])
    ]
    advice = [_told(now, event, line) for line in event.detail.get("advice", [])]
    return {"kind": event.kind, "text": _told(now, event, event.text), "advice": advice, "choices": choices}


def _photo(match: Match, snapshot: Snapshot | None, recent: Sequence[LogEvent]) -> Json | None:
    kept = next((event for event in reversed(recent) if event.photo), None)
    if snapshot is None or (kept and kept is recent[-1] and kept.kind == LogKind.PAUSE):
        return {"url": f"/api/matches/{match.id}/photos/{kept.photo}", "marks": None} if kept else None
    grid = _outline(services().recogniser.grid(match))
    return snapshot_view(snapshot, f"/api/matches/{match.id}/photo?{snapshot.id}") | {"grid": grid}


def check_pictures_allowed(match: Match) -> None:
    if match.now.keeps_secrets:
        raise Forbidden("Pictures of a game with secrets are shown only once it is over.")


def snapshot_view(snapshot: Snapshot, url: str) -> Json:
    width, height = snapshot.reading.camera.size
    marks = [
        {"outline": _outline(seen_stack.outline_px), "pieces": list(map(piece_json, stack.pieces)), "flat": stack.flat}
        for stack, seen_stack in zip(snapshot.reading.table.stacks, snapshot.reading.seen_stacks, strict=True)
    ]
    prints = [
        {
            "outline": _outline(seen.outline_px),
            "label": seen.label,
            "die": isinstance(seen.thing, Die),
            "read_as": seen.read_as or None,
        }
        for seen in snapshot.reading.prints
    ]
    token = snapshot.reading.table.token is not None
    found = {
        "marks": marks,
        "prints": prints,
        "token": token,
        "hidden": list(map(_outline, snapshot.reading.hidden_px)),
    }
    return {"url": url, "width": width, "height": height} | found


def _outline(points: Iterable[Sequence[float]]) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in points]


def acting_seats(now: Moment, guest: str, viewer: int | None) -> tuple[int, ...]:
    seats = (seat for seat in now.state.actors() if now.may_act(guest, seat) and not now.paused)
    return tuple(seat for seat in seats if not now.has_secrets or seat in (viewer, CHANCE))


def _board_corrections(now: Moment, guest: str) -> list[Action]:
    seats = now.playable_by(guest) if now.in_play else []
    return [action for seat in seats[:1] for action in now.state.corrections(seat)]


def actions_view(now: Moment, guest: str, asked: int | None, corrections: bool = False) -> Json:
    viewer, say = viewer_of(now, guest, asked), text_formatter(now)
    seats = () if corrections else acting_seats(now, guest, viewer)
    listed = tappable(now.state, viewer, _board_corrections(now, guest)) if corrections else []
    actions = [
        action | {"says": say(action["says"]), "steps": [[name, say(words)] for name, words in action["steps"]]}
        for action in listed or _tappable(now.state, viewer, seats)
    ]
    return {"revision": now.event.revision, "may_roll": CHANCE in seats, "actions": actions}


@functools.lru_cache(16)
def _tappable(state: State, viewer: int | None, seats: tuple[int, ...]) -> list[Json]:
    # What chance may bring is listed as the viewer knows it: the true list would tell what is in other hands.
    view = state.view(viewer)
    actions = [action for seat in seats if seat != CHANCE for action in state.actions(seat)]
    actions += [action for action in view.actions(CHANCE) if not action.secret] if CHANCE in seats else []
    return tappable(state, viewer, actions)
