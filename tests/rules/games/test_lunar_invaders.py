import pytest

from rules.actions import IllegalAction
from rules.games.lunar_invaders import GAME
from rules.pieces import Piece

HOME_GUARD = "1:C0=r1 1:C1=r1 2:F2=b2"


def position(text, tokens=(2, 2), **options):
    pairs = (entry.split("=") for entry in text.split())
    units = {space: tuple(map(Piece.parse, unit.split("+"))) for space, unit in pairs}
    return GAME.start(GAME.setup(2, options)).but(standing=frozenset(), tokens=tokens).placing(units)


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


def at(state, space):
    return "+".join(piece.code for piece in state.at(space))


def test_the_opening():
    state = GAME.start(GAME.setup(first=2))
    spaces = ["C3", "F0", "C0", "F1", "C1", "F2", "C2", "F3", "PAD"]
    assert [at(state, f"1:{space}") for space in spaces] == ["r1", "r2", "r1", "", "r2", "r1", "r2", "", ""]
    assert (state.tokens, [piece.code for piece in state.bank(2)]) == ((5, 4), ["b3"] * 3)


def test_an_order_waits_for_its_answer_unless_there_are_no_tokens():
    state = play(GAME.start(), "1 move 1:F0 1:PAD")
    assert (state.actors(), state.turn, at(state, "1:PAD")) == ((2,), 1, "")
    assert at(play(state, "2 allow"), "1:PAD") == "r2"
    assert at(play(GAME.start().but(tokens=(4, 0)), "1 move 1:F0 1:PAD"), "1:PAD") == "r2"


def test_a_simple_stop_uses_up_the_turn_and_cannot_be_stopped():
    state = play(GAME.start(), "1 move 1:F0 1:PAD; 2 cancel")
    assert (state.units, state.tokens, state.turn) == (GAME.start().units, (4, 4), 2)
    refused(state, "1 cancel", "Blue's turn")
    refused(state, "2 cancel", "cannot stop a token")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1 move 1:C0 1:PAD", "along a line"),
        ("1 move 1:F0 2:F1", "only by teleport"),
        ("1 move 2:F0 2:PAD", "only your own"),
        ("1 build 1:F0 3", "empty Factory"),
        ("1 build 2:F1 3", "both sides"),
        ("1 build 1:F1 1", "smallest piece in the Bank: a red Large"),
        ("1 teleport 2:F1", "nothing on the Teleport Pad"),
        ("1 divide 1:F0 1:PAD 1", "Bank does not have"),
        ("1 divide 1:F0 1:C0 1", "empty space"),
        ("1 transfer 1:F0 1:C0 2", "tower of two or more"),
        ("1 make-change 1:F0 3", "same pips"),
        ("1 pass", "must act"),
        ("1 move 1:F0 1:PAD; 2 targeting-error 2:F1", "Only a teleport"),
    ],
)
def test_refusals(text, rule):
    refused(GAME.start(), text, rule)


def test_building_on_either_moon():
    assert at(play(GAME.start(), "1 build 1:F1 3; 2 allow"), "1:F1") == "r3"
    assert at(play(position("2:C0=r1 2:C1=r2 2:F2=b2"), "1 build 2:F1 1; 2 allow"), "2:F1") == "r1"
    refused(position("1:C0=r1+r1+r1+r2+r2+r2 1:C1=r3+r3+r3 2:F2=b2"), "1 build 1:F1 1", "no pieces left")


def test_the_pad_can_be_linked_to_the_control_points_instead():
    state = position("1:C0=r2 1:F0=r1 2:F2=b2", spokes="control points")
    assert at(play(state, "1 move 1:C0 1:PAD; 2 allow"), "1:PAD") == "r2"
    refused(state, "1 move 1:F0 1:PAD", "along a line")


@pytest.mark.parametrize(
    ("unit", "size", "stays"), [("r2", 1, "r1"), ("r3", 1, "r2"), ("r3", 2, "r1"), ("r3+r2+r1", 2, "r3+r1")]
)
def test_dividing(unit, size, stays):
    state = play(position(f"1:F0={unit} 2:F2=b2"), f"1 divide 1:F0 1:C0 {size}; 2 allow")
    assert (at(state, "1:F0"), at(state, "1:C0")) == (stays, f"r{size}")


def test_combining_transferring_and_making_change():
    state = position("1:F0=r2+r1 1:C0=r3 1:C3=b1 2:F2=b2")
    assert at(play(state, "1 move 1:C0 1:F0; 2 allow"), "1:F0") == "r3+r2+r1"
    assert at(play(state, "1 transfer 1:F0 1:C0 2; 2 allow"), "1:C0") == "r3+r2"
    refused(state, "1 transfer 1:F0 1:C3 2", "divide and attack")
    changed = play(state, "1 make-change 1:F0 3")
    assert (at(changed, "1:F0"), changed.actors()) == ("r3", (1,))


