"""The one path from a source's frames to readings, for files, streams and cameras alike."""

from dataclasses import replace
from functools import partial
from typing import Protocol

from scipy.spatial.distance import cdist

from rules.table import Point
from vision.hidden import Hidden
from vision.motion import grown, parts_touching
from vision.photos import Picture
from vision.reading import Reading
from vision.settle import Settler
from vision.video_frames import Mask, Still, VideoFrame

_FINGERS = 3
"""A piece within this many thumbnail pixels of an arm's outline may be showing between its fingers."""
_IN_PLACE_PX = 3.0
_ENOUGH_TO_TELL = 4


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
        last = self._last
        read_it = partial(read, still.frame.picture, like=last, upright=still.frame.upright)
        reading = read_it(hidden=still.hidden)
        if last and still.resting is not None and still.hidden is not None:
            elsewhere = still.hidden & ~parts_touching(still.hidden, still.resting)
            if _shows_through(still, last, bare := read_it(hidden=elsewhere)):
                reading = bare
                self._settler.uncover()
        if last and still.hidden is not None and _was_knocked(still.hidden, last, reading):
            # A bold grain that has shifted looks like an arm, and would never leave.
            self._settler.uncover()
            self._settler.ask_again()
        if reading.table.hidden:
            self._settler.ask_when_clearer()
        news = (
            self._wanted or still.frame.settled or still.motionless or not last or _content(reading) != _content(last)
        )
        self._last, self._wanted = reading, False
        return reading if news else None

    @property
    def unread(self) -> bool:
        """Whether something has moved on the table since the last still."""
        return self._settler.unread


def _content(reading: Reading) -> object:
    return replace(reading.table, hidden=()), bool(reading.table.hidden)


def _shows_through(still: Still, before: Reading, now: Reading) -> bool:
    """Where pieces can be seen there is no arm. A hand may hold one, so one alone must have kept still for longer."""
    assert still.resting is not None
    within = Hidden.of(~grown(~still.resting, _FINGERS), now.rotation, now.camera.size)
    were, are = ([count for px, count in _spots(reading) if within.holds(px)] for reading in (before, now))
    return len(are) >= (1 if still.motionless else 2) and sum(are) > sum(were) / 2


def _was_knocked(hidden: Mask, before: Reading, now: Reading) -> bool:
    """Play leaves most things where they were in the picture. Those that are hidden are only taken to be."""
    unseen = Hidden.of(hidden, now.rotation, now.camera.size)
    were, are = ([px for px, _ in _spots(reading) if not unseen.holds(px)] for reading in (before, now))
    count = min(len(were), len(are))
    return count >= _ENOUGH_TO_TELL and (cdist(were, are).min(0) < _IN_PLACE_PX).sum() < count / 2


def _spots(reading: Reading) -> list[tuple[Point, int]]:
    """With how many pieces are at each, which stacking them does not change."""
    stacks = ((seen.pieces[0].px, len(seen.pieces)) for seen in reading.seen_stacks)
    return [*stacks, *((seen.px, 1) for seen in reading.prints)]
