import itertools

import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games.petri_dish import GAME
from rules.mechanics.lightning import describe
from rules.mechanics.wheel import WEDGES
from rules.pieces import Piece


def position(roll="wild,wild,wild", players=2, options=None, **germs):
    germs = frozenset((space, Piece.parse(code)) for space, code in ({"A7": "b3"} | germs).items() if code)
    return play(GAME.start(GAME.setup(players, options)).but(germs=germs), f"0 roll {roll}")


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


def codes(state):
    return {space: piece.code for space, piece in state.dish.items() if space != "A7"}


@pytest.mark.parametrize("players", range(2, 11))
def test_everyone_fills_a_wedge(players):
    state = GAME.start(GAME.setup(players))
    for seat in state.setup.seats:
        assert state.colony(seat) in map(sorted, WEDGES)
        assert sorted(state.dish[space].size for space in state.colony(seat)) == [1, 1, 2, 3]


def test_the_opening_can_be_changed():
    state = GAME.start(GAME.setup(2, {"wedges": "1 2", "wedge": "LSMS"}))
    assert (state.dish["I1"].code, state.dish["A2"].code) == ("r3", "b2")


@pytest.mark.parametrize(
    ("germs", "action", "result"),
    [
        ({"M0": "r3"}, "divide M0 A0", {"M0": "r2", "A0": "r2"}),
        ({"I0": "r2"}, "divide I0 I5", {"I0": "r1", "I5": "r1"}),
        ({"M0": "r1"}, "grow M0", {"M0": "r2"}),
        ({"M0": "r3"}, "spawn B0", {"M0": "r3", "B0": "r1"}),
        ({"I0": "r1", "I5": "b3"}, "infect I5", {"I0": "r1", "I5": "r3"}),
        ({"A0": "r1", "M0": "r2", "I0": "r3"}, "move M0 I1", {"A0": "r1", "I1": "r2", "I0": "r3"}),
        ({"M0": "r1", "M5": "b3"}, "zap M5", {"M0": "r1", "M5": "b2"}),
        ({"M0": "r1", "M5": "r1"}, "zap M5", {"M0": "r1"}),
    ],
)
def test_each_action(germs, action, result):
    assert codes(play(position(**germs), f"1 {action}")) == result


@pytest.mark.parametrize(
    ("germs", "action", "rule"),
    [
        ({"M0": "r1"}, "divide M0 A0", "Small cannot Divide"),
        ({"M0": "r3"}, "divide M0 I1", "empty space next to"),
        ({"M0": "r2", "M1": "r1", "M2": "r1"}, "divide M0 A0", "two red Smalls"),
        ({"M0": "r3"}, "grow M0", "no bigger"),
        ({"M0": "r1", "M1": "r2", "M2": "r2", "M3": "r2"}, "grow M0", "a red Medium from the supply"),
        ({"M0": "r1", "M1": "b1"}, "grow M1", "only your own"),
        ({"M0": "r2"}, "spawn A0", "beside one of your Larges"),
        ({"I0": "r1", "I4": "b1"}, "infect I4", "touching"),
        ({"I0": "r1", "I1": "b1", "M2": "r1", "M3": "r1"}, "infect I1", "a red Small from the supply"),
        ({"A0": "r1", "I0": "r1"}, "move A0 I1", "touches it or its group"),
        ({"M0": "r1", "M1": "b2", "M2": "b2", "M3": "b2"}, "zap A7", "a blue Medium from the supply"),
    ],
)
def test_refusals(germs, action, rule):
    refused(position(**germs), f"1 {action}", rule)


def test_duplicates_become_wild_and_triples_earn_a_bonus():
    assert describe(position("grow,grow,zap", M0="r1").left) == "Grow, Wild and Zap"
    assert describe(position("grow,grow,grow", M0="r1").left) == "Grow, Wild, Wild and Wild"


