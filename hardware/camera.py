"""The one interface behind which every source of pictures stands."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from vision.photos import Picture, turned
from vision.video_frames import VideoFrame

PATIENCE_S = 2.0
"""The longest that a running camera may keep us waiting for a frame."""


class CameraError(OSError):
    """There is no picture. The message says why, and what to do."""


class Camera(ABC):
    """A source of RGB frames. A driver writes `read`, and the rest of Icewatch calls `next_frame`, from one thread."""

    name: str
    live = True
    """False for a recording, which ends, and which gives its frames as fast as they are asked for."""
    stills = False
    """True if every frame shows a settled table, so that there are no hands to wait out."""
    length: int | None = None
    """How many frames a recording holds, if it says."""
    rotation: int | None = None
    """Degrees clockwise that set its pictures upright, if the owner has said. Otherwise the reader works it out."""
    warning = ""
    """Why its pictures may be poor, and then what to do."""
    _count = 0

    @abstractmethod
    def read(self) -> Picture | None:
        """The next frame, or the newest from a live camera. It never waits for ever.

        None means that a recording has ended. After a CameraError it is safe to read again: a live camera
        reconnects and a folder goes on to its next file.
        """

    def timing(self) -> tuple[float, float]:
        """When the picture just read was taken, and for how long a recording shows it, in seconds."""
        return time.monotonic(), 0.0

    def next_frame(self) -> VideoFrame | None:
        """As `read`, with the frame's number and time. One that could not be read uses up its number."""
        number, self._count = self._count, self._count + 1
        if (picture := self.read()) is None:
            return None
        picture = turned(picture, self.rotation or 0)
        return VideoFrame(picture, number, *self.timing(), settled=self.stills, upright=self.rotation is not None)

    def close(self) -> None:  # noqa: B027
        """Let go of the device, if there is one."""

    def __iter__(self) -> Iterator[Picture]:
        while (picture := self.read()) is not None:
            yield picture

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
