"""Paying so many pips with pyramids, and making change."""

import functools
import itertools
from collections.abc import Iterable, Iterator

from rules.pieces import Piece, Size, pips

Purse = frozenset[Piece]
Trade = tuple[Purse, Purse]
"""What one player gives, and what comes back."""
_Counts = tuple[int, ...]
"""How many Smalls, Mediums and Larges."""

_MOST_CHANGE = 6
"""In pips: two Larges for three Mediums. In any bigger trade, some pieces on the two sides cancel out."""


def ways_to_pay(payer: Purse, payee: Purse, fee: int) -> list[Trade]:
    """Exactly if possible; else with change from the payee; else the least amount over. Everything, if it is short."""
    if pips(payer) <= fee:
        return [(payer, frozenset())]
    amount = next(amount for amount in itertools.count(fee) if can_pay(payer, payee, amount))
    shapes = _shapes(_counts(payer), _counts(payee), amount)
    return _trades(payer, payee, [shape for shape in shapes if not any(shape[1])] or shapes)


def can_pay(payer: Purse, payee: Purse, fee: int) -> bool:
    """Whether these two can settle to the pip between themselves."""
    return bool(_shapes(_counts(payer), _counts(payee), fee))


def ways_to_change(one: Purse, other: Purse) -> list[Trade]:
    """Swaps of equal pips in different sizes, such as a Large for a Medium and a Small."""
    return _trades(one, other, _shapes(_counts(one), _counts(other), 0))


def _counts(pieces: Iterable[Piece]) -> _Counts:
    sizes = [piece.size for piece in pieces]
    return tuple(sizes.count(size) for size in Size)


def _parts(counts: _Counts) -> Iterator[tuple[_Counts, int]]:
    """Every selection from these, with its pips."""
    for part in itertools.product(*(range(count + 1) for count in counts)):
        yield part, sum(count * size for count, size in zip(part, Size, strict=True))


@functools.lru_cache(maxsize=4096)
def _shapes(mine: _Counts, theirs: _Counts, net: int) -> list[tuple[_Counts, _Counts]]:
    """The sizes given and returned that come to `net`, with nothing handed over only to come back."""
    change = [(back, worth) for back, worth in _parts(theirs) if worth <= _MOST_CHANGE]
    return [
        (give, back)
        for give, total in _parts(mine)
        for back, worth in change
        if total and total - worth == net and not _cancels(give, back, 0 if net else total)
    ]


def _cancels(give: _Counts, back: _Counts, whole: int) -> bool:
    """Whether some of one side is worth some of the other. An even swap does so as a `whole`, and may."""
    if any(a and b for a, b in zip(give, back, strict=True)):
        return True
    return bool({worth for _, worth in _parts(give)} & {worth for _, worth in _parts(back)} - {0, whole})


def _trades(mine: Purse, theirs: Purse, shapes: Iterable[tuple[_Counts, _Counts]]) -> list[Trade]:
    return [trade for give, back in shapes for trade in itertools.product(_picks(mine, give), _picks(theirs, back))]


def _picks(purse: Purse, counts: _Counts) -> list[Purse]:
    by_size = [
        itertools.combinations(sorted(piece for piece in purse if piece.size == size), count)
        for size, count in zip(Size, counts, strict=True)
    ]
    return [frozenset(itertools.chain(*pick)) for pick in itertools.product(*by_size)]
