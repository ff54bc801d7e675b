"""How well one layout fits a new picture, where they differ, and the scene that they make together."""

import cmath
import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.scene.dice import carried
from referee.scene.evidence import Evidence
from referee.scene.scene import ASIDE, Role, Scene, Sighting, Unseen
from referee.scene.transform import Array, Transform
from referee.scene.whereabouts import FIDDLED
from rules.appearance import IN_PLAY, Item, ItemKey, signature
from rules.layout import Layout, Matters, Site
from rules.pieces import Piece

NOTABLE = 1.0
"""The least that counts as a difference between the table and a layout."""
PLAIN = 3.0
"""One that costs this much is not lightly put down to the camera."""
_ASTRAY = 3.0
_REFILLED = 3.0
"""A stack has left a space, and its like has been put on the very same spot."""
_ATTEMPTS = 4
_RIGID = 0.3
"""How far each photo's own millimetres are believed, where no board gives the scale."""


class Pairing(NamedTuple):
    """An item of a layout and the layer of a find that is taken for it. Either may be missing."""

    item: Item | None
    layer: int | None
    cost: float
    misplaced: bool = False


class Fit:
    """The pairing of a layout's items with what was seen that costs least in all."""

    def __init__(self, evidence: Evidence, layout: Layout) -> None:
        self.evidence, self.layout = evidence, layout
        view = evidence.view
        self._rows = rows = [row for p in layout if p.stacks and p.site in IN_PLAY for row in evidence.rows(p)]
        gains = np.array([row.gain for row in rows]).reshape(len(rows), len(view.layers))
        self._paired, self._strays, saved = self._cheapest(gains)
        saved += self._read_as_one()
        pairs = self._pairs(self._paired)
        taken = {index for _, index in pairs}
        put_away = self._put_away(taken)
        self._aside = (evidence.may_be_aside - taken) | put_away
        doubted = (index for index in self._aside - put_away if not view.foreign[index])
        self._left_out = evidence.where.left_out(doubted, [index for _, index in pairs])
        self.cost_aside = evidence.conservation.cost(layout, self._aside, self._left_over())
        # A stack is in play or aside as a whole.
        shared = np.zeros(len(view.finds), bool)
        shared[[index for item, index in pairs if not item.whole]] = True
        self._spare = np.where(shared[view.find_of], evidence.imagined, evidence.spare)
        self._spare[[*self._paired.values()]] = evidence.spare[[*self._paired.values()]]
        for index in put_away:
            self._spare[view.find_of == index] = FIDDLED / len(view.finds[index].pieces)
        in_play = sum(row.missed for row in rows) + self._spare.sum() + saved
        self.cost = float(in_play) + sum(self._left_out.values()) + self.cost_aside

    def _cheapest(self, gains: Array) -> tuple[dict[int, int], list[float], float]:
        """Each row's layer, what each such pair costs for straying from its group, and the sum of that and the gains.

        Straying depends on the other pairs, so an assignment cannot allow for it until one has been tried.
        """
        tried = []
        for _ in range(_ATTEMPTS):
            rows, layers = linear_sum_assignment(gains)
            useful = gains[rows, layers] < 0
            rows, layers = rows[useful], layers[useful]
            paired = dict(zip(rows.tolist(), layers.tolist(), strict=True))
            strays = self.evidence.where.strays(self._pairs(paired))
            net = gains[rows, layers] + strays
            tried.append((paired, strays, float(net.sum())))
            if net.max(initial=0) <= 0:
                break
            gains[rows[net > 0], layers[net > 0]] = 0
        return min(tried, key=lambda each: each[2])

    def _read_as_one(self) -> float:
        """What is saved where a missed stack and an extra layer on the one in front of it are a single slip."""
        rows, saved = self._rows, 0.0
        missed = [row.item for n, row in enumerate(rows) if n not in self._paired and row.item.place.site is Site.FIXED]
        for number, layer in self._paired.items() if missed else ():
            row = rows[number]
            if row.misread[layer] > NOTABLE:
                least = min(self.evidence.cost_as_one(row.item, layer, behind) for behind in missed)
                rows[number] = row._replace(misread=np.minimum(row.misread, least))
                saved += rows[number].misread[layer] - row.misread[layer]
        return saved

    def _pairs(self, paired: dict[int, int]) -> list[tuple[Item, int]]:
        return [(self._rows[row].item, self.evidence.view.layers[layer][0]) for row, layer in paired.items()]

    def _left_over(self) -> Iterator[Piece]:
        """The pieces that have just been read, and are taken to be neither in play nor aside."""
        view, paired = self.evidence.view, set(self._paired.values())
        whole = {view.layers[layer][0] for row, layer in self._paired.items() if self._rows[row].item.whole}
        for layer in self.evidence.new_layers:
            index, level = view.layers[layer]
            if layer not in paired and index not in whole and index not in self._aside:
                yield view.finds[index].pieces[level]

    def _put_away(self, in_play: set[int]) -> set[int]:
        """With no board, the finds that have just begun a place aside. That may be anywhere clear of the play."""
        evidence, found = self.evidence, set[int]()
        if any(place.site is Site.FIXED for place in self.layout):
            return found
        used = {place.name for place in evidence.before.layout if place.stacks}
        left = Counter(piece for p in self.layout if p.site is Site.ASIDE and p.name not in used for piece in p.pieces)
        for index, stack in enumerate(evidence.view.table.stacks if left else ()):
            if index not in in_play and Counter(stack.pieces) <= left and not evidence.where.is_among(index, in_play):
                left -= Counter(stack.pieces)
                found.add(index)
        return found

    def cost_after(self, touched: Counter[str]) -> float:
        """Once it is known how often the players touched each space. That tells a piece swapped for its like."""
        refilled = {name for name, times in touched.items() if times > 1 and name in self.evidence.since.left_alone}
        swaps = (max(0, -odds if name in touched else odds) for name, odds in self.swaps.items())
        return self.cost + sum(swaps) + _REFILLED * len(refilled - self.swaps.keys())

    @cached_property
    def swaps(self) -> dict[str, float]:
        exchanged = self.evidence.exchanged
        was = {place.name: place.stacks for place in self.evidence.before.layout} if exchanged else {}
        return {p.name: exchanged[p.name] for p in self.layout if p.name in exchanged and p.stacks == was[p.name]}

    @cached_property
    def pairings(self) -> list[Pairing]:
        layers, strays = self.evidence.view.layers, dict(zip(self._paired, self._strays, strict=True))
        pairings, spare = [], set(range(len(layers)))
        for number, row in enumerate(self._rows):
            layer = self._paired.get(number)
            if layer is None:
                pairings.append(Pairing(row.item, None, row.missed))
                continue
            index, level = layers[layer]
            spare -= set(range(layer - level * row.item.whole, layer + 1))
            astray = float(row.misplaced[index] + strays[number])
            pairings.append(Pairing(row.item, layer, float(row.misread[layer]) + astray, astray >= _ASTRAY))
        for layer in sorted(spare):
            index = layers[layer][0]
            share = self._left_out.get(index, 0) / len(self.evidence.view.finds[index].pieces)
            pairings.append(Pairing(None, layer, float(self._spare[layer] + share)))
        return pairings

    @cached_property
    def differences(self) -> list[Pairing]:
        """Where the table is not as the layout has it, worst first."""
        swapped = {name: odds for name, odds in self.swaps.items() if odds > NOTABLE}
        costs = (p._replace(cost=p.cost + swapped.get(p.item.place.name, 0)) if p.item else p for p in self.pairings)
        notable = (p for p in costs if p.cost >= NOTABLE + FIDDLED * (not p.item and self.find(p) in self._aside))
        return sorted(notable, key=lambda pairing: -pairing.cost)

    @cached_property
    def unexplained(self) -> float:
        return sum(difference.cost for difference in self.differences) + self.cost_aside

    @property
    def bank_has_changed(self) -> bool:
        """Whether a camera that has not moved shows that somebody has been at the pieces aside."""
        evidence = self.evidence
        handled = evidence.since.bank_was_handled and not evidence.throw.thrown
        changed = handled or self.cost_aside >= NOTABLE or any(map(evidence.is_new, self._aside))
        return evidence.motion.steady and changed

    @property
    def only_lacks_pieces(self) -> bool:
        """Whether all that is plainly amiss is that pieces cannot be seen."""
        return all(each.layer is None for each in self.differences if each.cost > PLAIN)

    @cached_property
    def signature(self) -> Hashable:
        return signature(self.layout)

    def looks_like(self, other: "Fit") -> bool:
        return self is other or self.signature == other.signature

    @cached_property
    def covered(self) -> Hashable:
        """What stands under each top piece, where the rules read that."""
        stacks = (row.item.stack for row in self._rows if row.item.whole)
        return frozenset(Counter(tuple(piece.size for piece in stack.pieces) for stack in stacks).items())

    @cached_property
    def in_play(self) -> Counter[Hashable]:
        """The layout's pieces, by size alone where the rules ignore colour."""
        places = (place for place in self.layout if place.stacks and place.site in IN_PLAY)
        return Counter(piece if Matters.COLOUR in p.matters else piece.size for p in places for piece in p.pieces)

    def needs_more_than(self, layout: Layout) -> bool:
        """Whether it has pieces in play that such a game lacks. Those are more often misread than played."""
        pieces = list(layout.pieces().elements())
        return not self.in_play <= Counter([*pieces, *(piece.size for piece in pieces)])

    def find(self, pairing: Pairing) -> int | None:
        return None if pairing.layer is None else self.evidence.view.layers[pairing.layer][0]

    @cached_property
    def scene(self) -> Scene:
        """What to remember, if this is how the table lies."""
        evidence, view = self.evidence, self.evidence.view
        roles = [Role(ASIDE if index in self._aside else None) for index in range(len(view.finds))]
        unseen: dict[ItemKey, Unseen] = {}
        for item, layer, *_ in self.pairings:
            if layer is not None:
                index, level = view.layers[layer]
                place, held, spare = roles[index]
                roles[index] = (
                    Role(item.place.name, held | {item.key}, spare) if item else Role(place, held, spare | {level})
                )
            elif item:
                count, was = unseen.get(item.key, Unseen()).copies + 1, evidence.before.unseen.get(item.key, Unseen())
                spots = (*was.spots, *evidence.since.left_empty(item))[-count:]
                unseen[item.key] = Unseen(count, max(was.cost, evidence.cost_missed(item)), spots)
        board = self._board()
        places, at, redrawn = {}, board.back(view.middles), evidence.board.then(board.back)
        for name in (ASIDE, *(place.name for place in self.layout if place.site is Site.LOOSE)):
            if finds := [index for index, role in enumerate(roles) if role.place == name]:
                places[name] = at[finds]
            elif name in evidence.before.spots:
                places[name] = redrawn(evidence.before.spots[name])
        scene = Scene(self.layout, view, board, evidence.found, evidence.marked, tuple(roles), places, unseen)
        counts = evidence.before.counts_aside + evidence.conservation.counts(self.layout, self._aside)
        sightings = evidence.before.sightings + self._sightings()
        dice = carried(evidence.throw.lying + evidence.throw.gone, redrawn)
        return replace(scene, dice=dice, sightings=sightings, counts_aside=counts)

    def _sightings(self) -> Counter[Sighting]:
        """To a camera that has not moved, only what has just come is a new trial."""
        evidence, sightings = self.evidence, Counter[Sighting]()
        for pairing in self.pairings:
            if not (item := pairing.item) or (evidence.motion.steady and evidence.since.was_in_play(item)):
                continue
            piece = item.shown[-1]
            if (index := self.find(pairing)) is None:
                sightings[Sighting(piece, None)] += evidence.usual_cost_missed(item) > PLAIN
            else:
                seen, *others = evidence.view.finds[index].pieces
                comparable = Matters.COLOUR in item.place.matters and seen.size is piece.size and not others
                sightings[Sighting(piece, seen.colour if comparable else piece.colour)] += 1
        return sightings

    def _board(self) -> Transform:
        """Held to what stands on it, or with no board, turned to the way that the pieces point."""
        evidence, board = self.evidence, self.evidence.board
        seen = [
            (p.item, index)
            for p in self.pairings
            if p.item and p.cost < _ASTRAY and (index := self.find(p)) is not None
        ]
        if evidence.marked or (evidence.motion.steady and all(evidence.since.same[index] for _, index in seen)):
            return board
        alone = [(item, index) for item, index in seen if item.place.site is Site.FIXED and len(item.place.stacks) == 1]
        if alone:
            drawn = np.array([complex(*item.place.centre) for item, _ in alone])
            return board.refined(drawn, evidence.view.middles[[index for _, index in alone]], firmness=8)
        finds = evidence.view.finds
        turns = [
            finds[i].heading - item.heading - board.turn
            for item, i in seen
            if item.heading is not None and finds[i].flat
        ]
        agreed = 0.5 + sum(cmath.rect(1, math.radians(turn)) for turn in turns)
        if seen and not evidence.motion.steady and not any(place.site is Site.FIXED for place in self.layout):
            # Each photo is fitted to the last, so their errors of scale and tilt would add up.
            board = board.nearer_rigid(complex(evidence.view.middles[[index for _, index in seen]].mean()), _RIGID)
        return Transform.similar(agreed / abs(agreed)).then(board)
