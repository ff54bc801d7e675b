from random import Random

import pytest

from rules.actions import IllegalAction
from rules.games.intersect import GAME
from rules.mechanics.banks import heap
from rules.pieces import Colour, Piece
from rules.stand_ins import dressed
from rules.state import ImpossibleLayout
from simulator.players import play_out


def pieces(text):
    return tuple(map(Piece.parse, text.split()))


def table(won="", lost="", turn=1, hands=((1, 2, 3, 4),) * 2, **piles):
    state = GAME.start().but(won=heap(pieces(won)), lost=heap(pieces(lost)), turn=turn, hands=hands)
    for square, pile in piles.items():
        state = state.with_pile(square, pieces(pile))
    return state


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def squares(state):
    return "".join(sorted({action.square for action in state.actions()}))


def test_each_player_works_through_their_own_columns():
    state, due = GAME.start(), []
    for _ in range(10):
        due.append(squares(state))
        state = state.play(max(state.actions(), key=lambda put: (not state.at(put.square), put.size)))
    assert due[::2] == ["a1a2a3a4", "b1b2b3b4", "c1c2c3c4", "d1d2d3d4", "a1a2a3a4"]
    assert due[1::2] == ["a1b1c1d1", "a2b2c2d2", "a3b3c3d3", "a4b4c4d4", "a1b1c1d1"]
    assert squares(GAME.start(GAME.setup(2, {"second-seat": "left"}, first=2))) == "a4b4c4d4"


def test_a_piece_goes_on_its_own_size_or_larger_of_either_colour():
    assert play(table(a1="b2"), "1 put 2 a1").at("a1") == pieces("b2 r2")
    assert play(table(a1="b2"), "1 put 1 a1").at("a1") == pieces("b2 r1")


@pytest.mark.parametrize(
    ("state", "turn", "rule"),
    [
        (table(a1="b2"), "1 put 3 a1", "smaller one"),
        (table(), "1 put 3 b1", "column 1"),
        (table(d4="r3 r3 r3 r3 r3"), "1 put 3 b1", "no Large left"),
        (table(), "1 pass 1", "only if no piece"),
        (table(), "1 choose 1", "every piece has been placed"),
        (table(a1="b2"), "1 take a1", "columns cross"),
        (table(turn=0), "1 put 1 a1", "stage is over"),
        (table(turn=0), "1 choose 1; 2 choose 1; 1 choose 1", "not in your hand"),
        (table(turn=0), "1 discard 1", "only when you win"),
        (table(turn=0, a1="r1"), "1 choose 1; 2 choose 1; 1 choose 2", "First take"),
        (table(turn=0, a1="r1"), "1 choose 1; 2 choose 1; 2 take a1", "Wait for Red"),
    ],
)
def test_refusals(state, turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, turn)


def test_a_forced_pass_costs_a_piece_and_the_column():
    state = table(b1="r1 r1", b2="r1", b3="r1", b4="r1")
    assert [str(action) for action in state.actions()] == ["1 pass 2", "1 pass 3"]
    after = play(state, "1 pass 3")
    assert (after.lost, after.turn, after.column_due(1)) == (pieces("r3"), 2, 3)


def test_a_choice_is_hidden_until_both_are_in():
    one, other = (play(table(turn=0), f"1 choose {card}") for card in (1, 2))
    assert one.view(2) == other.view(2) and one.layout() == other.layout()
    assert one.view(1) != other.view(1)


def test_the_owner_takes_the_top_piece_and_discards():
    state = play(table(turn=0, c2="r3 b1"), "1 choose 3; 2 choose 2; 2 take c2; 2 discard 4")
    assert (state.at("c2"), state.won, state.hands) == (pieces("r3"), pieces("b1"), ((1, 2, 4), (1, 3)))


def test_an_empty_square_costs_no_discard():
    state = play(table(turn=0), "1 choose 3; 2 choose 2")
    assert (state.hands, state.actors()) == (((1, 2, 4), (1, 3, 4)), (1, 2))


def test_winning_with_the_last_card_picks_up_four_and_discards_one():
    state = play(table(turn=0, hands=((1,), (1, 2, 3)), a1="r1"), "1 choose 1; 2 choose 1; 1 take a1; 1 discard 3")
    assert state.hands == ((1, 2, 4), (2, 3))


def test_winning_with_two_cards_discards_the_other_and_refills():
    state = play(table(turn=0, hands=((1, 4), (1, 2)), a1="r1"), "1 choose 1; 2 choose 1; 1 take a1")
    assert (state.hands, state.actors()) == (((1, 2, 3, 4), (2,)), (1, 2))


def test_three_of_each_size_win():
    assert table(won="r3 " * 4 + "r2 " * 3 + "r1 " * 3).outcome().winners == (1,)
    assert not table(won="r3 " * 5 + "r2 " * 5 + "r1 " * 2).outcome()


def test_a_draw_when_neither_can_win():
    assert not table(lost="r3 r3 r3 b2 b2").outcome()
    assert table(lost="r3 r3 r3 b2 b2 b2").outcome().winners == ()


def test_two_colours_a_side_fit_one_box():
    sides = {Colour.RED: (Colour.RED, Colour.ORANGE), Colour.BLUE: (Colour.BLUE, Colour.CYAN)}
    setup = GAME.setup(2, stand_ins=sides)
    assert max(dressed(GAME.start(setup).layout(), setup).pieces().values()) == 3


def test_a_larger_piece_on_a_smaller_is_no_position():
    with pytest.raises(ImpossibleLayout, match="smaller one"):
        GAME.start().rearranged(table(a1="r1 b2").layout())


def test_simulated_players_finish():
    assert play_out(GAME.start(), Random(1))[-1].verb() == "take"
