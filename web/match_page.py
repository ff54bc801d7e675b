"""A match as one web page that needs no other file."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from flask import current_app
from markupsafe import Markup

from referee.core.events import Kind
from referee.core.state import MatchState
from referee.matches.match import Match
from referee.matches.rows import unpack
from referee.storage.catalogue import ItemKind
from referee.storage.store import EventRow, Store
from rules.errors import Refused
from rules.state import State
from web.plain_svg import position_svg
from web.views import event_view
from web.wording import status, text_formatter

_LEFT_OUT = (Kind.WAITING, Kind.PRESS, Kind.CLEARED)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{{ game }}: {{ names|join(", ") }}</title>
<style>
body { max-width: 900px; margin: auto; padding: 12px; background: #eef1f6; color: #141b27;
  font: 16px/1.4 system-ui, sans-serif }
section { margin: 10px 0; padding: 2px 14px; border-radius: 12px; background: #fff; break-inside: avoid }
h1, p { overflow-wrap: anywhere } .foul { background: #fde9e7 } .note { white-space: pre-wrap } code { display: block }
figure { display: grid; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); gap: 10px; margin: 0 0 12px }
svg, img { width: 100%; max-height: 380px; object-fit: contain }
</style>
<main>
<h1>{{ game }}</h1>
<p>{% for name in names %}<bdi>{{ name }}</bdi>{{ ", " if not loop.last }}{% endfor %}
{{ "\u00b7 " + date if date }}</p>
<h2>{{ status }}</h2>
{% if note %}<p class="note">{{ note }}</p>{% endif %}
{% for entry in entries %}<section class="{{ entry.kind }}">
<p>{% if entry.label %}<b>{{ entry.label }}</b> {% endif %}{{ entry.text }}
{% if entry.notation %}<code>{{ entry.notation }}</code>{% endif %}</p>
{% if entry.diagram or entry.photo %}<figure>{{ entry.diagram }}
{% if entry.photo %}<img alt="The table at the time" src="data:image/jpeg;base64,{{ entry.photo }}">{% endif %}
</figure>{% endif %}</section>
{% endfor %}<p><small>Recorded by Icewatch.</small></p>
</main>
</html>
"""


class _PageEntry(NamedTuple):
    kind: str
    label: str
    text: str
    notation: str
    diagram: str
    photo: str


def match_page(store: Store, match: Match) -> Iterator[bytes]:
    """In pieces, so that its photos pass through memory one at a time."""
    with match.lock:
        now, events = match.now, store.events(match.id)
    say, item = text_formatter(now), store.catalogue.of(ItemKind.MATCH, match.id)
    pieces = current_app.jinja_env.from_string(_PAGE).stream(
        game=match.game.name,
        names=[seat.name or say(now.position.name(number)) for number, seat in enumerate(now.seats, 1)],
        date=match.date,
        status=say(status(now.position, now.provisional)),
        note=item.note if item else "",
        entries=_entries(store, match.id, now, events),
    )
    pieces.enable_buffering(50)
    return (piece.encode(errors="replace") for piece in pieces)


def _entries(store: Store, number: int, now: MatchState, events: Sequence[EventRow]) -> Iterator[_PageEntry]:
    turns: list[int] = []  # By revision: how many stand after it.
    drawn, pictured, turn_start = "", set[int | None](), unpack(events[0].state)
    for event in events:
        before = event.undo_to
        # An event that leaves the position alone, or comes back to one, has the count of the event that made it.
        turns.append(0 if before is None else turns[before] + (events[before + 1].kind == Kind.TURN))
        if event.kind in _LEFT_OUT:
            continue
        state, notation, diagram = unpack(event.state), "", ""
        if event.kind == Kind.TURN and not now.keeps_secrets:
            notation = _notation(turn_start, event)
        if event.kind != Kind.STEP:
            turn_start = state if before is None or events[before + 1].kind != Kind.STEP else turn_start
            diagram, drawn = (svg if (svg := position_svg(state)) != drawn else ""), svg
        jpeg = store.photos.get(number, event.photo) if event.photo and event.photo not in pictured else None
        pictured.add(event.photo)
        labels: dict[str, str] = {Kind.TURN: f"{turns[-1]}.", Kind.FOUL: "Foul:"}
        text, photo = event_view(number, now, event)["text"], base64.b64encode(jpeg or b"").decode()
        yield _PageEntry(event.kind, labels.get(event.kind, ""), text, notation, Markup(diagram), photo)


def _notation(start: State, event: EventRow) -> str:
    """The turn as the game's players write it, if they have a way of their own."""
    with suppress(Refused):
        actions = list(map(start.parse_action, event.detail.get("actions", ())))
        state = start
        for action in actions:
            state = state.play(action)
        return text if (text := start.write_turn(actions)) != "; ".join(map(str, actions)) else ""
    return ""
