import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import pytest

from hardware import hdr, sources, usb
from hardware.camera import CameraError
from hardware.sources import open_camera
from vision.photos import load_photo, to_jpeg

RED, GREEN, BLUE = (np.full((96, 128, 3), 220 * np.eye(3)[channel], np.uint8) for channel in range(3))


def colour(frame):
    return ["red", "green", "blue"][frame.mean(axis=(0, 1)).argmax()]


def read_when_back(camera):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with contextlib.suppress(CameraError):
            return camera.read()
    pytest.fail("The camera never came back.")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(usb, "_RETRY_S", 0.02)


def test_a_folder_gives_its_photos_in_name_order(tmp_path):
    for name, picture in {"move 10.JPG": BLUE, "Move 9.png": GREEN, "move 1.jpg": RED}.items():
        (tmp_path / name).write_bytes(to_jpeg(picture))
    for name in ("record.txt", "._move 1.jpg"):
        (tmp_path / name).write_text("not a photo")
    with open_camera(str(tmp_path)) as camera:
        assert (camera.length, camera.stills, camera.live) == (3, True, False)
        assert [colour(frame) for frame in camera] == ["red", "green", "blue"]


def test_a_folder_goes_on_after_a_bad_photo(tmp_path):
    (tmp_path / "1.jpg").touch()
    (tmp_path / "2.jpg").write_bytes(to_jpeg(RED))
    camera = open_camera(str(tmp_path))
    with pytest.raises(CameraError, match=r"1\.jpg is an empty file"):
        camera.read()
    assert [colour(frame) for frame in camera] == ["red"]


def test_a_video_gives_every_frame_in_rgb(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (128, 96))
    for picture in (RED, RED, BLUE):
        writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    writer.release()
    with open_camera(str(tmp_path / "game.avi")) as camera:
        assert (camera.length, camera.stills) == (3, False)
        frames = list(iter(camera.next_frame, None))
    assert [(frame.number, colour(frame.picture)) for frame in frames] == [(0, "red"), (1, "red"), (2, "blue")]
    assert np.allclose([(frame.seconds, frame.lasts) for frame in frames], [(0, 0.2), (0.2, 0.2), (0.4, 0.2)])


def test_a_video_that_was_cut_short_says_so_after_its_last_frame(tmp_path):
    writer = cv2.VideoWriter(str(file := tmp_path / "game.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (128, 96))
    for picture in np.random.default_rng(1).integers(0, 255, (50, *RED.shape), np.uint8):
        writer.write(picture)
    writer.release()
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 3])
    with open_camera(str(file)) as camera:
        lengths = []
        with pytest.raises(CameraError, match="cut short"):
            lengths.extend(frame.lasts for frame in iter(camera.next_frame, None))
        assert (max(lengths), camera.read()) == (pytest.approx(0.2), None)


def test_a_frame_of_a_variable_rate_video_lasts_until_the_next(shared):
    with open_camera(str(shared / "awkward/variable-rate.mp4")) as camera:
        assert [camera.next_frame().lasts for _ in range(3)] == pytest.approx([1.875, 0.125, 0.125])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rotation-tag.mp4", "hdr.mov"])
def test_a_video_from_a_phone_gives_the_picture_that_was_filmed(shared, name):
    with open_camera(str(shared / "awkward" / name)) as camera:
        error = camera.read().astype(int) - load_photo(shared / "renders/series-martian-chess/00.jpg")
    assert np.abs(error).mean((0, 1)).max() < 4


@pytest.mark.slow
@pytest.mark.parametrize("transfer", ["hlg", "pq"])
def test_hdr_gives_back_strong_colours(transfer):
    chart = cv2.VideoCapture(str(Path(hdr.__file__).with_name("charts") / f"{transfer}.mkv")).read()[1]
    red = hdr.to_srgb(cv2.cvtColor(chart, cv2.COLOR_BGR2RGB), transfer)[4, 8 * 6 + 4]
    assert np.abs(red - np.array([191, 0, 0])).max() < 12


def test_the_owner_may_say_which_way_up_a_camera_is(tmp_path):
    (tmp_path / "1.png").write_bytes(to_jpeg(np.hstack([RED, BLUE])))
    camera = open_camera(str(tmp_path))
    camera.rotation = 90
    frame = camera.next_frame()
    assert (colour(frame.picture[:100]), colour(frame.picture[-100:]), frame.upright) == ("red", "blue", True)


