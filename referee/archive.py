"""A match as one file, to keep or to carry to another Icewatch."""

import base64
import json
from dataclasses import asdict
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields, validate

from referee.club import Club
from referee.match import Match
from referee.moment import Kind, pack
from referee.store import Event, Seat, Store
from rules import registry
from rules.errors import Refused
from rules.state import State
from vision.photos import PHOTO_SIDE, load_photo, to_jpeg

FORMAT = "icewatch-match"
VERSION = 1
MOST_EVENTS = 50_000
NAME_LENGTH = 40
_DETAILS = ("actions", "advice", "unchecked", "by", "seed", "hints", "clock")
_PHOTO_BYTES = 20_000_000
"""The newest photos go in, up to this much, so that every exported file is small enough to import."""


class _Lenient(Schema):
    class Meta:
        unknown = EXCLUDE


class _Choice(_Lenient):
    label = fields.String(required=True)
    state = fields.Dict(required=True)


class Clock(_Lenient):
    minutes = fields.Integer(required=True, validate=validate.Range(1, 600))
    increment = fields.Integer(load_default=0, validate=validate.Range(0, 600), metadata={"description": "Seconds."})


class _Event(_Lenient):
    kind = fields.Enum(Kind, by_value=True, required=True)
    text = fields.String(required=True)
    state = fields.Dict(required=True)
    undo_to = fields.Integer(strict=True, load_default=None)
    photo = fields.String(load_default=None)
    actions = fields.List(fields.String())
    advice = fields.List(fields.String())
    unchecked = fields.Boolean()
    choices = fields.List(fields.Nested(_Choice))
    by = fields.Integer()
    seed = fields.Integer()
    hints = fields.List(fields.Integer())
    clock = fields.Nested(Clock)


class _File(_Lenient):
    date = fields.String(load_default="", validate=validate.Length(max=NAME_LENGTH))
    names = fields.List(fields.String(validate=validate.Length(max=NAME_LENGTH)), required=True)
    events = fields.List(fields.Nested(_Event), required=True, validate=validate.Length(1, MOST_EVENTS))
    photos = fields.Dict(fields.String(), fields.String(), load_default=dict)


def export_match(store: Store, match: Match) -> bytes:
    events = store.events(match.id)
    photos, room = {}, _PHOTO_BYTES
    for number in dict.fromkeys(event.photo for event in reversed(events) if event.photo):
        if (jpeg := store.photo(match.id, number)) and (room := room - len(jpeg)) >= 0:
            photos[str(number)] = base64.b64encode(jpeg).decode()
    file = {
        "format": FORMAT,
        "version": VERSION,
        "game": match.game.id,
        "date": match.date,
        "names": [seat.name for seat in match.now.seats],
        "events": [_plain(event) for event in events],
        "photos": photos,
    }
    return json.dumps(file, separators=(",", ":")).encode()


def _plain(event: Event) -> dict[str, Any]:
    plain = asdict(event)
    plain |= plain.pop("detail") | {"state": json.loads(event.state), "photo": event.photo and str(event.photo)}
    plain["choices"] = [choice | {"state": json.loads(choice["state"])} for choice in plain.get("choices", [])]
    return plain


def import_match(club: Club, data: bytes) -> Match:
    """The whole file is checked before anything is stored. Its seats are open, whoever held them."""
    file = _parsed(data)
    setup = _state(file["events"][0]["state"]).setup
    if len(file["names"]) != setup.players:
        raise Refused(f"This saved game is damaged: it is for {setup.players} players but names {len(file['names'])}.")

    def packed(stored: dict[str, Any]) -> str:
        state = _state(stored)
        if (state.setup.game, state.setup.players) != (setup.game, setup.players):
            raise Refused("This saved game is damaged: it mixes positions from different games.")
        return pack(state)

    events = []
    for revision, plain in enumerate(file["events"]):
        if plain["undo_to"] is not None and not 0 <= plain["undo_to"] < revision:
            raise Refused(f"This saved game is damaged: event {revision} follows one that does not come before it.")
        detail = {key: plain[key] for key in _DETAILS if key in plain}
        detail["choices"] = [choice | {"state": packed(choice["state"])} for choice in plain.get("choices", [])]
        events.append(
            Event(revision, plain["kind"], plain["text"], packed(plain["state"]), plain["undo_to"], None, detail)
        )
    used = {plain["photo"] for plain in file["events"]}
    jpegs = {key: _jpeg(text) for key, text in file["photos"].items() if key in used}
    photos = {
        revision: jpegs[plain["photo"]] for revision, plain in enumerate(file["events"]) if plain["photo"] in jpegs
    }
    return club.match(club.store.create(setup.game, file["date"], list(map(Seat, file["names"])), events, photos))


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        file = json.loads(data)
        json.dumps(file, ensure_ascii=False).encode()  # Half a surrogate pair parses, but cannot be stored.
    except (ValueError, RecursionError):
        raise Refused("This is not a game saved by Icewatch, or it is cut short: it is not JSON.") from None
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise Refused("This is not a game saved by Icewatch.")
    if type(version := file.get("version")) is not int:
        raise Refused("This saved game is damaged: its version is not a whole number.")
    if version != VERSION:
        raise Refused(f"This game is saved in version {version} of the format. Upgrade Icewatch to open it.")
    try:
        return _File().load(file)
    except ValidationError as error:
        raise Refused(f"This saved game is damaged: see its {' and '.join(map(str, error.messages))}.") from None


def _state(stored: dict[str, Any]) -> State:
    state = registry.restore(stored)
    registry.find(stored["game"]).setup(state.setup.players, dict(state.setup.options), first=state.setup.first)
    try:
        state.outcome(), state.layout(), state.actors()
    except Exception:  # Well-formed fields can still make a position that no game reaches.
        raise Refused("This saved game is damaged: it holds a position that makes no sense.") from None
    if state.setup.game != stored["game"] or state.turn not in (0, *state.setup.seats):
        raise Refused("This saved game is damaged: it holds a position that makes no sense.")
    return state


def _jpeg(text: str) -> bytes:
    """Encoded afresh, so that only pixels are ever stored and served."""
    try:
        data = base64.b64decode(text)
    except ValueError:
        data = b""
    return to_jpeg(load_photo(data, "A photo in this saved game"), PHOTO_SIDE)
