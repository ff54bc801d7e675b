"""Which card has been dealt or played, going by where the cards lie."""

from collections import Counter
from collections.abc import Iterator

from referee.scene.transform import Transform
from rules.actions import CHANCE, Action, Source
from rules.appearance import look_alike, span
from rules.layout import Layout, Place, Site
from rules.state import State
from rules.table import Card, Table

_SURE = 0.9
_ON_A_SPACE = 0.45
"""In widths of the space."""
_BESIDE_THE_BOARD_MM = 75.0
_MOST_TRIED = 300


def card_played(state: State, table: Table, board: Transform) -> Action | None:
    """An action that lays cards where the table shows them. A player's must be the only one that could have."""
    before = state.layout()
    spaces = [place for place in before if place.site is Site.FIXED]
    spots = {_name(card): board.back(complex(*card.at)) for card in _read(table)}
    lying = {(place.name, _name(card)) for place, card in _cards(before)}
    settled = {_name(card) for place, card in _cards(before) if _gap(place, card, spots, spaces) is not None}
    if not (news := spots.keys() - settled):
        return None
    fitting: dict[State, tuple[float, Action]] = {}
    told = [action for action in state.actions() if action.source is Source.PHONE and not action.secret]
    naming = [a for a in told if any(suit in str(a) and rank in str(a) for rank, suit in news)]
    for action in (naming if len(told) > _MOST_TRIED or CHANCE in state.actors() else told)[:_MOST_TRIED]:
        after = state.play(action)
        laid = [(place, card) for place, card in _cards(after.layout()) if (place.name, _name(card)) not in lying]
        gaps = [_gap(place, card, spots, spaces) for place, card in laid]
        if gaps and None not in gaps and look_alike(state, after):
            fitting.setdefault(after, (sum(filter(None, gaps)), action))
    best = min(fitting.values(), key=lambda fit: fit[0], default=None)
    return best[1] if best and (len(fitting) == 1 or best[1].seat == CHANCE) else None


def _gap(place: Place, card: Card, spots: dict[tuple[str, str], complex], spaces: list[Place]) -> float | None:
    """How far from where it is drawn a card was seen, if near enough."""
    if (spot := spots.get(_name(card))) is None:
        return None
    gap = abs(spot - complex(*card.at))
    if place.site is Site.FIXED:
        return gap if gap < _ON_A_SPACE * span(place) else None
    on_the_board = any(abs(spot - complex(*space.centre)) < _ON_A_SPACE * span(space) for space in spaces)
    return gap if gap < _BESIDE_THE_BOARD_MM and not on_the_board else None


def _cards(layout: Layout) -> Iterator[tuple[Place, Card]]:
    shown = (place for place in layout if place.cards and place.site is not Site.AWAY)
    return ((place, card) for place in shown for card in place.tidy().cards if card.suit)


def _read(table: Table) -> list[Card]:
    """A deck has one of each, so two alike mean that one was misread."""
    sure = [card for card in table.cards if card.rank and card.confidence > _SURE]
    counts = Counter(map(_name, sure))
    return [card for card in sure if counts[_name(card)] == 1]


def _name(card: Card) -> tuple[str, str]:
    return card.rank, card.suit
