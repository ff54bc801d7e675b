"""From pictures to matches, whether a camera or a phone took them."""

import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from referee.core.events import Kind
from referee.matches.match import Match
from referee.recognition.own_set import OwnSet
from referee.storage.store import Store
from referee.tracking.tracker import TablePhoto, looked_for
from rules.errors import Refused
from rules.pieces import Piece
from rules.table import Point, Table
from vision.mounted import MountedView
from vision.photos import PHOTO_SIDE, Picture, to_jpeg, turned
from vision.reader import Reader
from vision.reading import Reading
from vision.video_frames import Still

_VERSION = 1


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A picture, the right way up, and what was read in it."""

    jpeg: bytes
    reading: Reading
    camera: int | None = None
    """The number of the mounted camera that took it. None for a player's photo."""
    private: bool = False
    """Another game's secrets may be in it, so it is refereed but never shown or kept."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Recogniser:
    def __init__(self, store: Store) -> None:
        self.own_set = OwnSet(store)
        self._store = store
        self._grids: WeakKeyDictionary[Match, list[Point]] = WeakKeyDictionary()
        self._reader: Reader | None = None
        self._snapshots: WeakKeyDictionary[Match, Snapshot] = WeakKeyDictionary()
        # The networks read one picture at a time, to keep memory bounded. A queue, unlike a lock, goes in order.
        self._reading = ThreadPoolExecutor(1, "reading")
        self._learning = threading.Lock()

    def snapshot(self, match: Match) -> Snapshot | None:
        """The last picture, if it may be shown and kept."""
        snapshot = self._snapshots.get(match)
        return None if snapshot is None or snapshot.private else snapshot

    def grid(self, match: Match) -> list[Point]:
        """Where the board's spaces are taken to be in the last picture."""
        return self._grids.get(match, [])

    def read(self, picture: Picture, prints: bool = True, upright: bool = False) -> Snapshot:
        """One that no other will follow, so it does not keep the megabytes that would make the next one quick."""
        return _snapshot(picture, replace(self._read(picture, prints=prints, upright=upright), predictions=None))

    def read_for(self, match: Match, picture: Picture) -> Snapshot:
        """Read a photo that a player took, to `referee`."""
        read, last = self._reader_for(match), self._snapshots.get(match)
        # What has changed shows a piece that has been put behind another, which a fresh look would miss.
        like = last.reading if last and last.reading.has_the_view_of(picture) else None
        return _snapshot(picture, read(picture, like=like))

    def read_still(self, match: Match, view: MountedView, still: Still, camera: int, private: bool) -> Snapshot | None:
        """What a mounted camera's view has picked out. None if the table is as it was."""
        reading = view.read(still, self._reader_for(match))
        return replace(_snapshot(still.frame.picture, reading), camera=camera, private=private) if reading else None

    def referee_still(self, match: Match, snapshot: Snapshot, second: Snapshot | None = None) -> None:
        """`second` is another camera's, of the same moment."""
        with match.pictures:
            marks = {} if match.tracker.spots() else self._store.versioned_note(f"board:{match.id}", _VERSION)
            size, camera = snapshot.reading.camera.size, snapshot.camera
            if marks and tuple(marks["size"]) == size and marks.get("camera") in (None, camera):
                match.tracker.pin(_on_the_table(marks["spaces"], snapshot))
            private = snapshot.private or bool(second and second.private)
            self.referee(match, replace(snapshot, private=private), second.reading.table if second else None)

    def _read(self, picture: Picture, **how: Any) -> Reading:
        return self._reading.submit(lambda: self._taught().read(picture, **how)).result()

    def _taught(self) -> Reader:
        reader = self._reader = self._reader or Reader()
        reader.colour_correction, reader.templates = self.own_set.colour_correction, self.own_set.templates
        return reader

    def _reader_for(self, match: Match) -> Callable[..., Reading]:
        if match.now.paused:
            raise Refused("The game is paused.")
        wanted = looked_for(match.now)
        return partial(self._read, prints=wanted.prints, lines=wanted.lines)

    def referee(self, match: Match, snapshot: Snapshot, second: Table | None = None) -> None:
        camera = snapshot.reading.camera

        def to_pixels(spot: Point) -> Point:
            x, y = camera.to_pixels((*spot, 0)).tolist()
            return x, y

        with match.pictures:
            self._snapshots[match] = snapshot
            photo = TablePhoto(None if snapshot.private else snapshot.jpeg, camera.size, to_pixels)
            try:
                events = match.see(snapshot.reading.table, photo, snapshot.camera is not None, second)
                self._grids[match] = list(map(to_pixels, match.tracker.spots().values()))
            finally:
                match.changes.notify()
            # The rules vouch for what is on the table, unless the game was taken up from this very picture.
            if not match.now.call and any(event.kind is Kind.TURN or event.opening for event in events):
                self._learn_colours(snapshot, match.tracker.truths(snapshot.reading.table))

    def learn_from_correction(self, match: Match) -> None:
        """Players have just said what the last picture shows, unless a newer one is being refereed."""
        if not match.pictures.acquire(blocking=False):
            return
        try:
            snapshot = self._snapshots.get(match)
            truths = match.tracker.truths(snapshot.reading.table) if snapshot else {}
        finally:
            match.pictures.release()
        if snapshot and any(snapshot.reading.table.stacks[n].pieces != pieces for n, pieces in truths.items()):
            self._learn_colours(snapshot, truths)
            if not (match.game.has_secrets or snapshot.private):
                self.own_set.keep_example(snapshot.jpeg, snapshot.reading, truths)

    def _learn_colours(self, snapshot: Snapshot, truths: Mapping[int, Sequence[Piece]]) -> None:
        with self._learning:
            self.own_set.learn_colours(snapshot.reading, truths)

    def mark_board(self, match: Match, spaces: Mapping[str, Point]) -> None:
        """Say where the middles of some of the board's spaces are in the last picture, and judge it again."""
        with match.pictures:
            if not (snapshot := self.snapshot(match)):
                raise Refused("There is no picture of this game to mark. Send a photo first.")
            match.tracker.pin(_on_the_table(spaces, snapshot))
            marks = {"version": _VERSION, "size": snapshot.reading.camera.size, "spaces": spaces}
            self._store.set_note(f"board:{match.id}", marks | {"camera": snapshot.camera})
            self.referee(match, snapshot)


def _snapshot(picture: Picture, reading: Reading) -> Snapshot:
    return Snapshot(to_jpeg(turned(picture, reading.rotation), PHOTO_SIDE), reading)


def _on_the_table(pixels: Mapping[str, Point], snapshot: Snapshot) -> dict[str, Point]:
    spots = {name: snapshot.reading.camera.to_table(pixel).tolist() for name, pixel in pixels.items()}
    return {name: (x, y) for name, (x, y) in spots.items()}
