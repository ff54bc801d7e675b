"""The one interface behind which every source of pictures stands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from vision.photos import Picture

PATIENCE_S = 2.0
"""The longest that a running camera may keep us waiting for a frame."""


class CameraError(OSError):
    """There is no picture. The message says why, and what to do."""


class Camera(ABC):
    """A source of RGB frames. Read it from one thread."""

    name: str
    live = True
    """False for a recording, which ends, and which gives its frames as fast as they are asked for."""
    stills = False
    """True if every frame shows a settled table, so that there are no hands to wait out."""
    length: int | None = None
    """How many frames a recording holds, if it says."""
    fps: float | None = None
    """Frames in a second of a recording's own time."""

    @abstractmethod
    def read(self) -> Picture | None:
        """The next frame, or the newest from a live camera. It never waits for ever.

        None means that a recording has ended, or that no phone has sent a photo yet. After a CameraError it is
        safe to read again: a live camera reconnects and a folder goes on to its next file.
        """

    def close(self) -> None:  # noqa: B027
        """Let go of the device, if there is one."""

    def __iter__(self) -> Iterator[Picture]:
        while (frame := self.read()) is not None or self.live:
            if frame is not None:
                yield frame

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
