"""From a fit back to a layout: the table as it seems to be, and what would put it right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from referee.search import weights as w
from referee.search.alignment import distances, points
from referee.search.fit import Fit, Pairing
from referee.search.look import Look
from referee.search.whereabouts import NEIGHBOURS_MM
from rules.appearance import IN_PLAY, Item, describe
from rules.layout import USUAL, Layout, Matters, Place, Site, upright
from rules.state import State
from rules.table import Point, Stack, Table

_MOST_ADVICE = 6


def groups(gathered: Layout, table: Table) -> dict[int, Place]:
    """The place that a game's own grouping gives each stack of the table."""
    seen, found = points(stack.at for stack in table.stacks), {}
    for place in gathered:
        for stack in place.stacks if place.site is not Site.AWAY else ():
            gaps = np.abs(seen - complex(*place.centre) - complex(*stack.at))
            if gaps.min(initial=np.inf) < 1:
                found[int(gaps.argmin())] = place
    return found


def balanced(layout: Layout, before: Layout) -> Layout:
    """With whatever came into play since `before` taken from beside the game, and whatever left it put there."""
    gained, lost = layout.pieces() - before.pieces(), before.pieces() - layout.pieces()
    places = []
    for place in layout:
        if place.site is Site.ASIDE:
            held = Counter(place.pieces)
            if (now := held - gained + lost) != held:
                place = place.holding(map(upright, now.elements()))
            gained, lost = gained - held, Counter()
        places.append(place)
    return replace(layout, places=tuple(places))


