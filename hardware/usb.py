"""USB cameras and network streams, through OpenCV."""

import os
import threading
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from hardware.camera import PATIENCE_S, Camera, CameraError
from hardware.ffmpeg import open_video
from vision.photos import Picture

OPENING_S = 10.0
_RETRY_S = 1.0
_WANTED_SIZE = (1920, 1080)


def device_number(name: str) -> int | None:
    """Of `2` or `/dev/video2`."""
    number = name.removeprefix("/dev/video")
    return int(number) if number.isdecimal() and len(number) <= 3 else None


class Stream(Camera):
    """OpenCV queues frames and can block, so a thread reads without pause and we keep only the newest."""

    def __init__(self, source: int | Path | str, patience_s: float = PATIENCE_S) -> None:
        """`source` is a USB camera's number, a link to its device, or a URL."""
        self._source = source
        self._patience_s = patience_s
        if isinstance(source, int | Path):
            self.name = f"USB camera {source.name if isinstance(source, Path) else source}"
            advice = "Check that it is plugged in, and that no other program is using it."
        else:
            # The name is shown to everyone at the table, and an address may hold a password.
            self.name = f"the stream at {_host(source)}"
            advice = "Check its address, and that it is switched on and on this network."
        self._problem = f"There is no picture from {self.name}. {advice}"
        self._refusal: str | None = None
        self._changed = threading.Condition()
        self._newest: Picture | None = None
        self._opening = True
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_reading, name=self.name, daemon=True)

    def read(self) -> Picture:
        with self._changed:
            if self._thread.ident is None:
                self._thread.start()
            self._changed.wait_for(lambda: not self._opening, OPENING_S)
            self._opening = False
            self._changed.wait_for(lambda: self._newest is not None, self._patience_s)
            frame, self._newest = self._newest, None
        if frame is None:
            raise CameraError(self._refusal or self._problem)
        return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join(self._patience_s)

    def _keep_reading(self) -> None:
        while not self._closed.is_set():
            try:
                capture, self._refusal = self._open(), None
            except CameraError as refusal:
                self._refusal = str(refusal)
            else:
                while not self._closed.is_set() and (frame := _next_frame(capture)) is not None:
                    self._offer(frame)
                capture.release()
            self._offer(None)
            self._closed.wait(_RETRY_S)

    def _offer(self, frame: Picture | None) -> None:
        with self._changed:
            self._newest, self._opening = frame, False
            self._changed.notify_all()

    def _open(self) -> cv2.VideoCapture:
        if isinstance(self._source, str):
            limit_ms = int(OPENING_S * 1000)
            limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, limit_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, limit_ms]
            return open_video(self._source, self.name, *limits)
        # A link is followed afresh each time, since its camera may have come back under another number.
        number = self._source if isinstance(self._source, int) else device_number(os.path.realpath(self._source))
        if number is None:
            raise CameraError(self._problem)
        capture = cv2.VideoCapture(number)
        # Left alone, most webcams give 640 x 480, and USB 2 carries more than that only as MJPG.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1])
        capture.set(cv2.CAP_PROP_FPS, 10)
        return capture


def _host(address: str) -> str:
    try:
        return urlsplit(address).netloc.rpartition("@")[2]
    except ValueError:
        raise CameraError("The stream's address cannot be read. Write it like rtsp://camera.local/live.") from None


def _next_frame(capture: cv2.VideoCapture) -> Picture | None:
    try:
        decoded, frame = capture.read()
    except cv2.error:
        return None
    return frame if decoded else None
