"""A camera that is knocked or carried, on true tables."""

import cmath
import math
from dataclasses import replace
from random import Random

import pytest

from benchmarks.mishaps import followed
from benchmarks.untidy_games import set_out, stage_seed, staged
from referee.scene.motion import motions
from referee.scene.transform import distances, points
from referee.scene.view import View
from referee.tracking import Tracker
from rules import registry
from rules.layout import Site, lying
from rules.pieces import PIECES
from rules.table import Table
from simulator.misreading import seen_from
from tests.referee.matches.tables import played
from vision.reader import Reader


def moved(stacks, spin=1, shift=0):
    spots = (spin * complex(*stack.at) + shift for stack in stacks)
    return tuple(replace(stack, at=(spot.real, spot.imag)) for stack, spot in zip(stacks, spots, strict=True))


def test_a_knock_is_measured_though_a_heap_half_fits_where_it_was():
    for rng in map(Random, range(40)):
        spots = [(rng.uniform(-100, 0), rng.uniform(70, 220)) for _ in range(17)] + [(0, 27), (19, -8), (45, -46)]
        were = tuple(replace(lying(rng.choice(PIECES[:6]), 0), at=spot) for spot in spots)
        spin, shift = cmath.rect(1, math.radians(rng.uniform(-6, 6))), cmath.rect(14, rng.uniform(0, math.tau))
        old, new = View(Table(were)), View(Table(moved(were, spin, shift)))
        assert abs(motions(old, new, mounted=True)[0].transform(old.landmarks) - new.landmarks).max() < 5


def test_the_board_shows_where_a_photo_was_taken_though_the_bank_has_gone_round_too():
    game = registry.find("launchpad-23")
    state = played(game.start(), "1 choose g3", "2 choose p2", "0 roll S,red", "1 add r1", "1 move r1 b2 b1")
    layout, tracker = state.layout(), Tracker(game, state.setup, state)
    table = layout.tidy()
    tracker.see(table)
    bank = [stack for place in layout if place.site is Site.ASIDE for stack in place.tidy().stacks]
    in_play = seen_from(replace(table, stacks=tuple(stack for stack in table.stacks if stack not in bank)), 180)
    assert tracker.see(replace(in_play, stacks=in_play.stacks + moved(bank, shift=8))) == []


@pytest.mark.parametrize(("name", "seed"), [("petal-battle", 1102), ("volcano", 1101), ("hijinks", 1101)])
def test_a_board_is_followed_when_it_is_slid_and_when_the_camera_is_knocked(name, seed):
    game, reader = registry.find(name), Reader()
    untidy = set_out(game, seed, 0)
    opening, (stage, (table,)) = untidy.scenes[0], staged(untidy, stage_seed(name, seed))
    on_it = sum(len(place.stacks) for place in opening.state.layout() if place.site is Site.FIXED)
    litter = table.markings[: -len(opening.table.markings)]
    board = (replace(m, outline=tuple((x + 32, y + 24) for x, y in m.outline)) for m in opening.table.markings)
    stacks = (*moved(table.stacks[:on_it], shift=32 + 24j), *table.stacks[on_it:])
    slid = replace(table, stacks=stacks, markings=(*litter, *board))
    tracker, reading = Tracker(game, opening.state.setup, opening.state), None
    for camera, shown in ((stage, table), (stage, slid), (stage.bumped(3), slid)):
        reading = reader.read(camera.photograph(shown).picture, like=reading, prints=False, lines=True)
        tracker.see(reading.table, mounted=True)
        pixels = camera.viewpoint.to_pixels([(*stack.at, 0) for stack in shown.stacks[:on_it]])
        pieces = reading.camera.to_table(pixels) @ (1, 1j)
        gaps = distances(pieces, points(tracker.spots().values())).min(1)
        assert not tracker.pending and gaps.mean() < 6


@pytest.mark.parametrize("scale", [0.72, 1.4])
def test_a_table_with_no_board_does_not_keep_the_scale_of_its_first_photo(scale):
    game = registry.find("ice-dice")
    state = played(game.start(), "0 roll S,red", "1 take r1 bank", "1 vault")
    stacks, tracker = state.layout().tidy().stacks, Tracker(game, state.setup, state)
    tracker.see(Table(moved(stacks, scale)))
    for number in range(12):
        assert tracker.see(Table(moved(stacks, shift=10 * (number % 2)))) == []
    assert math.dist(*tracker._follower.in_reading([(0, 0), (100, 0)])) == pytest.approx(100, abs=3)


@pytest.mark.parametrize("name", ["runs-and-wild-suits", "intersect"])
def test_a_board_of_cards_is_followed_when_it_is_turned_round(name):
    tally = followed(registry.find(name), 61, "board turned", turns=8)
    assert tally.counts["stills"] > 7 and not tally.troubles


def test_a_board_that_seems_to_shrink_among_things_that_do_not_has_been_misread():
    game = registry.find("launchpad-23")
    state = played(game.start(), "1 choose g3", "2 choose p2", "0 roll S,red", "1 add r1")
    table, tracker = state.layout().tidy(), Tracker(game, state.setup, state)
    tracker.see(table)
    shrunk = (replace(m, outline=tuple((0.6 * x, 0.6 * y) for x, y in m.outline)) for m in table.markings)
    assert tracker.see(seen_from(replace(table, markings=tuple(shrunk)), 180)) == []
    assert math.dist(tracker.spots()["a1"], tracker.spots()["c1"]) == pytest.approx(68, abs=5)


def test_no_foul_is_called_on_a_board_that_has_been_turned_and_not_found_again():
    counts = followed(registry.find("world-war-5"), 122, "board turned").counts
    assert counts["stills"] > 4 and not counts["false foul"]
