import json

import cv2
import numpy as np
import pytest

from hardware.sources import open_recording
from simulator.webcam import Webcam
from vision.settle import MOTIONLESS_S, PATIENCE_S, RESTING_S, Settler
from vision.video_frames import VideoFrame

FPS = 5
WOOD, SKIN, RED, CLEAR = (170, 130, 90), (225, 175, 150), (200, 30, 30), (200, 170, 140)
LEFT, MIDDLE, RIGHT = (100, 100), (300, 200), (400, 250)


def table(*spots, arms=(), colour=RED):
    """A grained table, 70 cm across, with Smalls on it. Arms come from the near side."""
    picture = np.full((480, 640, 3), WOOD, np.uint8)
    picture[::16] = (130, 95, 60)
    for x, y in spots:
        cv2.fillPoly(picture, [np.array([(x - 7, y), (x + 7, y), (x, y - 20)])], colour)
    for x, y in arms:
        cv2.line(picture, (x, 500), (x, y), SKIN, 60)
    return picture


BEFORE, AFTER = table(LEFT, MIDDLE), table(LEFT, RIGHT)


def stills(*pictures, first=BEFORE):
    """What is picked from these, after a second of the `first`."""
    settler = Settler()
    frames = [VideoFrame(picture, n, n / FPS) for n, picture in enumerate([first] * FPS + list(pictures), -FPS)]
    opening, *rest = filter(None, map(settler.offer, frames))
    assert opening.frame.seconds < 0
    return rest


def read_at(*pictures):
    return [still.frame.seconds for still in stills(*pictures)]


def hides(still, spot):
    return still.hidden is not None and still.hidden[int(spot[1] * 0.3) - 2, int(spot[0] * 0.3)]


def test_a_move_is_read_once_after_the_hand_has_left():
    reach = [table(LEFT, arms=[(300 + 20 * step, 200)]) for step in range(5)]
    (still,) = stills(*reach, *[AFTER] * 10)
    assert (still.frame.seconds, still.hidden) == (1.6, None)


def test_a_faint_small_is_a_change():
    faint = np.maximum(BEFORE, table((500, 300), colour=CLEAR) * (table() == BEFORE))
    assert len(read_at(*[faint] * 6)) == 1


def test_a_speckle_of_compression_is_no_movement():
    speckled = AFTER.copy()
    speckled[203:210, 500:507] = (184, 142, 99)
    assert read_at(AFTER, AFTER, speckled, speckled, speckled) == [0.6]


def test_a_hand_that_pauses_is_waited_out():
    assert read_at(*[table(LEFT, arms=[MIDDLE])] * 8, *[AFTER] * 6) == [2.2]


def test_a_hand_that_rests_hides_what_is_under_it_for_as_long_as_it_stays():
    resting, *others = stills(*[table(LEFT, MIDDLE, arms=[MIDDLE])] * 100)
    assert resting.frame.seconds == RESTING_S
    assert [(still.frame.seconds, still.motionless) for still in others] == [(MOTIONLESS_S, True)]
    assert all(hides(still, MIDDLE) and not hides(still, LEFT) for still in (resting, *others))


def test_a_hand_that_was_there_from_the_start_hides_nothing_once_it_has_gone():
    (still,) = stills(*[BEFORE] * 15, first=table(LEFT, MIDDLE, arms=[MIDDLE]))
    assert (still.frame.seconds, still.hidden) == (0.6, None)


def test_an_elbow_that_never_stops_moving_holds_nothing_up():
    assert read_at(*(table(LEFT, RIGHT, arms=[(100 + 40 * (step % 3), 475)]) for step in range(45))) == [0.6]


def test_one_hands_move_is_read_while_the_next_hand_is_at_work():
    both = [table(LEFT, arms=[(340 + 20 * step, 200), (100, 400 - 20 * step)]) for step in range(4)]
    second = [table(RIGHT, arms=[(100 + 12 * (step % 2), 90)]) for step in range(8)]
    still, *_ = stills(*both, *second)
    assert still.frame.seconds == 1.4
    assert [hides(still, spot) for spot in (LEFT, MIDDLE, RIGHT)] == [True, False, False]


