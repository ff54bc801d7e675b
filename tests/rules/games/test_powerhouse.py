import pytest

from rules.actions import IllegalAction, Resign
from rules.games.powerhouse import GAME
from rules.mechanics.banks import heap
from rules.pieces import Piece, Size

SMALLS, MEDIUMS = "r1 y1 g1 b1 p1", "r2 y2 g2 b2 p2"


def pieces(codes):
    return heap(map(Piece.parse, codes.split()))


def grids(*held, cubes=0, **options):
    return GAME.start(GAME.setup(len(held), options)).but(grids=tuple(map(pieces, held)), cubes=cubes)


def play(state, text):
    for action in state.read_turn(text):
        state = state.play(action)
    return state


def draw(state, code):
    return play(state, f"{state.turn} feel-for {code[1]}; 0 draw {code}")


def refused(state, text, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(state, text)


def test_everyone_starts_with_one_of_each_size():
    state = GAME.start(GAME.setup(5), seed=3)
    assert all(sorted(piece.size for piece in grid) == list(Size) for grid in state.grids)
    assert len(state.bag) == 30


def test_you_choose_the_size_and_the_bag_chooses_the_colour():
    state = play(grids("r1 y1", "r1 r1 y1"), "1 feel-for 1")
    assert {action.piece.code: state.weight(action) for action in state.actions()} == {
        "y1": 1,
        "g1": 3,
        "b1": 3,
        "p1": 3,
    }
    refused(state, "0 draw r1", "no red Small in the bag")
    refused(state, "0 draw r2", "size that was felt for")
    assert play(state, "0 draw g1").turn == 2


def test_a_turn_is_one_draw_and_then_reactions():
    state = grids("r1 r2 r3", "")
    refused(state, "1 end-turn", "must draw")
    refused(state, "1 dump r1", "after the draw")
    refused(draw(state, "g1"), "1 feel-for 1", "draw once")
    refused(draw(state, "g1"), "1 dump g1", "only from a Battery")
    refused(draw(state, "g1"), "1 transform g1 grid-2 ?", "only from a Reactor or a Battery")


def test_the_first_example():
    state = draw(grids("g3 y1 y2 y3", "g3"), "g3")
    refused(state, "1 end-turn", "unstable Reactor")
    state = play(state, "1 dump y1; 1 transform y2 grid-2 g3; 1 end-turn")
    assert state.grids == (pieces("g3 g3 g3 y3"), pieces("y2"))
    state = play(draw(draw(state, "r1"), "b1"), "1 transform g3 grid-2 ?")
    refused(state, "1 end-turn", "unstable Reactor")
    assert play(state, "1 transform g3 grid-2 ?").turn == 2


def test_the_second_example():
    state = play(draw(grids("r2 y2 g2 p2 p1 p3", f"{SMALLS} b2"), "g2"), "1 transform g2 grid-2 b2")
    assert not state.outcome()
    assert play(state, "1 dump p1; 1 transform p3 grid-2 ?").outcome().winners == (1,)


def test_a_reactor_that_you_are_given_waits_for_your_turn():
    state = play(draw(grids("r1", "r1"), "r1"), "1 transform r1 grid-2 ?")
    assert (state.turn, state.grids[1]) == (2, pieces("r1 r1"))
    refused(draw(state, "g2"), "2 end-turn", "unstable Reactor")


def test_another_reaction_can_defuse_a_reactor():
    assert play(draw(grids("r1 r2 r3", ""), "r1"), "1 dump r1; 1 transform r2 grid-2 ?").turn == 2


@pytest.mark.parametrize("steps", [("1 dump r1", "1 transform r2 grid-2 ?"), ("1 transform r2 grid-2 ?", "1 dump r1")])
def test_a_battery_is_one_dump_and_one_transform(steps):
    state = draw(grids("r1 r2 g1", ""), "r3")
    assert play(state, "1 end-turn").turn == 2
    half = play(state, steps[0])
    refused(half, "1 end-turn", "Finish using the Battery")
    refused(half, steps[0].replace("r1", "r3").replace("r2", "r3"), "Finish using the Battery")
    assert play(half, steps[1]).grids == (pieces("r3 g1"), pieces("r2"))


def test_a_piece_of_both_a_reactor_and_a_battery_may_have_been_either():
    state = play(draw(grids("r1 r2 r3", ""), "r1"), "1 transform r1 grid-2 ?")
    assert play(state, "1 end-turn").turn == 2
    assert play(state, "1 dump r2; 1 transform r1 grid-2 ?").grids[0] == pieces("r3")
    assert play(state, "1 dump r2; 1 end-turn").grids[0] == pieces("r1 r3")


def test_what_a_transform_may_take():
    state = draw(grids("r3", f"{SMALLS} g1 r3"), "r3")
    refused(state, "1 transform r3 grid-2 r1", "break up another player's Powerhouse")
    refused(state, "1 transform r3 grid-2 r3", "just like the one you gave")
    refused(state, "1 transform r3 grid-2 y3", "has no yellow Large")
    refused(state, "1 transform r3 grid-1 ?", "another player")
    assert play(state, "1 transform r3 grid-2 g1").grids[0] == pieces("r3 g1")


def test_a_major_flush_is_one_to_five_pieces_of_either_powerhouse():
    state = draw(grids(f"{SMALLS} r2 y2 g2 b2", ""), "p2")
    refused(state, "1 end-turn", "Major Flush")
    refused(state, "1 dump r1; 1 dump r2", "second Powerhouse")
    assert play(state, "1 dump r1; 1 end-turn").turn == 2
    assert play(state, "; ".join(f"1 dump {code}" for code in MEDIUMS.split())).outcome().winners == (1,)


@pytest.mark.parametrize(("cubes", "owed", "cubes_after"), [(0, (1, 1), 1), (1, (2, 2), 2), (2, (3, 2), 0)])
def test_meltdowns_escalate(cubes, owed, cubes_after):
    state = play(grids("r1 y2 g3 b1", "r2 r3", cubes=cubes), "1 draw-cube")
    assert (state.owed, state.cubes, state.actors()) == (owed, cubes_after, (1, 2))


def test_a_meltdown_ends_the_turn_even_with_a_reactor():
    state = play(grids("r1 r1 g2", "y1 y2"), "1 draw-cube; 2 dump y1")
    refused(state, "2 dump y2", "only Player 1 must still dump")
    refused(state, "1 transform r1 grid-2 ?", "no reactions")
    assert play(state, "1 dump g2").turn == 2


def test_a_powerhouse_is_not_meltdown_proof_and_wins_wait_for_every_dump():
    state = play(grids("r2 r3", f"{SMALLS} y3", cubes=1), "1 draw-cube; 2 dump y3")
    assert not state.outcome()
    assert not play(state, "2 dump r1; 1 dump r2; 1 dump r3").outcome()


def test_whoever_causes_several_wins_takes_it_if_they_are_among_them():
    both = (f"{SMALLS} r3", f"{MEDIUMS} y3")
    assert play(grids(*both), "1 draw-cube; 2 dump y3; 1 dump r3").outcome().winners == (1,)
    assert play(grids("", *both), "1 draw-cube; 2 dump r3; 3 dump y3").outcome().winners == (2, 3)


@pytest.mark.parametrize(("options", "winners"), [({}, (2, 3)), ({"maker-wins": True}, (1,))])
def test_two_wins_caused_for_others_are_shared_unless_the_house_gives_them_to_the_maker(options, winners):
    state = play(grids("", f"{SMALLS} r3", f"{MEDIUMS} y3", **options), "1 draw-cube; 2 dump r3")
    assert play(state, "3 dump y3").outcome().winners == winners
    assert play(state, "3 dump y2").outcome().winners == (2,)
    assert play(state, "1 resign; 3 dump y3").outcome().winners == (2, 3)


def test_you_can_win_by_drawing_or_on_another_turn():
    assert draw(grids("r1 y1 g1 b1", ""), "p1").outcome().winners == (1,)
    assert play(draw(grids("p1", "r1 y1 g1 b1"), "p1"), "1 transform p1 grid-2 ?").outcome().winners == (2,)


def test_the_limit_on_meltdowns():
    six = "; ".join(["1 draw-cube; 2 draw-cube"] * 3)
    assert play(grids("", ""), f"{six}; 1 draw-cube").turn == 2
    refused(play(grids("", "", meltdowns=3), six), "1 draw-cube", "only 3 Meltdowns")


def test_a_meltdown_goes_on_without_a_player_who_resigns():
    state = play(grids("r1", "r2", "r3"), "1 draw-cube").play(Resign(1))
    assert play(state, "2 dump r2; 3 dump r3").actors() == (2,)


def test_the_table_shows_what_was_done():
    state, text = grids("r1 r2", "g1"), "1 feel-for 3; 0 draw r3; 1 dump r1; 1 transform r2 grid-2 g1"
    assert state.interpret(state.layout(), play(state, text).layout()) == state.read_turn(text)
