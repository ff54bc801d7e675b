"""How Zark City lies on the table."""

import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rules.games.zark_city.city import Lot
from rules.grid import Step
from rules.layout import Frame, Layout, Matters, Place, facing, rectangle, upright
from rules.mechanics.cards import card_name, laid
from rules.mechanics.supplies import supply_place
from rules.mechanics.trios import as_trees
from rules.table import Stack

if TYPE_CHECKING:
    from rules.games.zark_city.state import ZarkCity

_CORNERS = ((1, -1), (-1, -1), (1, 1), (-1, 1))
_STANDARD_LENGTH = 88 / 63
"""Of a standard card, in widths."""


def drawn(state: "ZarkCity") -> Layout:
    standard, width = state.setup["standard-deck"], state.setup["card-width"]
    # Oblong cards that alternate by a quarter turn weave into a square grid.
    pitch = (width * (1 + _STANDARD_LENGTH) / 2 if standard else width) + 2
    size = (width, width * _STANDARD_LENGTH if standard else width)

    def place(name: str, spot: Step, lot: Lot | None = None) -> Place:
        at = (spot[0] * pitch, spot[1] * pitch)
        cards = (laid(lot.card, heading=0 if standard and sum(spot) % 2 else 90, size=size),) if lot else ()
        stacks = _stacks(lot, pitch / 4) if lot else ()
        outline = rectangle(at, pitch - 2, pitch - 2)
        return Place(name, at, stacks, matters=Matters.COLOUR, width=pitch, outline=outline, cards=cards)

    places = [place(lot.name, lot.spot, lot) for lot in state.city.lots]
    places += [place(name, spot) for name, spot in state.city.edge.items()]
    return Layout((*places, *_stashes(state, places)), notes=() if state.result() else tuple(_notes(state)))


def _stacks(lot: Lot, offset: float) -> tuple[Stack, ...]:
    """One piece stands in the middle, and several in the corners. More than four have to share."""
    pieces = sorted(lot.pieces, key=lambda piece: -piece.size)
    corners = enumerate(_CORNERS[: len(pieces)] if len(pieces) != 1 else [(0, 0)])
    return tuple(upright(*pieces[n :: len(_CORNERS)], at=(x * offset, y * offset)) for n, (x, y) in corners)


def _stashes(state: "ZarkCity", board: list[Place]) -> Iterator[Place]:
    """At each player's right hand, where it stays until the board grows that far."""
    for seat in state.setup.seats:
        toward = Frame(turn=facing(seat, state.setup.players) + 50)
        spots = (toward.to_table((-distance, 0)) for distance in itertools.count(280, 70))
        at = next(spot for spot in spots if all(math.dist(spot, place.at) > 55 + place.width / 2 for place in board))
        yield supply_place(seat, (), at).holding(upright(*stack) for stack in as_trees(state.stash(seat)))


def _notes(state: "ZarkCity") -> Iterator[str]:
    if state.choosing:
        yield "Lay a number card face down, and tap which it is. If two tap the same card, both are asked again."
        yield from state.starters.reminders(lambda card: f"the {card_name(card)}")
    elif state.starters.made:
        yield f"{state.name(state.turn)} lays the {card_name(state.starters[state.turn])}, with a Small on it."
    else:
        if state.over_limit:
            yield f"{state.name(state.over_limit[0])} discards {state.over_limit[1]} to get down to six cards."
        yield f"{state.name(state.turn)} draws a card, then takes one action."
    yield "Cards in hand: " + ", ".join(f"{state.name(seat)} {state.deck.held(seat)}" for seat in state.playing())
