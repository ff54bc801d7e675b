import pytest

from rules.actions import CHANCE, IllegalAction, Unreadable
from rules.games.treehouse import GAME, Arrange, Pass, Treehouse
from rules.games.treehouse.lines import ACTIONS, ARRANGEMENTS, parse, results, steps_from, written
from rules.games.treehouse.table import lines_like, stacks_of
from rules.layout import upright
from rules.mechanics.dice import Roll
from rules.pieces import Colour, Piece


def made(text, action):
    return set(map(written, results(parse(text), action)))


def rolled(position, face):
    state = Treehouse.from_position(GAME.setup(position.count("/")), position, 1)
    return state.play(Roll(CHANCE, (face,)))


def arrange(state, place, text):
    return state.play(Arrange(1, place, parse(text)))


def test_the_opening():
    assert GAME.start().position() == "<L S M> / [L M S] / [L M S]"
    assert GAME.start(GAME.setup(2, {"mirrored": True})).position().startswith("<M S L> /")


def test_play_reaches_204_arrangements():
    reached = steps_from(parse("[L M S]"))
    assert [sum(len(line) == spots for line in reached) for spots in (3, 2, 1)] == [162, 36, 6]
    assert sorted(reached) == sorted(ARRANGEMENTS)


def test_three_ways_to_swap_a_tree():
    assert made("[L M S]", "swap") == {"[L S M]", "[M L S]", "[S M L]"}


def test_swapped_pieces_keep_their_direction_unless_they_enter_a_stack():
    assert made("<L S M>", "swap") == {"S <L M>", "<L M> S", "M> S <L"}
    assert made("[L S] M>", "swap") == {"[L M] S", "[M S] L", "[S L] M>"}


def test_a_swap_is_always_possible():
    assert all(len(results(line, "swap")) == 3 for line in ARRANGEMENTS)


def test_tip():
    assert made("[L M S]", "tip") == {"L> M> S>", "<S <M <L"}
    assert made("[L M] S>", "tip") == {"L> M> S>", "<M <L S>"}
    assert made("<L S M>", "tip") == {"<L <S M>", "<L S> M>"}
    assert not made("<L <S M>", "tip")


def test_aim():
    assert made("[L M] S>", "aim") == {"[L M] S", "[L M] <S"}
    assert not made("[L M S]", "aim")


def test_hop():
    assert made("<L S> M", "hop") == {"M <L S>", "<L M S>", "[L M] S>", "<L [S M]"}
    assert made("[L M S]", "hop") == {"S [L M]", "[L M] S", "[M S] L", "L [M S]"}
    assert {"[L M] S", "S> [L M]", "[S L M]"} <= made("<L S M", "hop") | made("[L M] S>", "hop")
    assert not made("<L S> M>", "hop")


def test_dig():
    in_place = {"L S> M", "L> S M"}
    assert made("L> S> M", "dig") == in_place | {"[L S] M", "S> L M", "S> [L M]", "S> M L", "L> [S M]", "L> M S"}
    assert made("[L M] <S", "dig") == {"[L M] S", "[S L M]", "S [L M]"}
    assert made("[L M] S>", "dig") == {"[L M] S"}
    assert not made("L M S", "dig")


def test_you_must_use_the_action_on_your_own_trio_if_you_can():
    state = rolled("<L S M> / [L M S] / [L M S]", "tip")
    assert arrange(state, "trio-1", "L> M> S>").turn == 2
    for action, rule in [
        (Arrange(1, "house", parse("<L S> M>")), "your own Trio, so you must"),
        (Arrange(1, "trio-2", parse("L> M> S>")), "another player's Trio"),
        (Arrange(1, "trio-1", parse("[L M] S>")), "To Tip"),
        (Pass(1), "pass only when"),
    ]:
        with pytest.raises(IllegalAction, match=rule):
            state.play(action)


def test_otherwise_you_may_change_the_house_or_pass():
    state = rolled("<L S M> / [L M S] / [L M S]", "aim")
    assert arrange(state, "house", "L S M>").position().startswith("L S M> /")
    assert state.play(Pass(1)).turn == 2


def test_if_neither_can_you_roll_again():
    state = rolled("L S M / [L M S] / [L M S]", "dig")
    assert (state.actors(), state.turn) == ((CHANCE,), 1)


def test_a_wild_is_any_one_action_on_either_and_cannot_be_passed():
    state = rolled("<L S M> / [L M S] / [L M S]", "wild")
    assert {action.line for action in state.actions() if action.place == "house"} == set(
        results(parse("<L S M>"), *ACTIONS)
    )
    assert Arrange(1, "house", parse("M> S <L")).sentence(state).startswith("Player 1 swaps the House")
    with pytest.raises(IllegalAction, match="pass only when"):
        state.play(Pass(1))
    with pytest.raises(IllegalAction, match="A Wild is one"):
        arrange(state, "trio-1", "<L S M>")


def test_a_mirror_image_is_not_good_enough():
    assert not arrange(rolled("<L S M> / <M S L / [L M S]", "aim"), "trio-1", "<M S L>").outcome()
    assert arrange(rolled("<L S M> / <L S M / [L M S]", "aim"), "trio-1", "<L S M>").outcome().winners == (1,)


def test_ties():
    assert arrange(rolled("L S M> / L S M / L S M", "wild"), "house", "L S M").outcome().winners == (1,)
    assert arrange(rolled("L S M> / [L M S] / L S M / L S M", "aim"), "house", "L S M").outcome().winners == (2, 3)


def test_a_line_is_read_back_from_its_pieces():
    for line in ARRANGEMENTS[::7]:
        assert lines_like(stacks_of(line, Colour.BLUE)) == [line]


def test_a_covered_piece_may_be_under_either_larger_one():
    seen = [upright(Piece.parse("r2")), upright(Piece.parse("r3"))]
    assert set(map(written, lines_like(seen))) == {"[S M] L", "M [S L]"}


@pytest.mark.parametrize("text", ["<L S M>", "<L S M> / [L M] / [L M S]", "<L S M> / [L M S]> / [L M S]"])
def test_a_bad_position_is_unreadable(text):
    with pytest.raises(Unreadable):
        Treehouse.from_position(GAME.setup(), text, 1)
