from collections import Counter
from dataclasses import replace
from random import Random
from re import findall

import pytest

from rules.actions import IllegalAction, Resign, Unreadable
from rules.games.ice_towers import GAME
from rules.games.ice_towers.plays import Cap, Done, Mine, Play, Replay, SetDown, Showdown, Split, TimeUp
from rules.games.ice_towers.towers import Tower
from rules.layout import upright
from rules.pieces import Colour, Piece, showing
from rules.state import ImpossibleLayout
from rules.table import Table

RED, BLUE, GREEN = 1, 2, 3


def stacks(text):
    return [tuple(map(Piece.parse, findall(r"\w\d", word))) for word in text.split()]


def table(text, players=2, **options):
    """Just these towers, numbered from 1."""
    towers = tuple(Tower(n, pieces, (70.0 * n, 0.0)) for n, pieces in enumerate(stacks(text), start=1))
    return GAME.start(GAME.setup(players, options)).but(towers=towers)


def after(state, *actions):
    for action in actions:
        state = state.play(action)
    return state


def photographed(state, text=None):
    """As a camera gives it: no names, and nothing covered."""
    towers = stacks(text) if text else [tower.pieces for tower in state.towers]
    seen = (upright(*showing(pieces), at=(70.0 * n, 9.0)) for n, pieces in enumerate(towers))
    return state.gather(state.setup, Table(tuple(seen)))


def played_out(state, seed):
    rng, states = Random(seed), [state]
    while not state.outcome():
        seat = state.held[0].seat if state.held else rng.choice(state.actors())
        if action := state.suggest(seat, rng):
            states.append(state := state.play(action))
    return states


@pytest.mark.parametrize(
    ("text", "actions", "rule"),
    [
        ("r3 b2 b1", [Cap(RED, 1, 2)], "own size or larger"),
        ("r1 b3r2 b1", [Cap(RED, 1, 2)], "your colour on top"),
        ("r1 b1", [Cap(RED, 1, 1)], "your colour on top"),
        ("b1 r3", [Cap(RED, 1, 2)], "your own colour"),
        ("b2r1 b3 r1", [Cap(RED, 1, 2)], "never a tower"),
        ("r3b2 r1", [Mine(RED, 1, 1)], "two or more"),
        ("r3b2r1 b1", [Mine(RED, 1, 1)], "that you control"),
        ("r3b2r2b1", [Mine(BLUE, 1, 1)], "your own colour"),
        ("r3b2r2b2 b3", [Mine(RED, 1, 3), Replay(RED, 1)], "No minebacks"),
        ("r3b2r2b2 b3", [Mine(RED, 1, 3), SetDown(RED)], "must cap another tower"),
        ("r3b2r2b2 b3", [Mine(RED, 1, 3), Split(RED, 1, 2)], "before its holder"),
        ("r3b2r2b2 b3 r1", [Mine(RED, 1, 3), Cap(RED, 3, 2)], "before its holder"),
        ("r3r2b1", [Split(RED, 1, 1)], "split your own"),
        ("r3r2b1", [Split(RED, 1, 2)], "of one colour"),
        ("r3 b1", [TimeUp(RED)], "without a timer"),
        ("r3b2r2b2 b3", [Mine(RED, 1, 1), Showdown(RED)], "each hold"),
        ("r3b2r2b2 b3r3b3r3", [Mine(RED, 1, 1), Mine(BLUE, 2, 1), Showdown(RED)], None),
        ("r3b2r2b2 b3r3b3r3 b3", [Mine(RED, 1, 1), Mine(BLUE, 2, 1), Showdown(RED)], "nobody can cap"),
    ],
)
def test_each_rule_is_named(text, actions, rule):
    state = after(table(text), *actions[:-1])
    assert (actions[-1] in state.actions()) == (rule is None)
    if rule:
        with pytest.raises(IllegalAction, match=rule):
            state.play(actions[-1])


@pytest.mark.parametrize(("players", "trios"), [(2, 3), (3, 5), (6, 3)])
def test_games_finish_and_scores_total_six_points_a_trio(players, trios):
    end = played_out(GAME.start(GAME.setup(players, {"trios": trios}), 1), 1)[-1]
    assert sum(end.scores().values()) == 6 * trios * players
    assert all(end.may_stand(tower.pieces) for tower in end.towers)
    assert {end.scores()[seat] for seat in end.outcome().winners} == {max(end.scores().values())}


def test_the_triple_cap_split():
    state = after(table("r3b3r2b2r2b1"), Mine(RED, 1, 5), SetDown(RED), Mine(RED, 1, 3), SetDown(RED))
    assert state.position() == "r2 r2 r3b3b2b1"
    assert state.play(Split(RED, 1, 3)).position() == "b1 r2 r2 r3b3b2"


