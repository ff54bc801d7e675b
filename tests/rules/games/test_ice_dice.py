import pytest

from referee.tracking import Tracker
from rules.actions import IllegalAction
from rules.games.ice_dice import GAME, Take
from rules.mechanics.banks import heap
from rules.pieces import Piece

FOUR_COLOURS = "r1 y1 g1 c1"
KEEP_GOING = {"keep-going": True}


def pieces(codes):
    return heap(map(Piece.parse, codes.split()))


def table(*vaults, counter="", **options):
    state = GAME.start(GAME.setup(len(vaults), options))
    return state.but(vaults=tuple(map(pieces, vaults)), counter=pieces(counter))


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def offered(state, roll):
    return {action.piece.code for action in play(state, f"0 roll {roll}").actions() if isinstance(action, Take)}


def choices(state):
    return {str(action) for action in state.actions()}


@pytest.mark.parametrize(("players", "count"), [(2, 30), (3, 45)])
def test_the_bank(players, count):
    assert len(GAME.start(GAME.setup(players)).bank) == count


def test_the_three_examples():
    state = table("", "", counter="r1 c2")
    assert offered(state, "M,green") == {"g2"}
    assert offered(state, "SM,yellow") == {"y1", "y2"}
    assert offered(state, "L,wild") == {"y3", "g3", "p3"}


def test_after_a_piece_you_roll_again_or_stop():
    state = play(table("", ""), "0 roll M,green; 1 take g2 bank")
    assert choices(state) == {"1 roll-again", "1 vault"}
    after = play(state, "1 roll-again; 0 roll S,red; 1 take r1 bank; 1 vault")
    assert (after.vaults, after.counter, after.turn) == ((pieces("g2 r1"), ()), (), 2)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("0 roll M,green; 1 take g3 bank", "a size that the Pyramid die"),
        ("0 roll M,green; 1 take y2 bank", "the colour that the Color die"),
        ("0 roll M,wild; 1 take r2 bank", "not on the Counter"),
        ("0 roll SM,green; 1 take g2 bank; 1 take g1 bank", "one piece"),
        ("0 roll M,green; 1 vault", "First take"),
        ("0 roll M,green; 1 roll-again", "First take"),
        ("0 roll M,green; 1 take g2 vault-2", "only when the Bank has none"),
        ("0 roll L,yellow; 1 take y3 bank", "The Bank has no yellow Large"),
        ("0 roll L,yellow; 1 take y3 vault-1", "an opponent's Vault"),
        ("0 roll M,green; 1 take g2 bank; 1 end-turn", "move the Counter's pieces"),
        ("0 roll M,green; 1 take g2 bank; 1 bust-out", "only when you roll a colour"),
        ("0 roll L,red; 1 take r3 bank", "Busted Out"),
        ("0 roll L,red; 1 vault", "Busted Out"),
        ("0 roll L,red; 1 roll-again", "Busted Out"),
    ],
)
def test_refusals(text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(table("y3", "g2 y3", counter="r1"), text)


def test_a_bust_sends_stolen_pieces_to_the_bank():
    after = play(table("", "g2 g2"), "0 roll M,green; 1 take g2 vault-2; 1 roll-again; 0 roll S,green; 1 bust-out")
    assert (after.vaults, after.counter, after.turn) == (((), pieces("g2")), (), 2)
    assert Piece.parse("g2") in after.bank


def test_you_may_choose_the_piece_that_must_be_stolen_and_from_whom():
    state = play(table("", "g2 g2", "g2"), "0 roll SM,green")
    assert choices(state) == {"1 take g1 bank", "1 take g2 vault-2", "1 take g2 vault-3"}


def test_a_roll_of_what_you_own_gives_nothing_and_risks_no_colour():
    state = play(table("g2 g2", ""), "0 roll M,green")
    assert choices(state) == {"1 roll-again", "1 end-turn"}
    assert offered(play(state, "1 roll-again"), "S,green") == {"g1"}


def test_a_choice_that_gives_a_piece_must_be_taken_unless_ruled_otherwise():
    assert choices(play(table("g2 g2", ""), "0 roll SM,green")) == {"1 take g1 bank"}
    assert "1 roll-again" in choices(play(table("g2 g2", "", **{"must-take": False}), "0 roll SM,green"))


def test_the_rainbow_bonus():
    state = play(table("", "", counter=FOUR_COLOURS), "0 roll S,purple; 1 take p1 bank")
    assert choices(state) == {"1 vault"}
    after = play(state, "1 vault")
    assert (len(after.vaults[0]), after.counter, after.turn) == (5, (), 1)


def test_two_red_trios_and_a_green_win_once_they_are_in_the_vault():
    state = play(table("r1 r2 r3 r1 r2 r3 g1 g2 y1 p3", ""), "0 roll L,green; 1 take g3 bank")
    assert not state.outcome()
    assert play(state, "1 vault").outcome().winners == (1,)


def test_a_mixed_trio_does_not_count():
    assert not table("r1 r2 r3 r1 r2 r3 g1 g2 y3", "").outcome()


def test_keep_going_rolls_until_a_repeat_and_keeps_everything():
    state = play(table("", "", **KEEP_GOING), "0 roll M,green; 1 take g2 bank")
    with pytest.raises(IllegalAction, match="roll or draw comes first"):
        play(state, "1 vault")
    state = play(state, "0 roll S,green")
    assert choices(state) == {"1 vault"}
    assert play(state, "1 vault").vaults[0] == pieces("g2")


def test_keep_going_has_no_rainbow_and_an_atom_with_no_colour_left_ends_the_turn():
    state = table("", "", counter=FOUR_COLOURS, **KEEP_GOING)
    after = play(state, "0 roll S,purple; 1 take p1 bank; 0 roll S,wild; 1 vault")
    assert (len(after.vaults[0]), after.turn) == (5, 2)


@pytest.mark.parametrize(
    ("roll", "text"),
    [("M,green", "1 take g2 vault-2"), ("S,green", "1 take g1 bank; 1 vault"), ("S,red", "1 bust-out")],
)
def test_the_table_shows_what_was_done(roll, text):
    state = play(table("", "g2 g2", counter="r1"), f"0 roll {roll}")
    assert state.interpret(state.layout(), play(state, text).layout()) == state.read_turn(text)


def test_the_next_roll_is_accepted_when_the_camera_missed_a_bust():
    state = table("", "", counter="r1")
    tracker = Tracker(GAME, state.setup, state)
    for action in state.read_turn("0 roll S,red; 0 roll M,green"):
        tracker.tell(action)
    assert (tracker.state.turn, tracker.state.counter, tracker.state.dice) == (2, (), ("M", "green"))
