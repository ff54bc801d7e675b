"""From pictures to matches: one camera's frames, and photos from phones."""

import logging
import secrets
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakKeyDictionary

from referee.club import Club
from referee.errors import Refused
from referee.match import Match
from rules.pieces import Piece
from vision.photos import Picture, to_jpeg
from vision.reader import Reader
from vision.reading import Reading
from vision.settle import Settler

PHOTO_SIDE = 1280
"""Photos are kept at this size: enough for a phone's screen, at about 150 KB."""

_RETRY_S = 1.0
_FRAME_S = 0.1
_STILL_S = 2.0
"""How long each picture of a recorded folder is left up, so that people can follow."""

_log = logging.getLogger(__name__)


class Frames(Protocol):
    """What is needed of a camera. `read` may raise OSError and be tried again."""

    name: str
    live: bool
    stills: bool
    fps: float | None

    def read(self) -> Picture | None: ...


@dataclass(frozen=True, eq=False)
class Sight:
    """A picture, and what was read in it."""

    jpeg: bytes
    reading: Reading
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Lookout:
    def __init__(self, club: Club, camera: Frames | None = None) -> None:
        self.camera = camera
        self.movable = camera is not None
        """Whether players may turn the camera to another match."""
        self.problem = ""
        """Why the camera is of no use just now."""
        self.frame: Picture | None = None
        self._club = club
        self.watched: int | None = club.store.note("watched")
        self._settler = Settler()
        self._seconds = 0.0
        self._refereed: tuple[int, int] | None = None
        self._reader: Reader | None = None
        self._sights: WeakKeyDictionary[Match, Sight] = WeakKeyDictionary()
        # One picture at a time keeps memory bounded, and a match's pictures in order.
        self._reading = threading.RLock()

    def watches(self, match: Match) -> bool:
        return self.camera is not None and self.watched == match.id

    def watch(self, match: Match | None) -> None:
        """Turn the camera to this match, and from any other."""
        if not self.movable:
            raise Refused("This Icewatch has no camera that can be turned to a game.")
        before = self.watched_match()
        self.watched = match.id if match else None
        self._club.store.set_note("watched", self.watched)
        self._refereed = None
        for each in filter(None, (before, match)):
            each.bell.ring()

    def sight(self, match: Match) -> Sight | None:
        return self._sights.get(match)

    def look(self, picture: Picture, stock: Mapping[Piece, int] | None = None, like: Reading | None = None) -> Sight:
        with self._reading:
            self._reader = self._reader or Reader()
            return Sight(to_jpeg(picture, PHOTO_SIDE), self._reader.read(picture, stock, like))

    def show(self, match: Match, picture: Picture, mounted: bool = False) -> None:
        """Referee a settled table. A `mounted` camera has not moved since its last picture; a phone has."""
        with self._reading:
            if match.now.paused:
                raise Refused("The game is paused.")
            last = self._sights.get(match)
            sight = self.look(picture, stock=match.stock(), like=last.reading if last and mounted else None)
            self._sights[match] = sight
            try:
                match.see(sight.reading.table, sight.jpeg)
            finally:
                match.bell.ring()

    def run(self, stop: threading.Event) -> None:
        """Feed the camera's frames to the watched match until told to stop. Nothing else ends it."""
        wait = 0.0
        while self.camera and not stop.wait(wait):
            try:
                wait = self._next_frame(self.camera)
            except Exception as error:  # One bad frame must not end the refereeing.
                _log.debug("A frame could not be refereed.", exc_info=True)
                ours = isinstance(error, OSError | ValueError)
                self._report(str(error) if ours else f"A picture could not be refereed ({error!r}).")
                self._refereed = None
                wait = _RETRY_S

    def _next_frame(self, camera: Frames) -> float:
        """Returns how long to wait for the one after."""
        match = self.watched_match()
        if match and (match.now.paused or match.now.state.outcome()):
            match = None
        if not camera.live and not match:
            return _FRAME_S  # A recording waits for someone to watch it.
        frame = camera.read()
        if frame is None:
            self._report("" if camera.live else "The recording has ended.")
            return _FRAME_S
        self.frame = frame
        pace = _FRAME_S if camera.live else _STILL_S if camera.stills else 1 / (camera.fps or 25)
        self._seconds = time.monotonic() if camera.live else self._seconds + pace
        if match and self._refereed != (match.id, match.now.event.revision):
            self._settler.reset()  # A phone changed the game, so the same table may mean something new.
        if match and (camera.stills or self._settler.offer(frame, self._seconds)):
            self.show(match, frame, mounted=True)
            self._refereed = match.id, match.now.event.revision
        self._report("")
        return pace

    def watched_match(self) -> Match | None:
        try:
            return None if self.watched is None else self._club.match(self.watched)
        except (ValueError, OSError):
            return None

    def _report(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            if match := self.watched_match():
                match.bell.ring()
