"""Who is at a match."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    """A phone, a script or the computer player."""

    id: str
    name: str = "A guest"
    """What the log calls them while no one seat is theirs."""
    host: bool = False


COMPUTER = Person("icewatch", "Icewatch")


@dataclass(frozen=True)
class Seat:
    name: str
    holder: str | None = None
    """The id of the person who alone may act for it. Anyone at the table may play an open seat."""
