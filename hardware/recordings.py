"""Games that have already been played: a video file, or a folder of stills."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path

import cv2
from natsort import natsorted, ns

from hardware.camera import Camera, CameraError
from hardware.ffmpeg import open_video
from hardware.hdr import to_srgb, transfer_of
from vision.photos import SUFFIXES, PhotoError, Picture, is_photo, load_photo

_STILL_S = 2.0
"""How long each photo of a folder is left up, so that people can follow."""
_USUAL_FPS = 30
_TRIES_AT_THE_END = 30
"""A frame that cannot be decoded looks like the end, until a later one can be."""


class Stills(Camera):
    """A folder's photos in name order, with 9.jpg before 10.jpg. One photo counts as a folder of one."""

    live = False
    stills = True

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        found = sorted(path.iterdir()) if path.is_dir() else [path]  # This order breaks ties.
        listed = natsorted(found, key=lambda file: file.stem, alg=ns.IGNORECASE)
        self.files = [file for file in listed if file == path or _is_meant_as_a_still(file)]
        stills = set(self.files)
        self.others = [file for file in listed if file not in stills]
        """What else the folder holds."""
        if not self.files:
            raise CameraError(f"There are no photos in the folder {path}.")
        self.length = len(self.files)
        self._unread = iter(self.files)

    def read(self) -> Picture | None:
        try:
            return load_photo(file) if (file := next(self._unread, None)) else None
        except PhotoError as error:
            raise CameraError(str(error)) from error

    def timing(self) -> tuple[float, float]:
        return self._count * _STILL_S, _STILL_S


class Video(Camera):
    live = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._capture = open_video(str(path.resolve()), self.name)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._usual_gap = 1 / (fps if fps > 0 else _USUAL_FPS)
        self._shown_at, self._next_at, self._decoded = 0.0, -self._usual_gap, 0
        # A capture can report that it is open and then give nothing, so only a frame proves that this is a video.
        self._next = self._decode()
        # FFmpeg would play a text file, such as a game's record, as a film of a terminal.
        if self._next is None or self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
            self.close()
            raise CameraError(f"{path} is not a video that Icewatch can play.")
        self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None
        self._transfer = transfer_of(path)

    def read(self) -> Picture | None:
        frame, self._shown_at = self._next, self._next_at
        if frame is None and (self._is_cut_short() or any(self._capture.grab() for _ in range(_TRIES_AT_THE_END))):
            self.length = None
            self.close()
            raise CameraError(f"{self.name} is damaged, cut short or past 8K: it stops after {self._decoded} frames.")
        if frame is None:
            return None
        self._next = self._decode()
        return to_srgb(frame, self._transfer) if self._transfer else frame

    def timing(self) -> tuple[float, float]:
        last = self._next is None and not self._is_cut_short()
        return self._shown_at, max(self._next_at, self._stated_s if last else 0) - self._shown_at

    @property
    def _stated_s(self) -> float:
        """The rate that a file states is an average, so it gives only the length of the whole."""
        return (self.length or 0) * self._usual_gap

    def _is_cut_short(self) -> bool:
        """Some containers only estimate their frames, so the time must fall short too."""
        return self._decoded < (self.length or 0) - 1 and self._next_at < 0.9 * self._stated_s - 1

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Picture | None:
        decoded, frame = self._capture.read()
        self._decoded += decoded
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        # A bare stream of frames, as a Pi's own recorder writes, has no timestamps.
        self._next_at = stamp if decoded and stamp > self._next_at else self._next_at + self._usual_gap
        return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB) if decoded else None


def _is_meant_as_a_still(path: Path) -> bool:
    """A picture in a form that we cannot read counts, so that it is complained of as a missing turn."""
    # macOS leaves a hidden `._name.jpg` beside each photo that it copies to a memory stick.
    if path.name.startswith(".") or not path.is_file():
        return False
    named = path.suffix.lower() in SUFFIXES or (mimetypes.guess_type(path)[0] or "").startswith("image/")
    return named or is_photo(path)


def write_video(path: Path, pictures: Iterable[Picture], fps: float) -> None:
    writer = None
    for picture in pictures:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, picture.shape[1::-1])
        if not writer.isOpened():
            raise CameraError(f"A video cannot be written to {path}.")
        writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    if writer:
        writer.release()
