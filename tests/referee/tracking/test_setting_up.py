"""Games that are set up piece by piece while a mounted camera watches."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.following import follow
from benchmarks.untidy_games import set_out, stage_seed, staged
from referee.tracking import Kind, Tracker
from rules import registry
from rules.layout import Site, upright
from rules.table import Table
from simulator.misreading import NONE, misread
from vision.reader import Reader

PLAY = {Kind.STEP, Kind.TURN, Kind.FOUL, Kind.END}


@pytest.mark.parametrize("name", ["color-wheel", "powerhouse", "pyramid-sham-bo", "volcano"])
@pytest.mark.parametrize("seed", [1320, 1321])
def test_pieces_that_arrive_are_no_play_and_the_whole_opening_is_taken(name, seed):
    game, rng = registry.find(name), Random(seed)
    (opening,) = set_out(game, seed, 0).scenes
    stacks = rng.sample(opening.table.stacks, len(opening.table.stacks))
    counts = sorted({round(len(stacks) * eighths / 8) for eighths in range(9)} | {len(stacks) - 1})
    tables = [misread(replace(opening.table, stacks=tuple(stacks[:count])), rng, NONE) for count in counts]
    tracker = Tracker(game, opening.state.setup)
    assert not PLAY & {event.kind for table in tables for event in tracker.see(table, mounted=True)}
    assert follow(game, [opening], [tables]).counts["wrong"] == 0


def test_trees_in_a_row_beside_an_empty_board_are_not_set_up():
    game = registry.find("hijinks")
    table, tracker = game.start().layout().tidy(), Tracker(game, game.setup())
    beside = tuple(replace(stack, at=(stack.at[0] + 250, stack.at[1])) for stack in table.stacks)
    tracker.see(misread(replace(table, stacks=beside), Random(0), NONE), mounted=True)
    assert tracker.state is None


@pytest.mark.parametrize("name", ["lunar-invaders", "hijinks"])
def test_a_board_that_is_laid_after_the_first_picture_is_found(name):
    game, reader = registry.find(name), Reader()
    untidy = set_out(game, 1312, 0)
    opening, (stage, (table,)) = untidy.scenes[0], staged(untidy, stage_seed(name, 1312))
    on_it = sum(len(place.stacks) for place in opening.state.layout() if place.site is Site.FIXED)
    bare = replace(table, stacks=table.stacks[on_it:], markings=table.markings[: -len(opening.table.markings)])
    tracker, reading, texts = Tracker(game, opening.state.setup), None, []
    for shown in (bare, table):
        reading = reader.read(stage.photograph(shown).picture, like=reading, prints=False, lines=True)
        texts += [event.text for event in tracker.see(reading.table, mounted=True) if event.kind is Kind.START]
    assert (texts, tracker.pending) == ([f"{game.name} is set up."], None)


def test_pieces_in_one_heap_are_not_the_end_of_a_game():
    game = registry.find("pyramid-sham-bo")
    pieces = game.start().layout().pieces().elements()
    heap = Table(tuple(upright(piece, at=(330 + 32 * (n % 5), -120 + 32 * (n // 5))) for n, piece in enumerate(pieces)))
    tracker = Tracker(game, game.setup())
    assert [event.kind for event in tracker.see(heap, mounted=True)] == [Kind.WAITING]
