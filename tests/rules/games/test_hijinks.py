import pytest

from rules.actions import CHANCE, IllegalAction
from rules.games.hijinks import GAME, GRID, Move
from rules.mechanics.dice import Roll
from rules.pieces import Size
from rules.state import ImpossibleLayout

S, M, L = Size


def position(roll="", turn=1, **towers):
    stacks = tuple(tuple(Size(int(pips)) for pips in towers.get(square, "")) for square in GRID.squares)
    state = GAME.start().but(towers=stacks, turn=turn)
    return state.play(Roll(CHANCE, (roll,))) if roll else state


def test_a_large_takes_its_tree_forward_or_back_but_not_sideways():
    state = GAME.start().play(Roll(CHANCE, ("L",)))
    assert set(state.actions()) == {Move(1, f"{x}2", f"{x}{y}", (L, M, S)) for x in "abc" for y in "13"}
    after = state.play(Move(1, "a2", "a1", (L, M, S)))
    assert (after.at("a1"), after.at("a2"), after.turn, after.actors()) == ((L, M, S), (), 2, (CHANCE,))


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        (Move(1, "b2", "b1", (L, M, S)), "die says to move a Small or a Medium"),
        (Move(1, "b2", "a1", (S,)), "never diagonally"),
        (Move(1, "b2", "b1", (M,)), "carries along"),
        (Move(1, "b2", "a2", (M, S)), "own size or larger"),
        (Move(1, "b3", "a3", (S,)), "Only your opponent"),
        (Move(1, "b3", "b2", (S,)), "Only your opponent"),
        (Move(1, "a1", "b1", (S,)), "no piece"),
    ],
)
def test_refusals(move, rule):
    with pytest.raises(IllegalAction, match=rule):
        position("SM", a2="321", b2="321", c2="32", b3="1").play(move)


def test_stacking_on_an_equal_piece_and_into_the_other_home_row():
    state = position("SM", a2="321", b2="321", c2="32", b3="1")
    assert state.play(Move(1, "b2", "c2", (M, S))).at("c2") == (L, M, M, S)
    assert state.play(Move(1, "b2", "b3", (S,))).at("b3") == (S, S)


def test_a_roll_is_repeated_only_when_no_size_on_it_can_move():
    towers = {"a3": "333", "a2": "222", "c2": "111"}
    blocked = position("L", **towers)
    assert blocked.actors() == (CHANCE,) and blocked.turn == 1 and "rolls again" in blocked.layout().notes[0]
    assert {move.sizes[0] for move in position("ML", **towers).actions()} == {M}


def test_a_home_row_of_one_size_wins_only_with_no_extras():
    assert position(a1="2", b1="2", c1="2", b2="333111").outcome().winners == (1,)
    assert position(a1="21", b1="2", c1="2", b2="33311").outcome() is None
    assert position(a1="22", b1="2", b2="333111").outcome() is None


def test_all_nine_in_a_home_row_lose_whoever_moved_the_last():
    give = position("S", a3="3332", b3="2211", c2="1").play(Move(1, "c2", "c3", (S,)))
    take = position("S", a1="3332", b1="2211", c2="1").play(Move(1, "c2", "c1", (S,)))
    assert (give.outcome().winners, take.outcome().winners) == ((1,), (2,))


def test_filling_the_other_home_row_loses():
    state = position("S", a3="1", b3="1", c2="1", a2="333222")
    assert state.play(Move(1, "c2", "c3", (S,))).outcome().winners == (2,)


def test_pieces_that_travel_together_are_read_as_one_move():
    state = GAME.start().play(Roll(CHANCE, ("M",)))
    move = Move(1, "c2", "c3", (M, S))
    assert state.interpret(state.layout(), state.play(move).layout()) == [move]


def test_a_table_needs_all_nine_pieces():
    with pytest.raises(ImpossibleLayout, match="three pieces of each size"):
        GAME.start().rearranged(position(a2="321").layout())


def test_tri_colour_changes_only_the_colours():
    assert len({piece.colour for piece in GAME.stock(GAME.setup(2, {"tri-colour": True}))}) == 3
    assert len({piece.colour for piece in GAME.stock(GAME.setup())}) == 1
