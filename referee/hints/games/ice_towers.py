"""Hints for Ice Towers: the general search, with a count of the plays that are open."""

from collections import Counter
from random import Random

from referee.hints import search
from referee.hints.advice import Advice, Budget
from rules.games.ice_towers.plays import Cap, Mine, Split
from rules.state import State


def advise(view: State, seat: int, budget: Budget, rng: Random) -> Advice:
    kinds = Counter(type(action) for action in view.actions(seat))
    counts = [f"{kinds[kind]} {kind.verb()}{'s' * (kinds[kind] != 1)}" for kind in (Cap, Mine, Split)]
    advice = search.advise(view, seat, budget, rng)
    return advice._replace(warnings=(f"Open to you: {', '.join(counts)}.",))