def test_each_die_is_used_once_and_none_may_be_passed():
    state = play(position("grow,move,zap", M0="r1"), "1 grow M0")
    refused(state, "1 grow M0", "no die for a Grow")
    refused(state, "0 roll grow,move,zap", "no passing")
    after = play(state, "1 zap A7; 1 move M0 I0")
    assert (after.turn, after.actors()) == (2, (CHANCE,))


def test_an_impossible_infect_is_wild_only_until_a_move_makes_it_possible():
    state = position("infect,move,zap", M0="r1", I1="b1")
    assert "Infect is Wild for now." in state.layout().notes
    assert codes(play(state, "1 grow M0"))["M0"] == "r2"
    refused(state, "1 move M0 I0; 1 zap A7; 1 grow I0", "no die for a Grow")


def test_zap_always_has_an_enemy_to_hit_and_so_is_never_wild():
    for counts in list(itertools.product(range(4), repeat=3))[1:-1]:
        blue = [f"b{size}" for size, count in enumerate(counts, start=1) for _ in range(count)]
        state = position("grow,move,zap", A7=None, A0="r1", **{f"I{n}": code for n, code in enumerate(blue)})
        assert any(action.face == "zap" and action.space != "A0" for action in state.actions())


def test_each_elimination_earns_a_wild_and_its_victim_is_skipped():
    state = play(position("grow,move,zap", 3, M0="r1", A7="b1", M5="y1"), "1 zap A7")
    assert describe(state.left) == "Grow, Move and Wild"
    assert play(state, "1 grow M0; 1 grow M0; 1 move M0 I0").turn == 3


def test_zapping_ones_own_last_piece_ends_the_turn():
    state = play(position(players=3, M0="r1", M5="y1"), "1 zap M0")
    assert (state.playing(), state.turn, state.actors()) == ([2, 3], 2, (CHANCE,))


def test_the_last_colony_wins():
    assert play(position(M0="r1", A7="b1"), "1 zap A7").outcome().winners == (1,)


def test_a_ninth_piece_wins_with_dice_to_spare():
    eight = dict(zip((f"M{n}" for n in range(8)), ["r3"] * 3 + ["r2"] * 3 + ["r1"] * 2, strict=True))
    assert position(**eight).outcome() is None
    assert play(position(**eight), "1 spawn I0").outcome().winners == (1,)


def test_a_whole_turn_is_traced_in_an_order_that_the_dice_allow():
    state = play(GAME.start(), "0 roll grow,infect,move")
    after = play(state, "1 move A5 I4; 1 infect I0; 1 grow B5")
    assert play(state, ";".join(map(str, state.interpret(state.layout(), after.layout())))) == after


def test_a_piece_that_was_grown_only_to_be_divided_is_no_spawn():
    state = position("grow,divide,zap", I0="r1")
    after = play(state, "1 grow I0; 1 divide I0 I1")
    assert play(state, ";".join(map(str, state.interpret(state.layout(), after.layout())))) == after


def test_an_infection_from_afar_is_named():
    state, after = position(M0="r1", M4="b1"), position(M0="r1", M4="r1")
    assert list(map(str, state.interpret(state.layout(), after.layout()))) == ["1 infect M4"]


def test_an_earlier_resignation_is_not_given_as_the_reason_for_a_win():
    state = GAME.start(GAME.setup(3))
    state = state.play(state.parse_action("3 resign"))
    alone = state.but(germs=frozenset(germ for germ in state.germs if germ[1].colour == "red"))
    assert alone.outcome() == ((1,), "Red is the last colony in the dish.")


def test_a_turn_is_not_traced_through_a_win():
    red = {"M0": "r2", "A0": "r3", "B0": "r1", "M4": "r3", "I8": "r1", "I9": "r1", "M9": "r2", "B9": "r3"}
    state = position("divide,grow,zap", I7="b1", A1="b1", B1="b1", **red)
    seen = play(state, "1 grow I9; 1 zap I7").layout()
    assert state.rest_of_turn(seen) == ()