def test_a_folder_is_read_by_what_its_files_hold(tmp_path):
    (tmp_path / "1").write_bytes(to_jpeg(RED))
    (tmp_path / "2.gif").write_bytes(b"GIF89a")
    (tmp_path / "notes.txt").write_text("Red won.")
    camera = open_camera(str(tmp_path))
    assert (colour(camera.read()), camera.others) == ("red", [tmp_path / "notes.txt"])
    with pytest.raises(CameraError, match=r"2\.gif is not a JPEG"):
        camera.read()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone.mp4", "no video or folder"),
        ("junk.mp4", "not a video"),
        ("record.txt", "not a video"),
        (".", "no photos"),
    ],
)
def test_what_is_not_a_recording_is_refused_in_one_line(name, cause, tmp_path, capfd):
    (tmp_path / "junk.mp4").write_bytes(b"\0" * 2000)
    (tmp_path / "record.txt").write_text("build g1 Home\n" * 500)
    with pytest.raises(CameraError, match=cause):
        open_camera(str(tmp_path / name))
    assert capfd.readouterr().err == ""


@pytest.fixture
def ip_camera():
    """A real MJPEG stream on loopback, which shows `.picture` and hangs up while that is None."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with contextlib.suppress(OSError):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                while (picture := server.picture) is not None:
                    jpeg = to_jpeg(picture)
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
                    self.wfile.write(jpeg + b"\r\n")
                    time.sleep(0.005)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.picture = RED
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.picture = None
        server.shutdown()


def test_a_stream_that_drops_says_so_and_comes_back(ip_camera):
    with usb.Stream(f"http://club:secret@127.0.0.1:{ip_camera.server_port}/video", patience_s=0.3) as camera:
        assert colour(read_when_back(camera)) == "red"
        ip_camera.picture = None
        with pytest.raises(CameraError, match=r"no picture from the stream at 127\.0\.0\.1:\d+\. Check"):
            list(zip(range(1000), camera, strict=False))
        ip_camera.picture = BLUE
        assert colour(read_when_back(camera)) == "blue"


@pytest.fixture
def sockets(monkeypatch, tmp_path):
    """USB sockets: a device's number, and the BGR frame it gives or an Event on which it hangs."""

    class Sockets(dict):
        def plug(self, number, showing):
            self[number] = showing
            (tmp_path / "class" / f"video{number}").symlink_to(tmp_path / "usb1")

        def unplug(self, number):
            del self[number]
            (tmp_path / "class" / f"video{number}").unlink()

    class Capture:
        def __init__(self, number):
            self.number = number

        def read(self):
            time.sleep(0.002)
            showing = plugged.get(self.number)
            if isinstance(showing, threading.Event):
                showing = showing.wait() and None
            return showing is not None, showing

        def set(self, *_):
            pass

        release = set

    plugged = Sockets()
    (tmp_path / "class" / "video10").mkdir(parents=True)  # one of a Pi's codecs
    monkeypatch.setattr(sources, "_VIDEO_DEVICES", tmp_path / "class")
    monkeypatch.setattr(sources, "has_ribbon_camera", lambda: False)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return plugged


@pytest.mark.slow
def test_auto_finds_a_camera_plugged_in_later_and_again_under_another_number(sockets):
    with open_camera("auto") as camera:
        with pytest.raises(CameraError, match="No camera was found"):
            camera.read()
        sockets.plug(0, RED[..., ::-1].copy())
        assert (colour(read_when_back(camera)), camera.name) == ("red", "USB camera 0")
        sockets.unplug(0)
        sockets.plug(2, BLUE[..., ::-1].copy())
        with pytest.raises(CameraError, match="plugged in"):
            list(zip(range(1000), camera, strict=False))
        assert (colour(read_when_back(camera)), camera.name) == ("blue", "USB camera 2")


def test_a_link_to_a_usb_camera_is_followed_to_each_number_that_it_gets(sockets, tmp_path):
    link = tmp_path / "usb-Webcam-video-index0"
    link.symlink_to("/dev/video70")
    sockets.plug(70, RED[..., ::-1].copy())
    with open_camera(str(link)) as camera:
        assert (colour(read_when_back(camera)), camera.live) == ("red", True)
        link.unlink()
        link.symlink_to("/dev/video72")
        sockets.plug(72, BLUE[..., ::-1].copy())
        sockets.unplug(70)
        assert any(colour(read_when_back(camera)) == "blue" for _ in range(100))


@pytest.mark.parametrize("folder", ["by-id", "by-path"])
def test_a_usb_camera_that_is_named_by_its_link_may_be_plugged_in_later(sockets, folder):
    with open_camera(f"/dev/v4l/{folder}/usb-Absent-video-index0") as camera:
        camera._patience_s = 0.01
        with pytest.raises(CameraError, match=r"USB camera usb-Absent-video-index0\. Check that it is plugged in"):
            camera.read()


def test_a_driver_that_hangs_does_not_hang_us(sockets, monkeypatch):
    monkeypatch.setattr(usb, "OPENING_S", 0.05)
    sockets.plug(0, stuck := threading.Event())
    with usb.Stream(0, patience_s=0.05) as camera, pytest.raises(CameraError, match="USB camera 0"):
        camera.read()
    stuck.set()
