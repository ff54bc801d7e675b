"""Which five cards win."""

import functools
import itertools
from collections.abc import Sequence

from rules.mechanics.cards import number_of, rank_of, suit_of

_RUNS = [*(set(range(low, low + 5)) for low in range(2, 7)), {2, 4, 6, 8, 10}]


def has_power(card: str) -> bool:
    return rank_of(card) in ("A", "K", "Q")


def matches(one: str, other: str) -> bool:
    return rank_of(one) == rank_of(other) or suit_of(one) == suit_of(other)


def combination(hand: Sequence[str], wild_suit: str) -> str | None:
    """What a full hand wins with, if it wins."""
    if len(hand) < 5:
        return None
    return "four Jacks" if sum(rank_of(card) == "J" for card in hand) >= 4 else _part_of(hand, wild_suit)


@functools.lru_cache(maxsize=4096)
def useful(hand: tuple[str, ...], wild_suit: str) -> int:
    """The most of these cards that belong to one winning hand."""
    if combination(hand, wild_suit):
        return 5
    parts = (part for count in (4, 3, 2, 1) for part in itertools.combinations(hand, count))
    return next((len(part) for part in parts if _part_of(part, wild_suit)), 0)


def _part_of(cards: Sequence[str], wild_suit: str) -> str | None:
    if any(map(has_power, cards)):
        return None
    numbers = [number_of(card) for card in cards if number_of(card)]
    if len(set(numbers)) <= 1:
        return "a spread"
    suits = [suit_of(card) for card in cards if number_of(card) and suit_of(card) != wild_suit]
    in_order = len(set(numbers)) == len(numbers) and any(run.issuperset(numbers) for run in _RUNS)
    return "a run" if in_order and len(set(suits)) in (1, len(suits)) else None
