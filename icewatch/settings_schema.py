"""What each setting may hold. A message follows the setting's name."""

from pathlib import Path

from marshmallow import Schema, ValidationError, fields, validate

from icewatch.options import ROTATIONS

_NAME = r"([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)?\Z"


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValidationError("must be some text in quotes.")
    if "\ufffd" in value:
        raise ValidationError("is not in UTF-8. Save the file as UTF-8.")
    if min(value) < " ":
        raise ValidationError("holds a character that cannot be seen. Put a path with backslashes in 'single quotes'.")
    return value


def _camera(value: object) -> str:
    return _text(str(value) if type(value) is int else value)


def _cameras(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise ValidationError('must be a list, such as [1, "rtsp://camera.local/live"].')
    return tuple(map(_camera, value))


def _rotation(value: object) -> int | None:
    if type(value) is int and value in ROTATIONS:
        return value
    if value != "auto":
        raise ValidationError('must be "auto", or 0, 90, 180 or 270 without quotes.')
    return None


def _path(value: object) -> Path:
    try:
        return Path(_text(value)).expanduser()
    except RuntimeError:
        raise ValidationError("starts from a home folder that does not exist.") from None


def _whole(least: int, most: int) -> fields.Integer:
    wanted = f"must be a whole number from {least} to {most}, without quotes."
    within = validate.Range(least, most, error=wanted)
    return fields.Integer(strict=True, validate=within, error_messages={"invalid": wanted})


class SettingsSchema(Schema):
    camera = fields.Function(deserialize=_camera)
    rotate = fields.Function(deserialize=_rotation)
    more_cameras = fields.Function(deserialize=_cameras)
    host = fields.Function(deserialize=_text)
    port = _whole(0, 65535)
    https_port = _whole(0, 65535)
    certificate = fields.Function(deserialize=_path)
    certificate_key = fields.Function(deserialize=_path)
    data = fields.Function(deserialize=_path)
    name = fields.String(
        validate=validate.Regexp(_NAME, error="may hold only letters, digits and hyphens, with no .local after it."),
        error_messages={"invalid": "must be some text in quotes."},
    )
    photo_budget_mb = _whole(10, 1_000_000)
