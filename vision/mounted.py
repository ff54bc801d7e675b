"""The one path from a source's frames to readings, for files, streams and cameras alike."""

import math
from dataclasses import replace
from typing import Protocol

from vision.footage import Mask, Still, VideoFrame
from vision.hidden import Hidden
from vision.photos import Picture
from vision.reading import Reading
from vision.settle import Settler

_SIGNS_OF_A_NEW_PLACE = 3
"""So many stacks where none stood show that a board or the camera was moved, and that no hand is there."""


class Read(Protocol):
    def __call__(self, picture: Picture, *, like: Reading | None, hidden: Mask | None, upright: bool) -> Reading: ...


class MountedView:
    """What one fixed camera shows of one table. Offer it every frame, and have it read each still that it picks."""

    def __init__(self) -> None:
        self._settler = Settler()
        self._last: Reading | None = None
        self._wanted = False

    @property
    def rotation(self) -> int:
        """Degrees clockwise that the last still had to be turned."""
        return self._last.rotation if self._last else 0

    def offer(self, frame: VideoFrame) -> Still | None:
        return self._settler.offer(frame)

    def ask_again(self) -> None:
        """The same table may now mean something new, so read it once more."""
        self._wanted = True
        self._settler.ask_again()

    def read(self, still: Still, read: Read) -> Reading | None:
        """None if a hand came and went, and left the table as it was."""
        picture, upright, last = still.frame.picture, still.frame.upright, self._last
        reading = read(picture, like=last, hidden=None if still.motionless else still.hidden, upright=upright)
        if still.motionless and still.hidden is not None:
            if last and _hides_pieces(still.hidden, last, reading):
                reading = read(picture, like=last, hidden=still.hidden, upright=upright)
            else:
                self._settler.uncover()
        if reading.table.hidden:
            self._settler.ask_when_clearer()
        same = last and not (self._wanted or still.frame.settled) and _content(reading) == _content(last)
        self._last, self._wanted = reading, False
        return None if same else reading


def _content(reading: Reading) -> object:
    return replace(reading.table, hidden=()), bool(reading.table.hidden)


def _hides_pieces(mask: Mask, before: Reading, now: Reading) -> bool:
    hidden = Hidden.of(mask, now.rotation, now.camera.size)
    were, are = (
        [seen.pieces[0] for seen in reading.sightings if hidden.holds(seen.pieces[0].px)] for reading in (before, now)
    )
    new = sum(all(math.dist(one.px, other.px) > one.base_px / 4 for other in were) for one in are)
    return len(are) < len(were) and new < _SIGNS_OF_A_NEW_PLACE
