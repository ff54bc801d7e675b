"""Through the shipped networks, on pictures from the simulator and on the real photos."""

import json
import math
import runpy
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

import models
from benchmarks.outside import labelled
from rules.pieces import Colour, Piece, Size
from rules.table import Stack, Table
from simulator.stage import Stage
from vision.annotate import annotate
from vision.crops import Axis
from vision.network import ModelError
from vision.photos import load_photo
from vision.reader import Reader
from vision.stack_verifier import StackVerifier


def stack(codes, at, heading=None):
    return Stack(tuple(map(Piece.parse, codes.split())), at, heading is not None, heading or 0.0)


TABLE = Table(
    (
        stack("r3 g2 b1", (-120, 50)),
        stack("y2 y2", (-70, -50)),
        stack("k3", (-20, 60)),
        stack("b3", (20, -50), heading=0),
        stack("g2", (80, 50), heading=135),
        stack("r1", (130, -40)),
    )
)


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture(scope="module")
def picture():
    return photograph(TABLE)


def photograph(table, seed=1):
    return Stage.around([table], seed, (960, 720)).photograph(table).picture


def left_to_right(reading):
    return sorted(reading.table.stacks, key=lambda seen: seen.at[0])


def contents(stacks):
    return [(seen.pieces, seen.flat) for seen in stacks]


def test_a_table_comes_back_in_millimetres(reader, picture):
    reading = reader.read(picture)
    seen = left_to_right(reading)
    assert contents(seen) == contents(TABLE.stacks)
    for true, read in zip(TABLE.stacks[1:], seen[1:], strict=True):
        assert math.dist(read.at, seen[0].at) == pytest.approx(math.dist(true.at, TABLE.stacks[0].at), rel=0.1)
        assert not true.flat or abs((read.heading - true.heading + 180) % 360 - 180) < 20
    assert 40 < reading.camera.elevation < 65


def test_all_ten_colours_are_told_apart(reader):
    pieces = [Piece(colour, Size(1 + index % 3)) for index, colour in enumerate(Colour)]
    table = Table(tuple(Stack((piece,), (index * 30, index % 2 * 90)) for index, piece in enumerate(pieces)))
    assert contents(left_to_right(reader.read(photograph(table)))) == contents(table.stacks)


@pytest.mark.parametrize("zoom", [0.5, 4])
def test_the_size_of_the_picture_does_not_matter(reader, picture, zoom):
    resized = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    assert contents(left_to_right(reader.read(resized))) == contents(TABLE.stacks)


@pytest.mark.parametrize("size", Size)
def test_pieces_all_of_one_size_take_it_from_the_stock(reader, size):
    piece = Piece(Colour.RED, size)
    table = Table(tuple(Stack((piece,), (index * 45, index % 2 * 70)) for index in range(5)))
    assert contents(reader.read(photograph(table), stock={piece: 5}).table.stacks) == contents(table.stacks)


def test_a_mounted_camera_keeps_its_scale_when_one_piece_is_left(reader):
    stage, last = Stage.around([TABLE], 1, (960, 720)), Table(TABLE.stacks[-1:])
    before = reader.read(stage.photograph(TABLE).picture)
    after = reader.read(stage.photograph(last).picture, like=before)
    assert contents(after.table.stacks) == contents(last.stacks)
    assert math.dist(after.table.stacks[0].at, left_to_right(before)[-1].at) < 8


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (480, 640)])
def test_a_black_picture_of_any_shape_is_too_dark(reader, shape):
    reading = reader.read(np.zeros((*shape, 3), np.uint8))
    assert reading.table.stacks == ()
    assert "too dark" in reading.doubts[0].text


def test_a_bare_table_holds_nothing(reader):
    assert reader.read(photograph(Table())).table.stacks == ()


def test_annotating_marks_a_copy(reader, picture):
    before = picture.copy()
    marked = annotate(picture, reader.read(picture))
    assert np.array_equal(picture, before)
    assert not np.array_equal(marked, annotate(picture, reader.read(np.zeros_like(picture))))


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "finder.onnx").write_bytes(b"not a network")
    with pytest.raises(ModelError, match=r"finder\.onnx is missing or damaged"):
        Reader(tmp_path)


