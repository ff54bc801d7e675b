"""Names that people type, for players and for things on the table."""

import re

NAME_LENGTH = 40

# Controls, line and paragraph separators, direction overrides and isolates, and lone surrogates.
# Joiners and the two direction marks stay, because ordinary names in several scripts need them.
_UNFIT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(name: str) -> str:
    """The name without what could break a line or reorder the text around it. A good name comes back unchanged."""
    return _UNFIT.sub("", name)
