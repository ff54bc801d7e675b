"""Hints for World War 5: the general search, with the exact odds of any battle that it picks."""

from fractions import Fraction
from itertools import product
from random import Random

from referee.hints import search
from referee.hints.advice import Advice, Budget
from rules.games.world_war_5.actions import Invade
from rules.games.world_war_5.state import WorldWar5
from rules.mechanics.dice import STANDARD_DIE, numbers, outcomes


def combat_odds(attacker: int, defender: int) -> Fraction:
    """The chance that an invasion succeeds. Each side rolls a die for each pip, and a tie goes to the defender."""
    attacks, defences = (outcomes((STANDARD_DIE,) * pips) for pips in (attacker, defender))
    wins = sum(attacks[a] * defences[d] for a, d in product(attacks, defences) if sum(numbers(a)) > sum(numbers(d)))
    return Fraction(wins, 6 ** (attacker + defender))


def advise(view: WorldWar5, seat: int, budget: Budget, rng: Random) -> Advice:
    advice = search.advise(view, seat, budget, rng)
    if not isinstance(invasion := advice.actions[-1], Invade):
        return advice
    board = dict(view.pieces)
    attacker, defender = board[invasion.start].size, board[invasion.end].size
    odds = f"{float(combat_odds(attacker, defender)):.1%}"
    return advice._replace(why=f"A {attacker.name.title()} beats a {defender.name.title()} in {odds} of invasions.")
