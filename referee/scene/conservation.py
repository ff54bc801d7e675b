"""Pieces are conserved: what leaves play turns up aside, and what enters it is missed there."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable

from referee.scene.continuity import Continuity
from referee.scene.scene import ASIDE, Count, Scene
from referee.scene.view import View
from rules.appearance import IN_PLAY
from rules.layout import Layout, Matters, Site
from rules.pieces import Piece

# Banks are crowded, nested and partly out of view, so all this is weak evidence until one has shown itself reliable.
_AS_IF_COUNTED = 4
"""How many counts the usual costs are worth."""
_UNEXPECTED = 1.3
_PUT_DOWN = 2.2
"""More, if the unexpected piece stands on a new spot."""
_TAKEN = 2.2
"""More, if the very piece that is missed there seems to have turned up in play."""
_NOT_SEEN = 1.6
"""A piece comes or goes unnoticed, though its like are all in sight."""
_VANISHED = 3.3
"""More, if nothing anywhere is new: a piece that is merely gone is as likely to have been missed."""
_SHIFTED = 5.5
"""One piece alone has gone to a new spot, and is aside still. It has more often been played beside the others."""
_MOST = 4.5
_FROM_ANOTHER_ANGLE = 0.7


class Conservation:
    def __init__(self, before: Scene, view: View, since: Continuity, steady: bool) -> None:
        self._view, self._since, self._steady = view, since, steady
        in_play = [place for place in before.layout if place.site in IN_PLAY]
        self._coloured = any(Matters.COLOUR in place.matters for place in in_play or before.layout)
        self._applies = bool(before.roles) and any(p.site is Site.ASIDE and p.name != "dice" for p in before.layout)
        aside = (n for n, role in enumerate(before.roles) if role.place == ASIDE and not since.left_the_view[n])
        self._was_aside = self._counted(piece for index in aside for piece in before.view.finds[index].pieces)
        self._kept = self._counted(piece for p in before.layout if p.site is Site.ASIDE for piece in p.pieces)
        self._hidden = self._kept - self._was_aside
        """Those that should be aside and did not show: in Nests, behind others, or out of the picture."""
        self._was_elsewhere = self._elsewhere(before.layout)
        counts = before.counts_aside
        self._unexpected = _learnt(_UNEXPECTED, counts[Count.UNEXPECTED], counts[Count.NOTHING_ELSE])
        self._not_seen = _learnt(_NOT_SEEN, counts[Count.NOT_SEEN], counts[Count.SEEN])

    def cost(self, layout: Layout, aside: Collection[int], imagined: Iterable[Piece]) -> float:
        """If the table lies like this, those are the finds that are aside, and those new pieces are not there."""
        if not self._applies:
            return 0.0
        finds, (came, went, to_come, to_go) = self._view.finds, self._changes(layout, aside)
        extra, missing = came - to_come, went - to_go
        cost = self._unexpected * (extra + missing).total()
        cost += self._cost_not_seen(to_come - came, to_go - went)
        taken = _TAKEN * bool(missing and missing & self._counted(imagined))
        put_down = self._counted(piece for n in aside if self._since.roles[n] is None for piece in finds[n].pieces)
        shifted = put_down.total() == 1 and bool(put_down - to_come - came) and self._since.arrived[[*aside]].any()
        if not self._steady:
            return (min(_MOST, cost) + taken + _SHIFTED * bool(shifted)) * _FROM_ANOTHER_ANGLE
        vanished = bool(to_come and self._since.same[: len(self._view.table.stacks)].all())
        vanished = vanished and not self._since.bank_was_handled
        cost = min(_MOST, cost + _PUT_DOWN * (extra & put_down).total())
        return cost + taken + _VANISHED * vanished + _SHIFTED * bool(shifted)

    def _cost_not_seen(self, came: Counter[Hashable], went: Counter[Hashable]) -> float:
        shares = [self._hidden[each] / self._kept[each] if self._kept[each] else 1.0 for each in went.elements()]
        shares += [(self._hidden.total() + 0.5) / (self._kept.total() + 1)] * came.total()
        return -sum(math.log(share + (1 - share) * math.exp(-self._not_seen)) for share in shares)

    def counts(self, layout: Layout, aside: Collection[int]) -> Counter[Count]:
        if not self._applies:
            return Counter()
        came, went, to_come, to_go = self._changes(layout, aside)
        seen, due = ((came & to_come) + (went & to_go)).total(), (to_come + to_go).total()
        others = Count.UNEXPECTED if (came + went).total() > seen else Count.NOTHING_ELSE
        due -= ((to_come - came + (to_go - went)) & self._hidden).total()
        return Counter({Count.SEEN: seen, Count.NOT_SEEN: due - seen, others: int(not self._since.same.all())})

    def _changes(self, layout: Layout, aside: Collection[int]) -> tuple[Counter[Hashable], ...]:
        """What came and went aside, and what should have."""
        in_both = (index for index in aside if not self._since.came_into_view[index])
        now = self._counted(piece for index in in_both for piece in self._view.finds[index].pieces)
        was, elsewhere = self._was_elsewhere, self._elsewhere(layout)
        return now - self._was_aside, self._was_aside - now, was - elsewhere, elsewhere - was

    def _elsewhere(self, layout: Layout) -> Counter[Hashable]:
        return self._counted(piece for p in layout if p.stacks and p.site is not Site.ASIDE for piece in p.pieces)

    def _counted(self, pieces: Iterable[Piece]) -> Counter[Hashable]:
        return Counter(pieces if self._coloured else (piece.size for piece in pieces))


def _learnt(usual: float, wrong: int, right: int) -> float:
    return math.log((wrong + right + _AS_IF_COUNTED) / (wrong + _AS_IF_COUNTED * math.exp(-usual)))
