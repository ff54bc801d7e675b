"""What a match is waiting for its people to decide, and what else of that kind one guest may do."""

import functools
from collections.abc import Mapping

from referee.core.corrections import last_roll
from referee.core.state import MatchState, PhotoFrame
from referee.matches.match import Match
from referee.people import Person
from referee.recognition.crops import crop
from rules.table import DIE_FACES
from web.drawing import Json
from web.services import services
from web.tables import table_view
from web.wording import Wording, log_formatter

_crop = functools.lru_cache(32)(crop)


def alert_view(now: MatchState, viewer: int | None, names: Mapping[str, str]) -> Json | None:
    """All but its crops."""
    if not (call := now.alert):
        return None
    name = log_formatter(now, names)
    # A foul's other rulings, the choice of a colour, and "None of these" propose no table.
    drawn = 1 if now.foul else len(call.choices) - 1 if now.call else 0
    choices = [
        {
            "label": name(choice.text) if now.call else choice.text,
            "table": table_view(now, choice.state or now.position, viewer, names) if number < drawn else None,
        }
        for number, choice in enumerate(call.choices)
    ]
    return {
        "kind": call.kind,
        "text": name(call.text),
        "advice": list(map(name, call.advice)),
        "choices": choices,
        "played_on": call.played_on,
    }


def crops_view(match: Match, now: MatchState) -> Json:
    frames = {"before": now.agreed_photo, "after": now.called_photo}
    shown = now.foul and not now.keeps_secrets
    return {when: _crop_view(match, now, frame) if shown and frame else None for when, frame in frames.items()}


def _crop_view(match: Match, now: MatchState, frame: PhotoFrame) -> Json | None:
    event = services().library.store.event(match.id, frame.revision)
    if not (event and event.photo and now.call):
        return None
    width, height = frame.size
    url = f"/api/matches/{match.id}/photos/{event.photo}"
    return {"url": url, "width": width, "height": height, "box": _crop(frame, tuple(now.call.spots))}


def request_view(now: MatchState, person: Person, name: Wording) -> Json | None:
    if not (request := now.request):
        return None
    return {
        "text": name(f"{request.by.name} asks to take back {request.takeback.text}."),
        "waiting": request.waiting,
        "yours": request.by.id == person.id,
        "may_answer": person.host or bool({*request.waiting} & {*now.played_by(person)}),
    }


def clocks_view(present: MatchState, person: Person) -> Json | None:
    if not present.clocks:
        return None
    return {
        "seconds_left": present.clocks.left,
        "running": present.running,
        "increment": present.clocks.increment,
        "pressed": present.has_presses and present.in_play,
        "may_press": present.to_press if present.to_press in present.playable_by(person) else None,
        "may_claim": present.claimable_by(person),
        "may_change": person.host and not present.position.outcome(),
    }


def roll_view(now: MatchState) -> list[Json]:
    """The dice of the roll that can still be corrected."""
    if now.result or (number := last_roll(now)) is None:
        return []
    step = now.recent.steps[number]
    dice = step.before.dice_of(step.action)
    return [{"kind": die.kind, "face": die.face, "faces": DIE_FACES.get(die.kind, (die.face,))} for die in dice]
