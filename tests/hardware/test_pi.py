"""The Pi's camera against a stand-in. `python -m benchmarks.pi_packages` checks the same calls against picamera2."""

import builtins
import contextlib
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from hardware import pi
from hardware.camera import CameraError
from hardware.sources import open_camera
from icewatch import diagnostics

RIBBON = {"Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a", "Num": 1}
WEBCAM = {"Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825", "Num": 0}
MODES = [
    {"size": (1536, 864), "bit_depth": 10, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "bit_depth": 10, "crop_limits": (0, 0, 4608, 2592)},
]


@pytest.fixture
def room(monkeypatch):
    """A red table under a lamp, a clock that moves only when told to, and a camera with automatic exposure."""
    room = SimpleNamespace(lamp=1.0, now=0.0, cameras=[RIBBON, WEBCAM], loose=False, busy=False, open=[])
    vars(room).update(pieces=1, sharp_edges=True, scans=0, pipes=[])

    def wait_for_frame(wait):
        assert isinstance(wait, float), "Only a number of seconds gives a timeout."
        if room.loose:
            raise TimeoutError

    class Picamera2:
        sensor_modes = MODES
        camera_controls = ("AfMode",)

        def __init__(self):
            read_end, self.notifyme_w = os.pipe()
            self.notifymeread = os.fdopen(read_end, "rb")
            room.pipes += [read_end, self.notifyme_w]
            if room.busy or room.open:
                raise RuntimeError("Camera __init__ sequence did not complete.")
            room.open.append(self)
            self.held, self.focused = {}, False

        @staticmethod
        def global_camera_info():
            return room.cameras

        def create_video_configuration(self, **configuration):
            return configuration

        def configure(self, configuration):
            self.configuration = configuration

        def autofocus_cycle(self, wait):
            wait_for_frame(wait)
            room.scans += 1
            self.focused = room.pieces > 0 and room.sharp_edges
            frames = 10 if self.focused else 108
            if wait < frames / self.configuration["controls"]["FrameRate"]:
                raise TimeoutError
            return self.focused

        def capture_metadata(self, wait):
            wait_for_frame(wait)
            return {"ExposureTime": 1 / room.lamp, "AnalogueGain": 1.0, "ColourGains": (2.0, 1.5), "Lux": 300}

        def set_controls(self, controls):
            self.held |= controls

        @contextlib.contextmanager
        def captured_request(self, wait, flush):
            wait_for_frame(wait)
            order = {"BGR888": 1, "RGB888": -1}[self.configuration["main"]["format"]]
            pixel = np.array([160, 60, 40])[::order] * room.lamp * self.held.get("ExposureTime", 1 / room.lamp)
            picture = np.full((48, 64, 3), pixel.round().clip(0, 255), np.uint8)
            picture[40:44, : 4 * room.pieces] = 255
            yield SimpleNamespace(make_array=lambda _: picture)

        def close(self):
            room.open.remove(self)
            self.notifymeread.close()
            os.close(self.notifyme_w)

        def start(self):
            pass

        cancel_all_and_flush = start

    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2, TimeoutError=TimeoutError))
    monkeypatch.setattr(pi, "time", SimpleNamespace(sleep=lambda _: None, monotonic=lambda: room.now))
    return room


@pytest.mark.parametrize("source", ["pi", "auto"])
def test_it_gives_rgb_from_the_whole_sensor_with_everything_locked(room, source):
    with open_camera(source) as camera:
        assert camera.read()[0, 0].tolist() == [160, 60, 40]
        [device] = room.open
        assert device.configuration["sensor"]["output_size"] == (2304, 1296)
        assert set(device.held) == {"ExposureTime", "AnalogueGain", "ColourGains"}
        assert device.focused
    assert not room.open


def test_it_locks_again_for_a_new_light_but_not_for_a_shadow(room):
    camera, reds = open_camera("pi"), []
    for room.now, room.lamp in [(0, 1), (2, 0.5), (4, 1), (6, 0.5), (8, 0.5), (10, 0.5), (30, 0.5)]:
        reds.append(camera.read()[0, 0, 0])
    assert reds == [160, 80, 160, 80, 80, 160, 160]


def test_over_a_bare_cloth_it_gives_pictures_and_focuses_once_pieces_have_been_set_out(room, caplog):
    room.pieces = 0
    with open_camera("pi") as camera:
        camera.read()
        [device] = room.open
        assert 1 / device.held["LensPosition"] == pytest.approx(0.65)
        assert "could not focus" in camera.warning and camera.warning in caplog.text
        scans = []
        for room.now, room.pieces in [(100, 0), (200, 0), (203, 1), (206, 2), (207, 2), (209, 2), (300, 3), (400, 3)]:
            camera.read()
            scans.append(room.scans)
        assert (scans, device.focused, camera.warning) == ([1, 1, 1, 1, 1, 2, 2, 2], True, "")


def test_a_lens_that_never_focuses_seldom_holds_up_the_game(room):
    room.sharp_edges = False
    with open_camera("pi") as camera:
        for room.now in range(0, 1800, 3):
            room.pieces = room.now // 15 % 16
            camera.read()
    assert 3 < room.scans < 12


@pytest.mark.parametrize("source", ["pi", "auto"])
def test_doctor_says_that_the_camera_could_not_focus(room, source):
    room.pieces = 0
    finding, frame = diagnostics.camera(source)
    assert (finding.verdict, frame is None) == ("warning", False)
    assert "could not focus" in finding.found and "pyramids" in finding.advice


def test_trying_a_busy_camera_leaves_no_descriptor_open(room):
    room.busy = True
    with pytest.raises(CameraError, match="another program"):
        open_camera("pi").read()
    assert len(room.pipes) == 2
    for descriptor in room.pipes:
        with pytest.raises(OSError, match="Bad file descriptor"):
            os.fstat(descriptor)


@pytest.mark.parametrize("running", [False, True])
def test_a_loose_cable_is_named_and_recovered_from(room, running):
    camera = open_camera("pi")
    if running:
        camera.read()
    room.loose = True
    with pytest.raises(CameraError, match="reseat its ribbon cable"):
        camera.read()
    room.loose = False
    assert camera.read().shape == (48, 64, 3)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"cameras": []}, "found no camera"), ({"cameras": [WEBCAM]}, "found no camera"), ({"busy": True}, "another")],
)
def test_a_camera_that_cannot_be_opened_says_why(room, fault, cause):
    vars(room).update(fault)
    with pytest.raises(CameraError, match=cause):
        open_camera("pi").read()


@pytest.mark.parametrize(("error", "cure"), [(ImportError, "apt install"), (ValueError, "system's own NumPy")])
def test_a_missing_or_mismatched_library_says_how_to_mend_it(monkeypatch, error, cure):
    def importing(name, *rest, real=builtins.__import__, **named):
        if name == "picamera2":
            raise error
        return real(name, *rest, **named)

    monkeypatch.setattr(builtins, "__import__", importing)
    with pytest.raises(CameraError, match=cure):
        open_camera("pi").read()
