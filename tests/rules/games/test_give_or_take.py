import pytest

from rules.actions import IllegalAction, Resign
from rules.games.give_or_take import GAME
from rules.pieces import Size
from rules.state import ImpossibleLayout


def holding(*sets, roll, **options):
    state = GAME.start(GAME.setup(len(sets), options))
    return play(state.but(sets=tuple(tuple(Size(int(pips)) for pips in held) for held in sets)), f"0 roll {roll}")


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def sets(state):
    return ["".join(str(int(size)) for size in held) for held in state.sets]


@pytest.mark.parametrize(("players", "trios"), [(2, 3), (3, 3), (4, 4), (10, 10)])
def test_the_bank_starts_with_a_trio_each_and_three_at_least(players, trios):
    assert len(GAME.start(GAME.setup(players)).layout()["bank"].pieces) == 3 * trios


@pytest.mark.parametrize(
    ("holders", "expected"),
    [
        ("bank set-1", ["22", "2", ""]),
        ("set-2 set-1", ["22", "", ""]),
        ("set-1 bank", ["", "2", ""]),
        ("set-1 set-2", ["", "22", ""]),
        ("bank set-2", ["2", "22", ""]),
        ("set-2 bank", ["2", "", ""]),
        ("set-2 set-3", ["2", "", "2"]),
    ],
)
def test_the_seven_examples_on_a_medium(holders, expected):
    after = play(holding("2", "2", "", roll="M"), f"1 move 2 {holders}")
    assert (sets(after), after.turn) == (expected, 2)


def test_two_sizes_give_the_choice():
    state = holding("", "", roll="SL")
    assert {action.size for action in state.actions()} == {Size.SMALL, Size.LARGE}


@pytest.mark.parametrize(
    ("roll", "action", "rule"),
    [
        ("M", "1 move 1 bank set-1", "a Medium must be"),
        ("M", "1 move 2 set-1 set-1", "No passing"),
        ("M", "1 move 2 set-1 bank", "no Medium to take from Player 1"),
        ("M", "1 move 2 bank set-1", "no Medium to take from the Bank"),
        ("M", "2 move 2 set-2 bank", "Player 1's turn"),
        ("M", "1 trade set-1 1 set-2 2", "only when the die shows two"),
        ("ML", "1 trade set-1 1 set-2 2", "each of the sizes on the die"),
        ("SL", "1 trade set-1 1 set-2 3", "no Large to take from Player 2"),
    ],
)
def test_refusals(roll, action, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(holding("1", "22", "2", roll=roll), action)


def test_every_action_changes_something():
    state = holding("1", "2", roll="SM")
    assert all(state.play(action).sets != state.sets for action in state.actions())


def test_any_two_holders_may_trade():
    state = holding("1", "1", "2", roll="SM")
    assert sets(play(state, "1 trade set-1 1 bank 2")) == ["2", "1", "2"]
    assert sets(play(state, "1 trade set-2 1 set-3 2")) == ["1", "2", "1"]
    assert sets(play(state, "1 trade set-2 1 bank 2")) == ["1", "2", "2"]


def test_forcing_a_trade_with_the_bank_can_be_ruled_out():
    state = holding("1", "1", roll="SM", **{"bank-trades": False})
    assert sets(play(state, "1 trade set-1 1 bank 2")) == ["2", "1"]
    with pytest.raises(IllegalAction, match="trade with the Bank"):
        play(state, "1 trade set-2 1 bank 2")


def test_a_trade_that_completes_two_sets_wins_for_its_maker():
    assert play(holding("122", "112", roll="SM"), "1 trade set-1 1 set-2 2").outcome().winners == (1,)
    assert play(holding("", "122", "112", roll="SM"), "1 trade set-2 1 set-3 2").outcome().winners == (2, 3)


@pytest.mark.parametrize(("options", "winners"), [({}, (2, 3)), ({"maker-wins": True}, (1,))])
def test_two_sets_completed_for_others_share_the_win_unless_the_house_gives_it_to_the_maker(options, winners):
    state = holding("", "1222", "11", roll="S", **options)
    assert play(state, "1 move 1 set-2 set-3").outcome().winners == winners
    assert play(state, "1 move 1 set-2 bank").outcome().winners == (2,)


def test_a_fourth_piece_spoils_a_set_until_anyone_removes_it():
    assert not play(holding("122", "", roll="M"), "1 move 2 bank set-1").outcome()
    assert not play(holding("1222", "", "", "", roll="M"), "1 move 2 bank set-1").outcome()
    assert play(holding("", "1222", roll="S"), "1 move 1 set-2 bank").outcome().winners == (2,)


def test_a_player_who_resigned_cannot_win():
    assert not play(holding("", "22", "", roll="M").play(Resign(2)), "1 move 2 bank set-2").outcome()


@pytest.mark.parametrize("text", ["1 move 1 bank set-2", "1 trade set-1 1 set-2 2", "1 trade set-1 1 bank 2"])
def test_the_table_shows_what_was_done(text):
    state = holding("1", "2", roll="SM")
    after = play(state, text)
    assert [state.play(action) for action in state.interpret(state.layout(), after.layout())] == [after]


def test_a_table_with_too_many_pieces_is_impossible():
    state = holding("11", "11", roll="S")
    with pytest.raises(ImpossibleLayout, match="more Smalls"):
        state.rearranged(state.layout())