def test_the_empty_sandwich():
    state = after(table("r3b3r2b2 w1", haunted=True), Mine(RED, 1, 3), SetDown(RED), Cap(RED, 2, 1), Split(RED, 1, 2))
    assert state.position() == "b2w1 r2 r3b3"


def test_either_player_moves_the_ghost_but_not_onto_a_lone_piece():
    state = table("w1 r3 b3r2 w3b3w2r1", haunted=True)
    assert {Cap(RED, 1, 3), Cap(BLUE, 1, 3), Mine(RED, 4, 1), Mine(BLUE, 4, 3)} <= set(state.actions())
    with pytest.raises(IllegalAction, match="ghost never caps"):
        state.play(Cap(BLUE, 1, 2))


def test_the_ghost_can_win_or_share():
    assert table("r3b3w1 b2r2", haunted=True).outcome() == ((), "No play is left, and the ghost wins with 7 points.")
    assert "Red and the ghost share" in table("b3w1 b2r2", haunted=True).outcome().why


def test_in_a_showdown_both_held_pieces_score_for_their_owners():
    end = after(table("r3b2r2b1 b3r3b2r1"), Mine(RED, 1, 1), Mine(BLUE, 2, 1), Showdown(BLUE))
    assert (end.scores(), end.outcome().winners) == ({RED: 9, BLUE: 8}, (RED,))


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("b3r3b1 r3b3r2b1r1 r3b3r1b1 r2b2 b2r2b2r1", [Mine(RED, 3, 1), Mine(BLUE, 2, 2)]),
        ("r3b3r3b2 b3r3b3r2 r2b2r1 r2b2r1 r1 b1 b1 b1", [Mine(RED, 1, 1), Mine(BLUE, 2, 1)]),
    ],
    ids=["a mine is left", "a cap is left"],
)
def test_full_hands_do_not_hide_the_plays_that_rule_out_a_showdown(text, mines):
    state = after(GAME.from_position(GAME.setup(), text), *mines)
    assert not any(isinstance(action, Showdown) for action in state.actions())
    with pytest.raises(IllegalAction, match="nobody can cap or mine"):
        state.play(Showdown(RED))


def test_the_timer_sets_held_pieces_down():
    end = after(table("r3b2r2b1 b3", minutes=5), Mine(RED, 1, 1), TimeUp(BLUE))
    assert (end.position(), end.outcome().why) == ("b2r2b1 b3 r3", "Time is up, and Blue wins with 8 points.")


def test_the_game_ends_when_all_are_done_and_a_play_reopens_it():
    state = table("r3 b3 r1 b1")
    assert state.play(Done(RED)).play(Done(BLUE)).outcome().winners == (RED, BLUE)
    assert not after(state, Done(RED), Cap(BLUE, 4, 1), Done(BLUE)).outcome()
    assert after(table("r3 b3 g1", 3), Done(RED), Done(BLUE), Resign(GREEN)).outcome()


def test_someone_who_resigns_sets_their_piece_down():
    assert after(table("r3b2r2b1 g3 b1", 3), Mine(RED, 1, 1), Resign(RED)).position() == "b1 b2r2b1 g3 r3"


@pytest.mark.parametrize(("players", "options"), [(2, {}), (2, {"haunted": True}), (4, {})])
@pytest.mark.parametrize("apart", [1, 3])
def test_plays_between_two_views_are_worked_out(players, options, apart):
    views = [state for state in played_out(GAME.start(GAME.setup(players, options), 3), 3) if not state.held]
    for before, then in zip(views[::apart], views[apart::apart], strict=False):
        for seen in (then.layout(), photographed(then)):
            assert after(before, *before.interpret(before.layout(), seen)).position() == then.position()


def test_of_two_towers_alike_the_one_that_the_camera_names_is_capped():
    state = table("b3 b3 r1 r2")
    then = after(state, Cap(RED, 3, 2), Cap(RED, 4, 1))
    assert after(state, *state.interpret(state.layout(), then.layout())).towers == then.towers


