"""Reading a saved game's file. It may be larger than memory, so each part is measured before it is decoded."""

import binascii
import hashlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from marshmallow import EXCLUDE, Schema, ValidationError, fields, validate, validates_schema
from msgspec import Raw

from referee.bad_input import in_plain_words
from referee.core.clocks import MOST_SECONDS
from referee.core.events import Kind
from referee.errors import TooLarge
from referee.hints import Strength
from referee.limits import MOST_EVENTS, MOST_JSON_BYTES, MOST_TEXT, check_name, load_json, plain_text
from referee.storage.catalogue import MOST_NOTE
from rules.errors import Refused
from rules.names import NAME_LENGTH, plain
from vision.photos import MAX_BYTES

FORMAT = "icewatch-match"
VERSION = 3
MOST_LOG_BYTES = 100_000_000
"""All of a file but its photos."""
_NOT_JSON = "This is not a game saved by Icewatch, or it is cut short: it is not JSON."


def damaged(how: str) -> Refused:
    return Refused(f"This saved game is damaged: {how}.")


def _text(**more: Any) -> fields.String:
    return fields.String(validate=validate.Length(max=MOST_TEXT, error="It is over {max:,} characters long."), **more)


class _Lenient(Schema):
    class Meta:
        unknown = EXCLUDE


class _Choice(_Lenient):
    label = _text(required=True)
    state = fields.Dict(required=True)


class Clock(_Lenient):
    minutes = fields.Integer(validate=validate.Range(1, 600), metadata={"description": "For each player."})
    seconds = fields.List(
        fields.Integer(validate=validate.Range(1, 36_000)),
        validate=validate.Length(1, 20),
        metadata={"description": "In place of `minutes`: each seat's own time."},
    )
    increment = fields.Integer(load_default=0, validate=validate.Range(0, 600), metadata={"description": "Seconds."})

    @validates_schema
    def _one_time(self, data: dict[str, Any], **_: Any) -> None:
        if ("minutes" in data) == ("seconds" in data):
            raise ValidationError("Give either minutes for everyone, or seconds for each seat.")


class _Event(_Lenient):
    kind = fields.Enum(Kind, by_value=True, required=True)
    text = _text(required=True)
    state = fields.Dict(required=True)
    undo_to = fields.Integer(strict=True, load_default=None)
    photo = fields.String(load_default=None)
    photo_not_kept = fields.Boolean()
    actions = fields.List(_text())
    advice = fields.List(_text())
    unchecked = fields.Boolean()
    opening = fields.Boolean()
    choices = fields.List(fields.Nested(_Choice), load_default=list)
    at = fields.Float(validate=validate.Range(0, 2**36))
    clocks = fields.List(fields.Float(validate=validate.Range(0, MOST_SECONDS)))
    seats = fields.List(fields.Integer())
    replaces = fields.Integer(validate=validate.Range(0))
    by = fields.Integer()
    rated = fields.Boolean()
    takebacks = fields.Boolean()
    seed = fields.Integer()
    hints = fields.List(fields.Integer())
    strength = fields.Enum(Strength, by_value=True)
    clock = fields.Nested(Clock)


class _Head(_Lenient):
    date = fields.String(load_default="", validate=check_name)
    names = fields.List(fields.String(validate=check_name), required=True)
    computers = fields.List(fields.Integer(), load_default=list)
    clocks = fields.List(fields.Float(validate=validate.Range(0, MOST_SECONDS)), load_default=None)
    state = fields.Dict(load_default=None)
    note = fields.String(load_default="", validate=validate.Length(max=MOST_NOTE))


class _FirstHead(_Head):
    """Version 1 allowed any character in a name. Those that are now refused are left out."""

    date = fields.String(load_default="", validate=validate.Length(max=NAME_LENGTH))
    names = fields.List(fields.String(validate=validate.Length(max=NAME_LENGTH)), required=True)


_HEADS = {1: _FirstHead, 2: _Head, VERSION: _Head}
_NULL = Raw(b"null")


class _Parts(msgspec.Struct):
    format: Raw = _NULL
    version: Raw = _NULL
    date: Raw = _NULL
    names: Raw = _NULL
    computers: Raw = _NULL
    clocks: Raw = _NULL
    state: Raw = _NULL
    note: Raw = _NULL
    events: Raw = _NULL
    photos: Raw = Raw(b"{}")


