import json
from dataclasses import replace
from random import Random

import pytest

from rules.actions import IllegalAction, Unreadable
from rules.games.volcano import GAME, interpreting, mountain
from rules.games.volcano.state import MoveCap, PowerPlay, Volcano
from rules.layout import upright
from rules.pieces import Piece, showing
from rules.state import ImpossibleLayout

PEER_COLOURS = str.maketrans("vnk", "pcx")
FAR_RANKS = "k1 k1 w1 w1 w1 / - - - - - / - - - - - / - - - - -"


def position(first_rank, mine="-", theirs="-", rest=FAR_RANKS, **options):
    return Volcano.from_position(GAME.setup(2, options), f"{rest} / {first_rank}; {mine}; {theirs}", 1)


def play(state, turn):
    for action in state.read_turn(turn):
        state = state.play(action)
    return state


def first_rank(state):
    return state.position().split(" / ")[-1]


def as_seen(state):
    layout = state.layout()
    places = (p.holding(upright(*showing(s.pieces)) for s in p.stacks if not p.owner) for p in layout)
    return replace(layout, places=tuple(places))


def peers(board, caps, captured=((), ())):
    stacks = [stack for rank in reversed(board.translate(PEER_COLOURS).split(" / ")) for stack in rank.split()]
    for number, square in enumerate(caps):
        stacks[mountain.INDEX[square]] = stacks[mountain.INDEX[square]].strip("-") + ("k1", "w1")[number % 2]
    ranks = " / ".join(" ".join(stacks[rank * 5 : rank * 5 + 5]) for rank in reversed(range(5)))
    collections = ["".join(held).translate(PEER_COLOURS) or "-" for held in captured]
    return Volcano.from_position(GAME.setup(), "; ".join([ranks, *collections]), 1)


@pytest.mark.slow
def test_the_outside_playouts(shared):
    lines = (shared / "records/volcano-playouts.jsonl").read_text().splitlines()
    assert len(lines) == 200
    for playout in map(json.loads, lines):
        state = peers(playout["board"], playout["caps"])
        for turn in playout["turns"]:
            seat, capped = state.turn, dict(state.caps)
            steps = [mountain.erupts(state.stacks, capped, *step) for step in mountain.cap_steps(capped)]
            assert (len(steps), sum(steps)) == (turn["cap_steps"], turn["erupting_cap_steps"])
            for step in turn["steps"]:
                held = state.captures[seat - 1]
                piece = "@" in step and Piece.parse(step[:2].translate(PEER_COLOURS))
                state = state.play(PowerPlay(seat, piece, step[3:]) if piece else MoveCap(seat, step[:2], step[3:]))
            captured = [Piece.parse(code.translate(PEER_COLOURS)) for code in turn["captured"]]
            assert state.turn != seat and list(state.captures[seat - 1]) == sorted([*held, *captured])
        final = peers(playout["final_board"], playout["final_caps"], playout["final_captured"])
        assert state.but(turn=1).identity() == final.identity()
        assert (playout["ending"] == "peer_missed_win") == (playout["id"] == "v005")
        assert state.outcome().winners == (playout["winner"] or seat,)


def test_the_set_up():
    for seed in range(5):
        state = GAME.start(GAME.setup(3), seed)
        assert state.dormant and state.layout().pieces().total() == 78
        assert not mountain.matching_neighbours(state.stacks)
        capped = {(state.stacks[mountain.INDEX[square]][0].code, cap.code) for square, cap in state.caps}
        assert len(state.caps) == 6 and capped == {("r1", "k1"), ("o1", "w1")}


def test_the_sample_eruption():
    after = play(position("r1r2r3k1 - g1g2g3 b1b2b3 y1y2y3"), "a1-b1")
    assert first_rank(after) == "- k1 g1g2g3 b1b2b3r2 y1y2y3r1; r3; -" and after.turn == 2


def test_each_piece_that_lands_on_its_own_size_is_captured_but_only_the_top_counts():
    assert first_rank(play(position("r1r2r3k1 - g3 b2 y1y3"), "a1-b1")) == "- k1 g3 b2 y1y3r1; r2r3; -"


def test_a_flow_stops_at_the_edge_or_a_cap_and_ends_the_turn_even_with_no_capture():
    after = play(position("- r1r2r3k1 - - -"), "b1-c1")
    assert first_rank(after) == "- r1 k1 r3 r2; -; -" and after.turn == 2
    blocked = position("r1r2r3k1 - - k1 -", rest=FAR_RANKS.replace("k1", "-", 1))
    assert first_rank(play(blocked, "a1-b1")) == "r1r2 k1 r3 k1 -; -; -"


@pytest.mark.parametrize(
    ("rank", "step"), [("r3k1 - k1 - -", "a1-b1"), ("- r3k1 - - k1", "b1-a1"), ("k1 - g3 - k1", "a1-b1")]
)
def test_nothing_erupts_onto_a_cap_off_the_board_or_from_an_empty_square(rank, step):
    state = position(rank, rest=FAR_RANKS.replace("k1", "-", 1))
    after = play(state, step)
    assert (after.stacks, after.turn) == (state.stacks, 1)


