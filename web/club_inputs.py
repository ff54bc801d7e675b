"""The shape of what the library, the roster, evenings and tournaments take in."""

from typing import Any

from apiflask import Schema
from marshmallow import fields, post_load, validate

from referee.club.pairing import MOST_SWISS_ROUNDS
from referee.club.tournament import PairingSystem, TableResult
from referee.limits import check_name, plain_text
from referee.matches.saved_game_parser import Clock
from referee.storage.catalogue import MOST_NOTE, ItemKind
from rules.pieces import Colour
from web import inputs

_LONGEST_SEARCH = 200
_MOST_POINTS = 999
_MOST_CORRECTIONS = 200


def _name(**more: Any) -> fields.String:
    return fields.String(validate=check_name, **more)


def _number(description: str = "", **more: Any) -> fields.Integer:
    return fields.Integer(validate=validate.Range(0, 2**31), metadata={"description": description}, **more)


def _by_colour(values: fields.Field, **more: Any) -> fields.Dict:
    return fields.Dict(fields.String(validate=validate.OneOf([colour.value for colour in Colour])), values, **more)


class Period(Schema):
    game = _name(load_default="")
    since = fields.Date(load_default=None)
    until = fields.Date(load_default=None)

    @post_load
    def _as_written(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return data | {end: data[end].isoformat() if data[end] else "" for end in ("since", "until")}


class LibrarySearch(Period, inputs.Page):
    words = fields.String(
        load_default="",
        validate=validate.Length(max=_LONGEST_SEARCH),
        metadata={"description": "Each must be in a name, the game, the date or the note."},
    )
    kind = fields.Enum(ItemKind, by_value=True, load_default=None)
    player = _number("A member's id.", load_default=None)


class NoteChange(Schema):
    note = fields.String(required=True, validate=validate.Length(max=MOST_NOTE))
    replaces = fields.String(metadata={"description": "The note as you saw it. If it has changed since, you get 409."})

    @post_load
    def _plain(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        return data | {"note": plain_text(data["note"])}


class OneName(Schema):
    name = _name(required=True)


class MemberChange(Schema):
    name = _name()
    retired = fields.Boolean(metadata={"description": "A retired member is not offered when players are picked."})


class Merger(Schema):
    into = _number("The member who stays.", required=True)


class ScoreRuling(Schema):
    counted = fields.Boolean(metadata={"description": "Whether it counts in the tally and the players' records."})
    points = _by_colour(
        fields.Integer(validate=validate.Range(0, _MOST_POINTS)),
        allow_none=True,
        metadata={"description": "In place of the photo's. Null goes back to those."},
    )


class NewEvening(inputs.Dated):
    players = _by_colour(_name(), load_default=dict)
    score = _name(load_default="", metadata={"description": "The id of a score that is to be its first round."})


class ColourNames(Schema):
    players = _by_colour(_name(), required=True)
    earlier_too = fields.Boolean(load_default=False, metadata={"description": "Correct the earlier rounds as well."})


class WhichRound(Schema):
    round = _number("The one that you expect it to be, counted from 1. If that one exists, you get 409.")


class RoundPhoto(inputs.Photo, WhichRound):
    pass


class CounterCorrection(inputs.Pieces):
    index = _number("Of a stack in the look. A higher one adds a stack.", required=True)


class CountersToCount(inputs.WhichLook):
    corrections = fields.List(
        fields.Nested(CounterCorrection), load_default=list, validate=validate.Length(max=_MOST_CORRECTIONS)
    )


class NewTournament(inputs.Dated):
    name = _name(load_default="")
    system = fields.Enum(PairingSystem, by_value=True, required=True)
    game = fields.String(required=True)
    options = fields.Dict(fields.String(), load_default=dict)
    names = fields.List(_name(), required=True)
    rounds = fields.Integer(
        load_default=0,
        validate=validate.Range(0, MOST_SWISS_ROUNDS),
        metadata={"description": "Of a Swiss. By default, enough to leave one player unbeaten."},
    )
    clock = fields.Nested(Clock)
    takebacks = fields.Boolean(load_default=True, metadata={"description": "If false, only the host can undo."})
    rated = fields.Boolean(load_default=False)


class Presence(Schema):
    left = fields.Boolean(required=True)


class ResultByHand(Schema):
    result = fields.Enum(TableResult, by_value=True, required=True, allow_none=True)
