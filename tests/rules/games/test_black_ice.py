from collections import Counter

import pytest

from rules import checks
from rules.actions import IllegalAction
from rules.games.black_ice import GAME
from rules.layout import Site, upright
from rules.pieces import Piece

ANY = "0 roll wild,wild,wild"
EXPERT = {"locks": 6, "colours": 8}
CAPPED = f"{ANY}; 1 cap 1 red; 1 cap 2 green; 1 cap 3 red"


def game(text="", **options):
    return play(GAME.start(GAME.setup(2, options)), text)


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


def caps(state, seat):
    return [key.cap for key in state.keys[seat - 1]]


def test_the_set_up():
    layout = game().layout()
    assert [layout[name].pieces[0].code for name in ("key-1-2", "lock-2", "key-2-2")] == ["k1", "k3", "k2"]
    sizes = [Counter(piece.size for piece in layout[name].pieces) for name in ("bag", "caps-1", "caps-2")]
    assert sizes == [{1: 12}, {2: 12}, {3: 12}]


def test_expert_level_uses_the_whole_box():
    setup = GAME.setup(2, EXPERT)
    assert list(GAME.stock(setup).values()) == [3] * 30
    checks.play_at_random(GAME, setup, seed=1, steps=30, every=10)


def test_duplicates_become_wild():
    assert game("0 roll peek,peek,set").dice == ("peek", "wild", "set")
    assert game("0 roll peek,peek,peek").dice == ("peek", "wild", "wild")


def test_each_die_is_one_action_in_any_order():
    state = game(f"{ANY}; 1 peek 1; 1 end-turn; 0 roll peek,reset,swap")
    refused(state, "2 cap 1 red", "no die for a Set")
    refused(state, "2 peek 1; 2 peek 2", "no die for a Peek")
    refused(state, "2 swap-locks 1 2; 2 peek 1; 2 reset 2; 2 peek 3", "three actions at most")


def test_any_die_may_go_unused():
    assert game("0 roll peek,set,swap; 1 end-turn").turn == 2


def test_reset_is_wild_until_the_opponent_has_seen_a_code_in_place():
    assert caps(game("0 roll peek,reset,set; 1 cap 1 red; 1 cap 2 red"), 1) == ["red", "red", None]
    state = game(f"{ANY}; 1 peek 1; 1 end-turn; 0 roll peek,reset,wild")
    refused(state, "2 cap 1 red; 2 cap 2 red", "no die for a Set")
    assert play(state, "2 reset 1").null("reset")


def test_peek_is_wild_once_you_have_seen_them_all():
    state = game(f"{ANY}; 1 peek 1; 1 peek 2; 1 end-turn; {ANY}; 2 peek 1; 2 end-turn; 0 roll peek,reset,wild")
    refused(state, "1 cap 1 red; 1 cap 2 red", "no die for a Set")
    assert caps(play(state, "1 peek 3; 1 cap 1 red"), 1)[0] == "red"
    assert play(state, "1 peek 3").null("peek")


def test_copy_takes_the_colour_in_the_same_column():
    state = game(f"{ANY}; 1 cap 1 red; 1 peek 1; 1 end-turn; 0 roll copy,peek,reset")
    assert caps(play(state, "2 cap 1 red"), 2) == ["red", None, None]
    refused(state, "2 cap 3 red", "A Copy must match")
    refused(state, "2 cap 1 green", "A Copy must match")


def test_copy_is_wild_only_while_the_caps_match():
    state = game(f"{ANY}; 1 cap 1 red; 1 peek 1; 1 end-turn; 0 roll copy,set,swap; 2 cap 1 red")
    assert play(state, "2 peek 1").lock(1).seen_by == {1, 2}
    refused(state, "2 swap-keys 1 2; 2 peek 1", "no die for a Peek")


def test_a_swap_that_could_change_nothing_is_wild_unless_ruled_otherwise():
    text = "0 roll peek,set,swap; 1 cap 1 red; 1 cap 2 red"
    assert caps(game(text), 1) == ["red", "red", None]
    refused(game(**{"idle-swap": False}), text, "no die for a Set")


def test_a_swapped_lock_takes_its_code_and_a_key_its_cap():
    state = game(f"{ANY}; 1 peek 1; 1 cap 1 red; 1 end-turn; {ANY}; 2 swap-locks 1 3")
    assert [lock.seen_by for lock in state.locks] == [set(), set(), {1}]
    refused(state, "1 swap-keys 1 2", "only their own Keys")
    assert caps(play(state, f"2 end-turn; {ANY}; 1 swap-keys 1 2"), 1) == [None, "red", None]


def test_a_new_cap_replaces_the_old_and_must_be_to_hand():
    assert game(f"{ANY}; 1 cap 1 red; 1 cap 1 blue").spare_caps(1) == {"red": 3, "yellow": 3, "green": 3, "blue": 2}
    refused(game(ANY), "1 cap 1 purple", "no spare purple")
    refused(game(ANY), "1 cap 4 red", "from 1 to 3")
    reds = f"{ANY}; 1 cap 1 red; 1 cap 2 red; 1 cap 3 red; 1 end-turn; {ANY}; 2 end-turn; {ANY}"
    refused(game(reds, **EXPERT), "1 cap 4 red", "no spare red")


@pytest.mark.parametrize(("codes", "winner"), [(("red", "green", "red"), 1), (("red", "red", "green"), 2)])
def test_a_guess_ends_the_game_either_way(codes, winner):
    reveals = "; ".join(f"0 reveal {column} {colour}" for column, colour in enumerate(codes, 1))
    assert game(f"{CAPPED}; 1 guess; {reveals}").outcome().winners == (winner,)


def test_when_you_may_guess():
    refused(game(f"{ANY}; 1 cap 1 red"), "1 guess", "Cap every one")
    refused(game(f"{CAPPED}; 1 end-turn; {ANY}"), "1 guess", "Player 2's turn")
    refused(game(f"{CAPPED}; 1 guess"), "1 cap 1 blue", "lift the Locks")
    refused(game(CAPPED), "0 reveal 1 red", "Player 1's turn")


def test_a_code_glimpsed_before_the_guess_is_not_taken_in():
    state = game(ANY)
    layout = state.layout()
    assert layout["bag"].site is Site.AWAY
    lifted = [place.holding([upright(Piece.parse("g1"))]) if place.name == "lock-2" else place for place in layout]
    assert state.interpret(layout, type(layout)(tuple(lifted))) == []


@pytest.mark.parametrize("text", ["1 cap 2 blue", "1 swap-keys 1 2", "1 swap-locks 1 4"])
def test_the_table_shows_what_was_done(text):
    state = game(f"{ANY}; 1 cap 1 red", **EXPERT)
    assert state.interpret(state.layout(), play(state, text).layout()) == state.read_turn(text)
