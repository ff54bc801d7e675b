"""Taking each camera's frames to the matches that it watches. Each camera has a thread of its own."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import replace

from referee.cameras.phone_camera import PhoneFeed
from referee.cameras.watching import Cameras, Watch
from referee.errors import StoreError
from referee.matches.match import Match
from referee.recognition.recogniser import Recogniser
from rules.errors import Refused
from vision.reading import Reading
from vision.settle import Settler
from vision.video_frames import VideoFrame

_RETRY_S = 1.0
_FRAME_S = 0.1

_log = logging.getLogger(__name__)


class CameraLoop:
    def __init__(self, cameras: Cameras, camera: int, recogniser: Recogniser) -> None:
        self._cameras, self._camera, self._recogniser = cameras, camera, recogniser
        self._feed = cameras.feed(camera)
        self._warning = ""
        self._failed = False
        self._idle = Settler()
        """Picks what to read for advice on aiming, while no match is watched."""

    def run(self, stop: threading.Event) -> None:
        """Until told to stop, or the camera is removed. Nothing else ends it."""
        wait = 0.0
        while not stop.wait(wait) and self._camera in self._cameras.feeds:
            try:
                wait, self._failed = self._next_frame(), False
            except Exception as error:  # One bad frame must not end the refereeing.
                expected = isinstance(error, OSError | Refused)
                problem = str(error) if expected else f"A picture could not be refereed ({error!r})."
                if not expected and problem != self._feed.problem:
                    _log.exception("A picture could not be refereed.")
                self._report(problem)
                wait, self._failed = _RETRY_S, True

    def _next_frame(self) -> float:
        """Returns how long to wait for the one after."""
        feed = self._feed
        if not self._cameras.under_way(self._camera) and not feed.frames.live:
            return _FRAME_S  # A recording waits for someone to watch it.
        began, frame = time.monotonic(), feed.frames.next_frame()
        if frame is None:
            self._report("The recording has ended.")
            return _FRAME_S
        feed.frame, matches = frame, self._cameras.under_way(self._camera)
        for match in matches:
            self._offer(match, frame)
        if isinstance(feed, PhoneFeed) and not matches:
            self._check_aim(frame)
        self._report("")
        return max(0.0, (frame.lasts or _FRAME_S) - (time.monotonic() - began))

    def _offer(self, match: Match, frame: VideoFrame) -> None:
        watches = self._cameras.watches(match)
        if not (watch := watches.pop(self._camera, None)):
            return
        # What the other camera made of the game is no reason to look again, or two that disagree would never rest.
        tapped = watch.refereed != match.now.moved_at and not any(other.busy for other in watches.values())
        if tapped or self._failed:
            watch.view.ask_again()
        if not (still := watch.view.offer(_cut(frame, watch))):
            return
        if not (sharp := self._feed.sharp(frame)):
            watch.view.ask_again()
            return
        private = any(other is not match for other in self._cameras.secrets_in_view(self._camera))
        before, watch.busy = match.now.moved_at, True
        try:
            still = replace(still, frame=_cut(sharp, watch))
            self._advise(self._recogniser.referee_still(match, watch.view, still, self._camera, private))
            for each in (watch, *(other for other in watches.values() if other.refereed == before)):
                each.refereed = match.now.moved_at
        finally:
            watch.busy = False

    def _check_aim(self, frame: VideoFrame) -> None:
        if not self._idle.offer(frame):
            return
        if sharp := self._feed.sharp(frame):
            self._advise(self._recogniser.read(sharp.picture, prints=False).reading)
        else:
            self._idle.ask_again()

    def _advise(self, reading: Reading | None) -> None:
        if reading and isinstance(self._feed, PhoneFeed):
            self._feed.frames.aim.see_reading(reading)

    def _report(self, problem: str) -> None:
        feed = self._feed
        if (problem, feed.frames.warning) != (feed.problem, self._warning):
            feed.problem, self._warning = problem, feed.frames.warning
            with suppress(StoreError):  # That may be the very problem, and it must not end the camera's loop.
                for match in self._cameras.watched(self._camera):
                    match.changes.notify()


def _cut(frame: VideoFrame, watch: Watch) -> VideoFrame:
    return replace(frame, picture=watch.area.cut(frame.picture))
