"""A match as one guest may see it."""

from collections.abc import Iterable, Sequence

from referee.cameras.secret_tables import why_hidden
from referee.core.events import Kind
from referee.core.state import MatchState
from referee.core.taps import way_to_roll
from referee.errors import Forbidden
from referee.hints import why_no_hints
from referee.matches.match import Match
from referee.matches.rows import unpack
from referee.people import COMPUTER, Person
from referee.recognition.recogniser import Snapshot
from referee.storage.store import EventRow
from rules.actions import CHANCE, Resign
from rules.stand_ins import reworded
from rules.table import Die, Table
from web.decisions import alert_view, clocks_view, crops_view, request_view, roll_view
from web.drawing import Json, changed_places, layout_of, piece_json
from web.services import services
from web.tables import acting_seats, board_corrections, last_changed, table_view, viewer_of
from web.terms import terms_of
from web.view_cache import ViewCache, cache_of
from web.wording import Wording, log_formatter, status, text_formatter, uncoloured

ONLOOKER = 0
"""The seat to ask for to be shown no secret, whichever seats you hold."""
_RECENT = 8


def match_view(match: Match, person: Person, asked: int | None = None) -> Json:
    cache, present = cache_of(match), match.present
    now, viewer = cache.now, None if asked == ONLOOKER else viewer_of(cache.now, person, asked)
    seen_by = viewer if match.game.has_secrets else None
    common = cache.get(("view", seen_by), lambda: _common_view(match, cache, seen_by))
    # Phones that each read the database would queue behind every other table's writes.
    recent, told, crops = cache.get("logged", lambda: _from_the_log(match, cache))
    playable, acting = now.playable_by(person), acting_seats(now, person, viewer)
    rolls, mends = cache.get(
        ("rights", *playable), lambda: (bool(way_to_roll(now, person)), bool(board_corrections(now, person)))
    )
    holders = {None: None, person.id: "you", COMPUTER.id: "icewatch"}
    seats = [
        shown | {"holder": holders.get(seat.holder, "other"), "yours": shown["number"] in playable}
        for shown, seat in zip(common["seats"], now.seats, strict=True)
    ]
    return common | {
        "seats": seats,
        "viewer": viewer,
        "your_turn": not now.paused and any(seats[seat - 1]["to_act"] for seat in _own_seats(now, person)),
        "may_act": bool(acting) or rolls,
        "may_rule": now.may_rule(person),
        "may_hint": bool(now.hints_for.intersection(acting)),
        "may_analyse": not now.why_no_analysis(person),
        "clocks": clocks_view(present, person),
        "may_correct_board": mends,
        "timer": None if common["over"] or not now.timer_seconds else {"seconds_left": present.timer},
        "may_undo": now.undo_to is not None and now.may_rule(person),
        "alert": common["alert"] and common["alert"] | crops,
        "request": request_view(now, person, cache.name),
        "notices": _notices(match),
        "recent": told,
        "photo": None if now.keeps_secrets else _photo(match, services().recogniser.snapshot(match), recent),
        "camera": _camera(match, now),
    }


def _from_the_log(match: Match, cache: ViewCache) -> tuple[list[EventRow], list[Json], Json]:
    now = cache.now
    recent = [event for event in services().library.store.events(match.id, _RECENT) if event.revision <= now.revision]
    return recent, [event_view(match.id, now, event, cache.name) for event in recent], crops_view(match, now)


def _own_seats(now: MatchState, person: Person) -> list[int]:
    """Those that the person sits in, or the only one left to them. A phone that serves everyone has none of its own."""
    playable = now.playable_by(person)
    own = now.held_by(person) or (playable if len(playable) == 1 else [])
    return [] if 1 < len(own) == len(now.seats) else own


