import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games.pharaoh import GAME, Move
from rules.options import BadSetup
from rules.pieces import Piece


def position(roll="1,6", players=2, options=None, **pieces):
    standing = frozenset((square, Piece.parse(code)) for square, code in pieces.items())
    return play(GAME.start(GAME.setup(players, options)).but(standing=standing), f"0 roll {roll}")


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def test_the_higher_die_counts_and_no_point_need_be_used():
    state = position("2,5")
    assert state.points == 5
    assert play(state, "1 end-turn").turn == 2


def test_only_unused_doubles_are_rolled_again():
    again = "1 roll-again; 0 roll 2,2; 1 roll-again"
    assert play(position("1,1"), again).actors() == (CHANCE,)
    for state, text, rule in (
        (position("1,2"), "1 roll-again", "Only doubles"),
        (position("2,2"), "1 enter 1 a1; 1 roll-again", "stands"),
        (position("1,1", options={"doubles-again": False}), again, "only once"),
    ):
        with pytest.raises(IllegalAction, match=rule):
            play(state, text)


@pytest.mark.parametrize(
    "moves", ["1 move e1 e2", "1 move c1 c2; 1 move a1 a2", "1 move a1 a2; 1 move a2 a3; 1 move a3 a4"]
)
def test_three_ways_to_split_three_points(moves):
    state = play(position("1,3", a1="r1", c1="r2", e1="r3"), moves)
    assert [str(action) for action in state.actions()] == ["1 end-turn"]


@pytest.mark.parametrize(("piece", "cost"), [("r1", 2), ("r2", 4), ("r3", 6)])
def test_a_diagonal_costs_double_and_may_pass_between_pieces(piece, cost):
    assert play(position(a1=piece, a2="b3", b1="b2"), "1 move a1 b2").spent == cost


@pytest.mark.parametrize("victim", ["b1", "b2"])
def test_a_barged_piece_goes_back_and_may_enter_again(victim):
    state = play(position(c2="r2", c3=victim), "1 move c2 c3")
    assert Piece.parse(victim) in state.layout()["supply-2"].pieces
    assert play(state, f"1 end-turn; 0 roll 1,2; 2 enter {victim[1]} e5").board["e5"].code == victim


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1 move c2 c3", "own size or smaller"),
        ("1 move b2 c2", "your own pieces"),
        ("1 move b2 d2", "never jump"),
        ("1 move c3 c4", "only your own"),
        ("1 move b2 b0", "only when it is barged"),
        ("1 move c2 d3", "diagonal step costs 4 points, and you have 3"),
        ("1 enter 3 a2", "your own edge"),
        ("1 enter 1 a1", "already on the board"),
    ],
)
def test_refusals(text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(position("1,3", b2="r1", c2="r2", c3="b3"), text)


def test_entering_costs_a_step_and_may_barge_on_a_corner():
    state = play(position(a1="b2"), "1 enter 3 a1")
    assert (state.spent, state.board["a1"].code) == (3, "r3")
    for options, rule in (({"blocked-corners": True}, "blocked"), ({"barge-on-entry": False}, "empty square")):
        with pytest.raises(IllegalAction, match=rule):
            play(position(a1="b2", options=options), "1 enter 3 a1")


@pytest.mark.parametrize(("line", "fewest"), [("b3 c3 d3", 2), ("c2 c3 c4", 3), ("b2 c3 d4", 4), ("b4 c3 d2", 4)])
def test_goal_lines_grow_with_the_players(line, fewest):
    standing = frozenset(zip(line.split(), map(Piece.parse, ("b2", "b3", "b1")), strict=True))
    for players in (2, 3, 4):
        outcome = GAME.start(GAME.setup(players)).but(standing=standing).outcome()
        assert (outcome and outcome.winners) == ((2,) if players >= fewest else None)


def test_three_players_choose_their_edges_and_two_sit_opposite():
    state = GAME.start(GAME.setup(3, {"edges": "near far right"}))
    assert [state.edge(seat) for seat in (1, 2, 3)] == ["near", "far", "right"]
    for players, edges in ((2, "near left"), (3, "near near"), (3, "up")):
        with pytest.raises(BadSetup):
            GAME.setup(players, {"edges": edges})


def test_a_whole_turn_is_traced_through_a_barge_on_the_way():
    state = position(b4="b1", a2="r1")
    after = play(state, "1 move a2 a3; 1 move a3 a4; 1 move a4 b4; 1 move b4 c4; 1 enter 2 c1")
    traced = play(state, "; ".join(map(str, state.interpret(state.layout(), after.layout()))))
    assert traced == after


def test_going_too_far_is_traced_so_that_the_points_are_the_foul():
    state = position("1,6", c1="r3")
    steps = state.interpret(state.layout(), position(c4="r3").layout())
    assert steps == [Move(1, "c1", "c2"), Move(1, "c2", "c3"), Move(1, "c3", "c4")]
