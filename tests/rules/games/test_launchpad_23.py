import pytest

from rules.actions import CHANCE, IllegalAction, Resign
from rules.games.launchpad_23 import GAME
from rules.games.launchpad_23.site import GRID
from rules.mechanics.banks import heap
from rules.pieces import Piece


def parts(text):
    return heap(map(Piece.parse, text.split()))


def position(options=None, **squares):
    heaps = tuple(parts(squares.get(square, "")) for square in GRID.squares)
    return GAME.start(GAME.setup(2, options)).but(squares=heaps, fists=None)


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


def test_first_parts_stay_hidden_until_all_have_chosen():
    small, large = play(GAME.start(), "2 choose r1"), play(GAME.start(), "2 choose g3")
    assert small.view(1) == large.view(1) and small.layout(1) == large.layout(1) and small.actors() == (1,)
    shown = play(large, "1 choose g3")
    assert (shown.at("a1"), shown.at("c3"), shown.actors()) == (parts("g3"), parts("g3"), (CHANCE,))


def test_only_two_players_can_start_with_one_colour():
    refused(GAME.start(GAME.setup(3)), "1 choose r1; 2 choose r2; 3 choose r3", "Both red Trios")


def test_the_fists_open_when_the_last_player_resigns_instead():
    state = play(GAME.start(GAME.setup(3, {"pads": "c1"})), "1 choose r1; 2 choose r2").play(Resign(3))
    assert (state.at("c1"), state.at("a1"), state.actors()) == (parts("r1"), parts("r2"), (CHANCE,))


@pytest.mark.parametrize(("roll", "moves"), [("S,red", 2), ("SM,red", 3), ("S,wild", 3), ("SL,wild", 4)])
def test_the_number_of_moves(roll, moves):
    state = play(position(), f"0 roll {roll}; 1 add r1")
    there_and_back = ["1 move r1 b2 b1", "1 move r1 b1 b2"] * 3
    state = play(state, ";".join(there_and_back[:moves]))
    refused(state, there_and_back[moves], "no moves left")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1 add r2", "dice do not show"),
        ("1 add r1; 1 add r1", "Only one part"),
        ("1 move g3 b1 a1", "added to the Factory first"),
        ("1 end-turn", "added to the Factory first"),
        ("1 steal r1 c3", "only when the Bank has run out"),
        ("1 roll-again", "has run out"),
        ("1 add r1; 1 move r1 b2 a1", "never diagonally"),
        ("1 add r1; 1 move r1 c3 c2", "off another player's pad"),
        ("1 add r1; 1 total-system-failure", "empty already"),
        ("1 add r1; 1 launch", "exactly five parts"),
    ],
)
def test_refusals(text, rule):
    refused(position(c3="r1", b1="g3"), f"0 roll S,red; {text}", rule)


def test_any_part_of_a_tower_may_go_onto_a_rivals_pad_and_moves_may_be_left():
    state = play(position(c2="g3 y1"), "0 roll S,red; 1 add r1; 1 move g3 c2 c3; 1 end-turn")
    assert (state.at("c3"), state.at("c2"), state.turn) == (parts("g3"), parts("y1"), 2)
    assert play(state, "0 roll S,red; 2 add r1; 2 move g3 c3 b3").at("b3") == parts("g3")


def test_a_shortage_offers_the_other_size_a_theft_or_one_more_roll():
    state = play(position(c3="r1", b2="r1"), "0 roll SM,red")
    choices = {"1 add r2", "1 steal r1 c3", "1 steal r1 b2", "1 steal-in-place", "1 roll-again"}
    assert set(map(str, state.actions())) == choices
    assert play(state, "1 steal r1 c3").at("b2") == parts("r1 r1")
    refused(state, "1 add r1", "Bank has no red Small")
    again = play(state, "1 roll-again; 0 roll S,red")
    refused(again, "1 roll-again", "abide")
    assert play(again, "1 steal r1 c3").moves == 2


def test_the_atom_may_name_a_colour_that_has_run_out():
    turn = "0 roll S,wild; 1 steal r1 c3"
    assert play(position(c3="r1 r1"), turn).moves == 3
    refused(position({"atom-shortage": False}, c3="r1 r1"), turn, "run out")


def test_total_system_failure_costs_a_move_and_clears_only_ones_own_pad():
    state = play(position(a1="g1 y2", c3="g3"), "0 roll S,red; 1 add r1; 1 total-system-failure")
    assert (state.at("a1"), state.at("c3"), state.moves, len(state.bank)) == ((), parts("g3"), 1, 28)


@pytest.mark.parametrize(
    ("pad", "flies"),
    [("r2 y2 g2 c2 p2", True), ("r2 y2 g2 c2 p2 r1", False), ("r2 y2 g2 c2 p1", False), ("r2 r2 g2 c2 p2", False)],
)
def test_a_rocket_is_five_colours_of_one_size(pad, flies):
    assert position(a1=pad).ready == [1] * flies


def test_a_rocket_finished_by_a_rival_wins_once_it_is_launched():
    state = play(position(c3="r2 y2 g2 c2", c2="p2"), "0 roll S,red; 1 add r1; 1 move p2 c2 c3")
    assert state.outcome() is None
    refused(state, "1 move r1 b2 b3", "waits for its launch")
    assert play(state, "2 launch").outcome().winners == (2,)


@pytest.mark.parametrize(
    "turn",
    [
        "0 roll SM,wild; 1 add y1; 1 move y1 b2 b3; 1 move y1 a2 a1",
        "0 roll SM,wild; 1 steal r1 c3; 1 move r1 b2 a2; 1 move r1 a2 a1",
        "0 roll SM,wild; 1 add p2; 1 move y1 a2 a1; 1 total-system-failure; 1 move r1 b1 a1",
    ],
)
def test_a_turn_is_worked_out_from_where_the_parts_ended(turn):
    start = position(a1="g3", a2="y1", b1="r1", c3="r1")
    state, after = play(start, turn.partition(";")[0]), play(start, turn)
    assert play(state, ";".join(map(str, state.interpret(state.layout(), after.layout())))) == after
