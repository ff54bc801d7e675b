import cv2
import numpy as np
import pytest

from vision.settle import LINGER_S, Settler

FPS = 5
WOOD, SKIN, RED, CLEAR = (170, 130, 90), (225, 175, 150), (200, 30, 30), (200, 170, 140)


def table(*pieces, arm_to=None):
    """A grained table, 70 cm across, with Smalls on it."""
    picture = np.full((480, 640, 3), WOOD, np.uint8)
    picture[::16] = (130, 95, 60)
    for x, y, colour in pieces:
        cv2.fillPoly(picture, [np.array([(x - 7, y), (x + 7, y), (x, y - 20)])], colour)
    if arm_to:
        cv2.line(picture, (arm_to[0], 500), arm_to, SKIN, 60)
    return picture


BEFORE = table((100, 100, RED), (300, 200, RED))
AFTER = table((100, 100, RED), (400, 250, RED))


def read_at(*frames):
    """The seconds at which the table is read, after a second of BEFORE."""
    settler = Settler()
    assert sum(settler.offer(BEFORE, index / FPS - 1) for index in range(FPS)) == 1
    return [index / FPS for index, frame in enumerate(frames) if settler.offer(frame, index / FPS)]


def test_a_move_is_read_once_after_the_hand_has_left():
    reach = [table((100, 100, RED), arm_to=(300 + 20 * step, 200)) for step in range(5)]
    assert read_at(*reach, *[AFTER] * 10) == [1.8]


def test_a_hand_that_changes_nothing_costs_no_reading():
    assert read_at(table(arm_to=(300, 200)), *[BEFORE] * 10) == []


def test_a_faint_small_is_a_change():
    assert len(read_at(*[table((100, 100, RED), (300, 200, RED), (500, 300, CLEAR))] * 6)) == 1


def test_a_speckle_of_compression_is_no_movement():
    speckled = AFTER.copy()
    speckled[203:210, 500:507] = (194, 147, 101)
    assert read_at(AFTER, AFTER, speckled, speckled, speckled) == [0.8]


def test_a_hand_held_still_is_waited_out():
    assert read_at(*[table((100, 100, RED), arm_to=(300, 200))] * 15, *[AFTER] * 6) == [3.8]


def test_something_that_stays_at_the_edge_does_not_stop_the_game():
    assert read_at(*[table((100, 100, RED), arm_to=(300, 380))] * 25) == [LINGER_S]


def test_nor_does_an_elbow_that_never_stops_moving():
    frames = [table((100, 100, RED), (400, 250, RED), arm_to=(100 + 40 * (step % 3), 475)) for step in range(45)]
    assert read_at(*frames) == [LINGER_S]


def flicker(picture, rng):
    bands = 1 + 0.15 * np.sin(np.arange(480) / 25 + rng.uniform(0, 7))
    return (picture * (bands[:, None, None] * rng.uniform(0.8, 1.1, 3)).astype(np.float32)).clip(0, 255)


def noise(picture, rng):
    return (picture + 10 * rng.standard_normal(picture.shape, np.float32)).clip(0, 255)


def tremble(picture, rng):
    shift = np.float32([[1, 0, rng.uniform(-0.4, 0.4)], [0, 1, rng.uniform(-0.4, 0.4)]])
    return cv2.warpAffine(picture, shift, (640, 480), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("fault", [flicker, noise, tremble])
def test_a_cameras_faults_are_not_moves_and_hide_none(fault):
    rng = np.random.default_rng(1)
    assert read_at(*(fault(picture, rng).astype(np.uint8) for picture in [BEFORE] * 10 + [AFTER] * 8)) == [2.8]


def test_a_frame_of_another_shape_is_a_change():
    assert len(read_at(*[BEFORE[:300]] * 25)) == 1


def test_reset_asks_for_the_same_table_again():
    settler = Settler(still_s=0)
    assert [settler.offer(BEFORE, 0), settler.offer(BEFORE, 1)] == [True, False]
    settler.reset()
    assert settler.offer(BEFORE, 2)
