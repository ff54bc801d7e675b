from random import Random

import pytest

from rules.actions import IllegalAction, Resign
from rules.games.color_wheel import GAME, puzzle
from rules.games.color_wheel.state import GiveUp, Reset, Stopwatch, Swap
from rules.pieces import Piece

RIM = [f"{part}{wedge}" for wedge in range(10) for part in "AMB"]
TOUR = [*RIM[2:], *RIM[:2], *(f"I{wedge}" for wedge in range(10))]


def wheel(colours="roygcbp"):
    """A solved Wheel: six of each colour along the tour, and four of the last."""
    pieces = dict(zip(TOUR, (Piece.parse(f"{c}{size}") for c in colours for size in (1, 2, 3, 1, 2, 3)), strict=False))
    return tuple(pieces[space] for space in puzzle.SPACES)


def one_from_solved(players=1, swaps=0, colours="roygcbp", **options):
    options = {name.replace("_", "-"): value for name, value in options.items()}
    mixed = puzzle.swapped(wheel(colours), *(puzzle.SPACES.index(TOUR[step]) for step in (0, 18)))
    return GAME.start(GAME.setup(players, options)).but(wheel=mixed, opening=mixed, swaps=swaps)


def solve(state, seat=1):
    return state.play(Swap(seat, TOUR[0], TOUR[18]))


def dither(state, seat=1):
    return state.play(Swap(seat, TOUR[1], TOUR[2]))


def test_the_set_up():
    for seed in range(10):
        state = GAME.start(seed=seed)
        layout = state.layout()
        assert (len(state.wheel), len(layout["box"].pieces), len(layout["track"].pieces)) == (40, 23, 27)
        assert puzzle.flaws(state.wheel, rainbow=False) == 40 - len({piece.colour for piece in state.wheel})
    assert "keeps colours apart" in one_from_solved().layout().notes[-1]


def test_pieces_swap_if_they_share_a_size_or_a_colour():
    state = GAME.start().but(wheel=wheel())
    red_small, red_large, other_red_small, blue_small, blue_large = (TOUR[step] for step in (0, 2, 3, 30, 32))
    assert state.play(Swap(1, red_small, blue_small)).swaps == state.play(Swap(1, red_small, red_large)).swaps == 1
    with pytest.raises(IllegalAction, match="same size or the same colour"):
        state.play(Swap(1, red_small, blue_large))
    with pytest.raises(IllegalAction, match="not counted"):
        state.play(Swap(1, red_small, other_red_small))


@pytest.mark.parametrize(("reds", "flaws"), [("I0", 0), ("I0 M0", 0), ("A0 B9", 0), ("I0 I5", 2), ("A0 B0", 1)])
def test_corners_and_the_centre_do_not_connect(reds, flaws):
    pieces = tuple(Piece.parse("r1" if space in reds.split() else "b1") for space in puzzle.SPACES)
    assert bool(puzzle.flaws(pieces, rainbow=False)) == bool(flaws)


def test_the_27th_swap_wins_and_the_28th_is_over_par():
    assert solve(one_from_solved(3, swaps=26)).outcome() == ((1, 2, 3), "Solved in 27 swaps.")
    late = dither(one_from_solved(swaps=26))
    assert not late.outcome() and "Out of swaps" in late.layout().notes[0]
    assert solve(late).outcome() == ((), "Solved in 28 swaps: 1 over par.")
    assert late.play(GiveUp(1)).outcome().winners == ()


@pytest.mark.parametrize(("swaps", "standing"), [(0, 0), (5, 5), (27, 27), (30, 24), (60, 0)])
def test_the_track_stands_up_and_then_lies_down(swaps, standing):
    assert sum(not stack.flat for stack in one_from_solved(swaps=swaps).layout()["track"].stacks) == standing


def test_an_escape_room_has_no_playing_on():
    assert "gas" in dither(one_from_solved(swaps=26, escape_room=True)).outcome().why
    assert solve(one_from_solved(swaps=26, escape_room=True)).outcome().winners == (1,)


def test_a_rainbow_needs_its_order():
    assert solve(one_from_solved(rainbow=True)).outcome()
    assert solve(one_from_solved(colours="rygcobp")).outcome()
    assert not solve(one_from_solved(colours="rygcobp", rainbow=True)).outcome()


def test_the_ways_to_cooperate():
    assert dither(one_from_solved(3)).actors() == (2,)
    assert dither(one_from_solved(3, cooperation="free-style"), 3).actors() == (1, 2, 3)
    called = dither(one_from_solved(3, cooperation="call-out"), 2)
    assert called.actors() == (1, 3)
    with pytest.raises(IllegalAction, match="someone else"):
        dither(called, 2)


def test_nobody_wins_because_a_partner_leaves():
    assert one_from_solved(2).play(Resign(1)).outcome().winners == ()
    assert one_from_solved(3).play(Resign(1)).actors() == (2,)


@pytest.mark.parametrize(("record", "winners"), [(0, (1,)), (126, (1,)), (125, ())])
def test_the_timer_replaces_the_count(record, winners):
    state = one_from_solved(swaps=40, timer=True, time_to_beat=record)
    with pytest.raises(IllegalAction, match="not solved yet"):
        state.play(Stopwatch(1, 2))
    outcome = solve(state).play(Stopwatch(1, 2)).play(Stopwatch(1, 5)).outcome()
    assert outcome.winners == winners and "2:05" in outcome.why


def test_head_to_head():
    state = one_from_solved(2, head_to_head=True)
    waiting = solve(dither(state))
    with pytest.raises(IllegalAction, match="Mix the same pieces"):
        solve(waiting, 2)
    with pytest.raises(IllegalAction, match="same forty"):
        waiting.play(Reset(2, GAME.start().wheel))
    with pytest.raises(IllegalAction, match="keeps colours apart"):
        waiting.play(Reset(2, waiting.wheel))
    second = waiting.play(Reset(2, state.wheel))
    assert solve(second, 2).outcome() == ((2,), "Player 2 did best: 1 swap.")
    assert solve(dither(second, 2), 2).outcome().winners == (1, 2)
    assert second.play(GiveUp(2)).outcome().winners == (1,)


def test_the_next_player_may_have_another_fair_set_up():
    state = GAME.start(GAME.setup(2, {"head-to-head": True}))
    waiting = state.play(state.actions()[0]).play(GiveUp(1))
    turned = state.wheel[4:] + state.wheel[:4]
    assert waiting.play(Reset(2, turned)).wheel == turned


def test_several_swaps_between_two_looks_are_all_counted():
    state = one_from_solved()
    after = state.play(Swap(1, TOUR[1], TOUR[2])).play(Swap(1, TOUR[1], TOUR[8]))
    first, second = state.interpret(state.layout(), after.layout())
    assert state.play(first).play(second) == after


def test_a_foul_that_stands_is_counted_and_a_new_table_is_not():
    state = one_from_solved(2, head_to_head=True)
    stands = state.rearranged(state.but(wheel=puzzle.swapped(state.wheel, 1, 22)).layout()).next_turn()
    assert (stands.swaps, stands.turn, stands.opening) == (1, 1, state.opening)
    assert GAME.start().rearranged(GAME.start(seed=1).layout()) == GAME.start(seed=1)


def test_the_suggestions_solve_it():
    state, rng = GAME.start(GAME.setup(1, {"rainbow": True}), seed=2), Random(0)
    while not state.outcome() and state.swaps < 60:
        state = state.play(state.suggest(1, rng))
    assert state.outcome().why.startswith("Solved")
