import pytest

from rules.actions import IllegalAction
from rules.games.iceglotz import GAME
from rules.games.iceglotz.board import BOARD, Direction, Pointer
from rules.games.iceglotz.state import Move
from rules.pieces import Piece

WAYS = {direction[0]: direction for direction in Direction}


def position(text, **options):
    pieces = (word.split("=") for word in text.split())
    pointers = tuple(sorted((at, Pointer(Piece.parse(code[:2]), WAYS[code[2]])) for at, code in pieces))
    return GAME.start(GAME.setup(2, options)).but(pieces=pointers, opener=1)


def play(state, *actions):
    for action in actions:
        state = state.play(state.parse_action(action))
    return state


def test_the_board_and_the_opening_choices():
    assert len(BOARD.spaces) == 96 and len(GAME.start().actions()) == 80 * 3 * 4
    assert [GAME.stock(GAME.setup(2, {"trios": trios})).total() for trios in (5, 3)] == [30, 18]


def test_influence_runs_for_the_pips_and_stops_on_a_piece():
    assert position("d4=r2n").influence(1) == {"d4", "d5", "d6"}
    assert position("d4=r3e e4=b1n").influence(1) == {"d4", "e4"}
    assert position("d4=r3e e4=b1n").influence(2) == {"e4", "e5"}


@pytest.mark.parametrize(("size", "ends"), [(1, "d5 d6 d7"), (2, "d5 d6"), (3, "d5")])
def test_smaller_pieces_move_further(size, ends):
    moves = [action.end for action in position(f"d4=r{size}e").actions() if isinstance(action, Move)]
    assert moves[: len(moves) // 4] == ends.split()


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("1 put 3 a0 east", "a0=r3e a4=r1n b4=b1w"),
        ("1 rotate a4 south", "a4=r1s b4=b1w"),
        ("1 move a4 a1", "a1=r1n b4=b1w"),
        ("1 take-back a4", "b4=b1w"),
    ],
)
def test_the_four_actions(action, after):
    state = position("a4=r1n b4=b1w")
    result = play(state, action)
    assert (result.position(), result.turn) == (after, 2)
    assert list(map(str, state.interpret(state.layout(), result.layout()))) == [action]
    assert state.rearranged(result.layout()).pieces == result.pieces


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        ("1 put 1 west2 east", "opponent's home rows"),
        ("1 put 1 west0 east", "on the board or in a home row"),
        ("1 put 1 b4 east", "only one piece"),
        ("1 put 1 c1 ?", "lie on their sides"),
        ("1 put 3 c1 east", "no Large left"),
        ("1 rotate a4 north", "must change"),
        ("1 rotate b4 north", "only your own"),
        ("1 move a4 b5", "one rank or file"),
        ("1 move a4 a8", "up to three"),
        ("1 move a4 c4", "through another"),
        ("1 move a4 b4", "only one piece"),
        ("1 move a4 west4", "opponent's home rows"),
        ("1 take-back b4", "of your own"),
        ("1 swap-sides", "very first move"),
        ("2 take-back b4", "Red's turn"),
    ],
)
def test_refusals(action, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(position("a4=r1n b4=b1w h1=r3w h2=r3w h3=r3w", trios=3), action)


def test_the_opponents_pieces_may_be_handled_by_agreement():
    state = position("b4=b1w", **{"any-piece": True})
    assert play(state, "1 move b4 west4").position() == "west4=b1w"


def test_three_placements_win():
    state = position("e0=r3n e4=r3n")
    assert play(state, "1 put 1 e8 north").outcome() == ((1,), "Red has joined south to north.")
    assert not play(state, "1 put 1 e8 east").outcome()
    assert not play(state, "1 put 1 f8 north").outcome()
    assert play(position("west4=b3e d4=b3e").but(turn=2), "2 put 1 h4 east").outcome().winners == (2,)


def test_a_path_runs_under_an_enemy_piece_but_not_through_their_home_row():
    assert play(position("e0=r3n e3=b1e e4=r3n"), "1 put 1 e8 north").outcome()
    assert position("a0=r3n a4=r1w a5=r1w a6=r3n").gap(1) == 0
    assert position("a0=r3n a3=r1w west4=r1n a5=r1w a6=r3n").gap(1) == 1


def test_a_path_that_the_opponent_opens_must_last_your_own_turn():
    opened = play(position("e0=r3n e2=b1e e4=r3n e8=r1n").but(turn=2), "2 take-back e2")
    assert not opened.outcome() and not play(opened, "1 take-back e4").outcome()
    assert play(opened, "1 put 1 a1 north").outcome().winners == (1,)


@pytest.mark.parametrize("draws", [True, False])
def test_the_third_time_a_position_comes_up(draws):
    round_trip = ("1 move a1 a2", "2 move h8 h7", "1 move a2 a1", "2 move h7 h8")
    state = play(position("", repetition=draws), "1 put 1 a1 north", "2 put 1 h8 north", *round_trip, *round_trip[:3])
    assert not state.outcome() and bool(play(state, round_trip[3]).outcome()) == draws


def test_swapping_sides():
    state = play(GAME.start(), "1 put 3 e0 north", "2 swap-sides")
    assert (state.turn, state.name(1)) == (1, "Blue")
    won = play(state, "1 put 1 west1 east", "2 put 3 e4 north", "1 take-back west1", "2 put 1 e8 north")
    assert won.outcome().winners == (2,)
    with pytest.raises(IllegalAction, match="very first move"):
        play(state, "1 swap-sides")
    with pytest.raises(IllegalAction, match="without the swap"):
        play(position("", swap=False), "1 put 3 e0 north", "2 swap-sides")


def test_whoever_starts_joins_south_to_north():
    state = play(GAME.start(GAME.setup(first=2)), "2 put 1 e0 north", "1 put 1 west1 east")
    assert GAME.start().rearranged(state.layout()).axis(2) == state.axis(2) == (Direction.SOUTH, Direction.NORTH)
