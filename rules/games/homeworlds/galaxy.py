"""Star systems, the bank that they leave over, and their text form."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from rules.errors import Refused
from rules.names import NAME_LENGTH, plain
from rules.pieces import Colour, Piece, Size

COLOURS = (Colour.BLUE, Colour.GREEN, Colour.RED, Colour.YELLOW)
KINDS = tuple(Piece(colour, size) for colour in COLOURS for size in Size)
COPIES = 3
OVERPOPULATION = 4
SEATS = (1, 2)

NAMING = f"A system's name is one word of up to {NAME_LENGTH} characters, with no control or direction override."

Pieces = tuple[Piece, ...]

_CACHED = 2048
"""Most systems are untouched from one state to the next, so what is worked out about them is kept."""
_STAR_NAMES = (
    *("Altair", "Bellatrix", "Capella", "Deneb", "Electra", "Fomalhaut", "Gemma", "Hadar", "Izar"),
    *("Jabbah", "Kochab", "Lesath", "Mira", "Nashira", "Okab", "Polaris", "Rigel", "Sirius"),
)
_SYSTEM = re.compile(r"(?:(\S+) )?home=([12-]) stars=(\S+) p1=(\S+) p2=(\S+)", re.IGNORECASE)
_PIECES = r"((?: ?[rygb][123],?)*+)"
_SHORT_SYSTEM = re.compile(
    rf"([^(]*+)\( ?(?:([012]) ?[,:]?)?{_PIECES} ?\):?{_PIECES} ?[-\u2013\u2014\u2212]{_PIECES}", re.IGNORECASE
)
"""As players write one: `Ann (0, b1y2) g3g1-r1`. The first player's ships come before the dash."""
_TO_MOVE = re.compile(r"\s*+<\s*+([0-9])\s*+>")


class System(NamedTuple):
    name: str
    home: int
    """The seat whose homeworld this is, or 0."""
    stars: Pieces
    fleets: tuple[Pieces, Pieces]
    """The ships of seats 1 and 2, sorted."""
    berth: int = 0
    """Its spot on the star map, kept so that the drawing holds still as other systems come and go."""

    @property
    def pieces(self) -> Pieces:
        return self.stars + self.fleets[0] + self.fleets[1]

    @property
    def label(self) -> str:
        """How to point it out to players at a real table, where stars bear no names."""
        if self.home:
            return f"Player {self.home}'s homeworld"
        return f"the {self.stars[0]} star"

    @property
    def title(self) -> str:
        """What the star map calls it."""
        return self.label if self.name == home_name(self.home) else self.name

    @property
    def contents(self) -> tuple[int, Pieces, tuple[Pieces, Pieces]]:
        return self.home, self.stars, self.fleets

    def ships(self, seat: int) -> Pieces:
        return self.fleets[seat - 1]

    def with_ships(self, seat: int, ships: Iterable[Piece]) -> "System":
        fleet = tuple(sorted(ships))
        fleets = (fleet, self.fleets[1]) if seat == 1 else (self.fleets[0], fleet)
        return System(self.name, self.home, self.stars, fleets, self.berth)

    def plus(self, seat: int, ship: Piece) -> "System":
        return self.with_ships(seat, (*self.ships(seat), ship))

    def minus(self, seat: int, ship: Piece) -> "System":
        ships = list(self.ships(seat))
        ships.remove(ship)
        return self.with_ships(seat, ships)

    def without(self, colour: Colour) -> "System":
        stars, first, second = (tuple(p for p in pieces if p.colour != colour) for pieces in (self.stars, *self.fleets))
        return System(self.name, self.home, stars, (first, second), self.berth)

    def offers(self, seat: int, colour: Colour) -> bool:
        """Whether the stars or the seat's own ships give it that colour's power."""
        return any(piece.colour == colour for piece in self.stars + self.ships(seat))

    def connects(self, stars: Pieces) -> bool:
        return not any(mine.size == other.size for mine in self.stars for other in stars)

    def population(self, colour: Colour) -> int:
        return sum(piece.colour == colour for piece in self.pieces)

    def overpopulated(self) -> tuple[Colour, ...]:
        return _overpopulated(self)


@lru_cache(maxsize=_CACHED)
def _overpopulated(system: System) -> tuple[Colour, ...]:
    return tuple(colour for colour in COLOURS if system.population(colour) >= OVERPOPULATION)


def other(seat: int) -> int:
    return 3 - seat


def home_name(seat: int) -> str:
    return f"Player{seat}"


def is_name(name: str) -> bool:
    """Whether a new system may be called this. A lone `*` is a mark in written turns."""
    one_word = name.split() == [name] and "," not in name and ";" not in name
    return one_word and name != "*" and len(name) <= NAME_LENGTH and plain(name) == name


def mirrored(systems: Iterable[System]) -> tuple[System, ...]:
    """The same table with the two empires in each other's hands."""
    return tuple(
        system._replace(home=system.home and other(system.home), fleets=(system.fleets[1], system.fleets[0]))
        for system in systems
    )


def bank_of(systems: Iterable[System]) -> dict[Piece, int]:
    bank = dict.fromkeys(KINDS, COPIES)
    for system in systems:
        for piece in system.pieces:
            bank[piece] -= 1
    return bank


