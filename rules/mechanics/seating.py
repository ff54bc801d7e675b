"""Letting players say who has which edge, corner or wedge."""

import functools
from collections.abc import Sequence

from rules.mechanics.dice import listed
from rules.options import Basis, Option


def seating_option(
    name: str, label: str, spots: Sequence[str], basis: Basis, help: str, players: tuple[int, int] | None = None
) -> Option:
    """Its text names spots in order. Left empty, the usual ones are taken."""

    def check(text: str) -> None:
        named = _named(text)
        if not set(named) <= set(spots) or len(set(named)) < len(named):
            raise ValueError(f"choose from {listed(spots)}, each at most once.")

    return Option(name, label, "", basis, help=help, players=players, check=check)


@functools.lru_cache(maxsize=256)
def seated(text: str, usual: tuple[str, ...]) -> tuple[str, ...]:
    """As many spots as `usual` has: those that the option names, then the usual ones that are still free."""
    named = _named(text)
    return (*named, *(spot for spot in usual if spot not in named))[: len(usual)]


def _named(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
