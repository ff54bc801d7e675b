"""How the systems and the bank are set out, with seat 1's side of the table nearest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from rules.diagram import Caution, Diagram
from rules.games.homeworlds.galaxy import COLOURS, OVERPOPULATION, SEATS, Pieces, System, bank_of, mirrored, other
from rules.layout import Layout, Matters, Place, Site, facing, lying, rectangle, upright
from rules.table import Stack

BANK = "the bank"
"""No system can share this name, because theirs are one word."""
IN_A_SYSTEM = Matters.COLOUR | Matters.POSE | Matters.HEADING

_ROW_MM = 100.0
_COLUMN_MM = 145.0
_SYSTEM_DEPTH_MM = 62.0
_LEFT_MM = -85.0
_BETWEEN_SYSTEMS_MM = 60.0
_BETWEEN_SHIPS_MM = 7.0
_BANK_AT = (-255.0, 0.0)
_BANK_PITCH_MM = (36.0, 66.0)
_BAND = 100
"""More rows than a band of the diagram can need."""


def lay_out(systems: Sequence[System], swapped: bool = False) -> Layout:
    places = {place.name: place for place in _places(mirrored(systems) if swapped else systems)}
    named = (replace(places[s.name], label=s.label, owner=s.home or None) for s in systems)
    return Layout((*named, _bank(systems)))


def _places(systems: Sequence[System]) -> Iterator[Place]:
    """Each row from left to right. A crowded system tows its neighbours along."""
    edges: dict[int, float] = {}
    for system in sorted(systems, key=lambda system: system.berth):
        column, row = (1, -2 if system.home == 1 else 2) if system.home else (system.berth // 3, system.berth % 3 - 1)
        stacks = _stacks(system)
        reach = [stack.at[0] + side * stack.pieces[0].size.base_mm / 2 for stack in stacks for side in (-1, 1)]
        left, right = min(reach), max(reach)
        clear = edges.get(row, _BANK_AT[0] + _BANK_PITCH_MM[0] * 1.5) + _BETWEEN_SYSTEMS_MM
        x = max(_LEFT_MM + column * _COLUMN_MM, clear - left)
        edges[row] = x + right
        at = (round(x, 1), row * _ROW_MM)
        outline = rectangle((x + (left + right) / 2, at[1]), right - left + 16, _SYSTEM_DEPTH_MM)
        yield Place(system.name, at, stacks, Site.LOOSE, IN_A_SYSTEM, width=right - left, outline=outline)


def _stacks(system: System) -> tuple[Stack, ...]:
    stars = sorted(system.stars, key=lambda star: -star.size)
    start = stars[0].size.base_mm / 2
    return (upright(*stars), *_fleet(system.ships(1), 1, start), *_fleet(system.ships(2), 2, start))


def _fleet(ships: Pieces, seat: int, edge: float) -> Iterator[Stack]:
    """Ships lie in a row on their owner's right of the star."""
    side = other(seat) - seat
    for ship in ships:
        middle = edge + _BETWEEN_SHIPS_MM + ship.size.base_mm / 2
        edge = middle + ship.size.base_mm / 2
        yield lying(ship, facing(seat, 2), (round(side * middle, 1), round(-side * ship.size.height_mm / 4, 1)))


def _bank(systems: Sequence[System]) -> Place:
    across, deep = _BANK_PITCH_MM
    stacks = tuple(
        upright(*[piece] * count, at=((piece.size - 2) * across, (COLOURS.index(piece.colour) - 1.5) * deep))
        for piece, count in bank_of(systems).items()
        if count
    )
    outline = rectangle(_BANK_AT, 3 * across + 8, 4 * deep)
    return Place(BANK, _BANK_AT, stacks, Site.ASIDE, Matters.COLOUR, width=3 * across, outline=outline)


def diagram(systems: Sequence[System], swapped: bool) -> Diagram:
    seated = mirrored(systems) if swapped else systems
    homes = {system.home: system for system in seated if system.home}
    return Diagram(
        sides=(180, 0) if swapped else (0, 180),
        starry=True,
        captions={system.name: system.title for system in systems},
        cells={system.name: _cell(system, homes) for system in seated},
        # During the set-up a short map leaves the bank in view.
        rows=range(0, 5 * _BAND, _BAND if len(homes) == len(SEATS) else 4 * _BAND),
        links=[(one.name, two.name) for one, two in combinations(systems, 2) if one.connects(two.stars)],
        cautions={system.name: list(_cautions(system)) for system in systems},
        renamable=[system.name for system in systems],
        banks={BANK: COLOURS},
    )


def _cell(system: System, homes: dict[int, System]) -> tuple[int, int]:
    """The homes lie at the ends, with three bands between: by the one home, by both or neither, and by the other."""
    if system.home:
        return (0 if system.home == 1 else 4 * _BAND, 1)
    near = [seat in homes and homes[seat].connects(system.stars) for seat in SEATS]
    band, (column, row) = 1 + near[1] - near[0], divmod(system.berth, 3)
    # A star that found its band full has a berth in another row. It gets a further row of its own band.
    return ((band + 1) * _BAND + (row - band) % 3 + column // 3 * 3, column % 3)


def _cautions(system: System) -> Iterator[Caution]:
    for colour in COLOURS:
        count = system.population(colour)
        if count >= OVERPOPULATION - 1:
            danger = "a catastrophe may be called" if count >= OVERPOPULATION else "one more allows a catastrophe"
            yield Caution(f"{count} {colour}", f"{count} {colour} pieces are here, so {danger}.")
