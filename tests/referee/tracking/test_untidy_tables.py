"""Tables as people set them out, read without fault unless a test makes one."""

import math
from dataclasses import replace
from random import Random

import pytest

from benchmarks.following import follow
from benchmarks.same_game import Naming
from benchmarks.untidy_games import set_out
from referee.tracking import Kind, Tracker
from rules import registry
from rules.appearance import items
from rules.errors import Refused
from rules.layout import Site
from rules.pieces import Colour, Piece
from simulator.misreading import NONE, USUAL, misread, seen_from
from simulator.scenes import act_out
from tests.referee.matches.tables import MOVED, OPENING, played


def kinds(events):
    return [event.kind for event in events]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["homeworlds", "ice-dice", "intersect", "martian-chess", "treehouse", "volcano"])
def test_a_game_set_out_by_habit_is_followed(name):
    game, rng = registry.find(name), Random(0)
    each = set_out(game, 7, most_turns=6)
    pictures = [[misread(seen_from(scene.table, each.bearing), rng, NONE)] for scene in each.scenes]
    counts = follow(game, each.scenes, pictures).counts
    assert counts["wrong"] == counts["false foul"] == counts["foul missed"] == 0 and counts["asked"] <= 1


@pytest.mark.slow
def test_a_ship_that_joins_a_system_does_not_begin_a_new_bank(shared):
    game = registry.find("homeworlds")
    scenes = set_out(game, 995, most_turns=None).scenes[106:108]
    assert not any(place.stacks for place in scenes[0].state.layout() if place.site is Site.ASIDE)
    tracker = Tracker(game, scenes[0].state.setup, scenes[0].state)
    for scene in scenes:
        tracker.see(scene.table, mounted=True)
    assert (tracker.state.position(), tracker.pending) == (scene.state.position(), None)


def test_the_benchmark_tells_a_wrong_turn_from_other_names():
    plain, opposite = Naming(0, (0, 1, 2)), Naming(180, (0, 2, 1))
    assert plain.same(MOVED, MOVED) and not plain.same(MOVED, MOVED.but(turn=1))
    assert opposite.same(MOVED, played(OPENING.but(turn=2), "2 move b6 a5")) and not opposite.same(MOVED, MOVED)


def test_the_same_view_again_changes_nothing_however_it_was_misread():
    game, rng = registry.find("martian-chess"), Random(4)
    tracker = Tracker(game, game.setup())
    for scene in act_out(OPENING, [OPENING.parse_action(text) for text in ("1 move c3 d4", "2 move b6 a5")], rng):
        table = misread(scene.table, rng, replace(USUAL, misread=0.15))
        tracker.see(table, mounted=True)
        was = tracker.match
        assert [tracker.see(table, mounted=True) for _ in range(4)] == [[]] * 4 and tracker.match == was
    assert tracker.state.position() == scene.state.position()


def test_a_piece_on_a_board_that_cannot_be_found_is_not_guessed_at():
    game = registry.find("pharaoh")
    entered = played(game.start(), "0 roll 1,2", "1 enter 1 c1")
    tracker = Tracker(game, game.setup())
    assert kinds(tracker.see(replace(game.start().layout().tidy(), markings=()), mounted=True)) == [Kind.START]
    bare = replace(entered.layout().tidy(), markings=())
    (wait,) = tracker.see(bare, mounted=True)
    assert wait.text.startswith("The board cannot be found") and tracker.spots() == {}
    tracker.pin({name: entered.layout()[name].centre for name in ("a1", "e5")})
    tracker.see(bare, mounted=True)
    assert (tracker.state.position(), tracker.pending) == (entered.position(), None)


def test_marks_that_are_refused_or_do_not_fit_lose_nothing():
    tracker, table = Tracker(registry.find("martian-chess"), OPENING.setup), MOVED.layout().tidy()
    tracker.see(OPENING.layout().tidy())
    tracker.see(table)
    spots = tracker.spots()
    with pytest.raises(Refused, match="two or more"):
        tracker.pin({"a1": (0, 0), "d8": (0, 0)})
    tracker.pin({"a1": (900, 900), "d8": (1000, 1120)})
    assert tracker.see(table) == [] and tracker.state == MOVED
    assert all(math.dist(spots[name], spot) < 1 for name, spot in tracker.spots().items())
    assert kinds(tracker.see(played(MOVED, "2 move b6 a5").layout().tidy())) == [Kind.TURN]


def test_a_pale_square_under_a_stack_is_no_piece():
    game = registry.find("twin-win")
    table, white = game.start().layout().tidy(), Piece(Colour.WHITE, 3)
    tracker = Tracker(game, game.setup())
    stacks = [
        replace(stack, pieces=(white._replace(size=stack.pieces[0].size), *stack.pieces)) for stack in table.stacks
    ]
    assert kinds(tracker.see(replace(table, stacks=tuple(stacks)))) == [Kind.START]
    assert tracker.state == game.start()


def test_the_benchmark_tells_whose_space_it_is():
    state = played(registry.find("launchpad-23").start(), "1 choose r1", "2 choose g2")
    assert not Naming(0, (0, 2, 1)).same(state, state.but(turn=2))


def test_a_piece_whose_colour_is_ignored_is_the_same_in_whatever_colour_it_is_drawn():
    game = registry.find("verticality")
    state = played(game.start(game.setup(2)), "0 roll S", "2 add-piece 1")
    after = played(state, "1 add-piece 1")
    (was,), (now,) = (items(each.layout()["tower-2"]) for each in (state, after))
    assert was.stack.pieces != now.stack.pieces and was.key == now.key
