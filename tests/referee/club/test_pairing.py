from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.club.pairing import BYE, swiss_limit
from referee.club.standings import standings
from referee.club.tournament import Entrant, PairedRound, PairingSystem, TablePairing, TableResult, Tournament

SWISS, ROUND_ROBIN = PairingSystem.SWISS, PairingSystem.ROUND_ROBIN
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def among(players, system, **more):
    return Tournament(system=system, game="volcano", entrants=tuple(map(Entrant, range(players))), **more)


def played_out(tournament, rng, comings_and_goings=0.0):
    """Each round as it is paired, with the tournament before it and the points."""
    results = []
    while tournament.has_another_round:
        points = {each.player: each.points for each in standings(tournament, results)}
        before, tournament = tournament, tournament.paired(points)
        yield before, tournament.rounds[-1], points
        results.append([rng.choice(list(TableResult)[:4]) for _ in tournament.rounds[-1].tables])
        if rng.random() < comings_and_goings and len(tournament.entrants) < 9:
            tournament = tournament.joined(len(tournament.entrants))
        if rng.random() < comings_and_goings:
            tournament = tournament.with_player_out(rng.choice(tournament.playing), left=True)


def meetings(rounds):
    return Counter(frozenset(pair) for each in rounds for pair in each.pairs)


def every_pairing(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in every_pairing([player for player in players[1:] if player != other]):
            yield [frozenset((players[0], other)), *rest]


@pytest.mark.slow
@SEEDED
@given(players=st.integers(3, 10) | st.integers(11, 32), seed=st.integers(0, 999))
def test_in_the_longest_swiss_nobody_meets_twice_or_has_two_byes(players, seed):
    tournament = among(players, SWISS, swiss_rounds=swiss_limit(players) if players < 11 or seed % 4 == 0 else 5)
    rounds = [each for _, each, _ in played_out(tournament, Random(seed))]
    assert len(rounds) == tournament.swiss_rounds
    assert set(meetings(rounds).values()) == {1}
    assert all(sorted({*sum(each.pairs, ())} - {BYE}) == tournament.playing for each in rounds)


@pytest.mark.slow
@SEEDED
@given(players=st.integers(3, 8), seed=st.integers(0, 999))
def test_as_players_come_and_go_a_swiss_round_has_the_fewest_rematches_that_any_could(players, seed):
    for before, paired, _ in played_out(among(players, SWISS, swiss_rounds=swiss_limit(players)), Random(seed), 0.4):
        met, seats = meetings(before.rounds), [*before.playing, *[BYE] * (len(before.playing) % 2)]
        fair = [pairs for pairs in every_pairing(seats) if not any(met[pair] for pair in pairs if BYE in pair)]
        assert any({*pairs} == {*meetings([paired])} for pairs in fair)
        assert sum(map(met.__getitem__, meetings([paired]))) == min(sum(map(met.__getitem__, pairs)) for pairs in fair)


def test_swiss_leaders_meet_and_the_bye_goes_to_the_bottom():
    *_, (_, second, points) = played_out(among(9, SWISS, swiss_rounds=2), Random(5))
    assert points[second.bye] == min(points.values())
    assert {points[player] for player in second.pairs[0]} == {1}


@pytest.mark.parametrize("players", [3, 4, 7, 10, 31, 32])
def test_a_round_robin_pairs_everyone_once_and_shares_out_the_first_move(players):
    rounds = [each for _, each, _ in played_out(among(players, ROUND_ROBIN), Random(0))]
    assert len(rounds) == players - 1 + players % 2
    assert meetings(rounds) == Counter(map(frozenset, combinations(range(1 - players % 2, players + 1), 2)))
    firsts = Counter(table.first for each in rounds for table in each.tables)
    assert {firsts[player] for player in range(1, players + 1)} <= {(players - 1) // 2, players // 2}


@pytest.mark.slow
@SEEDED
@given(players=st.integers(3, 8), seed=st.integers(0, 999))
def test_as_players_come_and_go_a_round_robin_repeats_no_game_and_no_bye(players, seed):
    rounds = []
    for before, paired, _ in played_out(among(players, ROUND_ROBIN), Random(seed), 0.25):
        assert paired.tables and sorted({*sum(paired.pairs, paired.free)} - {BYE}) == before.playing
        rounds.append(paired)
    assert set(meetings(rounds).values()) == {1}


def test_tie_breaks_are_as_they_are_stated():
    first, draw, forfeit = TableResult.FIRST, TableResult.DRAW, TableResult.FIRST_BY_FORFEIT
    rounds = (
        PairedRound((TablePairing(1, 2), TablePairing(3, 4)), bye=5),
        PairedRound((TablePairing(3, 1), TablePairing(2, 5)), bye=4),
    )
    results = [[first, draw], [first, forfeit]]
    table = [(p.place, p.player, p.points, *p.tie_breaks) for p in standings(among(5, SWISS, rounds=rounds), results)]
    assert table == [
        (1, 4, 1.5, 3, 2.25, 0),
        (2, 3, 1.5, 2.5, 1.75, 1),
        (3, 1, 1, 2.5, 1, 1),
        (4, 2, 1, 2, 1, 0),
        (4, 5, 1, 2, 1, 0),
    ]
    table = [(p.player, p.points, *p.tie_breaks) for p in standings(among(5, ROUND_ROBIN, rounds=rounds), results)]
    assert table == [(3, 1.5, 0, 1.25, 1), (1, 1, 1, 1, 1), (2, 1, 0, 0, 0), (4, 0.5, 0, 0.75, 0), (5, 0, 0, 0, 0)]
