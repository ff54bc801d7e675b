"""Frozen dataclasses as plain data and back, guided by their annotations.

A field may be a str, int, float, bool, None, enum or Piece, or a tuple, frozenset, NamedTuple,
frozen dataclass or union of those.
"""

import dataclasses
import functools
import json
import reprlib
import types
import typing
from enum import Enum
from typing import Any

from rules.errors import Refused
from rules.pieces import Piece


def to_plain(value: Any) -> Any:
    """What `json.dumps` accepts. Equal values give equal data."""
    if isinstance(value, Piece):
        return value.code
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, frozenset):
        return sorted(map(to_plain, value), key=json.dumps)
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        kind: type = type(value)
        return {"is": kind.__name__} | {name: to_plain(getattr(value, name)) for name in field_types(kind)}
    return value


def from_plain(kind: Any, data: Any) -> Any:
    """The value of that annotation, or Refused. A field missing from older data takes its default."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        for part in parts:
            try:
                return from_plain(part, data)
            except Refused:
                continue
    elif origin is typing.Literal:
        if data in parts:
            return data
    elif kind is Piece:
        if isinstance(data, str):
            return Piece.parse(data)
    elif dataclasses.is_dataclass(kind):
        return _dataclass_from(kind, data)
    elif is_collection(kind):
        if isinstance(data, list):
            return collect(kind, [from_plain(*pair) for pair in zip(item_types(kind, len(data)), data, strict=True)])
    elif isinstance(kind, type) and issubclass(kind, Enum):
        for member in kind:
            if member.value == data:
                return member
    elif type(data) is kind or (kind is float and type(data) is int):
        return data
    raise Refused(f"{reprlib.repr(data)} is not a {getattr(kind, '__name__', kind)}")


@functools.cache
def field_types(kind: type) -> dict[str, Any]:
    """The annotation of each field that takes part in equality."""
    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in dataclasses.fields(kind) if field.compare}


def is_collection(kind: Any) -> bool:
    return typing.get_origin(kind) in (tuple, frozenset) or (hasattr(kind, "_fields") and kind is not Piece)


def item_types(kind: Any, count: int) -> list[Any]:
    """The annotation of each item, in a collection that holds `count` of them."""
    parts = list(typing.get_args(kind) or typing.get_type_hints(kind).values())
    if typing.get_origin(kind) is frozenset or parts[-1] is Ellipsis:
        return parts[:1] * count
    if len(parts) != count:
        raise Refused(f"expected {len(parts)} values, not {count}")
    return parts


def collect(kind: Any, items: list[Any]) -> Any:
    origin = typing.get_origin(kind)
    return origin(items) if origin else kind(*items)


def build(kind: Any, values: dict[str, Any]) -> Any:
    """The dataclass with these fields, or Refused."""
    try:
        return kind(**values)
    except TypeError:
        raise Refused(f"part of a {kind.__name__} is missing") from None
    except ValueError as problem:  # A class may check its own fields.
        raise Refused(str(problem)) from None


def _dataclass_from(kind: Any, data: Any) -> Any:
    if not isinstance(data, dict) or data.get("is") != kind.__name__:
        raise Refused(f"expected a {kind.__name__}")
    values = {name: from_plain(hint, data[name]) for name, hint in field_types(kind).items() if name in data}
    return build(kind, values)
