"""Frames in and readings out, through the real networks."""

from dataclasses import replace
from functools import partial
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks import untidy_games
from rules import registry
from rules.layout import lying, upright
from rules.pieces import Piece
from rules.table import Table
from simulator.stage import Stage
from simulator.video import film
from simulator.webcam import Webcam
from vision.mounted import MountedView
from vision.photos import turned
from vision.reader import Reader
from vision.video_frames import Still, VideoFrame

pytestmark = pytest.mark.slow

FPS = 5
SIZE = (1280, 960)
OPENING = registry.find("martian-chess").start()
BEFORE, AFTER = (state.layout().tidy() for state in (OPENING, OPENING.play(*OPENING.read_turn("c3-d4"))))


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.fixture(scope="module")
def stage():
    return Stage.around([BEFORE], 3, SIZE, elevation=58)


def readings(reader, *shots):
    """Each shot is a picture, and the seconds for which it is filmed."""
    view, webcam = MountedView(), Webcam(SIZE, 1)
    pictures = (picture for picture, seconds in shots for _ in range(round(seconds * FPS)))
    frames = (VideoFrame(webcam.frame(picture), n, n / FPS) for n, picture in enumerate(pictures))
    read = partial(reader.read, prints=False)
    return [reading for still in map(view.offer, frames) if still and (reading := view.read(still, read))]


def pieces(table):
    return sorted(piece for stack in table.stacks for piece in stack.pieces)


def test_pieces_under_a_resting_hand_are_unknown_and_not_gone(reader, stage):
    clear, covered = (stage.photograph(BEFORE, hands).picture for hands in ([], [(20, -90)]))
    assert len(reader.read(covered).table.stacks) < len(BEFORE.stacks) - 2
    first, *hidden, last = readings(reader, (clear, 1), (covered, 12), (stage.photograph(AFTER).picture, 1))
    assert hidden and all(each.table.hidden and each.table.stacks == first.table.stacks for each in hidden)
    assert not last.table.hidden and len(last.table.stacks) == len(AFTER.stacks)


def test_a_hand_that_changes_nothing_gives_no_new_reading(reader, stage):
    clear, covered = (stage.photograph(BEFORE, hands).picture for hands in ([], [(20, -90)]))
    assert len(readings(reader, (clear, 1), (covered, 0.6), (clear, 2))) == 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_knocked_camera_is_not_taken_for_a_hand(reader, stage, seed):
    shots = (stage.photograph(BEFORE).picture, 1), (stage.bumped(seed).photograph(AFTER).picture, 1)
    _, knocked = readings(reader, *shots)
    assert not knocked.table.hidden and len(knocked.table.stacks) == len(AFTER.stacks)


def test_a_bold_grain_is_not_left_hidden_after_a_knock(reader):
    game = registry.find("black-ice")
    stage, tables = untidy_games.staged(untidy_games.set_out(game, 995, None), untidy_games.stage_seed(game.id, 995))
    view, frames = MountedView(), enumerate(film(stage, tables[:6], Random(995)))
    stills = filter(None, (view.offer(VideoFrame(frame, n, n / FPS)) for n, frame in frames))
    *seen, last = filter(None, (view.read(still, partial(reader.read, prints=False)) for still in stills))
    assert any(each.table.hidden for each in seen) and not last.table.hidden


@pytest.mark.parametrize("knocked", [True, False])
def test_a_knock_is_told_by_what_is_not_hidden(reader, stage, knocked):
    view, read, plain = MountedView(), partial(reader.read, prints=False), stage.photograph(BEFORE).picture
    (first,) = filter(None, (view.offer(VideoFrame(plain, n, n / FPS)) for n in range(FPS)))
    left_to_right = sorted(seen.pieces[0].px[0] for seen in view.read(first, read).seen_stacks)
    hidden = np.zeros(SIZE[::-1], bool)
    hidden[:, : int(left_to_right[-7])] = True
    view.read(Still(VideoFrame(np.roll(plain, 12 * knocked, 0), FPS, 1), hidden), read)
    assert bool(view.offer(VideoFrame(plain, FPS + 1, 1.2))) == knocked


def test_a_hand_that_rests_over_empty_squares_stays_unknown(reader, stage):
    clear = stage.photograph(BEFORE).picture
    x, y = stage.viewpoint.to_pixels((0, 0, 0)).astype(int).tolist()
    covered = cv2.line(clear.copy(), (0, y), (x, y), (215, 160, 130), 70)
    assert all(each.table.hidden for each in readings(reader, (clear, 1), (covered, 14))[1:])


