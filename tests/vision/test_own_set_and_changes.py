import json
import math
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.untidy_games import set_out, stage_seed, staged
from rules import registry
from rules.pieces import Colour, Piece, Size
from rules.table import Stack, Table
from simulator.players import play_out
from simulator.scenes import act_out
from simulator.stage import Stage
from vision.changes import Changes, Thumbnail
from vision.colour_correction import ColourCorrection
from vision.reader import Reader


def row_of(colours, y=0):
    pieces = [Piece(colour, size) for colour in colours for size in Size]
    return Table(tuple(Stack((piece,), (n % 5 * 50, y + n // 5 * 70)) for n, piece in enumerate(pieces)))


def colours_of(table):
    return sorted(piece for stack in table.stacks for piece in stack.pieces)


@pytest.fixture(scope="module")
def nearly_red():
    """A set whose orange is nearly red, and two tables of it."""
    first, later = (
        row_of([Colour.RED, Colour.ORANGE, Colour.BLUE]),
        row_of([Colour.BLUE, Colour.ORANGE, Colour.RED], 20),
    )
    stage = Stage.around([first, later], 3, elevation=55)
    tints = dict(stage.pyramids.tints) | {Colour.RED: (0.5, 0.002, 0.012), Colour.ORANGE: (1, 0.012, 0.002)}
    stage = replace(stage, pyramids=replace(stage.pyramids, tints={c: np.array(t) for c, t in tints.items()}))
    assert colours_of(Reader().read(stage.photograph(later).picture).table) != colours_of(later)
    return stage, first, later


@pytest.mark.slow
def test_colours_that_the_first_release_learnt_with_its_own_networks_still_help(nearly_red):
    (stage, _, later), reader = nearly_red, Reader()
    stored = json.loads((Path(__file__).parent / "stored/colours-1.json").read_text())
    reader.colour_correction = ColourCorrection.restore(stored)
    assert colours_of(reader.read(stage.photograph(later).picture).table) == colours_of(later)


@pytest.mark.slow
def test_an_odd_set_is_learnt_from_one_known_table(nearly_red):
    (stage, first, later), reader = nearly_red, Reader()
    shot = stage.photograph(first)
    seen = reader.read(shot.picture)
    nearest = (
        min(shot.pieces, key=lambda label: abs(complex(*label.px) - complex(*s.pieces[0].px))) for s in seen.seen_stacks
    )
    colour_correction = ColourCorrection().taught(seen, {index: [label.piece] for index, label in enumerate(nearest)})
    reader.colour_correction = ColourCorrection.restore(json.loads(json.dumps(colour_correction.stored())))
    assert colours_of(reader.read(stage.photograph(later).picture).table) == colours_of(later)
    with pytest.raises(ValueError, match="format 2"):
        ColourCorrection.restore({"version": 2})


@pytest.mark.slow
def test_only_what_changed_is_read_again_until_the_camera_moves():
    opening = registry.find("martian-chess").start()
    before, after = (state.layout().tidy() for state in (opening, opening.play(*opening.read_turn("c3-d4"))))
    stage, reader = Stage.around([before], 3, elevation=60), Reader()
    first = reader.read(stage.photograph(before).picture)
    flickered = cv2.convertScaleAbs(stage.photograph(after).picture, alpha=0.95)
    second = reader.read(flickered, like=first)
    kept = {id(prediction) for prediction in first.predictions.stacks} & {
        id(prediction) for prediction in second.predictions.stacks
    }
    assert 12 <= len(kept) < len(second.table.stacks) == len(first.table.stacks)
    assert [stack.pieces[0].size for stack in second.table.stacks].count(Size.LARGE) == 6
    moved = [stack for stack in second.table.stacks if all(math.dist(stack.at, s.at) > 10 for s in first.table.stacks)]
    assert [stack.pieces[0].size for stack in moved] == [Size.SMALL]
    assert not reader.read(stage.bumped(1).photograph(after).picture, like=second).predictions.in_part


@pytest.mark.slow
@pytest.mark.parametrize("cast", [(1.15, 1, 0.7), (0.8, 1, 1.15), (0.5, 0.5, 0.5)], ids=["warm", "cold", "dim"])
def test_red_stays_red_under_any_lamp(cast):
    table = row_of([Colour.RED, Colour.BLUE, Colour.GREEN])
    stage = Stage.around([table], 3, elevation=55)
    lit = replace(stage, effects=replace(stage.effects, gains=stage.effects.gains * cast))
    assert colours_of(Reader().read(lit.photograph(table).picture).table) == colours_of(table)


@pytest.mark.slow
def test_a_clear_piece_that_leaves_a_pale_board_is_not_taken_for_a_passing_shadow():
    rng, game = Random(301), registry.find("martian-chess")
    opening = game.start(game.setup(), 301)
    tables = [scene.table for scene in act_out(opening, play_out(opening, rng), rng, 0.1, True, "seen")]
    stage, reader = Stage.around(tables, 301, elevation=54), Reader()
    reading = reader.read(stage.photograph(tables[13]).picture)
    # A clear Queen moves in each of these, and a nudge to the camera has raised the noise.
    for table in tables[14:18]:
        reading = reader.read(stage.bumped(316).photograph(table).picture, like=reading)
        assert reading.predictions.in_part and len(reading.table.stacks) == len(table.stacks)


@pytest.mark.slow
def test_a_clear_piece_leaves_nothing_behind_on_grainy_cloth_after_a_knock():
    stage, tables = staged(set_out(registry.find("give-or-take"), 602, None), stage_seed("give-or-take", 602))
    reader = Reader()
    reading = reader.read(stage.photograph(tables[13]).picture, prints=False)
    for table in tables[14:17]:
        reading = reader.read(stage.bumped(616).photograph(table).picture, like=reading, prints=False)
        assert len(reading.table.stacks) == len(table.stacks)


@pytest.mark.parametrize(
    ("gains", "shadow"),
    [((0.6, 0.62, 0.75), True), ((1.6, 1.55, 1.3), True), ((1.2, 0.4, 0.4), False), ((0.2, 0.2, 0.2), False)],
    ids=["a bluish shadow falls", "one goes", "a red piece comes", "a black piece comes"],
)
def test_a_shadow_is_told_from_a_piece(gains, shadow):
    before = np.full((240, 320, 3), (150, 130, 100), np.uint8)
    after = before.copy()
    after[100:140, 100:140] = before[100:140, 100:140] * gains
    changes = Changes.between(Thumbnail.of(before, 32), after)
    assert changes.solid.any()
    assert changes.may_be_shadow(changes.solid) == shadow
