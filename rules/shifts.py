"""The plain difference between two layouts: which pieces went where."""

from collections import Counter
from typing import NamedTuple

from rules.layout import Layout, Matters, Place, Site
from rules.pieces import Piece


class Shift(NamedTuple):
    """A piece that changed place. None is beside the game or off the table: a bank, captures, a bag."""

    piece: Piece
    start: str | None
    end: str | None


def shifts(before: Layout, after: Layout) -> list[Shift]:
    """Moves between places in play first, then arrivals, then departures."""
    old, new = _in_play(before), _in_play(after)
    left = [(piece, name) for name in old for piece in _surplus(old[name], new.get(name))]
    came = [(piece, name) for name in new for piece in _surplus(new[name], old.get(name))]
    moves, arrivals = [], []
    for piece, end in came:
        blind = Matters.COLOUR not in new[end].matters
        origin = next((gone for gone in left if gone[0] == piece or (blind and gone[0].size == piece.size)), None)
        if origin:
            left.remove(origin)
            moves.append(Shift(origin[0], origin[1], end))
        else:
            arrivals.append(Shift(piece, None, end))
    return [*moves, *arrivals, *(Shift(piece, start, None) for piece, start in left)]


def _in_play(layout: Layout) -> dict[str, Place]:
    return {place.name: place for place in layout if place.site in (Site.FIXED, Site.LOOSE)}


def _surplus(place: Place, other: Place | None) -> list[Piece]:
    def kind(piece: Piece) -> object:
        return piece if Matters.COLOUR in place.matters else piece.size

    matched = Counter(map(kind, other.pieces if other else ()))
    surplus = []
    for piece in place.pieces:
        matched[kind(piece)] -= 1
        if matched[kind(piece)] < 0:
            surplus.append(piece)
    return surplus
