"""Why the referee turned a request down. Each message is written for a player to read."""


class Refused(ValueError):
    """The request makes no sense as things stand."""


class NotFound(Refused):
    pass


class Forbidden(Refused):
    """Someone else could do this, but not the one who asked."""


class OutOfDate(Refused):
    """The match has moved on since the page that asked was drawn."""
