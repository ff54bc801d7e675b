from random import Random

import pytest

from rules.actions import IllegalAction
from rules.games.twin_win import GAME
from rules.layout import Layout, upright
from rules.pieces import Piece, showing
from rules.state import ImpossibleLayout
from simulator.players import play_out


def board(players=2, **piles):
    state = GAME.start(GAME.setup(players))
    return state.but(piles=tuple(tuple(map(Piece.parse, piles.get(name, "").split())) for name in state.board.spaces))


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def seen(state):
    return Layout(tuple(p.holding([upright(*showing(p.pieces))] if p.pieces else []) for p in state.layout()))


def test_five_trees_of_three_colours_stand_on_the_corners_and_the_centre():
    state = GAME.start()
    trees = {name: state.at(name) for name in state.board.spaces if state.at(name)}
    assert set(trees) == {"a1", "c1", "a3", "c3", "b2"}
    assert all([p.size for p in tree] == [3, 2, 1] and len({p.colour for p in tree}) == 3 for tree in trees.values())


@pytest.mark.parametrize("shape", ["grid", "round"])
@pytest.mark.parametrize(
    ("start", "ends"),
    [("a1", "a2"), ("a3", "b3"), ("c3", "c2"), ("c1", "b1"), ("b3", "b2 c3"), ("a2", "a3 b2"), ("b2", "a2 b1 b3 c2")],
)
def test_the_arrows(shape, start, ends):
    state = board(**{start: "r1"}).but(setup=GAME.setup(2, {"board": shape}))
    assert sorted(action.end for action in state.actions() if action.verb() == "move") == ends.split()


@pytest.mark.parametrize(
    ("turn", "rule"),
    [
        ("1 move r1 a1 b1", "along an arrow"),
        ("1 move r1 a1 b2", "along an arrow"),
        ("1 move g3 a1 a2", "top piece"),
        ("1 move r1 a1 a2; 1 change-goal; 1 change-goal", "exactly two actions"),
        ("1 move r1 a1 a2; 2 move g3 a1 a2", "Player 1's turn"),
    ],
)
def test_refusals(turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(board(a1="g3 r1"), turn)


@pytest.mark.parametrize(
    "turn",
    [
        "1 move r1 a2 b2; 1 move r1 b2 a2",
        "1 move r1 a2 a3; 1 move g3 a2 a3",
        "1 change-goal; 1 move r1 a2 a3",
        "1 change-goal; 1 change-goal",
    ],
)
def test_a_turn_is_any_two_actions(turn):
    assert play(board(a2="g3 r1"), turn).turn == 2


@pytest.mark.parametrize("pile", ["g1 g2 g3", "r2 g1 g2 g3", "g1 g2 g3 r1"])
def test_a_nest_wins_whatever_is_above_or_below(pile):
    assert play(board(b2=pile), "1 show-goal green nest").outcome().winners == (1,)


@pytest.mark.parametrize("pile", ["g1 g2 r2 g3", "g3 g2 g1", "g1 r2 g3"])
def test_anything_else_is_not_that_nest(pile):
    with pytest.raises(IllegalAction, match="nothing in between"):
        play(board(b2=pile), "1 show-goal green nest")


def test_a_goal_wins_only_when_shown_and_on_anyones_turn():
    state = play(board(3, b2="r3 r2", a2="r1"), "1 move r1 a2 b2")
    assert not state.outcome()
    assert play(state, "3 show-goal red tree").outcome().winners == (3,)
    with pytest.raises(IllegalAction, match="Player 1's turn"):
        play(state, "3 change-goal")


def test_covered_pieces_are_remembered_or_worked_out():
    state = play(GAME.start(), "1 move y1 b2 a2; 1 move g1 c3 c2")
    state = play(state, "2 move r2 b2 a2")
    assert Piece.parse("y1") not in seen(state).pieces()
    assert state.rearranged(seen(state)) == state
    with pytest.raises(ImpossibleLayout, match="out of sight"):
        state.rearranged(seen(board(a1="r3")))


def test_two_spaces_are_read_as_two_moves_and_three_as_a_foul():
    state = board(a1="r1")
    assert len(state.interpret(state.layout(), board(b2="r1").layout())) == 2
    (leap,) = state.interpret(state.layout(), board(b3="r1").layout())
    assert not state.allows(leap)


@pytest.mark.parametrize(("first", "second"), [("r1", "g2"), ("g2", "r1")])
def test_a_piece_leaves_before_another_lands_where_it_stood(first, second):
    state, after = board(a1=second, a2=first), board(a2=second, a3=first)
    for move in state.interpret(state.layout(), after.layout()):
        state = state.play(move)
    assert state.piles == after.piles


def test_simulated_players_finish():
    assert play_out(GAME.start(), Random(1))[-1].verb() == "show-goal"
