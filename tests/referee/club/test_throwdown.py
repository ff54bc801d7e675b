from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from referee.club.cupboard import Cupboard
from referee.club.throwdown import Organiser, Throwdown
from referee.core.inputs import SatDown
from referee.matches.library import Library
from referee.matches.records import export_record
from referee.storage.store import Store
from rules.errors import Refused
from tests.referee.matches.tables import GUEST


def picked(throwdown):
    while throwdown.picking:
        throwdown = throwdown.pick(throwdown.picking, throwdown.open_games[-1])
    return throwdown


def test_the_games_are_every_favourite_and_one_second_choice():
    throwdown = picked(Throwdown.among(["a", "b", "c"]))
    orders = {throwdown.drawn(Random(seed)).order for seed in range(40)}
    assert all(len(order) == 4 and set(order) > set(throwdown.picks[:3]) for order in orders)
    assert {game for order in orders for game in order} == set(throwdown.picks)


def test_a_vetoed_game_is_gone_and_its_player_picks_again():
    throwdown = picked(Throwdown.among(["a", "b"]))
    vetoed = throwdown.veto(1, game := throwdown.picks[1])
    assert (vetoed.picking, game in vetoed.open_games) == (2, False)
    with pytest.raises(Refused, match="one veto"):
        vetoed.veto(1, vetoed.picks[0])
    with pytest.raises(Refused, match="picked twice"):
        vetoed.drawn(Random(0))


def test_two_wins_take_it_and_an_undo_gives_it_back(tmp_path):
    with closing(Store(tmp_path)) as store:
        organiser = Organiser(Library(store))
        organiser.begin(["a", "b"])
        organiser.change(picked)
        organiser.draw()
        for index in (0, 1):
            match = organiser.play(index, "")
            assert organiser.play(index, "") is match
            match.apply(SatDown(GUEST, 1))
            match.play(GUEST, 0, "1 resign")
        assert Organiser(Library(store)).standings(organiser.current) == ([0, 2], [2])
        match.undo(GUEST, match.now.revision)
        assert organiser.standings(organiser.current) == ([0, 1], [])


def test_a_later_result_never_takes_it_from_the_first_to_win_two(library):
    organiser = Organiser(library)
    organiser.begin(["a", "b", "c"])
    organiser.change(picked)
    organiser.draw()
    for index, winner in ((3, 1), (2, 1), (0, 2), (1, 2)):
        match = organiser.play(index, "")
        for seat in {1, 2, 3} - {winner}:
            match.apply(SatDown(GUEST, seat))
            match.play(GUEST, match.now.revision, f"{seat} resign")
        assert organiser.standings(organiser.current)[1] == [1] * (index != 3)


def test_only_games_that_the_club_owns_are_offered_and_a_random_set_up_is_kept(library):
    organiser = Organiser(library)
    replace(Cupboard.open(library.store), lacking=frozenset({"Pyramid die"})).save(library.store)
    organiser.begin(["a", "b"])
    with pytest.raises(Refused, match="cannot play it"):
        organiser.current.pick(1, "ice-dice")
    organiser.change(lambda throwdown: picked(throwdown.pick(1, "volcano")))
    organiser.draw()
    match = organiser.play(organiser.current.order.index("volcano"), "")
    assert f"\nseed: {match.terms['seed']}\n" in export_record(match)


def test_a_pick_or_a_veto_is_taken_back_once():
    before = Throwdown.among(["a", "b"]).pick(1, "volcano")
    assert before.pick(2, "pharaoh").withdraw(2, "pharaoh") == before
    assert before.veto(2, "volcano").withdraw(2, "volcano").pick(1, "volcano") == before
    with pytest.raises(Refused, match="neither picked nor vetoed"):
        before.withdraw(2, "volcano")
