"""Photos sent from a phone, standing in for a camera."""

import queue

from hardware.camera import PATIENCE_S, Camera, CameraError
from vision.photos import Picture, load_photo

_MOST_WAITING = 4


class Phone(Camera):
    name = "photos from a phone"
    stills = True

    def __init__(self, patience_s: float = PATIENCE_S) -> None:
        self._patience_s = patience_s
        self._waiting: queue.Queue[Picture] = queue.Queue(_MOST_WAITING)

    def send(self, photo: bytes) -> None:
        """Hand in a photo, from any thread. The sender is the one who hears that it cannot be read."""
        try:
            self._waiting.put_nowait(load_photo(photo))
        except queue.Full:
            raise CameraError("Earlier photos are still being read. Send this one again in a moment.") from None

    def read(self) -> Picture | None:
        try:
            return self._waiting.get(timeout=self._patience_s)
        except queue.Empty:
            return None