class Redrawing:
    """Redraws a layout as the camera saw it, believing some of the differences and not the others."""

    def __init__(self, look: Look, fit: Fit, state: State) -> None:
        self.look, self.fit, self.state = look, fit, state

    def believing(self, differences: Sequence[Pairing]) -> Layout:
        believed = {id(difference) for difference in differences}
        places = {place.name: place for place in self.fit.layout}
        contents: dict[str, list[tuple[Stack, int | None]]] = {name: [] for name in places}
        changed = {difference.item.place.name for difference in differences if difference.item}
        for pairing in self.fit.pairings:
            if pairing.item and id(pairing) not in believed:
                contents[pairing.item.place.name].append((pairing.item.stack, self._index(pairing)))
        drawn = set()
        for pairing in differences:
            if pairing.layer is None:
                continue
            index = self.look.layers[pairing.layer][0]
            stays = pairing.item and pairing.item.place.site in IN_PLAY and not pairing.misplaced
            place = pairing.item.place if pairing.item and stays else self._place_for(index, places, contents)
            if place and not (index in drawn and Matters.ORDER in place.matters):
                places.setdefault(place.name, place)
                held = contents.setdefault(place.name, [])
                held[:] = [entry for entry in held if entry[1] != index or Matters.ORDER not in place.matters]
                held.append((self._as_seen(pairing, place), index))
                changed.add(place.name)
                drawn.add(index)
        redrawn = (self._redrawn(place, contents[name], name in changed) for name, place in places.items())
        return replace(self.fit.layout, places=tuple(redrawn))

    def advice(self) -> tuple[str, ...]:
        """What to do to make the table match the layout."""
        places = {place.name: place for place in self.fit.layout}
        contents: dict[str, list[tuple[Stack, int | None]]] = {name: [] for name in places}
        for pairing in self.fit.pairings:
            if pairing.item and not pairing.misplaced:
                contents[pairing.item.place.name].append((pairing.item.stack, self._index(pairing)))
        lines = []
        for difference in self.fit.differences:
            item, index = difference.item, self._index(difference)
            found = None if index is None else self._place_for(index, places, contents)
            where = f" from {found}" if found and found.name in places else ""
            if index is not None and (not item or item.place.site is Site.ASIDE):
                lines.append(
                    f"Take {describe(self.look.stacks[index], found.matters if found else USUAL)}{where} away."
                )
            elif item and index is None:
                lines.append(f"Put {_wanted(item)} {_on(item.place)}.")
            elif item and difference.misplaced and found != item.place:
                lines.append(f"Move {_wanted(item)}{where} to {item.place}.")
            elif item and index is not None:
                lines.append(_amend(item, self.look.stacks[index], difference.misplaced))
        return tuple(dict.fromkeys(lines))[:_MOST_ADVICE]

    def disputed(self) -> tuple[Point, ...]:
        """Where the pieces that differ from the layout are, and where they were, in the layout's millimetres."""
        memory, spots = self.look.memory, []
        stayed = {id(sighting) for sighting in self.look.unmoved.values()}
        for difference in self.fit.differences:
            item, index = difference.item, self._index(difference)
            spots += [] if index is None else [self.look.where.on_board[index]]
            if item and item.place.site is Site.FIXED:
                spots.append(complex(*item.place.centre))
            elif item and item.place.site is Site.LOOSE:
                were = zip(memory.sightings, memory.board.back(memory.spots), strict=True)
                spots += [spot for was, spot in were if item.key in was.misreadings and id(was) not in stayed]
        return tuple((float(spot.real), float(spot.imag)) for spot in spots)

    def _index(self, pairing: Pairing) -> int | None:
        return None if pairing.layer is None else self.look.layers[pairing.layer][0]

    @cached_property
    def _groups(self) -> dict[int, Place] | None:
        gathered = self.state.gather(self.state.setup, self.look.table)
        return None if gathered is None else groups(gathered, self.look.table)

    def _place_for(
        self, index: int, places: dict[str, Place], contents: dict[str, list[tuple[Stack, int | None]]]
    ) -> Place | None:
        """Where a stack stands, or None if it has been set aside."""
        look = self.look
        if space := look.where.space_under(index):
            return places.get(space.name)
        if not look.where.in_play(index):
            return None
        group = self._groups.get(index) if self._groups else None
        if group and group.site is not Site.LOOSE:
            group = None
        company = [
            (abs(look.where.middles[index] - look.where.middles[other]), name)
            for name, held in contents.items()
            for _, other in held
            if other is not None and places[name].site is Site.LOOSE
            if (self._groups and self._groups.get(other) is group) or not group
        ]
        gap, name = min(company, default=(np.inf, ""))
        if name and (group or gap < NEIGHBOURS_MM):
            return places[name]
        spot = look.where.on_board[index]
        empty = [place for name, place in places.items() if place.site is Site.LOOSE and not place.stacks]
        if empty and not group:
            homes = np.array([look.memory.homes.get(place.name, complex(*place.centre)) for place in empty])
            return empty[int(distances(np.array([spot]), homes).argmin())]
        number = 1 + sum(name.startswith("new-") for name in places)
        matters = group.matters if group else USUAL
        return Place(f"new-{number}", (spot.real, spot.imag), (), Site.LOOSE, matters, label="a place of its own")

    def _as_seen(self, pairing: Pairing, place: Place) -> Stack:
        assert pairing.layer is not None
        index, level = self.look.layers[pairing.layer]
        seen, item = self.look.stacks[index], pairing.item
        pieces = seen.pieces if Matters.ORDER in place.matters else (seen.pieces[level],)
        if item and pairing.misplaced and self.look.surprise(item)[pairing.layer] < w.MISCOUNTED:
            pieces = item.stack.pieces  # It only moved, so it is what it was, with whatever it covers.
        heading = (seen.heading - self.look.memory.board.turn - place.frame.turn) % 360
        return Stack(pieces, (0.0, 0.0), seen.flat, heading if seen.flat else 0.0)

    def _redrawn(self, place: Place, held: list[tuple[Stack, int | None]], changed: bool) -> Place:
        spots = [self.look.where.on_board[index] for _, index in held if index is not None]
        if place.site is Site.LOOSE and spots:
            middle = place.frame.from_table((float(np.mean(spots).real), float(np.mean(spots).imag)))
            place = replace(place, at=middle)
        if not changed:
            return place
        if Matters.SEQUENCE in place.matters and len(spots) == len(held):
            along = [place.frame.from_table((spot.real, spot.imag))[0] for spot in spots]
            held = [held[index] for index in np.argsort(along)]
        return place.holding(stack for stack, _ in held)


def _wanted(item: Item) -> str:
    return describe(item.stack, item.place.matters)


def _on(place: Place) -> str:
    return f"{'on' if place.site is Site.FIXED else 'in'} {place}"


def _amend(item: Item, seen: Stack, misplaced: bool) -> str:
    there = describe(seen, item.place.matters)
    if there != _wanted(item):
        return f"There should be {_wanted(item)} {_on(item.place)}, not {there}."
    return f"{'Move' if misplaced else 'Turn'} {there} {_on(item.place)} back as it was."