def free_name(systems: Iterable[System]) -> str:
    taken = {system.name.casefold() for system in systems}
    return next(name for name in _STAR_NAMES if name.casefold() not in taken)


def free_berth(systems: Sequence[System], star: Piece) -> int:
    """Berths go round the map's three rows. A star prefers the row next to the homeworld that it connects to."""
    near = [any(system.home == seat and system.connects((star,)) for system in systems) for seat in SEATS]
    row = 1 + near[1] - near[0]
    taken = {system.berth for system in systems if not system.home}
    return next(berth for berth in _berths(row) if berth not in taken)


def _berths(row: int) -> Iterator[int]:
    yield from (3 * column + row for column in (1, 0, 2))
    yield from count()


def position_text(systems: Iterable[System]) -> str:
    return "; ".join(f"{system.name} {_describe(system)}" for system in systems)


def canonical_text(systems: Iterable[System]) -> str:
    """The same for any two tables that differ only in their systems' names and order."""
    return "; ".join(sorted(map(_describe, systems)))


@lru_cache(maxsize=_CACHED)
def _describe(system: System) -> str:
    stars, first, second = ("".join(p.code for p in pieces) or "-" for pieces in (system.stars, *system.fleets))
    return f"home={system.home or '-'} stars={stars} p1={first} p2={second}"


def parse_piece(code: str) -> Piece:
    if not re.fullmatch(r"[rygb][123]", code, re.IGNORECASE):
        raise Refused(f"{code!r} is not a Homeworlds piece: write r, y, g or b and then 1, 2 or 3.")
    return Piece.parse(code)


class Position(NamedTuple):
    systems: tuple[System, ...]
    to_move: int | None


def parse_position(text: str) -> tuple[System, ...]:
    return read_position(text).systems


def read_position(text: str) -> Position:
    """Read either form of the text, with or without names. Systems are parted by semicolons or line ends."""
    text = ";".join(line for line in text.splitlines() if not line.lstrip().startswith("# "))
    if mover := _TO_MOVE.match(text := text.lstrip("\ufeff; ")):
        text = text[mover.end() :]
    parts = [" ".join(part.split()) for part in text.split(";") if part.strip()]
    short = [_SHORT_SYSTEM.fullmatch(part) for part in parts]
    homes = {found[2] for found in short if found and found[2]}
    if any(short) and not homes:
        raise Refused("That position does not say whose the homes are: write Ann (0, b1y2) and Bo (1, y3b3).")
    # Players count seats from 0, unless a 2 shows that they did not.
    first = 1 if "2" in homes else 0
    to_move = int(mover[1]) + 1 - first if mover else None
    if homes >= {"0", "2"} or to_move not in (None, *SEATS):
        raise Refused("A position's two players are 0 and 1, or else 1 and 2.")
    pairs = zip(parts, short, strict=True)
    return Position(chart([_short_system(found, first) if found else _parse_system(p) for p, found in pairs]), to_move)


def _short_system(found: re.Match[str], first: int) -> System:
    name, home, *lists = found.groups()
    if (name := "_".join(name.split())) and not is_name(name):
        raise Refused(NAMING)
    stars, one, two = (tuple(sorted(map(parse_piece, re.findall(r"\w\d", codes)))) for codes in lists)
    return System(name, int(home) + 1 - first if home else 0, stars, (one, two))


def _parse_system(text: str) -> System:
    found = _SYSTEM.fullmatch(text)
    if not found:
        raise Refused(f"{text!r} is not a system: write Vega home=- stars=y2 p1=g1 p2=-, or Vega (y2) g1-")
    name, home, *lists = found.groups()
    if name and not is_name(name):
        raise Refused(NAMING)
    stars, first, second = (
        tuple(sorted(parse_piece(codes[i : i + 2]) for i in range(0, len(codes), 2))) if codes != "-" else ()
        for codes in lists
    )
    return System(name or "", 0 if home == "-" else int(home), stars, (first, second))


def chart(found: Sequence[System]) -> tuple[System, ...]:
    """Check that these systems could be on one table, then name the nameless and give each a berth."""
    for piece in (piece for system in found for piece in system.pieces):
        if piece not in KINDS:
            raise Refused(f"Homeworlds has no {piece.colour} pieces.")
    for piece, left in bank_of(found).items():
        if left < 0:
            raise Refused(f"That takes {COPIES - left} {piece} pieces, and the game has only {COPIES}.")
    for seat, homes in Counter(system.home for system in found if system.home).items():
        if homes > 1:
            raise Refused(f"Player {seat} has {homes} homeworlds.")
    systems: list[System] = []
    for system in sorted(found, key=lambda system: system.home or 3):
        if not system.stars:
            raise Refused("Every ship must lie beside a star.")
        if len(system.stars) > (2 if system.home else 1):
            raise Refused("A homeworld has one star or two, and every other system has one.")
        if not system.home and not any(system.fleets):
            raise Refused(f"No ship is at {system.label}, so it belongs in the bank.")
        name = system.name or (home_name(system.home) if system.home else free_name([*found, *systems]))
        if any(name.casefold() == earlier.name.casefold() for earlier in systems):
            raise Refused(f"Two systems are named {name}.")
        berth = 0 if system.home else free_berth(systems, system.stars[0])
        systems.append(system._replace(name=name, berth=berth))
    return tuple(systems)
