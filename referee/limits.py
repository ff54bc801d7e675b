"""Limits on the JSON and the names that users bring, shared by requests and saved games."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

from marshmallow import ValidationError

from referee.errors import TooLarge
from rules.errors import Refused
from rules.names import NAME_LENGTH, plain

MOST_EVENTS = 50_000
"""Play stops here too, so that every match can be imported again."""
MOST_TEXT = 5_000
"""Characters in an event's text."""
MOST_JSON_BYTES = 200_000
"""In a request, or in one event of a saved game."""
MOST_NESTING = 32


def load_json(data: bytes, what: str) -> Any:
    too_deep = TooLarge(f"{what} is nested more than {MOST_NESTING} deep.")
    try:
        value = json.loads(data.decode())
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Refused(f"{what} is not JSON.") from None
    if next(itertools.islice(levels(value), MOST_NESTING + 1, None), None):
        raise too_deep
    return value


def levels(value: Any) -> Iterator[list[Any]]:
    """The value, then all that it holds, then all that those hold, and so on."""
    level = [value]
    while level:
        yield level
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [inner for each in holders for inner in each]


def check_name(text: str) -> None:
    if len(text) > NAME_LENGTH or plain(text) != text:
        raise ValidationError(
            f"Write one line of at most {NAME_LENGTH} characters, with no control characters or direction overrides."
        )


def plain_text(text: str) -> str:
    """As `plain`, for a text of several lines."""
    return "\n".join(plain(line.replace("\t", " ")) for line in text.splitlines()).strip()
