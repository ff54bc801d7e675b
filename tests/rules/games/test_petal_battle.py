import pytest

from rules.actions import IllegalAction
from rules.games.petal_battle import GAME
from rules.games.petal_battle.actions import Bump, Move, Pass
from rules.games.petal_battle.daisy import PETALS
from rules.pieces import Piece


def play(state, *actions):
    for action in actions:
        state = state.play(state.parse_action(action))
    return state


def daisy(petals):
    """Red is to move, with two actions."""
    state = play(GAME.start(), "1 order 2 1 3", "2 order 3 2 1")
    return state.put(
        {at: None if code == "-" else Piece.parse(code) for at, code in zip(PETALS, pad(petals), strict=True)}
    )


def pad(petals):
    return (petals.split() + ["-"] * 10)[:10]


def petals(state):
    return " ".join(piece.code if (piece := state.at(at)) else "-" for at in PETALS).rstrip("- ")


def test_the_set_up():
    assert petals(GAME.start()) == "b3 - - - - r3" and GAME.stock(GAME.setup()).total() == 24


@pytest.mark.parametrize(
    ("first", "second", "leader"),
    [
        ("1 order 2 1 3", "2 order 1 3 2", 2),
        ("2 order 2 3 1", "1 order 2 1 3", 1),
        ("1 order 3 1 2", "2 order 3 1 2", 1),
        ("2 order 3 1 2", "1 order 3 1 2", 2),
    ],
)
def test_who_goes_next(first, second, leader):
    assert play(GAME.start(), first, second).turn == leader


def test_a_stack_is_secret_until_both_are_ready():
    one, other = (play(GAME.start(), order) for order in ("1 order 1 2 3", "1 order 3 2 1"))
    assert one.view(2) == other.view(2) and one.view(1) != other.view(1)
    with pytest.raises(IllegalAction, match="one piece of each size"):
        play(one, "2 order 1 1 3")
    with pytest.raises(IllegalAction, match="sequencing stack"):
        play(one, "2 move P0 P1")


def test_the_stacks_give_the_actions_of_three_rounds():
    state, movers = play(GAME.start(), "1 order 2 1 3", "2 order 3 2 1"), ""
    while state.turn:
        movers += str(state.turn)
        state = state.play(next(action for action in state.actions() if type(action) is Move))
    assert movers == "112221221112" and state.actors() == (1, 2)


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        ("r3 - b3", "spawn P1", "r3 r1 b3"),
        ("r1 - b3", "grow P0", "r2 - b3"),
        ("r1 - b3", "move P0 P9", "- - b3 - - - - - - r1"),
        ("r1 - b3", "move P0 P5", "- - b3 - - r1"),
        ("r2 b2", "bump P0 P1 P2", "- r2 b2"),
        ("r2 r1 - b1", "bump P0 P1 P2", "- r2 r1 b1"),
        ("r2 - - - - b1", "bump P0 P5 P4", "- - - - b1 r2"),
        ("r2 - - - - b1", "bump P0 P5 P6", "- - - - - r2 b1"),
        ("r3 b2 b3", "squish P0 P1", "- r3 b3"),
        ("r2 b2 b3", "squish P0 P1", "r2 b1 b3"),
        ("r2 b2 b1 b1 - b1", "squish P0 P1", "- r2 b1 b1 - b1"),
        ("r3 b3 b2 b2 - b2", "squish P0 P1", "r3 b1 b2 b2 - b2"),
        ("r1 b1 b3", "squish P0 P1", "- r1 b3"),
        ("r3 - - - b1 b2 b1", "squish P0 P5", "- - - - b1 r3 b1"),
    ],
)
def test_the_actions(before, action, after):
    state = daisy(before)
    result = play(state, f"1 {action}")
    assert petals(result) == after
    assert list(map(str, state.interpret(state.layout(), result.layout()))) == [f"1 {action}"]


@pytest.mark.parametrize(
    ("before", "action", "rule"),
    [
        ("r2 - b3", "spawn P1", "next to one of your Larges"),
        ("r3 b1", "spawn P1", "empty petal"),
        ("r3 - b3 r1 r1 r1", "spawn P1", "All of your Smalls"),
        ("r1 r2 r2 r2 b3", "grow P0", "All of your Mediums"),
        ("r3 b3", "grow P0", "cannot grow"),
        ("r3 b1", "grow P1", "your own pieces"),
        ("r3 b1", "move P0 P2", "Slides to the next petal"),
        ("r3 b1", "move P0 P1", "must be Bumped"),
        ("r1 b2", "bump P0 P1 P2", "larger"),
        ("r1 b2 b2", "squish P0 P1", "larger"),
        ("r3 b1", "bump P0 P1 P0", "empty petal beside it"),
        ("r3 b1", "bump P0 P1 P6", "empty petal beside it"),
        ("r3 b1 b1", "bump P0 P1 P3", "empty petal beside it"),
        ("r3 b1", "squish P0 P1", "Bumped, not Squished"),
        ("r3 r1 b1", "squish P0 P1", "your own"),
        ("r3 b1", "pass", "all of your actions"),
    ],
)
def test_refusals(before, action, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(daisy(before), f"1 {action}")


def test_a_player_with_no_action_passes():
    assert daisy("r2 r3 r3 r2 b3 r2 r3 r1 b3 b3").actions() == [Pass(1)]


def test_five_in_a_row_wins_anywhere_round_the_ring_and_in_mid_turn():
    state = daisy("r2 r3 - - b3 - - - r2 r1")
    assert play(state, "1 spawn P2").outcome().winners == (1,)
    assert not play(state, "1 move P1 P2", "1 spawn P3").outcome()


def test_bumping_an_enemy_into_a_row_of_five_loses():
    assert play(daisy("r3 b1 - b1 b1 b2 b2"), "1 bump P0 P1 P2").outcome().winners == (2,)


def test_the_last_piece_squished():
    assert "no pieces left" in play(daisy("r3 b1 r1"), "1 squish P0 P1").outcome().why


def test_a_foul_is_taken_for_what_it_looks_like():
    state = daisy("r1 b3")
    assert state.interpret(state.layout(), daisy("- r1 b3").layout()) == [Bump(1, "P0", "P1", "P2")]
