from random import Random

import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games.verticality import GAME
from rules.games.verticality.actions import size_rolled
from rules.layout import Layout, lying
from rules.pieces import Piece, Size
from simulator.players import play_out


def play(text, players=2, **options):
    state = GAME.start(GAME.setup(players, {name.replace("_", "-"): value for name, value in options.items()}))
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def step(what, players=2):
    return "".join(f"{seat} {what};" for seat in range(1, players + 1))


def level(size=3, players=2):
    return f"0 roll {' SML'[size]};" + step(f"add-piece {size}", players) * 3 + step("add-card", players)


TWO_UP = "0 roll L;" + step("add-piece 3") * 2


@pytest.mark.parametrize(("face", "pips"), [("S", 1), ("M", 2), ("L", 3), ("SM", 3), ("SL", 2), ("ML", 1)])
def test_a_pair_of_sizes_means_the_third(face, pips):
    assert size_rolled(face) == pips


def test_a_level_is_three_pieces_and_a_card_and_then_the_die_again():
    state = play(level())
    assert (state.scores(), state.sizes_in(1)) == ({1: 4, 2: 4}, [Size.LARGE] * 3)
    assert CHANCE in state.actors()


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1 add-piece 3", "Roll the Pyramid die"),
        ("0 roll SM; 1 add-piece 1", "built of Larges"),
        ("0 roll L; 0 roll S", "nothing to roll"),
        ("0 roll L; 1 add-piece 3; 1 add-piece 3", "Wait until everyone"),
        (TWO_UP + "1 add-card", "three pyramids"),
        (TWO_UP + step("add-piece 3") + "1 add-piece 3", "card goes on next"),
        (TWO_UP + "1 fall; 1 add-piece 3", "you are out"),
        (TWO_UP + "1 card-slips", "nothing on it"),
        (TWO_UP + "1 not-touching; 1 add-piece 3", "must touch"),
        (TWO_UP + "1 was-first", "same step"),
    ],
)
def test_refusals(text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(text)


def test_a_gap_can_be_closed_and_is_no_fault_in_skyscraper_style():
    assert play(TWO_UP + "1 not-touching; 1 close-gap; 1 add-piece 3").scores()[1] == 3
    with pytest.raises(IllegalAction, match="need not touch"):
        play(TWO_UP + "1 not-touching", skyscraper=True)


def test_one_slipped_card_is_forgiven_and_the_second_is_not():
    assert not play(level() + "1 card-slips; 2 card-slips").outcome()
    assert play(level() + "1 card-slips;" + level() + "1 card-slips").outcome().winners == (2,)


def test_the_survivor_wins_by_finishing_the_step():
    assert not play(TWO_UP + "1 fall").outcome()
    assert play(TWO_UP + "1 fall; 2 add-piece 3").outcome().winners == (2,)
    assert play(TWO_UP + "2 add-piece 3; 1 fall").outcome().winners == (2,)


def test_towers_that_fall_in_one_step_are_split_by_the_step_before():
    assert play(TWO_UP + "1 fall; 2 fall").actors() == (1, 2)
    assert play(TWO_UP + "1 fall; 2 fall; 1 was-first").outcome().winners == (1,)
    assert play("0 roll L; 1 fall; 2 fall").outcome().winners == ()


def test_an_earlier_fall_has_no_part_in_the_tie():
    assert play("0 roll L; 3 fall;" + step("add-piece 3") + "1 fall; 2 fall", players=3).actors() == (1, 2)


def test_a_size_that_has_run_short_is_rolled_again():
    assert play(level(3, 5) * 2 + "0 roll L", players=5).levels == (3, 3)
    assert play(level(3, 5) * 2 + "0 roll L; 0 roll M", players=5).levels == (3, 3, 2)


def test_with_no_pyramids_left_play_waits_for_a_fall():
    everything = "".join(level(size, 5) for size in (1, 2, 3)) * 2
    with pytest.raises(IllegalAction, match="run out"):
        play(everything + "1 add-piece 1", players=5)
    assert CHANCE in play(everything + "4 fall; 5 fall", players=5).actors()


def test_alone_the_game_ends_with_the_fall_and_gives_the_height():
    assert not play(level(players=1), players=1).outcome()
    assert "1 level and 1 pyramid." in play(level(players=1) + "0 roll S; 1 add-piece 1; 1 fall", 1).outcome().why


def test_the_winner_may_keep_building():
    text = TWO_UP + "1 fall; 2 add-piece 3; 2 add-card;"
    assert not play(text, keep_building=True).outcome()
    assert play(text + "2 fall", keep_building=True).outcome().winners == (2,)


@pytest.mark.parametrize("building", ["", "0 roll S;", "0 roll S; 2 add-piece 1;", "2 card-slips; 0 roll S;"])
def test_building_on_cannot_take_a_win_away(building):
    won = level() + "1 fall;"
    end = play(won + building + "2 fall", keep_building=True)
    assert end.outcome().winners == play(won).outcome().winners == (2,)
    with pytest.raises(IllegalAction, match="over"):
        end.play(end.parse_action("1 was-first"))


def test_building_on_leaves_a_true_tie_to_be_broken():
    assert play(level() + "0 roll S; 1 fall; 2 fall; 1 was-first", keep_building=True).outcome().winners == (1,)


def test_the_camera_reads_a_new_piece_and_a_fall():
    state = play(TWO_UP)
    before = state.layout()
    assert list(map(str, state.interpret(before, play(TWO_UP + "2 add-piece 3").layout()))) == ["2 add-piece 3"]
    rubble = Layout(tuple(p.holding([lying(Piece.parse("r3"), 0)]) if p.name == "tower-1" else p for p in before))
    assert list(map(str, state.interpret(before, rubble))) == ["1 fall"]


def test_simulated_players_build_before_they_fall():
    assert sum(action.verb() == "add-card" for action in play_out(GAME.start(), Random(1))) >= 2
