"""Who sits where with which suit, and how the table looks."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rules.games.runs_and_wild_suits.movement import GRID
from rules.layout import Frame, Layout, Matters, Place, Site, facing, upright
from rules.mechanics.cards import SUITS, laid
from rules.mechanics.dice import listed

if TYPE_CHECKING:
    from rules.games.runs_and_wild_suits.state import RunsAndWildSuits

_PROMPTS = {
    "": "A match: tap the card that you give up for it.",
    "A": "The Ace may swap one of your cards with an opponent's.",
    "K": "The King may fetch a card beside it.",
    "Q": "The Queen may move its row or its column by one.",
}


@functools.lru_cache(maxsize=256)
def wild_suits(text: str) -> tuple[str, ...]:
    """By seat: those named, and then the rest."""
    named = text.lower().replace(",", " ").split()
    if len(set(named)) < len(named) or not set(named) <= set(SUITS):
        raise ValueError(f"name a different suit for each seat, from {listed(SUITS)}.")
    return tuple(dict.fromkeys((*named, *SUITS)))


def _heading(seat: int, players: int) -> float:
    """Three players sit on three sides of the square."""
    return facing(seat, 2 if players == 2 else 4)


def home_row(seat: int, players: int) -> list[str]:
    """From the player's left."""
    here = Frame(at=(2, 2), turn=_heading(seat, players))
    return [GRID.names[round(x), round(y)] for x, y in (here.to_table((-2, left)) for left in range(2, -3, -1))]


def drawn(state: "RunsAndWildSuits") -> Layout:
    grid = replace(GRID, pitch=state.setup["card-width"] + 4)
    size = (state.setup["card-width"],) * 2
    stacks = {square: [upright(piece)] for square, piece in state.pieces}
    squares = [
        replace(place, cards=(laid(card, size=size),)) if (card := state.card(place.name)) else place
        for place in grid.places(stacks, fills=dict.fromkeys(grid.squares))
    ]
    sides = [place for seat in state.setup.seats for place in _side(state, seat, grid.pitch)]
    return Layout((*squares, *sides), notes=() if state.result() else tuple(_notes(state)))


def _side(state: "RunsAndWildSuits", seat: int, pitch: float) -> Iterator[Place]:
    toward = Frame(turn=_heading(seat, state.setup.players))
    size = (state.setup["card-width"],) * 2
    cards = [laid(card, toward.to_table((0, (2 - n) * pitch)), size=size) for n, card in enumerate(state.hand(seat))]
    label = f"{state.name(seat)}'s five ({state.wild_suit(seat)} wild)"
    at = toward.to_table((-3.4 * pitch, 0))
    yield Place(f"hand-{seat}", at, site=Site.ASIDE, cards=tuple(cards), label=label, owner=seat)
    waiting = tuple(map(upright, state.waiting(seat)))
    at = toward.to_table((-3.4 * pitch, -3.4 * pitch))
    label = f"{state.name(seat)}'s pieces"
    yield Place(f"off-{seat}", at, waiting, Site.ASIDE, Matters.COLOUR, width=66, label=label, owner=seat)


def _notes(state: "RunsAndWildSuits") -> Iterator[str]:
    if state.gap():
        yield f"Deal a card face up to {state.gap()}. Tap which it is, unless the camera reads it."
    elif state.matched:
        yield _PROMPTS[state.power]