class SavedGameFile:
    """It keeps views of `data`, and copies only what is asked for."""

    def __init__(self, data: bytes | memoryview) -> None:
        data = _as_utf8(data)
        parts = _decoded(data, _Parts, Refused("This is not a game saved by Icewatch."))
        given = {name: _small(getattr(parts, name), f"`{name}`") for name in ("format", "version", *_Head().fields)}
        if given["format"] != FORMAT:
            raise Refused("This is not a game saved by Icewatch.")
        if type(version := given["version"]) is not int:
            raise damaged("its version is not a whole number")
        if version not in _HEADS:
            raise Refused(f"This game is saved in version {version} of the format. Upgrade Icewatch to open it.")
        if len(data) - len(parts.photos) > MOST_LOG_BYTES:
            raise TooLarge(f"This saved game's log is larger than the limit of {MOST_LOG_BYTES // 10**6} MB.")
        head = _checked(_HEADS[version](), {name: value for name, value in given.items() if value is not None}, "")
        self.date: str = plain(head["date"])
        self.names: list[str] = [plain(name).strip() for name in head["names"]]
        self.note: str = plain_text(head["note"])
        self.computers: list[int] = head["computers"]
        self.clocks: list[float] | None = head["clocks"]
        self.state: dict[str, Any] | None = head["state"]
        """Version 3 has it, in place of `clocks`."""
        self._events = _events(parts.events)
        self.length = len(self._events)
        self.photos = _photos(parts.photos)

    def events(self) -> Iterator[dict[str, Any]]:
        schema = _Event()
        for revision, raw in enumerate(self._events):
            yield _checked(schema, _small(raw, f"event {revision}"), f" at event {revision}")

    def photo(self, key: str) -> bytes:
        try:
            return binascii.a2b_base64(msgspec.json.decode(self.photos[key], type=str))
        except ValueError:
            raise damaged("one of its photos is not base64") from None

    def photo_bytes(self, key: str) -> int:
        """At least, if it were stored as it came."""
        return len(self.photos[key]) * 3 // 4 - 3

    def first_keys(self, keys: Iterable[str]) -> dict[str, str]:
        """For each of these that has a photo, the first of them with the same one."""
        firsts: dict[bytes, str] = {}
        present = (key for key in dict.fromkeys(keys) if key in self.photos)
        return {key: firsts.setdefault(hashlib.sha256(self.photos[key]).digest(), key) for key in present}


def starts_like_json(data: bytes | memoryview) -> bool:
    head = bytes(data[:64])
    # A record may start with a tag in brackets, such as [Event "Club night"].
    return bool(re.match(r'\s*+(?:\{|\[(?!\w+ "))', head.decode(json.detect_encoding(head), "ignore")))


def _as_utf8(data: bytes | memoryview) -> bytes | memoryview:
    """An editor may have saved it as UTF-16, or with a byte order mark. That takes a copy, so its photos count too."""
    if (encoding := json.detect_encoding(bytes(data[:4]))) == "utf-8":
        return data
    if len(data) > MOST_LOG_BYTES:
        raise TooLarge(f"A saved game over {MOST_LOG_BYTES // 10**6} MB must be plain UTF-8, as Icewatch writes it.")
    try:
        return str(data, encoding).encode()
    except UnicodeError:
        raise Refused(_NOT_JSON) from None


def _events(raw: Raw) -> list[Raw]:
    counted = itertools.count(1)

    class Skipped(msgspec.Struct):
        def __post_init__(self) -> None:
            if next(counted) > MOST_EVENTS:
                raise OverflowError

    unlisted = damaged("its events are not a list of events")
    try:
        if not _decoded(raw, list[Skipped], unlisted):
            raise damaged("it has no events")
    except OverflowError:
        raise TooLarge(f"This saved game has more than the limit of {MOST_EVENTS:,} events.") from None
    return _decoded(raw, list[Raw], unlisted)


def _photos(raw: Raw) -> dict[str, Raw]:
    # Base64 has no colon, so each is a key's.
    if next(itertools.islice(re.finditer(b":", memoryview(raw)), MOST_EVENTS, None), None):
        raise TooLarge(f"This saved game has more than the limit of {MOST_EVENTS:,} photos.")
    photos: dict[str, Raw] = _decoded(raw, dict[str, Raw], damaged("its photos are not listed by name"))
    if any(len(photo) * 3 // 4 > MAX_BYTES for photo in photos.values()):
        raise TooLarge(f"A photo in this saved game is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return photos


def _decoded(data: bytes | memoryview | Raw, kind: Any, other_shape: Refused) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.ValidationError:
        raise other_shape from None
    except RecursionError:
        raise TooLarge("This is not a game saved by Icewatch: it is nested too deeply.") from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Refused(_NOT_JSON) from None


def _small(raw: Raw, what: str) -> Any:
    if len(raw) > MOST_JSON_BYTES:
        raise TooLarge(f"In this saved game, {what} is larger than the limit of {MOST_JSON_BYTES // 1000} KB.")
    return load_json(bytes(raw), f"In this saved game, {what}")


def _checked(schema: Schema, value: Any, where: str) -> dict[str, Any]:
    try:
        return schema.load(value)
    except ValidationError as error:
        raise Refused(f"This saved game is damaged{where}. {in_plain_words(error.messages)}") from None