def test_real_photos_are_read_well_enough(reader, shared):
    score = runpy.run_path(str(shared / "tools/score_readings.py"))["score_pieces"]
    total = Counter()
    for path in (shared / "photos/pyramids").glob("*.??g"):
        truth = json.loads(path.with_suffix(".json").read_text())
        total.update(score(truth, reader.read(load_photo(path)).as_json()["pieces"]))
    assert total["pieces"] > 100
    assert total["found"] >= 0.98 * total["pieces"]
    assert total["right"] >= 0.935 * total["pieces"]
    assert total["phantoms"] < 0.045 * total["pieces"]


@pytest.mark.slow
def test_real_tables_without_pyramids_show_none(reader, shared):
    pictures = [picture for pattern in ("photos/empty/*", "photos/dice/*") for picture, _ in labelled(pattern)]
    assert [reader.read(picture, prints=False).table.stacks for picture in pictures] == [()] * 9


def test_a_find_that_is_dropped_for_fitting_no_size_is_a_doubt(reader, picture):
    reading = reader.read(picture)
    lone = min(reading.predictions.stacks, key=lambda each: each.axis.width)
    aside = np.array([480, 690]) - lone.axis.foot
    axis = Axis(lone.axis.foot + aside, lone.axis.tip + aside, lone.axis.width / 2)
    tiny = replace(lone, real=0.9, axis=axis, widths=lone.widths / 2)
    found = replace(reading.predictions, stacks=[*reading.predictions.stacks, tiny])
    again = reader.read(picture, like=replace(reading, predictions=found))
    assert len(again.table.stacks) == len(reading.table.stacks)
    assert any("may be another piece" in doubt.text for doubt in again.doubts)
    assert not any("may be another piece" in doubt.text for doubt in reading.doubts)


def test_the_verifier_raises_a_doubtful_pyramid_and_sinks_a_doubtful_patch_of_table(reader, picture):
    found = max(reader.read(picture).predictions.stacks, key=lambda each: each.axis.width)
    aside = np.array([480, 690]) - found.axis.foot
    bare = Axis(found.axis.foot + aside, found.axis.tip + aside, found.axis.width)
    doubtful = [replace(found, real=0.5), replace(found, real=0.5, axis=bare)]
    pyramid, table = StackVerifier(models.FOLDER, threads=1).verified(picture, doubtful)
    assert pyramid.real > 0.8 and table.real < 0.2


@pytest.mark.slow
def test_a_wide_lens_with_barrel_distortion_keeps_sizes_and_distances(reader):
    pieces = [Piece(Colour.RED if n % 2 else Colour.BLUE, Size(1 + n % 3)) for n in range(20)]
    table = Table(tuple(Stack((piece,), (n // 4 * 130 + n % 4 * 20, n % 4 * 80)) for n, piece in enumerate(pieces)))
    stage = Stage.around([table], 1, (1920, 1080), elevation=60)
    wide = replace(stage.viewpoint, focal=950, barrel=0.22, distance=330, bearing=0, roll=0)
    seen = left_to_right(reader.read(replace(stage, viewpoint=wide).photograph(table).picture))
    assert contents(seen) == contents(table.stacks)
    assert math.dist(seen[0].at, seen[-1].at) == pytest.approx(math.dist(table.stacks[0].at, table.stacks[-1].at), 0.05)


def test_flat_pieces_that_lie_base_to_base_are_two(reader):
    pair = (Stack((Piece.parse("r3"),), (15, 0), True, 0), Stack((Piece.parse("r3"),), (-15, 0), True, 180))
    others = (Stack((Piece.parse(f"b{1 + n % 3}"),), (60 * n - 150, 90 - 180 * (n % 2))) for n in range(6))
    table = Table((*pair, *others))
    assert sorted(contents(reader.read(photograph(table)).table.stacks)) == sorted(contents(table.stacks))
