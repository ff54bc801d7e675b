"""A small file can hold giant frames. Each is tried in a process of its own, whose memory can be measured."""

import functools
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from hardware.camera import CameraError
from hardware.sources import open_camera
from vision.photos import to_jpeg

ROOT = Path(__file__).parents[2]
PLAY = """
import re, sys
from hardware.sources import open_camera
try:
    print(sum(1 for _ in open_camera(sys.argv[1])), "frames")
except OSError as error:
    print(error)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def frame(width, height):
    """A small JPEG whose header gives this size. A decoder makes room for all of it."""
    jpeg = to_jpeg(np.full((96, 128, 3), 128, np.uint8))
    size = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:size] + height.to_bytes(2) + width.to_bytes(2) + jpeg[size + 4 :]


def whole_frame(width, height):
    return to_jpeg(np.broadcast_to(np.uint8(128), (height, width, 3)), quality=10)


def play(file):
    done = subprocess.run([sys.executable, "-c", PLAY, file], cwd=ROOT, capture_output=True, text=True, check=True)
    said, peak_kb = done.stdout.splitlines()
    return said, int(peak_kb) / 1000


@pytest.fixture(scope="module")
def giant():
    """FFmpeg passes over a JPEG that has too few bytes for its size, so this one is padded."""
    return frame(16000, 16000)[:-2] + bytes(2_000_000) + b"\xff\xd9"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads its memory from /proc")
@pytest.mark.parametrize(("before", "complaint"), [(0, "16000 by 16000"), (200, "stops after 200 frames")])
def test_giant_frames_are_refused_without_being_decoded(tmp_path, giant, before, complaint):
    (tmp_path / "game.mjpeg").write_bytes(frame(128, 96) * before + giant * 2 + frame(128, 96) * before)
    said, peak_mb = play(tmp_path / "game.mjpeg")
    assert complaint in said and peak_mb < 200


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads its memory from /proc")
def test_8k_is_played(tmp_path):
    (tmp_path / "game.mjpeg").write_bytes(whole_frame(8192, 4320) * 2)
    assert play(tmp_path / "game.mjpeg")[0] == "2 frames"


@pytest.mark.slow
def test_a_stream_of_giant_frames_says_so(tmp_path, giant):
    (tmp_path / "live.mjpeg").write_bytes(giant * 2)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            with (
                open_camera(f"http://127.0.0.1:{site.server_port}/live.mjpeg") as camera,
                pytest.raises(CameraError, match="the limit is 8K"),
            ):
                camera.read()
        finally:
            site.shutdown()


def test_an_address_that_cannot_be_read_is_the_cameras_problem():
    with pytest.raises(CameraError, match="address cannot be read"):
        open_camera("rtsp://[")
