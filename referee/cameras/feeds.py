"""One of the server's cameras, and where in its view a match is."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from vision.photos import Picture
from vision.video_frames import VideoFrame

_MOST_SHARED = 0.25


class Frames(Protocol):
    """What is needed of a camera. `next_frame` may raise OSError and be tried again."""

    name: str
    live: bool
    warning: str
    """What players should know of a camera that works, but badly."""

    def next_frame(self) -> VideoFrame | None: ...


class CameraArea(NamedTuple):
    """Where a match is watched: a camera's number, and a part of its picture, in shares of the whole."""

    camera: int = 0
    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    def cut(self, frame: Picture) -> Picture:
        rows, columns = frame.shape[:2]
        return frame[
            round(self.top * rows) : round(self.bottom * rows), round(self.left * columns) : round(self.right * columns)
        ]

    def crowds(self, other: "CameraArea") -> bool:
        across = max(0.0, min(self.right, other.right) - max(self.left, other.left))
        down = max(0.0, min(self.bottom, other.bottom) - max(self.top, other.top))
        smaller = min((area.right - area.left) * (area.bottom - area.top) for area in (self, other))
        return self.camera == other.camera and across * down > _MOST_SHARED * smaller


@dataclass
class Feed:
    """A camera of the server's own, whose every frame is as sharp as it can be."""

    frames: Frames
    problem: str = ""
    """Why the camera is of no use just now."""
    frame: VideoFrame | None = None

    @property
    def absent(self) -> bool:
        """It has never worked, as when `--camera auto` finds none."""
        return bool(self.problem) and self.frame is None

    def sharp(self, frame: VideoFrame) -> VideoFrame | None:
        """The frame just taken, fit to be read. None if the moment has passed. Only the camera's loop may ask."""
        return frame

    def newest_sharp(self) -> VideoFrame | None:
        return self.frame
