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
_SECOND_VIEW_S = 3.0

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
            self._referee(match)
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
            watch.shown = None
            watch.view.ask_again()
        watch.busy, watch.looked_at = True, time.monotonic()
        try:
            if not (still := watch.view.offer(_cut(frame, watch))):
                return
            if not (sharp := self._feed.sharp(frame)):
                watch.view.ask_again()
                return
            private = any(other is not match for other in self._cameras.secrets_in_view(self._camera))
            still, watch.refereed = replace(still, frame=_cut(sharp, watch)), match.now.moved_at
            if snapshot := self._recogniser.read_still(match, watch.view, still, self._camera, private):
                watch.shown, watch.shown_at, watch.news_at = snapshot, watch.looked_at, time.monotonic()
                self._advise(snapshot.reading)
        finally:
            watch.busy = False

    def _referee(self, match: Match) -> None:
        """The first camera that sees well leads. A second is waited for briefly, so that both show the same moment."""
        feeds, watches = self._cameras.feeds_of(match), self._cameras.watches(match)
        ranked = sorted((n for n in watches if n in feeds), key=lambda n: bool(feeds[n].frames.warning))
        working = [watches[n] for n in ranked if n == self._camera or not feeds[n].problem]
        if not working or working[0] is not watches.get(self._camera) or not (snapshot := working[0].shown):
            return
        first, other = working[0], next(iter(working[1:]), None)
        second = other.shown if other and other.bears_on(first) else None
        if first.news_at is None:
            due = bool(second and other and other.news_at)
        else:
            due = bool(second or not other or not first.is_current or time.monotonic() > first.news_at + _SECOND_VIEW_S)
        if not due:
            return
        before, first.busy = match.now.moved_at, True
        try:
            for watch in working if second else [first]:
                watch.news_at = None
            self._recogniser.referee_still(match, snapshot, None if second and second.reading.table.hidden else second)
            for watch in (watch for watch in working if watch.refereed == before):
                watch.refereed = match.now.moved_at
        finally:
            first.busy = False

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
