import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from hardware import sources, usb
from hardware.camera import CameraError
from hardware.phone import Phone
from hardware.sources import open_camera
from vision.photos import PhotoError, to_jpeg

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
        assert (camera.length, camera.fps, camera.stills) == (3, 5, False)
        assert [colour(frame) for frame in camera] == ["red", "red", "blue"]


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


def test_a_phone_gives_its_photos_in_order_and_tells_the_sender_of_trouble():
    assert isinstance(open_camera("none"), Phone)
    phone = Phone(patience_s=0.01)
    assert phone.read() is None
    with pytest.raises(PhotoError):
        phone.send(b"junk")
    for picture in (RED, GREEN, BLUE, RED):
        phone.send(to_jpeg(picture))
    with pytest.raises(CameraError, match="again in a moment"):
        phone.send(to_jpeg(RED))
    assert [colour(phone.read()) for _ in range(3)] == ["red", "green", "blue"]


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


def test_a_driver_that_hangs_does_not_hang_us(sockets, monkeypatch):
    monkeypatch.setattr(usb, "OPENING_S", 0.05)
    sockets.plug(0, stuck := threading.Event())
    with usb.Stream(0, patience_s=0.05) as camera, pytest.raises(CameraError, match="USB camera 0"):
        camera.read()
    stuck.set()
