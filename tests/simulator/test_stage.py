from dataclasses import replace

import numpy as np
import pytest

from rules.pieces import Piece
from rules.table import Marking, Stack, Table
from simulator.stage import Stage

SIZE = (320, 240)
WHITE_PAPER = Marking(((-150, -150), (150, -150), (150, 150), (-150, 150)), "#f0f0f0")


def stack(codes, at, **pose):
    return Stack(tuple(map(Piece.parse, codes.split())), at, **pose)


def colour_at(shot, label):
    x, y = map(int, label.px)
    return shot.picture[y - 1 : y + 2, x - 1 : x + 2].mean((0, 1))


def test_a_seed_gives_one_picture_and_another_seed_another():
    table = Table((stack("r3 g2", (0, 0)),))
    first, again, other = (Stage.around([table], seed, SIZE).photograph(table).picture for seed in (1, 1, 2))
    assert first.shape == (240, 320, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(3))
def test_labels_lie_on_their_pieces(seed):
    table = Table(
        (stack("r3", (-50, 0)), stack("g3", (0, 40)), stack("b3", (50, 0), flat=True)), markings=(WHITE_PAPER,)
    )
    shot = Stage.around([table], seed, SIZE).photograph(table)
    assert [colour_at(shot, label).argmax() for label in shot.pieces] == [0, 1, 2]
    red, green, blue = shot.pieces
    assert red.px[0] < green.px[0] < blue.px[0]
    assert red.tip_px[1] < red.px[1], "an upright piece points up the picture"
    assert blue.tip_px[0] > blue.px[0], "heading 0 points to the right"


def test_a_covered_piece_does_not_show():
    table = Table((stack("r1 k3", (0, 0)),))
    covered, cover = Stage.around([table], 0, SIZE).photograph(table).pieces
    assert covered.shown == 0
    assert cover.shown > 0.9


def test_a_hand_hides_what_is_under_it():
    table = Table((stack("r2", (0, 0)),), markings=(WHITE_PAPER,))
    stage = Stage.around([table], 0, SIZE, elevation=89)
    finger_over_it = stage.photograph(table, hands=[(10, 0)])
    assert finger_over_it.pieces[0].shown < 0.5 < stage.photograph(table).pieces[0].shown


def test_every_table_stays_in_view_even_after_a_bump():
    tables = [Table((stack("r3 r3 r3", at),)) for at in ((-300, -200), (300, 250))]
    stage = replace(Stage.around(tables, 4, SIZE), effects=None)
    for table in tables:
        for label in stage.bumped(1).photograph(table).pieces:
            assert 0 < label.px[0] < SIZE[0]
            assert 0 < label.px[1] < SIZE[1]
