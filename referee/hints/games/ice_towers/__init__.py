"""Hints for Ice Towers: the play that is likeliest to win, and a count of those that are open."""

import functools
from collections import Counter
from collections.abc import Hashable, Iterator
from random import Random

import numpy as np

from referee.hints import search
from referee.hints.advice import Advice, Budget
from rules.actions import Action
from rules.games.ice_towers import GAME
from rules.games.ice_towers.plays import Cap, Done, Mine, Split
from rules.games.ice_towers.state import IceTowers

Plays = tuple[Action, ...]

_FITTED_FOR = 2, 3
"""The players and Trios of the game that the network knows."""
_WORK_BETWEEN_CHECKS = 4000
"""For each play. A game's work goes by the square of its pieces."""


@functools.cache
def warm() -> None:
    """Load the network and the playouts, which the first time on a machine means compiling them."""
    state = GAME.start()
    assert isinstance(state, IceTowers)
    for choose in (_best_judged, _best_played_out):
        choose({(): state}, 1, Budget(0), Random(0))


def advise(view: IceTowers, seat: int, budget: Budget, rng: Random) -> Advice:
    kinds = Counter(type(action) for action in view.actions(seat))
    counts = [f"{kinds[kind]} {kind.verb()}{'s' * (kinds[kind] != 1)}" for kind in (Cap, Mine, Split)]
    warnings = (f"Open to you: {', '.join(counts)}.",)
    if view.allows(Done(seat)) and (outcome := view.play(Done(seat)).outcome()) and outcome.winners == (seat,):
        return Advice((Done(seat),), "The others have stopped, and you lead.", warnings=warnings)
    distinct: dict[Hashable, tuple[Plays, IceTowers]] = {}
    for plays, after in () if view.ghost else _whole_plays(view, seat):
        distinct.setdefault(after.position(), (plays, after))
    if not distinct:
        return search.advise(view, seat, budget, rng)._replace(warnings=warnings)
    with budget.paused():
        warm()
    afters = dict(distinct.values())
    if (view.setup.players, view.setup["trios"]) == _FITTED_FOR:
        why = "Of the plays open to you, it leaves you the best chance of winning."
        return Advice(_best_judged(afters, seat, budget, rng), why, warnings=warnings)
    why = "Of the plays open to you, it won most often when the game was played out."
    return Advice(_best_played_out(afters, seat, budget, rng), why, warnings=warnings)


def _whole_plays(state: IceTowers, seat: int) -> Iterator[tuple[Plays, IceTowers]]:
    """A mine goes with each way to play the piece."""
    for play in state.plays(seat):
        after = play.carry_out(state)
        if after.holding(seat):
            yield from (((play, replay), replay.carry_out(after)) for replay in after.plays(seat))
        else:
            yield (play,), after


def _best_judged(afters: dict[Plays, IceTowers], seat: int, budget: Budget, rng: Random) -> Plays:
    from referee.hints.games.ice_towers.duel import judge

    blur = budget.limit(easy=100, medium=40, strong=0) / 100
    return max(afters, key=lambda plays: judge(afters[plays], seat) + blur * rng.random())


def _best_played_out(afters: dict[Plays, IceTowers], seat: int, budget: Budget, rng: Random) -> Plays:
    """The worse half is dropped after each round, and the rest get twice as many games."""
    from referee.hints.games.ice_towers.playouts import pack, play_out

    tables, wins = {plays: pack(after) for plays, after in afters.items()}, dict.fromkeys(afters, 0.0)
    state, working = next(iter(afters.values())), next(iter(tables.values())).copy()
    playing, seed = np.array(state.playing(), np.int64) - 1, np.array([rng.getrandbits(62)], np.int64)
    games = budget.limit(easy=1, medium=4, strong=200)
    batch = max(1, min(games, _WORK_BETWEEN_CHECKS // working.shape[1] ** 2))
    while True:
        for _ in range(games // batch):
            for plays in wins:
                wins[plays] += play_out(tables[plays], working, playing, seat - 1, batch, seed)
            if out_of_time := budget.left() <= 0:
                break
        ranked = sorted(wins, key=wins.__getitem__, reverse=True)
        if out_of_time or len(ranked) <= 2:
            return ranked[0]
        wins, games = {plays: wins[plays] for plays in ranked[: (len(ranked) + 1) // 2]}, 2 * games
