"""How well one layout fits one reading, and where they differ."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.search import weights as w
from referee.search.alignment import Array
from rules.appearance import IN_PLAY, Item, signature
from rules.layout import Layout, Site

if TYPE_CHECKING:
    from referee.search.look import Look


class Pairing(NamedTuple):
    """An item of a layout and the piece that the camera saw for it. Either may be missing."""

    item: Item | None
    layer: int | None
    """An index into `Look.layers`."""
    cost: float
    misplaced: bool = False


class Row(NamedTuple):
    """An item, and what it costs unseen, as each layer, and at each stack. `gain` is what a pairing saves."""

    item: Item
    missed: float
    misread: Array
    misplaced: Array
    gain: Array


class Fit:
    """The pairing of a layout's items with the pieces that were seen, that makes the surprise least in all."""

    def __init__(self, look: "Look", layout: Layout) -> None:
        self.layout, self._look = layout, look
        self._rows = rows = [
            row for place in layout if place.stacks and place.site is not Site.AWAY for row in look.rows(place)
        ]
        gains = np.array([row.gain for row in rows]).reshape(len(rows), len(look.layers))
        chosen = linear_sum_assignment(gains)
        saved = gains[chosen]
        self._paired = dict(zip(chosen[0][saved < 0].tolist(), chosen[1][saved < 0].tolist(), strict=True))
        self._strays = look.where.strays(
            [(rows[row].item, look.layers[layer][0]) for row, layer in self._paired.items()]
        )
        self.cost = float(sum(row.missed for row in rows) + look.spare.sum() + saved.sum() + sum(self._strays))
        self.cost += w.VANISHED * (look.fewer_seen and count_in_play(layout) < look.in_play_before)

    @cached_property
    def pairings(self) -> list[Pairing]:
        look, strays = self._look, dict(zip(self._paired, self._strays, strict=True))
        pairings, spare = [], set(range(len(look.layers)))
        for number, row in enumerate(self._rows):
            layer = self._paired.get(number)
            if layer is None:
                pairings.append(Pairing(row.item, None, row.missed))
                continue
            index, level = look.layers[layer]
            spare -= set(range(layer - level * row.item.whole, layer + 1))
            astray = float(row.misplaced[index] + strays[number])
            pairings.append(Pairing(row.item, layer, float(row.misread[layer]) + astray, astray >= w.REGROUPED))
        return pairings + [Pairing(None, layer, float(look.spare[layer])) for layer in sorted(spare)]

    @cached_property
    def differences(self) -> list[Pairing]:
        """Where the pieces in play are not as the layout has them, worst first."""
        notable = (pairing for pairing in self.pairings if pairing.cost >= w.NOTABLE and self._in_play(pairing))
        return sorted(notable, key=lambda pairing: -pairing.cost)

    @cached_property
    def overlooked(self) -> list[Pairing]:
        """What is not as the layout has it, but was put down to the camera: it may have been a move after all."""
        look, found = self._look, []
        for pairing in self.pairings:
            item, layer = pairing.item, pairing.layer
            if pairing.cost >= w.NOTABLE:
                continue
            if item and item.place.site in IN_PLAY:
                if layer is None or look.surprise(item)[layer] > w.NOTABLE:
                    found.append(pairing)
            elif not item and layer is not None and look.where.in_play(look.layers[layer][0]):
                found.append(pairing)
        return sorted(found, key=lambda pairing: -pairing.cost)

    @cached_property
    def signature(self) -> Hashable:
        return signature(self.layout)

    @property
    def unexplained(self) -> float:
        return sum(difference.cost for difference in self.differences)

    @property
    def suspicious(self) -> bool:
        """Whether small signs add up to a step: a doubtful piece in play, say, and a change in the bank."""
        signs = [pairing for pairing in self.pairings if pairing.cost > w.TOWED]
        return any(map(self._in_play, signs)) and sum(sign.cost for sign in signs) > w.STEP

    @property
    def baffling(self) -> bool:
        """Whether more is left unexplained than misreadings would account for."""
        misplaced = any(each.misplaced and each.cost > w.FOUL + w.MARGIN for each in self.differences)
        return misplaced or self.unexplained > 2 * w.MISREAD + 0.3 * len(self._look.stacks)

    def _in_play(self, pairing: Pairing) -> bool:
        if pairing.item and pairing.item.place.site in IN_PLAY:
            return True
        return pairing.layer is not None and self._look.where.in_play(self._look.layers[pairing.layer][0])


def count_in_play(layout: Layout) -> int:
    return sum(len(stack.pieces) for place in layout if place.site in IN_PLAY for stack in place.stacks)
