"""What players choose before a game: how many they are, the options, and which colours stand in."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rules.errors import Refused
from rules.pieces import Colour

Value = bool | int | str

LONGEST_OPTION = 3_000
"""In characters. A World War 5 map with every possible link takes 1,800."""


class BadSetup(Refused):
    """A choice of game, players, options or colours that cannot be played."""


class Basis(StrEnum):
    """Where an option comes from. Only a variant may be shown as part of the printed rules."""

    VARIANT = "variant"
    HOUSE_RULING = "house ruling"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Option:
    """A switch if the default is a bool, a menu if there are choices, and otherwise a number or free text."""

    id: str
    label: str
    default: Value
    basis: Basis = Basis.VARIANT
    choices: tuple[Value, ...] = ()
    help: str = ""
    players: tuple[int, int] | None = None
    """The fewest and most players with whom it may differ from its default."""
    check: Callable[[Any], object] | None = None
    """Raises ValueError, saying why, for a number or text that will not do."""

    @property
    def alternatives(self) -> tuple[Value, ...]:
        values = (False, True) if isinstance(self.default, bool) else self.choices
        return tuple(value for value in values if value != self.default)

    def accept(self, given: Value) -> Value:
        """The value meant by what a form or a command line gave."""
        value = given
        if isinstance(given, str) and len(given) > LONGEST_OPTION:
            raise BadSetup(f"{self.label} can be at most {LONGEST_OPTION:,} characters long.")
        if isinstance(given, str) and isinstance(self.default, bool):
            value = {"yes": True, "true": True, "no": False, "false": False}.get(given.lower(), given)
        elif isinstance(given, str) and isinstance(self.default, int) and given.isdecimal():
            value = int(given)
        if type(value) is not type(self.default) or (self.choices and value not in self.choices):
            kinds = {bool: "yes or no", int: "a whole number", str: "text"}
            wanted = " or ".join(map(str, self.choices)) or kinds[type(self.default)]
            raise BadSetup(f"{self.label} must be {wanted}, not {reprlib.repr(given)}.")
        try:
            if self.check:
                self.check(value)
        except ValueError as problem:
            raise BadSetup(f"{self.label}: {problem}") from None
        return value


@dataclass(frozen=True)
class Setup:
    """Made and checked by `Game.setup`. Read an option with `setup["id"]`."""

    game: str
    players: int
    options: tuple[tuple[str, Value], ...] = ()
    stand_ins: tuple[tuple[Colour, tuple[Colour, ...]], ...] = ()
    """A colour of the rules, and the colours that play it on this table. See `rules.stand_ins`."""
    first: int = 1

    def __getitem__(self, option: str) -> Any:
        for name, value in self.options:
            if name == option:
                return value
        raise KeyError(option)

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)
