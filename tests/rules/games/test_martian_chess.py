import json

import pytest

from rules.actions import IllegalAction, Resign, Unreadable
from rules.games.martian_chess import GAME, CallClock, MartianChess, Move, Pass


def position(text, to_move=1, players=2, **options):
    return MartianChess.from_position(GAME.setup(players, options), text, to_move)


def play(state, *turns):
    for turn in turns:
        for action in state.read_turn(turn):
            state = state.play(action)
    return state


def count(state, depth):
    actions = state.actions()
    return len(actions) if depth == 1 else sum(count(state.play(action), depth - 1) for action in actions)


def test_the_openings():
    assert GAME.start().position() == "332./321./211./..../..../.112/.123/.233"
    four = "332..233/321..123/211..112/......../......../211..112/321..123/332..233"
    assert GAME.start(GAME.setup(4)).position() == four


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "sequences"), [(1, 10), (2, 104), (3, 1328), (4, 17428), (5, 268295)])
def test_counts_agree_with_two_other_engines(depth, sequences):
    assert count(GAME.start(), depth) == sequences


@pytest.mark.slow
def test_the_outside_playouts(shared):
    lines = (shared / "records/martian-chess-playouts.jsonl").read_text().splitlines()
    assert len(lines) == 200
    for playout in map(json.loads, lines):
        state = GAME.start()
        for ply, (turn, peer) in enumerate(zip(playout["moves"], playout["legal_counts_peer"], strict=True), start=1):
            assert len(state.actions()) == peer - (ply in playout["capture_undo_plies"])
            assert state.write_turn(state.read_turn(turn)) == turn
            state = play(state, turn)
        assert state.position() == playout["final_position"]
        assert list(state.scores().values()) == playout["scores"]
        if playout["ending"] == "zone_empty":
            assert state.outcome().winners == (playout["winner"],)
        else:
            assert state.outcome() is None


@pytest.mark.parametrize(
    ("turn", "rule"),
    [
        ("b3-b4", "A Pawn moves one square diagonally"),
        ("d3-d6", "A Drone moves one or two squares"),  # peer bug b10
        ("d3-c4", "A Drone moves one or two squares"),
        ("d2-c4", "A Queen moves in a straight line"),
        ("d2-d4", "cannot jump"),
        ("c6-d5", "only the pieces in your own zone"),
        ("a1-a2", "no piece on a1"),
        ("d2-d3", "cannot capture a piece in your own zone"),
        ("c2-c3", "make a Queen only when you have none"),
        ("b2-c3", "make a Drone only when you have none"),
        ("d3-h3", "from square to square"),
    ],
)
def test_refusals_name_the_rule(turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(GAME.start(), turn)


@pytest.mark.parametrize("fifth_rank", ["....", "...1"], ids=["peer bug b11", "peer bug b12"])
def test_no_undos_whether_or_not_the_piece_captured(fifth_rank):
    state = play(position(f"3.../..../..../{fifth_rank}/..../...2/..../1..."), "d3-d5")
    assert Move(2, "d5", "d3") not in state.actions()
    with pytest.raises(IllegalAction, match="No undos"):
        play(state, "d5-d3")
    play(state, "d5-d4")
    play(state, "a8-a7", "a1-b2", "d5-d3")


def test_four_players_go_clockwise_and_may_undo():
    state = play(GAME.start(GAME.setup(4)), "a3-a5", "a5-a3", "h6-h5", "h3-h4")
    assert state.turn == 1
    assert play(state.play(Resign(2)), "a3-a4").turn == 3


@pytest.mark.parametrize(
    ("first_ranks", "turn", "after"),
    [("1.../2...", "a1+a2", "3.../...."), (".2../1...", "a1+b2", ".3../...."), (".1../1..3", "a1+b2", ".2../...3")],
)
def test_field_promotions(first_ranks, turn, after):
    state = play(position(f"3.../..../..../..../..../..../{first_ranks}"), turn)
    assert state.position().endswith(after)
    assert state.scores() == {1: 0, 2: 0}


def test_moving_your_last_piece_across_ends_the_game_and_wins_a_tie():
    state = play(position("3.../..../..../..../1.../..../..../...."), "a4-b5")
    assert state.outcome().winners == (1,)
    assert play(state.but(captures=((), (1,)))).outcome().winners == (2,)


def test_taking_the_last_piece_does_not_end_the_game():
    state = play(position("..../..../..../.3../1.../..../..../1..."), "a4xb5")
    assert state.outcome() is None
    assert state.scores() == {1: 3, 2: 0}


def test_with_four_a_tie_goes_to_the_mover_only_among_the_leaders():
    state = position("3......3/......../......../......../1......./......../......../.......3", players=4)
    assert play(state.but(captures=((), (2,), (2,), ())), "a4-b5").outcome().winners == (2, 3)
    assert play(state.but(captures=((2,), (2,), (), ())), "a4-b5").outcome().winners == (1,)


def test_the_clock_runs_seven_moves_and_a_capture_restarts_it():
    start = position("3..3/..../..../..../..../..../..../3..1", deadlock=7)
    six = play(start, "clock; a1-a2", "a8-a7", "a2-a1", "a7-a8", "a1-a2", "a8-a7")
    assert six.outcome() is None
    assert play(six, "a2-a1").outcome().winners == ()
    assert play(six, "a2xa7").clock == 7
    assert not six.allows(CallClock(1))
    assert not GAME.start().allows(CallClock(1))


def test_a_player_passes_only_when_no_piece_can_move():
    assert not GAME.start().allows(Pass(1))
    stuck = position("3.../..../..../..../..../..../..../1...").but(crossing=("b2", "a1"))
    assert stuck.actions() == [Pass(1)]


@pytest.mark.parametrize("text", ["", "332./321.", "4.../" * 7 + "....", "3333/" * 7 + "3333"])
def test_bad_positions_are_unreadable(text):
    with pytest.raises(Unreadable):
        position(text)
