"""A phone on a stand, as a source of frames.

It sends small previews, which go through the same settling test as any camera's frames. Each request is held until
the camera's loop has looked at it, and the answer says what to send next. So when a preview shows the table at rest,
the phone still has that very frame at full size.
"""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from enum import StrEnum

import cv2

from referee.cameras.aiming import Aim
from referee.cameras.feeds import Feed
from vision.motion import MotionDetector, thumbnail
from vision.photos import Picture
from vision.video_frames import VideoFrame

QUIET_S = 6.0
GONE_QUIET = (
    "The phone that is the camera has gone quiet. Wake it, and check that its page is open and it is on the Wi-Fi."
)
_HELD_S = 5.0
_SHARP_S = 15.0
"""To take a photo, and send it over a poor network."""
_MOST_DIFFERENT = 0.005
_PHOTO_TRIES = 3


class PictureKind(StrEnum):
    PREVIEW = "preview"
    FRAME = "frame"
    """The last preview at full size."""
    PHOTO = "photo"
    """Sharper than the phone's video, but taken a moment later, and on some phones with a wider view."""


@dataclass
class _Sent:
    kind: PictureKind
    picture: Picture
    seconds: float = field(default_factory=time.monotonic)
    wanted: Future[PictureKind] = field(default_factory=Future)


class PhoneCamera:
    """Requests call `send` and `ask_for_sharp`. All else is for the camera's loop."""

    live = True

    def __init__(self, name: str) -> None:
        self.name, self.aim, self.warning = name, Aim(), ""
        self._changed = threading.Condition()
        self.decoding = threading.Semaphore()
        self._closed = False
        self._arrived: _Sent | None = None
        self._held: _Sent | None = None
        self._askers: list[Future[VideoFrame | None]] = []
        self._count = 0
        self._sharpened: tuple[int, VideoFrame | None] = (0, None)
        self._photo_size: tuple[int, ...] | None = None
        """Of the last photo that showed what its preview did."""
        self._failed_photos = 0

    def send(self, kind: PictureKind, picture: Picture) -> PictureKind:
        """Returns what to send next."""
        sent = _Sent(kind, picture)
        with self._changed:
            overtaken, self._arrived = self._arrived, sent
            self._changed.notify()
        if overtaken:
            overtaken.wanted.set_result(PictureKind.PREVIEW)
        try:
            return PictureKind.PREVIEW if self._closed else sent.wanted.result(_HELD_S)
        except TimeoutError:  # A picture is being read.
            return PictureKind.PREVIEW

    def ask_for_sharp(self) -> VideoFrame | None:
        """The table as it is now, at rest or not."""
        asker: Future[VideoFrame | None] = Future()
        with self._changed:
            self._askers.append(asker)
        try:
            return asker.result(_SHARP_S)
        except TimeoutError:
            return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def next_frame(self) -> VideoFrame:
        sent = self._next(PictureKind.PREVIEW, QUIET_S)
        while sent and sent.kind is not PictureKind.PREVIEW:  # It was asked for before a restart, or came too late.
            sent = self._next(PictureKind.PREVIEW, QUIET_S)
        if not sent:
            raise OSError(GONE_QUIET)
        self._count += 1
        frame = VideoFrame(sent.picture, self._count, sent.seconds)
        self.aim.see_preview(frame.picture)
        self.warning = " ".join(self.aim.faults_of_the_video())
        if self._askers and (sharp := self.sharp(frame)):
            with self._changed:
                askers, self._askers = self._askers, []
            for asker in askers:
                asker.set_result(sharp)
        return frame

    def sharp(self, preview: VideoFrame) -> VideoFrame | None:
        """Several matches may ask about one preview."""
        if self._sharpened[0] != preview.number:
            picture = self._fetch(preview.picture)
            self._sharpened = preview.number, None if picture is None else replace(preview, picture=picture)
            self._answer(PictureKind.PREVIEW)
        return self._sharpened[1]

    def _fetch(self, preview: Picture) -> Picture | None:
        photos_work = self._photo_size is not None or self._failed_photos < _PHOTO_TRIES
        sent = self._next(PictureKind.PHOTO if photos_work else PictureKind.FRAME, _SHARP_S)
        if sent and sent.kind is PictureKind.PHOTO:
            if _shows_the_same(sent.picture, preview):
                self._photo_size = sent.picture.shape[1::-1]
                return sent.picture
            self._failed_photos += 1
            sent = self._next(PictureKind.FRAME, _SHARP_S)
        if not sent or sent.kind is not PictureKind.FRAME:
            return None
        # A reading follows on from the one before only if their sizes agree.
        size, (rows, columns) = self._photo_size, sent.picture.shape[:2]
        if size and abs(size[0] / size[1] - columns / rows) < 0.01:
            return cv2.resize(sent.picture, size, interpolation=cv2.INTER_CUBIC)
        return sent.picture

    def _answer(self, wanted: PictureKind) -> None:
        held, self._held = self._held, None
        if held:
            held.wanted.set_result(wanted)

    def _next(self, wanted: PictureKind, patience: float) -> _Sent | None:
        self._answer(wanted)
        with self._changed:
            self._changed.wait_for(lambda: self._arrived or self._closed, patience)
            self._held, self._arrived = self._arrived, None
        return self._held


class PhoneFeed(Feed):
    frames: PhoneCamera

    @property
    def absent(self) -> bool:
        return False

    def sharp(self, frame: VideoFrame) -> VideoFrame | None:
        return self.frames.sharp(frame)

    def newest_sharp(self) -> VideoFrame | None:
        return None if self.problem == GONE_QUIET else self.frames.ask_for_sharp()


def _shows_the_same(photo: Picture, preview: Picture) -> bool:
    one, other = thumbnail(photo), thumbnail(preview)
    return one.shape == other.shape and MotionDetector().differences(other, one).mean() < _MOST_DIFFERENT