def test_a_patch_of_sun_hides_nothing(reader, stage):
    def sunny(table):
        picture = stage.photograph(table).picture.copy()
        picture[500:760, :900] = cv2.multiply(picture[500:760, :900], (1.5, 1.25, 0.85, 0))
        return picture

    *_, last = readings(reader, (stage.photograph(BEFORE).picture, 1), (sunny(BEFORE), 3), (sunny(AFTER), 1))
    assert not last.table.hidden and len(last.table.stacks) == len(AFTER.stacks)


def test_a_cloth_laid_at_the_edge_becomes_part_of_the_table(reader, stage):
    bare = stage.photograph(BEFORE).picture
    clothed = cv2.rectangle(bare.copy(), (0, 300), (260, 700), (40, 70, 50), cv2.FILLED)
    stack = upright(Piece.parse("y3"), at=tuple(stage.viewpoint.to_table((130, 560))))
    shot = stage.photograph(replace(BEFORE, stacks=(*BEFORE.stacks, stack)))
    on_it = np.where((cv2.absdiff(shot.picture, bare).max(2) > 45)[..., None], shot.picture, clothed)
    assert len(readings(reader, (bare, 1), (clothed, 3), (on_it, 8))[-1].table.stacks) == len(BEFORE.stacks) + 1


def test_stacking_pieces_does_not_make_a_patch_of_sun_a_hand(reader):
    others = [upright(Piece.parse(code), at=(60 * n, 90)) for n, code in enumerate(["g1", "b2", "y3", "r2"])]
    red, blue = Piece.parse("r3"), Piece.parse("b2")
    apart = Table((*others, upright(red, at=(0, -40)), upright(blue, at=(50, -40))))
    stacked = Table((*others, upright(red, blue, at=(0, -40))))
    stage = Stage.around([apart], 3, SIZE, elevation=58)
    x, y = stage.viewpoint.to_pixels((50, -40, 0)).astype(int).tolist()
    sunny = stage.photograph(stacked).picture.copy()
    patch = np.s_[y - 150 : y + 90, : x + 100]
    sunny[patch] = cv2.multiply(sunny[patch], (1.5, 1.25, 0.85, 0))
    *_, last = readings(reader, (stage.photograph(apart).picture, 1), (sunny, 8))
    assert not last.table.hidden and len(last.table.stacks) == len(stacked.stacks)


@pytest.mark.parametrize(("ship", "x"), [("r3", 10), ("y2", 10), ("r1", 22)])
def test_a_ship_laid_behind_a_star_is_seen_to_arrive(reader, ship, x):
    others = [
        upright(Piece.parse(code), at=(60 * n - 150, -110)) for n, code in enumerate(["g1", "b2", "y3", "r2"] * 2)
    ]
    before = Table((*others, upright(Piece.parse("g3"), Piece.parse("b2"))))
    after = Table((*before.stacks, lying(Piece.parse(ship), 180, (x, 31))))
    stage = Stage.around([after], 3, SIZE, elevation=50)
    _, last = readings(reader, *((stage.photograph(table).picture, 1) for table in (before, after)))
    assert pieces(last.table) == pieces(after)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_camera_on_its_side_or_upside_down_reads_the_same_table(reader, stage, degrees):
    picture = stage.photograph(BEFORE).picture
    plain, reading = reader.read(picture), reader.read(turned(picture, degrees))
    assert (reading.table, reading.rotation) == (plain.table, 360 - degrees)
    for one, other in zip(plain.as_json()["pieces"], reading.as_json()["pieces"], strict=True):
        (x, y), (column, row) = np.array([one["px"], other["px"]], int)
        assert np.abs(picture[y - 1 : y + 2, x - 1 : x + 2] - turned(picture, degrees)[row, column]).min() == 0
    assert reader.read(turned(picture, degrees), upright=True).rotation == 0


def test_what_was_taken_for_hidden_in_a_new_view_is_read_once_it_is_not(reader, stage):
    picture, hand = stage.photograph(BEFORE).picture, np.zeros(SIZE[::-1], bool)
    hand[SIZE[1] // 2 :, 400:900] = True
    covered = reader.read(picture, hidden=hand)
    assert 3 < len(covered.table.stacks) < len(BEFORE.stacks)
    assert len(reader.read(picture, like=covered).table.stacks) == len(BEFORE.stacks)


def test_a_heap_of_flat_pieces_does_not_turn_the_picture_over(reader):
    game = untidy_games.set_out(registry.find("verticality"), 943, 24)
    stage, tables = untidy_games.staged(game, untidy_games.stage_seed("verticality", 943))
    heaped = max(tables, key=lambda table: sum(stack.flat for stack in table.stacks))
    assert reader.read(stage.photograph(heaped).picture).rotation == 0
