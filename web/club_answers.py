"""The shape of what the club's pages are sent."""

from typing import Any

from apiflask import Schema
from marshmallow import fields


def _told(description: str) -> dict[str, Any]:
    return {"required": True, "metadata": {"description": description} if description else {}}


def _text(description: str = "", null: bool = False) -> fields.String:
    return fields.String(allow_none=null, **_told(description))


def _whole(description: str = "", null: bool = False) -> fields.Integer:
    return fields.Integer(allow_none=null, **_told(description))


def _flag(description: str = "") -> fields.Boolean:
    return fields.Boolean(**_told(description))


def _many(kind: Any, description: str = "") -> fields.List:
    return fields.List(kind if isinstance(kind, fields.Field) else fields.Nested(kind), **_told(description))


class ImportedFile(Schema):
    name = _text()
    match = _whole("Null if it was refused.", null=True)
    new = _flag("False if it had been imported before.")
    message = _text("Why it was refused.")


class ImportReport(Schema):
    files = _many(ImportedFile)
