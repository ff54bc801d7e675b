"""Two cameras' views of one moment."""

from dataclasses import replace

import pytest

from referee.tracking import Kind, Tracker
from rules.table import Table
from simulator.misreading import seen_from
from tests.referee.tracking.test_tracker import Play, kinds


def see(play, first=None, second=None):
    return play.tracker.see(first or play.table, mounted=True, second=seen_from(second or play.table, 110))


@pytest.fixture
def chess():
    play = Play("martian-chess")
    for turn in ("d3-d4", "c6-d5"):
        play.unseen(turn)
        assert kinds(see(play)) == [Kind.TURN]
    return play


def test_a_piece_that_one_camera_loses_is_not_asked_about_while_the_other_sees_it(chess):
    lost = chess.changed(chess.on("c8"))
    alone = Tracker.of(chess.tracker.match)
    assert alone.see(chess.table, mounted=True) == []
    assert kinds(alone.see(lost, mounted=True)) == [Kind.QUESTION]
    assert see(chess, first=lost) == see(chess, second=lost) == []


def test_where_a_piece_went_is_read_by_the_camera_that_can_see_it(chess):
    chess.unseen("b1-a1")
    (turn,) = see(chess, first=chess.changed(chess.on("a1")))
    assert "from b1 to a1" in turn.text
    assert chess.followed


def test_a_foul_that_both_see_is_called_and_cleared(chess):
    fouled = chess.carried("b1", "a5")
    assert kinds(see(chess, fouled, fouled)) == [Kind.FOUL]
    assert kinds(see(chess)) == [Kind.CLEARED]


@pytest.mark.parametrize("other", [Table(), replace(Play("volcano").table, markings=())], ids=["nothing", "Volcano"])
def test_a_second_camera_that_is_turned_away_does_no_harm(chess, other):
    chess.unseen("b1-a1")
    assert kinds(chess.tracker.see(chess.table, mounted=True, second=other)) == [Kind.TURN]
    assert chess.followed
