"""A match as one guest may see it."""

from collections.abc import Iterable, Sequence

from referee.cameras.secret_tables import why_hidden
from referee.core.events import Kind
from referee.core.state import MatchState
from referee.core.taps import way_to_roll
from referee.errors import Forbidden
from referee.hints import why_no_hints
from referee.matches.match import Match
from referee.people import COMPUTER, Person
from referee.recognition.recogniser import Snapshot
from referee.storage.store import EventRow
from rules.actions import CHANCE
from rules.stand_ins import reworded
from rules.table import Die, Table
from web.decisions import alert_view, clocks_view, request_view, roll_view
from web.drawing import Json, piece_json
from web.services import services
from web.tables import acting_seats, board_corrections, changed, table_view, viewer_of
from web.wording import named, status, text_formatter

_RECENT = 8


def match_view(match: Match, person: Person, asked: int | None = None) -> Json:
    tag = match.changes.tag  # Read first: if the match changes meanwhile, the phone merely asks again.
    now, present, store = match.now, match.present, services().library.store
    state, say, viewer = now.position, text_formatter(now), viewer_of(now, person, asked)
    recent = [event for event in store.events(match.id, _RECENT) if event.revision <= now.revision]
    before = None if now.undo_to is None else store.event(match.id, now.undo_to)
    outcome, acting = state.outcome(), acting_seats(now, person, viewer)
    return {
        "id": match.id,
        "tag": tag,
        "revision": now.revision,
        "moved_at": now.moved_at,
        "game": {"id": match.game.id, "name": match.game.name},
        "seats": [_seat(now, number, person) for number in state.setup.seats],
        "viewer": viewer,
        "has_secrets": match.game.has_secrets,
        "rated": now.rated,
        "turn": state.turn,
        "position": state.position(),
        "status": "Paused" if now.paused else say(status(state, now.provisional)),
        "notes": [say(note) for note in (outcome[1:] if outcome else state.layout(viewer).notes)],
        "over": outcome is not None,
        "provisional": now.provisional,
        "paused": now.paused,
        "may_act": bool(acting or way_to_roll(now, person)),
        "may_rule": now.may_rule(person),
        "has_hints": not why_no_hints(match.game.id) and bool(now.hints_for),
        "may_hint": bool(now.hints_for.intersection(acting)),
        "jottings": [each._asdict() for each in state.jottings(viewer)] if viewer and not outcome else [],
        "clocks": clocks_view(present, person),
        "may_correct_board": bool(board_corrections(now, person)),
        "correctable": _correctable(now),
        "timer": None if outcome or not now.timer_seconds else {"seconds_left": present.timer},
        "may_undo": before is not None and now.may_rule(person),
        "table": table_view(now, state, viewer),
        "changed": changed(before.state, state, viewer) if before else [],
        "alert": alert_view(match, now, viewer),
        "request": request_view(now, person),
        "notices": _notices(match),
        "recent": [event_view(match.id, now, event) for event in recent],
        "photo": None if now.keeps_secrets else _photo(match, services().recogniser.snapshot(match), recent),
        "camera": _camera(match, now),
    }


def _correctable(now: MatchState) -> Json:
    """What can be, besides the stacks of each place and the turn."""
    state = now.position
    return {
        "cards": state.CARDS,
        "colours": state.OWN_COLOURS,
        "added": state.gather(state.setup, Table()) is not None,
        "dice": roll_view(now),
    }


def _camera(match: Match, now: MatchState) -> Json:
    cameras = services().cameras
    area = cameras.area(match)
    return {
        "present": cameras.movable,
        "watching": area is not None,
        "obscured": area is not None and match.tracker.obscured and now.in_play,
        "problem": cameras.feed(area.camera).problem if area else "",
        "may_put_away": now.paused and cameras.before_a_camera(match),
    }


def _notices(match: Match) -> list[str]:
    area = services().cameras.area(match)
    secrets = [other for other in services().cameras.secrets_in_view(area.camera) if other is not match] if area else []
    notices = [
        services().opponent.problem(match) or services().library.store.photos.notice(),
        *(f"No photos of this game are kept for now. {why_hidden(other)}" for other in secrets[:1]),
        services().cameras.feed(area.camera).frames.warning if area else "",
    ]
    return list(filter(None, notices))


def _seat(now: MatchState, number: int, person: Person) -> Json:
    state, seat = now.position, now.seats[number - 1]
    outcome, actors = state.outcome(), state.actors()
    # Until they have said which colour is theirs, neither it nor its score is put to their name.
    known = not (number in now.uncoloured and now.colour_question)
    role = reworded(state.name(number), state.setup) if known else f"Player {number}"
    return {
        "number": number,
        "name": seat.name or role,
        "role": role,
        "holder": {None: None, person.id: "you", COMPUTER.id: "icewatch"}.get(seat.holder, "other"),
        "yours": number in now.playable_by(person),
        "to_act": number in actors or (CHANCE in actors and number == state.turn),
        "score": (state.scores() or {}).get(number) if known else None,
        "won": bool(known and outcome and number in outcome.winners),
        "out": number not in state.playing(),
        "offers_draw": number in state.drawing and not outcome,
    }


def event_view(match: int, now: MatchState, event: EventRow) -> Json:
    # In older logs a tap, marked `by`, is in the rules' own colours.
    text = text_formatter(now)(event.text) if "by" in event.detail else named(event.text, now.seats)
    return {
        "revision": event.revision,
        "kind": event.kind,
        "text": text,
        "at": event.detail.get("at"),
        "clocks": event.detail.get("clocks"),
        "final": now.is_final(event.revision),
        "under_way": event.kind == Kind.START and event.detail.get("opening") is False,
        "unchecked": event.detail.get("unchecked", False),
        "photo": f"/api/matches/{match}/photos/{event.photo}" if event.photo and not now.keeps_secrets else None,
        "photo_not_kept": event.detail.get("photo_not_kept", False),
    }


def _photo(match: Match, snapshot: Snapshot | None, recent: Sequence[EventRow]) -> Json | None:
    kept = next((event for event in reversed(recent) if event.photo), None)
    if snapshot is None or (kept and kept is recent[-1] and kept.kind == Kind.PAUSE):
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
