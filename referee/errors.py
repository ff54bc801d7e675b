"""Why the referee turned a request down. Each message is written for a player to read."""

from rules.errors import Refused


class NotFound(Refused):
    pass


class Forbidden(Refused):
    """Someone else could do this, but not the one who asked."""


class OutOfDate(Refused):
    """The match has moved on since the page that asked was drawn."""


class TooLarge(Refused):
    """Past a stated limit."""


class NoRoom(TooLarge):
    """The photos do not fit in their budget, or on the disk."""


class StoreError(OSError):
    """The database could not be read or written. What it held before is untouched."""
