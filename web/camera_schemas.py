"""What is sent to and from a phone that is a camera, and the host who pairs it."""

from apiflask import Schema
from apiflask.fields import File
from marshmallow import fields, validate

from referee.cameras.phone_camera import PictureKind


class Inviting(Schema):
    match = fields.Integer(strict=True, validate=validate.Range(0, 10**9), load_default=None)


class CameraInvitation(Schema):
    code = fields.String(required=True)
    link = fields.String(required=True)
    seconds = fields.Integer(required=True, metadata={"description": "For which it can be used, once."})


class PairingCode(Schema):
    code = fields.String(required=True)


class PairedCamera(Schema):
    camera = fields.Integer(required=True)
    token = fields.String(required=True, metadata={"description": "To send as a bearer token with each picture."})


class CameraPicture(Schema):
    kind = fields.Enum(PictureKind, by_value=True, required=True)
    photo = File(required=True)


class WatchedMatch(Schema):
    id = fields.Integer(required=True)
    game = fields.String(required=True)


class _Standing(Schema):
    name = fields.String(required=True)
    advice = fields.List(fields.String(), required=True, metadata={"description": "What is wrong with its view."})
    matches = fields.List(fields.Nested(WatchedMatch), required=True)


class CameraOrders(_Standing):
    wanted = fields.Enum(
        PictureKind,
        by_value=True,
        required=True,
        metadata={"description": "A `frame` is the last preview at full size. It will also do for a `photo`."},
    )
    pyramids = fields.Integer(required=True, allow_none=True, metadata={"description": "In the last reading, if any."})


class ListedPhone(_Standing):
    camera = fields.Integer(required=True)
    problem = fields.String(required=True)


class PhoneCameras(Schema):
    phones = fields.List(fields.Nested(ListedPhone), required=True)
