"""From loose stacks on a table to star systems and a bank, and from a layout back to systems."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.games.homeworlds.galaxy import COPIES, SEATS, System, other
from rules.games.homeworlds.star_map import BANK, IN_A_SYSTEM
from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece, Size
from rules.table import Point, Stack, Table

_REACH_MM = 75.0
"""The widest gap between a ship and the nearest other piece of its system."""
_BESIDE_MM = 14.0
_BANK_HANDICAP_MM = 30.0
"""A pile of equal pieces is likelier the bank's than a star, so a ship must be this much nearer to join it."""
_MAY_BE_FLAT = 0.1


def gather(table: Table) -> Layout:
    """Each ship joins the star that it reaches by the shortest hops. Stars that no ship joins are the bank."""
    groups = [[stack] for stack in table.stacks if not stack.flat]
    strays = _join(groups, [stack for stack in table.stacks if stack.flat])
    # Three of a kind are no star, so what lies by them is a spare that has fallen over.
    full = [group for group in groups if len(group) > 1 and group[0].pieces == group[0].pieces[:1] * COPIES]
    systems = [group for group in groups if len(group) > 1 and group not in full]
    bank = [stack for group in full for stack in group]
    for stack, *_ in (group for group in groups if len(group) == 1):
        beside = next((group for group in systems if min(_gap(stack, s) for s in group) < _BESIDE_MM), None)
        if beside and len(stack.pieces) == 1 and stack.odds and stack.odds.flat > _MAY_BE_FLAT:
            beside.append(replace(stack, flat=True))
        else:
            bank.append(stack)
    if strays:
        systems.append(strays)
    homes = _homes(systems)
    places = [
        _place(f"system-{number}", group, Site.LOOSE, IN_A_SYSTEM, homes.get(number - 1))
        for number, group in enumerate(systems, 1)
    ]
    return Layout((*places, _place(BANK, bank, Site.ASIDE, Matters.COLOUR, None)))


def _join(groups: list[list[Stack]], ships: list[Stack]) -> list[Stack]:
    """Add ships to the groups, the closest first, and return those that are near none."""
    if not groups:
        return ships
    links = [
        min((_gap(ship, group[0]) + _BANK_HANDICAP_MM * _piled(group[0]), index) for index, group in enumerate(groups))
        for ship in ships
    ]
    while ships and min(links)[0] < _REACH_MM:
        nearest = links.index(min(links))
        joined, (_, index) = ships.pop(nearest), links.pop(nearest)
        groups[index].append(joined)
        links = [min(link, (_gap(ship, joined), index)) for link, ship in zip(links, ships, strict=True)]
    return ships


def _piled(stack: Stack) -> bool:
    return len(stack.pieces) > 2 or (len(stack.pieces) == 2 and stack.pieces[0] == stack.pieces[1])


def _middle(stack: Stack) -> Point:
    along = cmath.rect(stack.pieces[0].size.height_mm / 8 * stack.flat, math.radians(stack.heading))
    return stack.at[0] + along.real, stack.at[1] + along.imag


def _gap(one: Stack, another: Stack) -> float:
    return math.dist(_middle(one), _middle(another)) - (one.pieces[0].size.base_mm + another.pieces[0].size.base_mm) / 2


def _place(name: str, stacks: Sequence[Stack], site: Site, matters: Matters, owner: int | None) -> Place:
    x, y = stacks[0].at if stacks else (0.0, 0.0)
    held = tuple(replace(stack, at=(stack.at[0] - x, stack.at[1] - y)) for stack in stacks)
    return Place(name, (x, y), held, site, matters, owner=owner)


def _forward(stacks: Sequence[Stack]) -> complex:
    """The way seat 1's ships point. All ships lie along one line, which is askew if the camera is at a corner."""
    line = sum(cmath.rect(1, 2 * math.radians(stack.heading)) for stack in stacks if stack.flat)
    forward = cmath.sqrt(line - 0.5)
    return forward if forward.imag > 0 else -forward


def _owner(ship: Stack, forward: complex) -> int:
    return 1 if (cmath.rect(1, math.radians(ship.heading)) / forward).real > 0 else 2


def _homes(groups: Sequence[Sequence[Stack]]) -> dict[int, int]:
    """Whose home each group is. One that has lost a star is taken to be the system nearest its player."""
    forward = _forward([stack for group in groups for stack in group])
    order = sorted(range(len(groups)), key=lambda index: (complex(*groups[index][0].at) / forward).real)
    binaries = [index for index in order if not groups[index][0].flat and len(groups[index][0].pieces) == 2]
    if len(binaries) >= 2:
        return {binaries[0]: 1, binaries[-1]: 2}
    fleets = [Counter(_owner(stack, forward) for stack in group if stack.flat) for group in groups]
    homes = {}
    for index in binaries:
        near_half = order.index(index) < len(order) / 2
        homes[index] = next(iter(fleets[index])) if len(fleets[index]) == 1 else 1 if near_half else 2
    for seat in SEATS:
        held = [index for index in (order if seat == 1 else order[::-1]) if fleets[index][seat] and index not in homes]
        if held and seat not in homes.values():
            homes[held[0]] = seat
    return homes


def systems_in(layout: Layout, known: Sequence[System], swapped: bool) -> tuple[System, ...]:
    """The systems of a layout, unchecked. Those already known keep their names, and new ones have none."""
    places = [place for place in layout if place.site is Site.LOOSE and place.stacks]
    forward = _forward([stack for place in places for stack in place.stacks]) * (-1 if swapped else 1)
    seen = [_system(place, forward) for place in places]
    pairs = sorted(
        (-likeness, index, old)
        for index, new in enumerate(seen)
        for old in known
        if (likeness := _likeness(old, new)) > 0
    )
    found: dict[int, System] = {}
    for _, index, old in pairs:
        if index not in found and all(system.name != old.name for system in found.values()):
            found[index] = old._replace(stars=seen[index].stars, fleets=seen[index].fleets)
    taken = {system.home for system in found.values()}
    for index, new in enumerate(seen):
        if index not in found:
            home = _new_home(new, first_sight=not known)
            found[index] = new._replace(name="", home=0 if home in taken else home)
    return tuple(found.values())


def _system(place: Place, forward: complex) -> System:
    stars = tuple(sorted(piece for stack in place.stacks if not stack.flat for piece in stack.pieces))
    ships = [stack for stack in place.stacks if stack.flat]
    first, second = (
        tuple(sorted(piece for ship in ships if _owner(ship, forward) == seat for piece in ship.pieces))
        for seat in SEATS
    )
    return System(place.name, place.owner or 0, stars, (first, second))


def _likeness(old: System, new: System) -> float:
    named = old.name == new.name
    stars = (Counter(old.stars) & Counter(new.stars)).total()
    if not (old.home and named) and (not stars or len(new.stars) > len(old.stars)):
        return 0
    ships = (_traits(old) & _traits(new)).total() / 2
    return 20 * named + 6 * stars + 3 * (old.stars == new.stars) + 2 * (old.home == new.home) + ships


def _traits(system: System) -> Counter[tuple[int, Piece | Size]]:
    """Sizes count as well as ships, because a trade keeps them."""
    return Counter((seat, trait) for seat in SEATS for ship in system.ships(seat) for trait in (ship, ship.size))


def _new_home(system: System, first_sight: bool) -> int:
    if system.home and (first_sight or len(system.stars) > 1):
        return system.home
    owners = [seat for seat in SEATS if not system.ships(other(seat))]
    return owners[0] if len(system.stars) > 1 and len(owners) == 1 else 0
