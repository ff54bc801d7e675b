"""From pictures to matches, whether a camera or a phone took them."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from referee.matches.match import Match
from referee.matches.moment import LogKind
from referee.recognition.own_set import OwnSet
from referee.storage.store import Store
from rules.errors import Refused
from rules.table import Point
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
    mounted: bool = False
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
        # One picture at a time keeps memory bounded, and a match's pictures in order.
        self._reading = threading.RLock()

    def snapshot(self, match: Match) -> Snapshot | None:
        """The last picture, if it may be shown and kept."""
        snapshot = self._snapshots.get(match)
        return None if snapshot is None or snapshot.private else snapshot

    def grid(self, match: Match) -> list[Point]:
        """Where the board's spaces are taken to be in the last picture."""
        return self._grids.get(match, [])

    def read(self, picture: Picture, prints: bool = True, upright: bool = False) -> Snapshot:
        """One that no other will follow, so it does not keep the megabytes that would make the next one quick."""
        with self._reading:
            reading = self._taught().read(picture, prints=prints, upright=upright)
            return _snapshot(picture, replace(reading, predictions=None))

    def referee_photo(self, match: Match, picture: Picture) -> None:
        """Referee a photo that a player took."""
        with self._reading:
            self._referee(match, _snapshot(picture, self._read_for(match)(picture)))

    def referee_still(self, match: Match, view: MountedView, still: Still, private: bool = False) -> None:
        """Referee what a mounted camera's view has picked out."""
        with self._reading:
            if not (reading := view.read(still, self._read_for(match))):
                return
            snapshot = replace(_snapshot(still.frame.picture, reading), mounted=True, private=private)
            marks = {} if match in self._snapshots else self._store.versioned_note(f"board:{match.id}", _VERSION)
            if marks and tuple(marks["size"]) == reading.camera.size:
                match.pin(_on_the_table(marks["spaces"], snapshot))
            self._referee(match, snapshot)

    def _taught(self) -> Reader:
        reader = self._reader = self._reader or Reader()
        reader.colour_correction, reader.templates = self.own_set.colour_correction, self.own_set.templates
        return reader

    def _read_for(self, match: Match) -> partial[Reading]:
        if match.now.paused:
            raise Refused("The game is paused.")
        stock, prints = match.wants()
        return partial(self._taught().read, stock=stock, prints=prints)

    def _referee(self, match: Match, snapshot: Snapshot) -> None:
        self._snapshots[match], before = snapshot, match.now
        try:
            match.see(snapshot.reading.table, None if snapshot.private else snapshot.jpeg, snapshot.mounted)
            self._grids[match] = [snapshot.reading.camera.to_pixels((*at, 0)).tolist() for at in match.spots().values()]
        finally:
            match.changes.notify()
        event = match.now.event
        # The rules vouch for what is on the table, unless the game was taken up from this very picture.
        if match.now is not before and (event.kind == LogKind.TURN or event.detail.get("opening")):
            self.own_set.learn_colours(snapshot.reading, match.truths())

    def learn_from_correction(self, match: Match) -> None:
        """Players have just said what the last picture shows."""
        with self._reading:
            snapshot, truths = self._snapshots.get(match), match.truths()
            if snapshot and any(snapshot.reading.table.stacks[n].pieces != pieces for n, pieces in truths.items()):
                self.own_set.learn_colours(snapshot.reading, truths)
                if not (match.now.has_secrets or snapshot.private):
                    self.own_set.keep_example(snapshot.jpeg, snapshot.reading, truths)

    def mark_board(self, match: Match, spaces: Mapping[str, Point]) -> None:
        """Say where the middles of some of the board's spaces are in the last picture, and judge it again."""
        with self._reading:
            if not (snapshot := self.snapshot(match)):
                raise Refused("There is no picture of this game to mark. Send a photo first.")
            match.pin(_on_the_table(spaces, snapshot))
            marks = {"version": _VERSION, "size": snapshot.reading.camera.size, "spaces": spaces}
            self._store.set_note(f"board:{match.id}", marks)
            self._referee(match, snapshot)


def _snapshot(picture: Picture, reading: Reading) -> Snapshot:
    return Snapshot(to_jpeg(turned(picture, reading.rotation), PHOTO_SIDE), reading)


def _on_the_table(pixels: Mapping[str, Point], snapshot: Snapshot) -> dict[str, Point]:
    spots = {name: snapshot.reading.camera.to_table(pixel).tolist() for name, pixel in pixels.items()}
    return {name: (x, y) for name, (x, y) in spots.items()}
