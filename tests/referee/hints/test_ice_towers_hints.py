from itertools import accumulate, product
from random import Random

import numpy as np
import pytest

from benchmarks.hints import Trial, play
from referee.hints import Strength
from referee.hints.games import ice_towers
from referee.hints.games.ice_towers import duel, fitting, playouts
from rules import registry
from rules.state import State
from simulator.players import play_out


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_ice_towers_is_played_out_by_its_own_rules(players):
    def towers(table):
        def down_from(piece):
            return [] if piece < 0 else [table[:2, piece].tolist(), *down_from(table[playouts.BELOW, piece])]

        return sorted(map(down_from, np.flatnonzero(table[playouts.ON_TOP])))

    game, rng, seed = registry.find("ice-towers"), Random(1), np.array([1])
    state = game.start(game.setup(players))
    while not state.outcome():
        ways = {seat: [after for _, after in ice_towers._whole_plays(state, seat)] for seat in state.setup.seats}
        for seat, care in product(ways, (0, 1)):
            table, legal = playouts.pack(state), [towers(playouts.pack(after)) for after in ways[seat]]
            assert playouts._play(table, seat - 1, care, seed) == bool(legal)
            assert towers(table) in legal or not legal
        state = rng.choice([after for afters in ways.values() for after in afters])


def test_ice_towers_stops_when_that_wins(hint):
    game = registry.find("ice-towers")
    state = game.from_position(game.setup(), "r1 r3b3r2b2b1 b3r3r2r1 r3b2 b3b2r2b1r1b1")
    assert hint(state.but(done=frozenset({1})), 2).wins


@pytest.mark.slow
def test_ice_towers_counts_the_open_plays(hint):
    state = registry.find("ice-towers").start()
    caps = sum(action.verb() == "cap" for action in state.actions(1))
    assert hint(state, 1, ticks=5).warnings == (f"Open to you: {caps} caps, 0 mines, 0 splits.",)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_network_is_fitted_by_the_games_own_rules(seed):
    afters, odds = np.zeros((duel.MOST_PLAYS, duel.WIDTH), np.int64), np.zeros(duel.MOST_PLAYS)
    rng, state = Random(seed), registry.find("ice-towers").start()
    while not state.outcome():
        row = duel.pack(state)
        assert not duel.is_over(row) and duel.margin(row, 0) == state.scores()[1] - state.scores()[2]
        ways = {seat: [after for _, after in ice_towers._whole_plays(state, seat)] for seat in (1, 2)}
        for seat, legal in ways.items():
            count = duel.list_plays(row, seat - 1, afters, odds)
            assert set(map(tuple, afters[:count])) == {tuple(duel.pack(after)) for after in legal}
            assert odds[:count].sum() == pytest.approx(len(list(state.plays(seat))))
        state = rng.choice(ways[1] + ways[2])
    assert duel.is_over(duel.pack(state))


@pytest.mark.slow
def test_the_network_that_ships_beats_random_play_and_more_often_when_strong():
    def wins(strength):
        """The network takes no notice of the time."""
        return sum(play("ice-towers", Trial("random", 1, strength), seed)[0] for seed in range(120))

    assert wins(Strength.STRONG) >= 105 > wins(Strength.EASY)


@pytest.mark.slow
def test_a_short_fitting_already_judges_much_as_the_network_that_ships():
    start = registry.find("ice-towers").start()
    states = [
        state for seed in range(10) for state in accumulate(play_out(start, Random(seed)), State.play, initial=start)
    ]
    rows = [duel.pack(state) for state in states if not state.outcome()]

    def chances(weights):
        working = np.empty(duel.MOST_INPUTS, np.int64), np.empty_like(weights[0])
        return np.array([duel.chance(row, 0, weights, *working) for row in rows])

    untaught, taught = (abs(chances(fitting.fit(games)) - chances(duel._weights())).mean() for games in (0, 30_000))
    assert taught < untaught / 2


@pytest.mark.slow
@pytest.mark.parametrize(("players", "trios"), [(3, 3), (2, 4)])
def test_games_that_the_network_does_not_know_are_played_out(hint, players, trios):
    game = registry.find("ice-towers")
    assert "played out" in hint(game.start(game.setup(players, {"trios": trios})), 2, ticks=5).why
