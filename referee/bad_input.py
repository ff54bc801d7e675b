"""What marshmallow says of a request or a saved game, in a sentence that a player can read."""

import re
from typing import Any

_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "utf-8 string": "text",
    "boolean": "true or false",
    "list": "a list",
    "date": "a date such as 2026-12-30",
    "mapping type": "a set of names with values",
    "file": "a file",
}
_REWORDINGS = {
    r"Missing data for required field|Field may not be null": "is missing",
    r"Unknown field": "is not something that this request takes",
    r"Invalid (input )?type": "must be a set of names with values",
    r"Number too large": "is too large",
    r"Special numeric values .*": "must be an ordinary number",
    r"Must be greater than or equal to (\S+) and less than or equal to (\S+)": r"must be from \1 to \2",
    r"Must be greater than or equal to (\S+)": r"must be \1 or more",
    r"Must be one of: (.*)": r"must be one of \1",
    r"Longer than maximum length (\d+)": r"is too long: the limit is \1",
    r"Length must be between (\d+) and (\d+)": r"must have from \1 to \2 items",
    r"Length must be (\d+)": r"must have \1 items",
    **{f"Not a valid {kind}": f"must be {words}" for kind, words in _KINDS.items()},
}


def in_plain_words(messages: Any) -> str:
    """The first of marshmallow's nested messages. Those that we wrote ourselves are sentences already."""
    path: list[str] = []
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        if isinstance(key, int):
            path.append(f"(item {key + 1})")
        elif key != "_schema":
            path.append(key.replace("_", " "))
    subject = f"The entry for {' '.join(path)}" if path else "The request"
    for pattern, words in _REWORDINGS.items():
        if found := re.fullmatch(pattern, messages[0].removesuffix(".")):
            return f"{subject} {found.expand(words)}."
    return f"{subject} cannot be used. {messages[0]}" if path else messages[0]
