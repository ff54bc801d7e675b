"""From pictures to matches, whether a camera or a phone took them."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

from referee.matches.match import Match
from referee.matches.moment import Kind
from referee.recognition.own_set import OwnSet
from referee.storage.store import Store
from rules.errors import Refused
from rules.table import Point
from vision.footage import Still
from vision.mounted import MountedView
from vision.photos import PHOTO_SIDE, Picture, to_jpeg, turned
from vision.reader import Reader
from vision.reading import Reading

_VERSION = 1


@dataclass(frozen=True, eq=False)
class Sight:
    """A picture, the right way up, and what was read in it."""

    jpeg: bytes
    reading: Reading
    mounted: bool = False
    private: bool = False
    """Another game's secrets may be in it, so it is refereed but never shown or kept."""
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class Lookout:
    def __init__(self, store: Store) -> None:
        self.own_set = OwnSet(store)
        self._store = store
        self._grids: WeakKeyDictionary[Match, list[Point]] = WeakKeyDictionary()
        self._reader: Reader | None = None
        self._sights: WeakKeyDictionary[Match, Sight] = WeakKeyDictionary()
        # One picture at a time keeps memory bounded, and a match's pictures in order.
        self._reading = threading.RLock()

    def sight(self, match: Match) -> Sight | None:
        """The last picture, if it may be shown and kept."""
        sight = self._sights.get(match)
        return None if sight is None or sight.private else sight

    def grid(self, match: Match) -> list[Point]:
        """Where the board's spaces are taken to be in the last picture."""
        return self._grids.get(match, [])

    def look(self, picture: Picture, prints: bool = True, upright: bool = False) -> Sight:
        """One that no other will follow, so it does not keep the megabytes that would make the next one quick."""
        with self._reading:
            return _sight(picture, replace(self._taught().read(picture, prints=prints, upright=upright), findings=None))

    def show(self, match: Match, picture: Picture) -> None:
        """Referee a photo that a player took."""
        with self._reading:
            self._referee(match, _sight(picture, self._read_for(match)(picture)))

    def show_still(self, match: Match, view: MountedView, still: Still, private: bool = False) -> None:
        """Referee what a mounted camera's view has picked out."""
        with self._reading:
            if not (reading := view.read(still, self._read_for(match))):
                return
            sight = replace(_sight(still.frame.picture, reading), mounted=True, private=private)
            marks = {} if match in self._sights else self._store.versioned_note(f"board:{match.id}", _VERSION)
            if marks and tuple(marks["size"]) == reading.camera.size:
                match.pin(_on_the_table(marks["spaces"], sight))
            self._referee(match, sight)

    def _taught(self) -> Reader:
        reader = self._reader = self._reader or Reader()
        reader.palette, reader.album = self.own_set.palette, self.own_set.album
        return reader

    def _read_for(self, match: Match) -> partial[Reading]:
        if match.now.paused:
            raise Refused("The game is paused.")
        stock, prints = match.wants()
        return partial(self._taught().read, stock=stock, prints=prints)

    def _referee(self, match: Match, sight: Sight) -> None:
        self._sights[match], before = sight, match.now
        try:
            match.see(sight.reading.table, None if sight.private else sight.jpeg, sight.mounted)
            self._grids[match] = [sight.reading.camera.to_pixels((*at, 0)).tolist() for at in match.spots().values()]
        finally:
            match.bell.ring()
        if match.now is not before and match.now.event.kind == Kind.START and match.now.event.detail.get("opening"):
            self.own_set.learn_colours(sight.reading, match.truths())

    def learn_from_correction(self, match: Match) -> None:
        """Players have just said what the last picture shows."""
        with self._reading:
            sight, truths = self._sights.get(match), match.truths()
            if sight and any(sight.reading.table.stacks[index].pieces != pieces for index, pieces in truths.items()):
                self.own_set.learn_colours(sight.reading, truths)
                if not (match.now.has_secrets or sight.private):
                    self.own_set.keep_example(sight.jpeg, sight.reading, truths)

    def mark_board(self, match: Match, spaces: Mapping[str, Point]) -> None:
        """Say where the middles of some of the board's spaces are in the last picture, and judge it again."""
        with self._reading:
            if not (sight := self.sight(match)):
                raise Refused("There is no picture of this game to mark. Send a photo first.")
            match.pin(_on_the_table(spaces, sight))
            marks = {"version": _VERSION, "size": sight.reading.camera.size, "spaces": spaces}
            self._store.set_note(f"board:{match.id}", marks)
            self._referee(match, sight)


def _sight(picture: Picture, reading: Reading) -> Sight:
    return Sight(to_jpeg(turned(picture, reading.rotation), PHOTO_SIDE), reading)


def _on_the_table(pixels: Mapping[str, Point], sight: Sight) -> dict[str, Point]:
    spots = {name: sight.reading.camera.to_table(pixel).tolist() for name, pixel in pixels.items()}
    return {name: (x, y) for name, (x, y) in spots.items()}
