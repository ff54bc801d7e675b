"""The server's own cameras: which match each watches, in what part of its view, and the loop that feeds them."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from referee.club import Club
from referee.errors import NotFound
from referee.lookout import Lookout
from referee.match import Match
from rules.errors import Refused
from vision.footage import VideoFrame
from vision.mounted import MountedView
from vision.photos import Picture

_RETRY_S = 1.0
_FRAME_S = 0.1
_LEAST_AREA = 0.1
_MOST_SHARED = 0.25
_VERSION = 1

_log = logging.getLogger(__name__)


class Frames(Protocol):
    """What is needed of a camera. `next_frame` may raise OSError and be tried again."""

    name: str
    live: bool

    def next_frame(self) -> VideoFrame | None: ...


class Post(NamedTuple):
    """Where a match is watched: a camera, counted from 0, and a part of its picture, in shares of the whole."""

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

    def crowds(self, other: "Post") -> bool:
        across = max(0.0, min(self.right, other.right) - max(self.left, other.left))
        down = max(0.0, min(self.bottom, other.bottom) - max(self.top, other.top))
        smaller = min((post.right - post.left) * (post.bottom - post.top) for post in (self, other))
        return self.camera == other.camera and across * down > _MOST_SHARED * smaller


@dataclass
class Feed:
    frames: Frames
    problem: str = ""
    """Why the camera is of no use just now."""
    frame: VideoFrame | None = None


@dataclass
class _Watch:
    post: Post
    view: MountedView = field(default_factory=MountedView)
    refereed: int | None = None
    """The revision that the last picture left."""


class Cameras:
    def __init__(self, club: Club, lookout: Lookout, cameras: Sequence[Frames] = ()) -> None:
        self.feeds = list(map(Feed, cameras))
        self.movable = bool(cameras)
        """Whether players may turn a camera to another match."""
        self._club, self._lookout = club, lookout
        kept = club.store.versioned_note("posts", _VERSION).get("posts", {})
        self._watches = {int(number): _Watch(Post(*post)) for number, post in kept.items()}
        self._turning = threading.Lock()

    def post(self, match: Match) -> Post | None:
        watch = self._watches.get(match.id)
        return watch.post if watch and watch.post.camera < len(self.feeds) else None

    def feed(self, camera: int) -> Feed:
        if camera >= len(self.feeds):
            raise NotFound(f"This Icewatch has no camera number {camera}.")
        return self.feeds[camera]

    def watched(self, camera: int) -> list[Match]:
        found = []
        for number in [number for number, watch in self._watches.items() if watch.post.camera == camera]:
            try:
                found.append(self._club.match(number))
            except (ValueError, OSError):  # It was deleted.
                continue
        return found

    def watch(self, match: Match, post: Post | None) -> None:
        """Watch a match from there, or not at all. Any other that was watched in the same place no longer is."""
        if not self.movable:
            raise Refused("This Icewatch has no camera that can be turned to a game.")
        if post and self.feed(post.camera) and min(post.right - post.left, post.bottom - post.top) < _LEAST_AREA:
            raise Refused("That area is too small to hold a game.")
        with self._turning:
            others = self.watched(post.camera) if post else []
            watches = {n: w for n, w in self._watches.items() if n != match.id and not (post and post.crowds(w.post))}
            watches |= {match.id: _Watch(post)} if post else {}
            posts = {number: watch.post for number, watch in watches.items()}
            self._club.store.set_note("posts", {"version": _VERSION, "posts": posts})
            self._watches = watches
        for each in (match, *others):
            each.bell.ring()

    def vacancy(self) -> Post:
        """Where to watch a new match: the first camera with no game under way, or else the first of all."""
        return Post(next((camera for camera in range(len(self.feeds)) if not self._under_way(camera)), 0))

    def run(self, camera: int, stop: threading.Event) -> None:
        """Feed one camera's frames to its matches until told to stop. Nothing else ends it."""
        wait = 0.0
        while not stop.wait(wait):
            try:
                wait = self._next_frame(camera)
            except Exception as error:  # One bad frame must not end the refereeing.
                _log.debug("A frame could not be refereed.", exc_info=True)
                ours = isinstance(error, OSError | ValueError)
                self._report(camera, str(error) if ours else f"A picture could not be refereed ({error!r}).")
                for watch in self._watches.values():
                    watch.refereed = None
                wait = _RETRY_S

    def _under_way(self, camera: int) -> list[Match]:
        return [match for match in self.watched(camera) if not (match.now.paused or match.now.state.outcome())]

    def _next_frame(self, camera: int) -> float:
        """Returns how long to wait for the one after."""
        feed, matches = self.feeds[camera], self._under_way(camera)
        if not feed.frames.live and not matches:
            return _FRAME_S  # A recording waits for someone to watch it.
        began, frame = time.monotonic(), feed.frames.next_frame()
        if frame is None:
            self._report(camera, "The recording has ended.")
            return _FRAME_S
        feed.frame = frame
        for match in matches:
            if watch := self._watches.get(match.id):
                self._offer(match, watch, replace(frame, picture=watch.post.cut(frame.picture)))
        self._report(camera, "")
        return max(0.0, (frame.lasts or _FRAME_S) - (time.monotonic() - began))

    def _offer(self, match: Match, watch: _Watch, frame: VideoFrame) -> None:
        if watch.refereed != match.now.event.revision:
            watch.view.ask_again()  # A phone changed the game.
        if still := watch.view.offer(frame):
            self._lookout.show_still(match, watch.view, still)
            watch.refereed = match.now.event.revision

    def _report(self, camera: int, problem: str) -> None:
        if problem != self.feeds[camera].problem:
            self.feeds[camera].problem = problem
            for match in self.watched(camera):
                match.bell.ring()