def test_an_attack_goes_by_total_pips_and_the_defender_chooses_the_retreat():
    refused(position("1:C0=r2 1:F0=b2+b1"), "1 move 1:C0 1:F0", "at least as many pips")
    state = play(position("1:C0=r2+r1 1:F0=b3", tokens=(0, 0)), "1 move 1:C0 1:F0")
    assert set(map(str, state.actions())) == {"2 retreat 1:PAD", "2 retreat 1:C3"}
    refused(state, "2 retreat 1:C0", "not to the attacker's")
    after = play(state, "2 retreat 1:PAD")
    assert (at(after, "1:F0"), at(after, "1:PAD")) == ("r2+r1", "b3")


def test_a_pushed_unit_cannot_strike_back_until_a_turn_later():
    state = play(position("1:F0=r2 1:C0=b2 2:F2=b2 2:F0=r1", tokens=(0, 0)), "1 move 1:F0 1:C0")
    assert at(state, "1:F1") == "b2"
    refused(state, "2 move 1:F1 1:C0", "No undos")
    assert at(play(state, "2 move 2:F2 2:PAD; 1 move 2:F0 2:C0; 2 move 1:F1 1:C0"), "1:C0") == "b2"


def test_a_defender_with_no_retreat_is_destroyed_and_cannot_combine():
    state = play(position("1:F0=r2 1:C0=b1 1:F1=b2"), "1 move 1:F0 1:C0; 2 allow")
    assert (at(state, "1:F1"), len(state.bank(2))) == ("b2", 8)


def test_a_teleporter_needs_two_points_and_no_two_enemies():
    refused(position("1:C0=r1 1:PAD=r1 2:F2=b2"), "1 teleport 2:F0", "need two")
    refused(position(f"{HOME_GUARD} 1:PAD=r1 1:C2=b1 1:C3=b1"), "1 teleport 2:F0", "jammed")
    state = position(f"{HOME_GUARD} 1:PAD=r1 1:C2=b1 2:F0=b3 2:C0=r3")
    refused(state, "1 teleport 2:PAD", "but its Teleport Pad")
    for space in ("2:F0", "2:C0"):
        assert at(play(state, f"1 teleport {space}; 2 allow"), space) == "r1"


def test_tokens_against_a_teleport():
    state = play(position(f"{HOME_GUARD} 1:PAD=r1"), "1 teleport 2:F2")
    astray, shut = play(state, "2 targeting-error 2:C0"), play(state, "2 cancel")
    assert (at(astray, "2:C0"), at(astray, "2:F2"), astray.tokens) == ("r1", "b2", (2, 1))
    assert (at(shut, "1:PAD"), shut.tokens) == ("r1", (2, 0))
    refused(state, "2 targeting-error 2:PAD", "never the Teleport Pad")
    refused(state.but(tokens=(2, 1)), "2 cancel", "two tokens")


def test_oblivion_and_blocking_it():
    state = play(position(f"{HOME_GUARD} 1:PAD=b3"), "1 oblivion 1")
    assert at(play(state, "2 allow"), "1:PAD") == ""
    assert (at(play(state, "2 cancel"), "1:PAD"), play(state, "2 cancel").tokens) == ("b3", (2, 1))
    refused(position(f"{HOME_GUARD} 1:PAD=r3"), "1 oblivion 1", "Only an enemy")


def test_beaming_the_enemy_onto_their_own_piece_or_home():
    state = play(position("2:C0=r1 2:C1=r1 2:PAD=b2 1:F0=b3"), "1 teleport 1:F0; 2 allow")
    assert at(state, "1:F0") == "b2" and state.outcome() is None
    assert play(position(f"{HOME_GUARD} 1:PAD=b1"), "1 teleport 2:F0; 2 allow").outcome().winners == (2,)


def test_only_a_shut_down_stops_a_teleport_home():
    state = play(position("2:C0=r1 2:C2=r1 2:PAD=r1 2:F2=b2"), "1 teleport 1:F0")
    assert play(state, "2 allow").outcome().winners == play(state, "2 targeting-error 1:C0").outcome().winners == (1,)
    assert play(state, "2 cancel").outcome() is None


def test_too_few_pieces_lose_or_draw():
    assert position("1:F0=r2 2:F0=b2").outcome() is None
    assert position("1:F0=r2 2:F0=b1 1:F1=b1").outcome().winners == (1,)
    assert position("1:F0=r1 2:F0=b1").outcome().winners == ()


def test_a_player_who_is_boxed_in_passes():
    state = position("1:C0=r2 1:F0=b3 1:F1=b3")
    assert play(state, "1 pass").turn == 2


@pytest.mark.parametrize(
    "turn", ["1 move 1:C0 1:F0; 2 retreat 1:PAD", "1 make-change 1:C0 1,1,1; 1 divide 1:C0 1:F1 1; 2 allow"]
)
def test_an_order_seen_carried_out_is_read_with_its_answer(turn):
    state = position("1:C0=r3 1:F0=b3")
    assert "; ".join(map(str, state.interpret(state.layout(), play(state, turn).layout()))) == turn
