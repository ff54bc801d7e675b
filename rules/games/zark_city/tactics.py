"""Playing well enough to finish."""

from collections import Counter
from random import Random
from typing import TYPE_CHECKING

from rules.actions import Action
from rules.games.zark_city.actions import NoNumbers
from rules.games.zark_city.city import City, Lot
from rules.mechanics.cards import number_of, rank_of, suit_of
from rules.mechanics.supplies import seat_of

if TYPE_CHECKING:
    from rules.games.zark_city.state import ZarkCity

_IDLE_BUILDS = 0.1
"""The share that is worth a look, of builds that go with no card beside them."""


def promise(city: City, seat: int) -> float:
    """How near a seat is to holding a Power Block, or two thirds of one."""
    mine = [lot for lot in city.lots for piece in lot.pieces if seat_of(piece) == seat]
    if not mine:
        return -3

    def hold(lots: tuple[Lot, ...]) -> float:
        """Less for each step that a separate piece must make to each card, and for each rival piece there."""
        free, cost = list(mine), 0.0
        for lot in sorted(lots, key=lambda lot: seat not in lot.occupiers):
            steps = [abs(lot.spot[0] - other.spot[0]) + abs(lot.spot[1] - other.spot[1]) for other in free]
            cost += min(steps, default=3) + 1.5 * sum(seat_of(piece) != seat for piece in lot.pieces)
            if steps:
                del free[steps.index(min(steps))]
        return -cost / 3

    near = ((lot, other) for lot in dict.fromkeys(mine) for other in city.beside(lot.spot))
    pairs = [(lot, other) for lot, other in near if _akin(lot.card, other.card)]
    best = max([0, *(2 + hold(pair) for pair in pairs), *(4.5 + hold(block) for block in city.blocks)])
    return best + min(len(mine), 3) / 4


def _akin(one: str, other: str) -> bool:
    gap = abs(number_of(one) - number_of(other))
    return gap == 0 or (gap <= 2 and suit_of(one) == suit_of(other))


def sensible(state: "ZarkCity", seat: int, rng: Random) -> Action:
    """The best action for a hand dealt at random, since no real hand is ever known."""
    if state.choosing or state.starters.made:
        return rng.choice([action for action in state.legal(seat) if not isinstance(action, NoNumbers)])
    hand = rng.sample(state.deck.unseen, state.deck.held(seat))
    city = state.city
    builds = [
        (kind, spot, card)
        for kind, spot in state.sites(seat)
        for card in filter(number_of, hand)
        if rng.random() < _IDLE_BUILDS or any(_akin(card, lot.card) for lot in city.beside(city.edge[spot]))
    ]
    choices = [
        *state.free_actions(seat),
        *(kind(seat, spot, rank_of(card), suit_of(card)) for kind, spot, card in builds),
        *(attack for attack in state.attacks(seat) if Counter(attack.cards) <= Counter(hand)),
    ]

    def worth(action: Action) -> float:
        after = state.play(action)
        if outcome := after.outcome():
            return 100 if seat in outcome.winners else -100
        return after.evaluate(seat) + rng.random() / 10

    return max(choices, key=worth)