def test_half_a_move_is_not_read_while_its_hand_is_still_at_work():
    lifted = [table(LEFT, arms=[(300 + 30 * min(step, 6) + 12 * (step % 2), 200)]) for step in range(15)]
    assert read_at(*lifted, *[AFTER] * 5) == [3.6]


def test_a_hand_that_never_stops_delays_its_move_only_so_long():
    fidgeting = [table(LEFT, RIGHT, arms=[(300 + 30 * min(step, 8) + 12 * (step % 2), 200)]) for step in range(50)]
    still, *_ = stills(*fidgeting)
    assert PATIENCE_S < still.frame.seconds < PATIENCE_S + 2
    assert not (hides(still, MIDDLE) or hides(still, RIGHT))


def flicker(picture, rng):
    bands = 1 + 0.15 * np.sin(np.arange(480) / 25 + rng.uniform(0, 7))
    return (picture * (bands[:, None, None] * rng.uniform(0.8, 1.1, 3)).astype(np.float32)).clip(0, 255)


def noise(picture, rng):
    return (picture + 10 * rng.standard_normal(picture.shape, np.float32)).clip(0, 255)


def tremble(picture, rng):
    shift = np.float32([[1, 0, rng.uniform(-0.4, 0.4)], [0, 1, rng.uniform(-0.4, 0.4)]])
    return cv2.warpAffine(picture, shift, (640, 480), borderMode=cv2.BORDER_REPLICATE)


def shadow(picture, rng):
    across = np.linspace(-1, 1, 640) - rng.uniform(-1, 1)
    return picture * (1 - 0.35 * np.exp(-((across / 0.35) ** 2)))[:, None]


def webcam(picture, rng):
    return Webcam((640, 480), rng.integers(1000)).frame(picture)


@pytest.mark.parametrize("fault", [flicker, noise, tremble, shadow, webcam])
def test_a_cameras_faults_are_not_moves_and_hide_none(fault):
    rng = np.random.default_rng(1)
    assert read_at(*(fault(picture, rng).astype(np.uint8) for picture in [BEFORE] * 10 + [AFTER] * 8)) == [2.6]


def test_a_frame_of_another_shape_is_a_change():
    assert len(read_at(*[BEFORE[:300]] * 25)) == 1


def test_a_rest_may_be_one_long_frame():
    assert Settler().offer(VideoFrame(BEFORE, 0, 0.0, lasts=0.2)) is None
    assert Settler().offer(VideoFrame(BEFORE, 0, 0.0, lasts=2.0))


def test_the_same_table_is_picked_again_only_if_asked_for():
    settler = Settler()
    assert [bool(settler.offer(VideoFrame(BEFORE, n, n))) for n in range(3)] == [False, True, False]
    settler.ask_again()
    assert settler.offer(VideoFrame(BEFORE, 3, 3))


@pytest.mark.slow
def test_every_rest_in_real_video_gives_a_still_and_an_idle_board_only_one(shared):
    picked = {}
    for name, rests in json.loads((shared / "clips/rests.json").read_text()).items():
        with open_recording(shared / "clips" / name) as clip:
            picked[name] = [still.frame.seconds for still in map(Settler().offer, iter(clip.next_frame, None)) if still]
        assert all(any(start <= seconds <= end for seconds in picked[name]) for start, end in rests)
    assert len(picked["empty-board.avi"]) == 1


def with_a_sheen(picture, tint):
    sheen = cv2.GaussianBlur(cv2.circle(np.zeros((480, 640), np.float32), (300, 400), 190, 1, -1), (0, 0), 12)
    return (picture + sheen[..., None] * tint).astype(np.uint8)


def test_a_patch_of_new_light_that_the_grain_shows_through_is_no_arm():
    (still,) = stills(*[with_a_sheen(BEFORE, (-8, 10, 45))] * int(FPS * (MOTIONLESS_S + 2)))
    assert still.hidden is None


def test_a_faint_patch_on_a_plain_table_is_not_taken_for_an_arm_for_ever():
    plain = np.full_like(BEFORE, WOOD)
    first, *_, last = stills(*[with_a_sheen(plain, (-8, 0, 15))] * int(FPS * (MOTIONLESS_S + 2)), first=plain)
    assert hides(first, (300, 300)) and not hides(last, (300, 300))
