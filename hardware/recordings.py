"""Games that have already been played: a video file, or a folder of stills."""

import re
from collections.abc import Iterable
from pathlib import Path

import cv2

from hardware.camera import Camera, CameraError
from vision.photos import SUFFIXES, PhotoError, Picture, load_photo


class Stills(Camera):
    """A folder's photos in name order, with 9.jpg before 10.jpg. One photo counts as a folder of one."""

    live = False
    stills = True

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.files = sorted(filter(_is_photo, path.iterdir()), key=_name_order) if path.is_dir() else [path]
        if not self.files:
            raise CameraError(f"There are no photos in the folder {path}.")
        self.length = len(self.files)
        self._unread = iter(self.files)

    def read(self) -> Picture | None:
        try:
            return load_photo(file) if (file := next(self._unread, None)) else None
        except PhotoError as error:
            raise CameraError(str(error)) from error


class Video(Camera):
    live = False

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        # A capture can report that it is open and then give nothing, so only a frame proves that this is a video.
        self._next = self._decode()
        # FFmpeg would play a text file, such as a game's record, as a film of a terminal.
        if self._next is None or self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
            self.close()
            raise CameraError(f"{path} is not a video that Icewatch can play.")
        self.length = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0) or None
        self.fps = self._capture.get(cv2.CAP_PROP_FPS) or None

    def read(self) -> Picture | None:
        frame, self._next = self._next, self._decode()
        return frame

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Picture | None:
        decoded, frame = self._capture.read()
        return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB) if decoded else None


def _is_photo(path: Path) -> bool:
    # macOS leaves a hidden `._name.jpg` beside each photo that it copies to a memory stick.
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def _name_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def write_video(path: Path, pictures: Iterable[Picture], fps: float) -> None:
    writer = None
    for picture in pictures:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, picture.shape[1::-1])
        if not writer.isOpened():
            raise CameraError(f"A video cannot be written to {path}.")
        writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    if writer:
        writer.release()
