"""From a fit back to a layout: the table as it seems to be, and what would put it right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from referee.scene.fit import PLAIN, Fit, Pairing
from referee.scene.groups import gathered
from rules.appearance import IN_PLAY, Item, describe
from rules.layout import USUAL, Layout, Matters, Place, Site
from rules.pieces import Piece, showing
from rules.state import State
from rules.table import Point, Stack, Table

_MOST_ADVICE = 6
_NEIGHBOURS_MM = 65.0
_READ_WHOLE = Matters.COLOUR | Matters.ORDER

Held = list[tuple[Stack, int | None]]
"""A place's stacks, with the find of each."""
Contents = dict[str, Held]


class Redrawing:
    """Redraws a layout as the camera saw it, believing some of the differences and not the others."""

    def __init__(self, fit: Fit, state: State) -> None:
        self._fit, self._state = fit, state
        self._view, self._where = fit.evidence.view, fit.evidence.where

    def believing(self, differences: Sequence[Pairing]) -> list[Layout]:
        """With the stacks as they were read. If that takes a piece that the game lacks, also with a tower mended."""
        places, contents = self._without(differences)
        changed, drawn = {difference.item.place.name for difference in differences if difference.item}, set()
        for pairing in differences:
            if (index := self._fit.find(pairing)) is None:
                continue
            stays = pairing.item and not pairing.misplaced
            place = pairing.item.place if pairing.item and stays else self._place_for(index, places, contents)
            if place and not (index in drawn and Matters.ORDER in place.matters):
                places.setdefault(place.name, place)
                held = contents.setdefault(place.name, [])
                held[:] = [entry for entry in held if entry[1] != index or Matters.ORDER not in place.matters]
                held.append((self._as_seen(pairing, place), index))
                changed.add(place.name)
                drawn.add(index)

        def layout() -> Layout:
            redrawn = (self._redrawn(place, contents[name], name in changed) for name, place in places.items())
            return replace(self._fit.layout, places=tuple(redrawn))

        as_read = layout()
        towers = (name for name in changed if _READ_WHOLE in places[name].matters)
        mended = self._mend(as_read, [contents[name] for name in sorted(towers)], drawn)
        return [as_read, layout()] if mended else [as_read]

    def _mend(self, layout: Layout, places: list[Held], drawn: set[int]) -> bool:
        """Take such a piece to be imagined, or to be one that is missed, where that costs least. Says if it did."""
        stacks = [(held, n, s.pieces) for held in places for n, (s, index) in enumerate(held) if index in drawn]
        if all(len(pieces) == 1 for *_, pieces in stacks):
            return False
        in_play = _in_play(layout)
        surplus, missed = in_play - self._fit.layout.pieces(), _in_play(self._fit.layout) - in_play
        others = [(), *((piece,) for piece in missed)]
        mendings = [
            (held, n, (*pieces[:level], *other, *pieces[level + 1 :]))
            for held, n, pieces in stacks
            for level, piece in enumerate(pieces)
            for other in others
            if piece in surplus and len(pieces) > 1
        ]

        def cost(held: Held, n: int, pieces: tuple[Piece, ...]) -> float:
            return float(self._view.misread(showing(pieces), None, False, True)[self._view.bottoms[held[n][1]]])

        if not mendings:
            return False
        held, n, pieces = min(mendings, key=lambda each: cost(*each))
        held[n] = replace(held[n][0], pieces=pieces), held[n][1]
        return True

    def advice(self) -> tuple[str, ...]:
        """What to do to make the table match the layout."""
        places, contents = self._without(self._plain)
        lines = []
        for difference in self._plain:
            item, index = difference.item, self._fit.find(difference)
            found = None if index is None else self._place_for(index, places, contents)
            where = f" from {found}" if found and found.name in places else ""
            if index is not None and not item:
                lines.append(
                    f"Take {describe(self._view.finds[index], found.matters if found else USUAL)}{where} away."
                )
            elif item and index is None:
                lines.append(f"Put {_wanted(item)} {_on(item.place)}.")
            elif item and difference.misplaced and found != item.place:
                lines.append(f"Move {_wanted(item)}{where} to {item.place}.")
            elif item and index is not None:
                lines.append(_amend(item, self._view.finds[index], difference.misplaced))
        return tuple(dict.fromkeys(lines))[:_MOST_ADVICE]

    def disputed(self) -> tuple[Point, ...]:
        """Where the pieces that differ from the layout are, and where they were, in the layout's millimetres."""
        spots = []
        for difference in self._plain:
            item, index = difference.item, self._fit.find(difference)
            spots += [] if index is None else [self._where.spots[index]]
            if item and item.place.site is Site.FIXED:
                spots.append(complex(*item.place.centre))
            elif item:
                spots += self._fit.evidence.since.left_empty(item)
        return tuple((float(spot.real), float(spot.imag)) for spot in spots)

    @cached_property
    def _plain(self) -> list[Pairing]:
        return [difference for difference in self._fit.differences if difference.cost >= PLAIN]

    def _without(self, differences: Sequence[Pairing]) -> tuple[dict[str, Place], Contents]:
        places = {place.name: place for place in self._fit.layout}
        contents: Contents = {name: [] for name in places}
        gone = {id(difference.item) for difference in differences}
        for pairing in self._fit.pairings:
            if pairing.item and id(pairing.item) not in gone:
                contents[pairing.item.place.name].append((pairing.item.stack, self._fit.find(pairing)))
        return places, contents

    @cached_property
    def _groups(self) -> dict[int, Place] | None:
        return gathered(self._state, Table(self._view.finds))

    def _place_for(self, index: int, places: dict[str, Place], contents: Contents) -> Place | None:
        """Where a find stands, or None if it has been set aside."""
        if space := self._where.spaces[index]:
            return places.get(space.name)
        if self._groups is None:
            return self._where.nearest(index, places)
        if not self._where.aside[index]:
            return None
        group, spots = self._groups.get(index), self._where.spots
        group = group if group and group.site is Site.LOOSE else None
        company = [
            (abs(spots[index] - spots[other]), name)
            for name, held in contents.items()
            for _, other in held
            if other is not None and (not group or self._groups.get(other) is group)
        ]
        gap, name = min(company, default=(np.inf, ""))
        if name and (group or gap < _NEIGHBOURS_MM):
            return places[name]
        number = 1 + sum(name.startswith("new-") for name in places)
        at, matters = (spots[index].real, spots[index].imag), group.matters if group else USUAL
        return group and Place(f"new-{number}", at, (), Site.LOOSE, matters, label="a place of its own")

    def _as_seen(self, pairing: Pairing, place: Place) -> Stack:
        assert pairing.layer is not None
        index, level = self._view.layers[pairing.layer]
        seen, item = self._view.finds[index], pairing.item
        pieces = seen.pieces if Matters.ORDER in place.matters else (seen.pieces[level],)
        if len(pieces) > 1 and not self._state.may_stand(pieces[:1] * 2) and not self._state.may_stand(pieces):
            pieces = pieces[:1]  # Another piece shows from behind it.
        if item and pairing.misplaced:
            blind = Matters.COLOUR not in item.place.matters
            if self._view.misread(item.shown, None, blind, item.whole)[pairing.layer] < 2 * PLAIN:
                pieces = item.stack.pieces  # It only moved, so it is what it was, with whatever it covers.
        elif item and item.whole:  # What was covered is still there, if a piece has only been added or taken.
            was = item.stack.pieces
            alike = (each for each in (was[:-1], (*was, pieces[-1])) if showing(each) == pieces)
            known = self._fit.evidence.since.restacked(item.place, seen)
            pieces = known or next(filter(self._state.may_stand, alike), pieces)
        heading = (seen.heading - self._fit.evidence.board.turn - place.frame.turn) % 360
        return Stack(pieces, (0.0, 0.0), seen.flat, heading if seen.flat else 0.0)

    def _redrawn(self, place: Place, held: Held, changed: bool) -> Place:
        finds = [index for _, index in held if index is not None]
        if place.site is Site.LOOSE and finds and not place.stays:
            middle = self._where.spots[finds].mean()
            place = replace(place, at=place.frame.from_table((float(middle.real), float(middle.imag))))
        if not changed:
            return place
        if Matters.SEQUENCE in place.matters and len(finds) == len(held):
            held = [held[number] for number in np.argsort(self._where.along(place)[finds])]
        return place.holding(stack for stack, _ in held)


def _in_play(layout: Layout) -> Counter[Piece]:
    return Counter(piece for place in layout if place.site in IN_PLAY for piece in place.pieces)


def _wanted(item: Item) -> str:
    return describe(item.stack, item.place.matters)


def _on(place: Place) -> str:
    return f"{'on' if place.site is Site.FIXED else 'in'} {place}"


def _amend(item: Item, seen: Stack, misplaced: bool) -> str:
    there = describe(seen, item.place.matters)
    if there != _wanted(item):
        return f"There should be {_wanted(item)} {_on(item.place)}, not {there}."
    return f"{'Move' if misplaced else 'Turn'} {there} {_on(item.place)} back as it was."
