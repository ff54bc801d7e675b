"""Two cameras' views of one moment."""

from dataclasses import replace

import pytest

from referee.tracking import Kind, Tracker
from rules import registry
from rules.table import Table
from simulator.misreading import seen_from
from tests.referee.matches.tables import played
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


def test_where_a_piece_went_is_read_by_the_camera_that_can_see_it(chess):
    alone = Tracker.of(chess.tracker.match)
    alone.see(chess.table, mounted=True)
    chess.unseen("b1-a1")
    hidden = chess.changed(chess.on("a1"))
    assert Kind.TURN not in kinds(alone.see(hidden, mounted=True))
    (turn,) = see(chess, first=hidden)
    assert "from b1 to a1" in turn.text
    assert chess.followed


def test_a_second_camera_cannot_tell_whose_side_is_whose():
    game = registry.find("hijinks")
    tracker, opening = Tracker(game, game.setup()), game.start()
    for state in (opening, played(opening, "0 roll S", "1 move a2 a1 1")):
        table = state.layout().tidy()
        tracker.see(table, mounted=True, second=seen_from(table, 110))
    assert tracker.pending.text.startswith("Where does Player 1 sit")


def test_a_foul_that_only_one_camera_sees_is_not_called(chess):
    fouled = chess.carried("b1", "a5")
    assert Kind.FOUL not in kinds(see(chess, first=fouled))


def test_a_foul_that_both_see_is_called_and_cleared(chess):
    fouled = chess.carried("b1", "a5")
    assert kinds(see(chess, fouled, fouled)) == [Kind.FOUL]
    assert kinds(see(chess)) == [Kind.CLEARED]


@pytest.mark.parametrize("other", [Table(), replace(Play("volcano").table, markings=())], ids=["nothing", "Volcano"])
def test_a_second_camera_that_is_turned_away_does_no_harm(chess, other):
    chess.unseen("b1-a1")
    assert kinds(chess.tracker.see(chess.table, mounted=True, second=other)) == [Kind.TURN]
    assert chess.followed