def _common_view(match: Match, cache: ViewCache, viewer: int | None) -> Json:
    """What is the same for everyone who sees this seat's secrets, or none."""
    now, state, say = cache.now, cache.now.position, text_formatter(cache.now, cache.names)
    outcome, steps = state.outcome(), now.recent.steps
    return {
        "id": match.id,
        "tag": cache.tag,
        "revision": now.revision,
        "moved_at": now.moved_at,
        "game": {"id": match.game.id, "name": match.game.name},
        "seats": seats_view(now),
        "has_secrets": match.game.has_secrets,
        "rated": now.rated,
        "turn": state.turn,
        "position": state.position(),
        "status": "Paused" if now.paused else say(status(state, now.provisional)),
        "notes": [say(note) for note in (outcome[1:] if outcome else layout_of(state, viewer).notes)],
        "terms": terms_of(state),
        "over": outcome is not None,
        "conceded": bool(outcome and steps and isinstance(steps[-1].action, Resign)),
        "provisional": now.provisional,
        "paused": now.paused,
        "has_hints": not why_no_hints(match.game.id) and bool(now.hints_for),
        "jottings": [each._asdict() for each in state.jottings(viewer)] if viewer and not outcome else [],
        "correctable": _correctable(now),
        "table": table_view(now, state, viewer, cache.names),
        "changed": last_changed(now, viewer) or _changed_by_ruling(match, now, viewer),
        "alert": alert_view(now, viewer, cache.names),
    }


def _changed_by_ruling(match: Match, now: MatchState, viewer: int | None) -> list[str]:
    before = None if now.undo_to is None or now.recent.steps else services().library.store.event(match.id, now.undo_to)
    return changed_places(unpack(before.state).layout(viewer), layout_of(now.position, viewer)) if before else []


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
    problems = [feed.problem for feed in cameras.feeds_of(match).values()]
    return {
        "present": cameras.movable,
        "watching": bool(problems),
        "obscured": bool(problems) and match.tracker.obscured and now.in_play,
        "problem": problems[0] if problems and all(problems) else "",
        "may_put_away": now.paused and cameras.before_a_camera(match),
    }


def _notices(match: Match) -> list[str]:
    feeds = services().cameras.feeds_of(match)
    secrets = [other for camera in feeds for other in services().cameras.secrets_in_view(camera) if other is not match]
    some_work = not all(feed.problem for feed in feeds.values())
    cameras = [feed.frames for feed in feeds.values()]
    notices = [
        services().opponent.answer_to_a_draw(match),
        services().opponent.problem(match) or services().library.store.photos.notice(),
        *(f"No photos of this game are kept for now. {why_hidden(other)}" for other in secrets[:1]),
        *(f"{feed.frames.name}: {feed.problem}" for feed in feeds.values() if feed.problem and some_work),
        *(f"{camera.name}: " * (len(feeds) > 1) + camera.warning for camera in cameras if camera.warning),
    ]
    return list(filter(None, notices))


def seats_view(now: MatchState) -> list[Json]:
    state, unknown = now.position, uncoloured(now)
    outcome, actors, scores, playing = state.outcome(), state.actors(), state.scores() or {}, state.playing()
    seats = []
    for number, seat in enumerate(now.seats, 1):
        known = number not in unknown
        role = reworded(state.name(number), state.setup) if known else f"Player {number}"
        seats.append(
            {
                "number": number,
                "name": seat.name or role,
                "role": role,
                "to_act": number in actors or (CHANCE in actors and number == state.turn),
                "score": scores.get(number) if known else None,
                "won": bool(known and outcome and number in outcome.winners),
                "out": number not in playing,
                "offers_draw": number in state.drawing and not outcome,
            }
        )
    return seats


def event_view(match: int, now: MatchState, event: EventRow, name: Wording | None = None) -> Json:
    """Without `name`, places keep their usual names."""
    name = name or log_formatter(now)
    # In older logs a tap, marked `by`, is in the rules' own colours.
    text = reworded(event.text, now.position.setup) if "by" in event.detail else event.text
    return {
        "revision": event.revision,
        "kind": event.kind,
        "text": name(text),
        "spoken": name(spoken) if (spoken := now.position.spoken(text)) != text else None,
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