def test_a_cap_may_go_back_the_way_it_came_and_diagonally():
    assert first_rank(play(position("g3 r3k1 - - -"), "b1-a1; a1-b1")) == "- r3k1 g3 - -; -; -"
    assert play(position("r3k1 - - - -"), "a1-b2").stacks[mountain.INDEX["c3"]] == (Piece.parse("r3"),)


@pytest.mark.parametrize(
    ("turn", "rule"),
    [
        ("a1-c1", "one square at a time"),
        ("a5-b5", "on top of a cap"),
        ("c1-c2", "Only caps are moved"),
        ("b3@d1", "a piece that you have captured"),
        ("g3@a1", "on top of a cap"),
        ("g3@d1; g2@e1", "only one Power Play"),
        ("a1-b1; g3@d1", "An eruption ends the turn"),
    ],
)
def test_refusals(turn, rule):
    with pytest.raises(IllegalAction, match=rule):
        play(position("r3k1 - y1 - -", mine="g3g2"), turn)


def test_a_power_play_captures_nothing_itself_but_can_set_up_a_capture():
    state = play(position("r3k1 - y1 y3 -", mine="g3g2"), "g3@c1")
    assert first_rank(play(state, "a1-b1")) == "- k1 y1g3 y3 -; g2r3; -"
    assert first_rank(play(position("r3k1 - y1 y3 -", mine="g3"), "g3@d1")) == "r3k1 - y1 y3g3 -; -; -"


def test_the_power_play_options():
    assert not play(position("k1 - - - -", "g3g2", **{"many-power-plays": True}), "g3@d1; g2@e1").captures[0]
    with pytest.raises(IllegalAction, match="without Power Plays"):
        play(position("k1 - - - -", "g3", **{"power-play": False}), "g3@d1")


@pytest.mark.parametrize(
    ("held", "wins"),
    [
        ("g1g2g3b1b2b3r1r2", True),
        ("g1g2g3b1b2b3y1r2", False),
        ("g1g1g1b1b1g2g2b2b2y2p3p3p3o3", True),
        ("g1g1g1b1g2g2b2b2y2p3p3p3o3", False),
    ],
)
def test_three_of_one_colour_or_five_of_any_win(held, wins):
    assert bool(play(position("r3k1 - x3 - -", mine=held), "a1-b1").outcome()) == wins


def test_going_from_four_trios_to_six_wins():
    after = play(position("r3r3k1 - x3 x3 -", mine="g1g1g1b1b1b1y2y2y2c2c2c2p3p3p3o3"), "a1-b1")
    assert after.scores()[1] == 6 and after.outcome().winners == (1,)


def test_an_opening_is_read_though_only_its_larges_show():
    real = GAME.start(seed=3)
    assert GAME.start().rearranged(as_seen(real)) == real


def test_a_game_under_way_is_not_guessed_at():
    state, rng = GAME.start(seed=3), Random(1)
    for _ in range(12):
        state = state.play(state.suggest(state.turn, rng))
    assert state.rearranged(as_seen(state)) == state
    with pytest.raises(ImpossibleLayout):
        GAME.start().rearranged(as_seen(state))


@pytest.mark.parametrize("turn", ["b1-a1; a5-a4; a1-b1", "y2@d1; b1-c1", "b1-a1; y2@b1; a1-a2", "e5-e4; e4-e3"])
def test_a_whole_turn_is_worked_out_from_how_it_ends(turn):
    state = position("g1g3 r1r2k1 - - -", mine="y2")
    after = play(state, turn)
    found = state.interpret(state.layout(), as_seen(after))
    assert play(state, state.write_turn(found)) == after


@pytest.mark.parametrize(
    ("step", "ranks"), [("d3-c3", "- g3 - p3k1 - / - - k1 - -"), ("d3-c2", "- g3 k1 p3k1 - / - - - - -")]
)
def test_of_two_eruptions_that_leave_the_same_stacks_the_one_with_fewer_steps_is_taken(step, ranks):
    state = position("- b3 - - -", rest=f"k1 - w1 w1 w1 / - - - - - / {ranks}")
    assert state.interpret(state.layout(), as_seen(play(state, step))) == [MoveCap(1, *step.split("-"))]


@pytest.mark.parametrize("stack", ["g2b1y3", "g1g2g3b1", "g3b1y2", "g2y3"])
def test_covered_pieces_are_remembered(stack):
    state = position(f"{stack} r3k1 - - -")
    after = play(state, "b1-c1")
    assert interpreting.uncovered(showing(state.stacks[0]), state.stacks[0]) == state.stacks[0]
    assert state.interpret(state.layout(), after.layout()) == state.interpret(state.layout(), as_seen(after))
    assert state.interpret(state.layout(), after.layout()) == [MoveCap(1, "b1", "c1")]


def test_a_cap_on_a_cap_is_named():
    state = position("k1 - - - -")
    layout, cap = state.layout(), Piece.parse("k1")
    piled = {"a5": [], "b5": [upright(cap, cap)]}
    after = replace(layout, places=tuple(p.holding(piled.get(p.name, p.stacks)) for p in layout))
    assert state.interpret(layout, after) == [MoveCap(1, "a5", "b5")]


@pytest.mark.parametrize("rank", ["k1 - - -", "k1 q1 - - -", "- - - - -", "k1r1 - - - -", "k1 r1r1r1r1 - - -"])
def test_bad_positions(rank):
    with pytest.raises(Unreadable):
        position(rank)