@pytest.mark.parametrize(
    ("text", "seen", "rule"),
    [
        ("r3 r1 b3 b1", "r3r1 b3 b1", "your colour on top"),
        ("b3b1 r2", "b3b1r2", "own size or larger"),
        ("r3b2 b3 r1", "r3 b2 b3 r1", "split only between|that you control"),
        ("r3b2b1 b3 r1", "b2b1 b3r3 r1", "two or more"),
        ("r3b3r2b2 b3", "r3b3b2r2 b3", "No minebacks"),
        ("r3b2r2b1 b3", "r3b2b1 b3 r2", "must cap another"),
        ("b2r1 b3 r1", "b3b2r1 r1", "never a tower"),
        ("r3 r1 b3 r2 b1", "r3r1 b3r2 b1", "your colour on top"),
    ],
)
def test_a_foul_seen_on_the_table_is_named(text, seen, rule):
    state = table(text)
    with pytest.raises(IllegalAction, match=rule):
        after(state, *state.interpret(state.layout(), photographed(state, seen)))


@pytest.mark.parametrize("seen", ["r3b2 b3", "r3 b3 r1", "r3b2 b3 r2", "r3b2 b3 r1 b1"])
def test_a_misreading_is_never_called_a_foul(seen):
    state = table("r3b2 b3 r1")
    assert not state.interpret(state.layout(), photographed(state, seen))


def test_a_showdown_is_seen_only_when_the_pieces_could_not_go_down_one_by_one():
    state = table("r3b2r2b1 b3r2b2r1")
    assert isinstance(state.interpret(state.layout(), photographed(state, "b2r2b1 r2b2r1 r3 b3"))[-1], Showdown)
    state = table("r3b2r2b1 b2r2b2r1")
    plays = state.interpret(state.layout(), photographed(state, "b2r2b1 r2b2r1 r3 b2"))
    assert {type(play) for play in plays} == {Mine, SetDown}


@pytest.mark.parametrize("mines_seen", [0, 1, 2])
def test_a_showdown_is_not_read_as_a_longer_way_to_the_same_towers(mines_seen):
    start = GAME.from_position(GAME.setup(), "r2b2 r3b3r3b3 b1r1b1 b2r2r2 b3r3b1r1 b2r1")
    plays = [Mine(RED, 2, 3), Mine(BLUE, 5, 1), Showdown(RED)]
    state, end = after(start, *plays[:mines_seen]), after(start, *plays)
    for seen in (end.layout(), photographed(end)):
        read = state.interpret(state.layout(), seen)
        assert len(read) == len(plays) - mines_seen and after(state, *read).identity() == end.identity()


WHOLE = "g3k3g2k2g1 k3g3k2g2k1 g3k3 g2k2 g1k1 g1 k1"


def test_a_game_starts_from_a_table_in_whatever_colours_are_there():
    start = GAME.start()
    [state] = GAME.from_layout(photographed(start, WHOLE), start.setup).states.values()
    assert {state.name(seat): score for seat, score in state.scores().items()} == {"Green": 12, "Black": 24}
    assert state.from_position(start.setup, state.position(), 1).position() == state.position()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (WHOLE + " g2", "one green Medium is too many"),
        (WHOLE.removesuffix(" k1"), "one black Small is missing"),
        (WHOLE + " r1", "has 2 colours, but the table has black, green, red"),
    ],
)
def test_a_table_that_does_not_add_up_says_why(text, fault):
    with pytest.raises(ImpossibleLayout, match=fault):
        GAME.from_layout(photographed(GAME.start(), text), GAME.setup())


def test_a_covering_foul_can_be_let_stand_and_play_goes_on():
    state = GAME.state.from_position(GAME.setup(), "g3g3g3g2g2g2g1g1g1 k3 k3k3 k2k2k2 k1k1k1", 1)
    stood = state.rearranged(photographed(state, "g3g3g3g2g2g2g1g1g1k3 k3k3 k2k2k2 k1k1k1"))
    assert stood.layout().pieces() == state.layout().pieces()
    assert not stood.interpret(stood.layout(), photographed(stood))


def test_a_position_may_hold_a_piece():
    state = GAME.state.from_position(GAME.setup(), WHOLE.removesuffix("k1") + "(k1)", 1)
    assert [held.piece.colour for held in state.held] == [Colour.BLACK]
    assert Counter(type(play) for play in state.plays(state.held[0].seat)) == {Replay: 2}


@pytest.mark.parametrize("text", ["", "r3 b", "r4", "q1", "r1 b1", WHOLE.replace("g1k1 g1 k1", "g1 g1 (k1) (k1)")])
def test_nonsense_is_no_position(text):
    with pytest.raises(Unreadable):
        GAME.state.from_position(GAME.setup(), text, 1)


def test_towers_alike_make_one_result():
    state = GAME.start()
    results = {state.play(play).identity() for play in state.actions() if isinstance(play, Play)}
    assert len(results) == 12  # two colours, and six pairs of sizes
    assert replace(state, towers=state.towers[::-1]).identity() == state.identity()
