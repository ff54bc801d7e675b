"""Which pieces are being played with? A photo comes with a game's name, but no player count, variant or colours."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.game import Game
from rules.layout import Matters, Site
from rules.options import BadSetup, Setup
from rules.pieces import PIECES, Colour, Piece
from rules.state import State
from rules.table import Stack

_VARIANT = 3.0
"""The surprise of finding that a variant is being played."""
_MISCOUNT = 3.0
_COLUMN = {colour: column for column, colour in enumerate(Colour)}


@dataclass(frozen=True)
class Equipment:
    setup: Setup
    stock: Counter[Piece] | None
    """None where any colours will do, so that there is nothing to count against."""
    all_shown: bool
    """Whether the game keeps every piece in play, with no bank, bag or box to account for the rest."""
    countable: bool
    """Whether every piece may be on the table, as with a bank, and none is kept in a bag or a box."""


def equipment_of(opening: State) -> Equipment:
    layout = opening.layout()
    coloured = all(Matters.COLOUR in place.matters for place in layout if place.site is not Site.AWAY)
    countable = not any(place.site is Site.AWAY and place.stacks for place in layout)
    all_shown = countable and not any(place.site is Site.ASIDE for place in layout)
    return Equipment(opening.setup, layout.pieces() if coloured else None, all_shown, countable)


def likeliest_equipment(game: Game, stacks: Sequence[Stack], corrected: Sequence[Piece] = ()) -> Equipment:
    """`corrected` are pieces that the players have vouched for, which count beside the stacks."""
    layers = [row for stack in [*stacks, Stack(tuple(corrected), (0, 0))] for row in _colour_surprises(stack)]
    surprises = np.array(layers).reshape(-1, len(Colour))
    choices = []
    for equipment, prior in _declared(game):
        counts = Counter(piece.colour for piece in (equipment.stock or Counter()).elements())
        if not counts:
            return equipment
        sets = list(itertools.combinations(Colour, len(counts))) if game.state.OWN_COLOURS else [tuple(counts)]
        among = surprises[:, [[_COLUMN[colour] for colour in colours] for colours in sets]]
        seen = np.eye(len(counts))[among.argmin(axis=2)].sum(axis=0)
        costs = prior + among.min(axis=2).sum(axis=0) + _MISCOUNT * np.abs(seen - list(counts.values())).sum(axis=1)
        choices.append((costs.min(), equipment, dict(zip(counts, sets[costs.argmin()], strict=True))))
    _, equipment, cast = min(choices, key=lambda choice: choice[0])
    stock = Counter({Piece(cast[colour], size): count for (colour, size), count in (equipment.stock or {}).items()})
    return replace(equipment, stock=stock)


def _colour_surprises(stack: Stack) -> Iterator[list[float]]:
    for layer in stack.chances.layers:
        size = layer.likeliest.size
        yield [layer.surprise(Piece(colour, size)) for colour in Colour]


@functools.cache
def _declared(game: Game) -> list[tuple[Equipment, float]]:
    """Each different set that the game may be played with, and how surprising it would be."""
    found: dict[object, tuple[Equipment, float]] = {}
    for options in [{}, *({option.id: value} for option in game.variants for value in option.alternatives)]:
        for players in game.counts:
            with contextlib.suppress(BadSetup):
                opening = game.start(game.setup(players, options))
                pieces = frozenset(opening.layout().pieces().items())
                found.setdefault(pieces, (equipment_of(opening), _VARIANT * len(options)))
    return list(found.values())


def known_stock(game: Game) -> Counter[Piece] | None:
    """The most of each piece that the game can put on a table, if its colours are fixed: for `Reader.read`."""
    stocks = [equipment.stock for equipment, _ in _declared(game)]
    if game.state.OWN_COLOURS or not all(stocks):
        return None
    return Counter({piece: most for piece in PIECES if (most := max(stock[piece] for stock in stocks if stock))})
