from random import Random

import pytest

from rules.actions import DoubtfulAction, IllegalAction
from rules.games.pyramid_sham_bo import GAME
from rules.pieces import Piece, pips
from simulator.players import play_out


def purse(text):
    return frozenset(map(Piece.parse, text.split()))


def holding(*purses):
    """Seats are red, blue, yellow, green and purple."""
    return GAME.start(GAME.setup(len(purses))).but(purses=tuple(map(purse, purses)))


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def listed(state):
    return sorted(map(str, state.actions()))


THREE = GAME.start(GAME.setup(3))
RED_WINS = "1 challenge blue; 1 result red;"


@pytest.mark.parametrize(("ties", "fee"), [(0, 1), (1, 2), (2, 3)])
def test_ties_raise_the_fee_and_the_showdown_doubles_it(ties, fee):
    state = play(THREE, "1 challenge blue;" + "1 tie;" * ties + "1 result red")
    assert {pips(pay.pieces) for pay in state.actions()} == {fee}
    state = play(GAME.start(), "1 tie;" * ties + "1 result red")
    assert {pips(pay.pieces) for pay in state.actions()} == {2 * fee}


@pytest.mark.parametrize(("strong", "weak"), [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")])
def test_throws_on_phones(strong, weak):
    assert play(GAME.start(), f"1 throw {strong}; 2 throw {weak}").winner == 1
    assert play(GAME.start(), f"1 throw {weak}; 2 throw {strong}").winner == 2
    assert play(GAME.start(), f"1 throw {weak}; 2 throw {weak}").ties == 1
    assert play(GAME.start(), f"1 throw {weak}").view(2) == play(GAME.start(), f"1 throw {strong}").view(2)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1 challenge red", "someone who is still in"),
        ("1 throw rock", "Choose an opponent"),
        ("1 challenge blue; 1 challenge yellow", "one challenge"),
        ("1 challenge blue; 3 throw rock", "Wait for Red and Blue to throw"),
        ("1 challenge blue; 1 result yellow", "Only the two"),
        (RED_WINS + "1 pay blue b2 -", "come to 1 pip"),
        (RED_WINS + "1 pay blue b2 r1", "without change when you can"),
        (RED_WINS + "1 pay blue y1 -", "pieces that you hold"),
        (RED_WINS + "1 pay yellow y1 -", "only to pay"),
        (RED_WINS + "2 pay blue b1 -", "Red's turn"),
        (RED_WINS + "1 make-change blue yellow b3 y1,y2", "cannot be exact without it"),
    ],
)
def test_refusals(text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(THREE, text)


def test_the_active_player_chooses_the_pieces_even_after_losing():
    state = play(holding("r1 y1 r3", "b1", "y2"), "1 challenge blue; 2 result blue")
    assert listed(state) == ["1 pay red r1 -", "1 pay red y1 -"]
    assert play(state, "1 pay red y1 -").turn == 2


def test_the_winner_makes_change_if_they_can():
    assert listed(play(holding("r1 r2", "b3", "y1 y2"), RED_WINS)) == ["1 pay blue b3 r2"]


def test_otherwise_a_third_player_must():
    state = play(holding("r3", "b3", "y1 y2"), RED_WINS)
    with pytest.raises(IllegalAction, match="another player must"):
        play(state, "1 pay blue b3 -")
    assert play(state, "1 make-change blue yellow b3 y1,y2; 1 pay blue y1 -").scores() == {1: 4, 2: 2, 3: 3}


def test_with_no_change_anywhere_the_least_over_is_paid():
    assert listed(play(holding("r2", "b2 y2", "y3"), RED_WINS)) == ["1 pay blue b2 -", "1 pay blue y2 -"]


def test_a_knock_out_removes_the_colour_and_earns_a_pip_from_everyone():
    state = play(holding("r1 r2 b3", "g1", "y1 y2 b2", "g2 g3"), "1 challenge blue; 1 tie; 1 result red")
    state = play(state, "1 pay blue g1 -")
    assert (state.out, state.scores(), state.debtors) == ({2}, {1: 4, 2: 0, 3: 3, 4: 5}, (3, 4))
    state = play(state, "1 pay green g2 r1; 1 pay yellow y1 -")
    assert (state.scores(), state.turn) == ({1: 6, 2: 0, 3: 2, 4: 4}, 3)


def test_cascading_knock_outs_pay_no_further_bonus():
    state = play(holding("r3 y3", "b1", "b2", "g1", "p1 p2 g3"), RED_WINS + "1 pay blue b1 -")
    assert (state.out, state.debtors) == ({2, 3}, (4, 5))
    state = play(state, "1 pay green g1 -; 1 pay purple p1 -")
    assert (state.playing(), state.debtors, state.purse(1), state.turn) == ([1, 5], (), purse("r3 p1"), 5)


def test_when_the_challenger_is_knocked_out_the_winner_decides_and_the_order_holds():
    state = play(holding("r1", "b1 b2", "y1 y2", "g1 g2"), "1 challenge green; 1 result green; 1 pay red r1 -")
    assert state.actors() == (4,)
    assert play(state, "4 pay blue b1 -; 4 pay yellow y1 -").turn == 2


def test_the_last_player_left_wins_even_with_nothing():
    assert play(holding("r1", "b2"), "1 result red; 1 pay blue b2 -").outcome().winners == (1,)
    assert play(holding("b1", "b2"), "1 result red; 1 pay blue b2 -").outcome().winners == (1,)


def test_a_payment_is_read_from_the_table_and_one_with_no_challenge_is_a_question():
    state = play(holding("r1 r2", "b3", "y1 y2"), RED_WINS)
    (pay,) = state.actions()
    assert state.interpret(state.layout(), state.play(pay).layout()) == [pay]
    (early,) = THREE.interpret(THREE.layout(), play(THREE, RED_WINS + "1 pay blue b1 -").layout())
    with pytest.raises(DoubtfulAction):
        THREE.play(early)


@pytest.mark.parametrize("seed", range(6))
def test_the_last_payment_is_worked_out_though_its_payers_pieces_have_left(seed):
    state = GAME.start()
    *earlier, pay = play_out(state, Random(seed))
    for action in earlier:
        state = state.play(action)
    (found,) = state.interpret(state.layout(), state.play(pay).layout())
    assert state.play(found).outcome() == state.play(pay).outcome() is not None


def test_a_resignation_takes_the_colour_away_and_voids_the_challenge():
    state = play(GAME.start(GAME.setup(4)), "1 challenge blue; 2 resign")
    assert listed(state) == ["1 challenge green", "1 challenge yellow"]


def test_simulated_players_finish():
    assert play_out(GAME.start(GAME.setup(5)), Random(1))[-1].verb() == "pay"
