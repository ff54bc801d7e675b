"""Hints for Runs and Wild Suits: the general search, with the cards on the board that would complete the hand."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from random import Random

from referee.hints import search
from referee.hints.advice import Advice, Budget
from rules.games.runs_and_wild_suits.hands import combination
from rules.games.runs_and_wild_suits.state import RunsAndWildSuits
from rules.mechanics.cards import card_name
from rules.mechanics.dice import listed


def completing(hand: Sequence[str], wild_suit: str, cards: Iterable[str]) -> list[str]:
    """Those of the cards that win together with four of this hand."""
    return [card for card in cards if any(combination((*kept, card), wild_suit) for kept in combinations(hand, 4))]


def advise(view: RunsAndWildSuits, seat: int, budget: Budget, rng: Random) -> Advice:
    wanted = completing(view.hand(seat), view.wild_suit(seat), filter(None, view.board))
    advice = search.advise(view, seat, budget, rng)
    names = listed([f"the {card_name(card)}" for card in wanted], "or")
    return advice._replace(warnings=(f"On the board, {names} would complete your hand.",)) if wanted else advice
