"""The shape of what the host's pages are sent."""

from typing import Any

from apiflask import Schema
from marshmallow import fields


def _number(description: str = "") -> fields.Integer:
    return fields.Integer(required=True, metadata={"description": description} if description else {})


def _list_of(kind: Any) -> fields.List:
    return fields.List(kind, required=True)


class JoinedGuest(Schema):
    number = _number("In the order of joining.")
    host = fields.Boolean(required=True)
    you = fields.Boolean(required=True)
    names = _list_of(fields.String())


class Guests(Schema):
    code = fields.String(required=True)
    host_code = fields.String(required=True)
    guests = _list_of(fields.Nested(JoinedGuest))


class HttpsAddress(Schema):
    address = fields.String(required=True, allow_none=True)
    own_certificate = fields.Boolean(
        required=True, metadata={"description": "Browsers warn of it until it is installed."}
    )


class Photos(Schema):
    photos = _number()
    bytes = _number()


class StoredGame(Photos):
    id = _number()
    game = fields.String(required=True)
    date = fields.String(required=True)
    names = _list_of(fields.String())
    log_bytes = _number("Of its moves, which the budget does not count.")
    turn_bytes = _number("Of all but the photos of pauses.")


class Storage(Schema):
    budget_bytes = _number()
    used_bytes = _number("By photos of every kind.")
    left_bytes = _number("In the budget or on the disk, whichever has less.")
    other_bytes = _number("The games' logs and the rest, which the budget does not count.")
    notice = fields.String(required=True)
    games = _list_of(fields.Nested(StoredGame))
    bin = _list_of(fields.Nested(StoredGame))
    tables = fields.Nested(Photos, required=True)
    examples = fields.Nested(Photos, required=True)
