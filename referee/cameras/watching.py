"""The server's own cameras: which match each watches, in what part of its view, and the loop that feeds them."""

import logging
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from referee.cameras.secret_tables import SecretTables, why_hidden
from referee.club.guests import Guest
from referee.core.inputs import CameraLost
from referee.errors import Forbidden, NotFound, StoreError
from referee.matches.library import Library
from referee.matches.match import Match
from referee.people import COMPUTER
from referee.recognition.recogniser import Recogniser
from rules.errors import Refused
from vision.mounted import MountedView
from vision.photos import Picture
from vision.video_frames import VideoFrame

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
    warning: str
    """What players should know of a camera that works, but badly."""

    def next_frame(self) -> VideoFrame | None: ...


class CameraArea(NamedTuple):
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

    def crowds(self, other: "CameraArea") -> bool:
        across = max(0.0, min(self.right, other.right) - max(self.left, other.left))
        down = max(0.0, min(self.bottom, other.bottom) - max(self.top, other.top))
        smaller = min((area.right - area.left) * (area.bottom - area.top) for area in (self, other))
        return self.camera == other.camera and across * down > _MOST_SHARED * smaller


@dataclass
class Feed:
    frames: Frames
    problem: str = ""
    """Why the camera is of no use just now."""
    frame: VideoFrame | None = None


@dataclass
class _Watch:
    area: CameraArea
    by: str | None = None
    """The guest who turned the camera to it."""
    view: MountedView = field(default_factory=MountedView)
    refereed: int | None = None
    """The match's `moved_at` as the last picture left it."""


class Cameras:
    def __init__(self, library: Library, recogniser: Recogniser, cameras: Sequence[Frames] = ()) -> None:
        self.feeds = list(map(Feed, cameras))
        self.movable = bool(cameras)
        """Whether players may turn a camera to another match."""
        self._library, self._recogniser = library, recogniser
        kept = library.store.versioned_note("posts", _VERSION)
        self._watches = {
            int(number): _Watch(CameraArea(*area), kept.get("by", {}).get(number))
            for number, area in kept.get("posts", {}).items()
        }
        self._secrets = SecretTables(library)
        self._turning = threading.RLock()

    def area(self, match: Match) -> CameraArea | None:
        watch = self._watches.get(match.id)
        return watch.area if watch and watch.area.camera < len(self.feeds) else None

    def feed(self, camera: int) -> Feed:
        if camera >= len(self.feeds):
            raise NotFound(f"This Icewatch has no camera number {camera}.")
        return self.feeds[camera]

    def watched(self, camera: int) -> list[Match]:
        return self._library.matches(number for number, watch in self._watches.items() if watch.area.camera == camera)

    def secrets_in_view(self, camera: int) -> list[Match]:
        """While there are any, none of the camera's pictures is shown, and no other game keeps one."""
        return self._secrets.in_view(camera, self.watched(camera))

    def before_a_camera(self, match: Match) -> bool:
        """Whether a game's secrets are holding back some camera's pictures."""
        return match.now.keeps_secrets and bool(self._hidden_by(match))

    def _hidden_by(self, match: Match) -> list[int]:
        return [camera for camera in range(len(self.feeds)) if match in self.secrets_in_view(camera)]

    def put_away(self, match: Match) -> None:
        """Take the host's word that a paused game has left the table."""
        with self._turning:
            cameras = self._hidden_by(match)
            for camera in cameras:
                self.feeds[camera].frame = None  # It may be from before.
            self._secrets.put_away(match)
        for each in (match, *(other for camera in cameras for other in self.watched(camera))):
            each.changes.notify()

    def newest_frame(self, camera: int) -> VideoFrame:
        """For anyone at the table to see."""
        feed = self.feed(camera)
        frame = feed.frame
        if secret := self.secrets_in_view(camera):
            raise Forbidden(why_hidden(secret[0]))
        if frame is None:
            raise NotFound(feed.problem or "The camera has sent no picture.")
        return frame

    def watch(self, match: Match, area: CameraArea | None, by: Guest | None = None) -> None:
        """Watch a match from there, or not at all. Any other that was watched in the same place no longer is."""
        if area and self.feed(area.camera) and min(area.right - area.left, area.bottom - area.top) < _LEAST_AREA:
            raise Refused("That area is too small to hold a game.")
        now = match.now
        taken = any(seat.holder not in (None, COMPUTER.id) for seat in now.seats)
        if by and area and now.in_play and taken and not (by.host or now.playable_by(by.person)):
            raise Forbidden("Only its players or the host can turn the camera to a game in play.")
        with self._turning:
            others = self.watched(area.camera) if area else []
            crowded = [other for other in others if area and area.crowds(self._watches[other.id].area)]
            self._turn(dict.fromkeys(crowded) | {match: area}, by)

    def stop(self, camera: int, by: Guest) -> None:
        with self._turning:
            self._turn(dict.fromkeys(self.watched(camera)), by)

    def offer_to(self, match: Match, by: Guest) -> None:
        """Watch a new match with the first camera that is free, or else the first that its starter may take."""
        for camera in sorted(range(len(self.feeds)), key=lambda camera: bool(self._under_way(camera))):
            with suppress(Forbidden):
                return self.watch(match, CameraArea(camera), by)
        return None

    def _turn(self, areas: Mapping[Match, CameraArea | None], by: Guest | None) -> None:
        if not self.movable:
            raise Refused("This Icewatch has no camera that can be turned to a game.")
        moved = {match: self._watches[match.id] for match in areas if match.id in self._watches}
        for match, watch in moved.items():
            if by and not _may_take(match, watch, by):
                raise Forbidden(
                    f"The camera is watching a game of {match.game.name}. Only its players or the host can take it."
                )
        self._secrets.remember({number: watch.area.camera for number, watch in self._watches.items()})
        # A match in the bin comes back unwatched, since its place may have been taken.
        staying = [match.id for match in self._library.matches(self._watches) if match not in areas]
        watches = {number: self._watches[number] for number in staying}
        watches |= {match.id: _Watch(area, by.id if by else None) for match, area in areas.items() if area}
        note = {"posts": {n: w.area for n, w in watches.items()}, "by": {n: w.by for n, w in watches.items()}}
        self._library.store.set_note("posts", {"version": _VERSION} | note)
        self._watches = watches
        for match, area in areas.items():
            match.changes.notify()
            if match in moved and not area:
                match.apply(CameraLost(_taken(match, by, elsewhere=any(areas.values()))))

    def run(self, camera: int, stop: threading.Event) -> None:
        """Feed one camera's frames to its matches until told to stop. Nothing else ends it."""
        wait = 0.0
        while not stop.wait(wait):
            try:
                wait = self._next_frame(camera)
            except Exception as error:  # One bad frame must not end the refereeing.
                expected = isinstance(error, OSError | Refused)
                problem = str(error) if expected else f"A picture could not be refereed ({error!r})."
                if not expected and problem != self.feeds[camera].problem:
                    _log.exception("A picture could not be refereed.")
                self._report(camera, problem)
                for watch in self._watches.values():
                    watch.refereed = None
                wait = _RETRY_S

    def _under_way(self, camera: int) -> list[Match]:
        return [match for match in self.watched(camera) if match.now.in_play]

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
                self._offer(match, watch, replace(frame, picture=watch.area.cut(frame.picture)))
        self._report(camera, "")
        return max(0.0, (frame.lasts or _FRAME_S) - (time.monotonic() - began))

    def _offer(self, match: Match, watch: _Watch, frame: VideoFrame) -> None:
        if watch.refereed != match.now.moved_at:
            watch.view.ask_again()  # A phone changed the game.
        if still := watch.view.offer(frame):
            private = any(other is not match for other in self.secrets_in_view(watch.area.camera))
            self._recogniser.referee_still(match, watch.view, still, private)
            watch.refereed = match.now.moved_at

    def _report(self, camera: int, problem: str) -> None:
        if problem != self.feeds[camera].problem:
            self.feeds[camera].problem = problem
            with suppress(StoreError):  # That may be the very problem, and it must not end the camera's loop.
                for match in self.watched(camera):
                    match.changes.notify()


def _may_take(match: Match, watch: _Watch, guest: Guest) -> bool:
    """Anyone may play an open seat, so of those who have not sat down only the one who turned the camera counts."""
    now = match.now
    player = now.held_by(guest.person) or (watch.by == guest.id and now.playable_by(guest.person))
    return guest.host or not now.in_play or bool(player)


def _taken(match: Match, by: Guest | None, elsewhere: bool) -> str:
    seats = match.now.held_by(by.person) if by else []
    who = f"Player {seats[0]}" if seats else "The host" if by and by.host else "A player"
    return f"{who} {'turned the camera to another game' if elsewhere else 'stopped the camera watching this game'}."
