"""When is the table worth reading, and which parts of it can be seen? A test on thumbnails, cheap for every frame.

A hand's work is read once that hand has left or come to rest. Meanwhile all that it has passed over is hidden, so
another hand's finished move can be read beside it.
"""

import cv2
import numpy as np

from vision.motion import (
    Levels,
    MotionDetector,
    closed,
    difference,
    edges,
    gains,
    grown,
    parts_touching,
    shared_grain,
    thumbnail,
)
from vision.video_frames import Mask, Still, VideoFrame

STILL_S = 0.5
RESTING_S = 2.0
"""A hand in view that has kept still for this long has finished what it was doing."""
PATIENCE_S = 4.0
"""How long a change waits for a hand that goes on moving."""
MOTIONLESS_S = 6.0
"""An arm that stays is reported once more after this long."""

_LEAST_GAP_S = 0.09
_MARGIN = 0.08
"""The share of each side where bodies move all the time, and hold nothing up."""
_ARM_AREA = 0.012
_FAINTEST_ARM = 0.13
_SAME_GRAIN = 0.7
_MOST_COVERED = 0.4
_MOST_HIDDEN, _MOST_HIDDEN_AT_FIRST = 0.6, 0.2


class Settler:
    """Offer it every frame of one view."""

    def __init__(self) -> None:
        self._view: _View | None = None

    def offer(self, frame: VideoFrame) -> Still | None:
        """A still, once, when the table has come to rest after something happened."""
        if frame.settled:
            return Still(frame)
        view = self._view
        if view and 0 <= frame.seconds + frame.lasts - view.until < _LEAST_GAP_S:
            return None
        now = thumbnail(frame.picture)
        if not view or view.shape != now.shape[:2] or frame.seconds < view.seconds:
            view = self._view = _View(now, frame.seconds)
        return view.advance(frame, now)

    @property
    def unread(self) -> bool:
        """Whether something has moved on the table since the last still."""
        return bool(self._view and self._view.disturbed)

    def ask_again(self) -> None:
        """Have the next rest count as new, though nothing has happened."""
        if self._view:
            self._view.wanted = True

    def ask_when_clearer(self) -> None:
        """Have another still once much of what the last one had as hidden can be seen, changed or not."""
        if self._view:
            self._view.awaited = self._view.last_hidden

    def uncover(self) -> None:
        """What the last still had as hidden has turned out to be the table itself."""
        if self._view:
            self._view.uncover()


class _View:
    """Masks are of a thumbnail. A pixel's `age` is the time since it last moved."""

    def __init__(self, first: Levels, seconds: float) -> None:
        self.shape = first.shape[:2]
        self.seconds = self.until = self._began = seconds
        self._middle, self._border = _inset(self.shape, _MARGIN), ~_inset(self.shape, 0.01)
        self._nothing = np.zeros(self.shape, bool)
        self.wanted = True
        self.last_hidden = self.awaited = self._nothing
        self._detector = MotionDetector()
        self._last_moved = first
        """Frames are compared with the last in which anything moved, so that a slow hand still counts."""
        self._moved_at = np.full(self.shape, seconds)
        self._swept = self._nothing
        """Where anything has moved since that part was last read."""
        self._table: Levels | None = None
        """Each part as it was last seen with nothing in the way."""
        self._last_still = first
        self._last_arms = self._nothing
        """Those of the last still, unless it reported them as motionless."""

    @property
    def disturbed(self) -> bool:
        """A hand may make a change too faint for a thumbnail to show, so its passing is enough."""
        return bool((self._swept & self._middle).mean() > 2 * _ARM_AREA)

    def advance(self, frame: VideoFrame, now: Levels) -> Still | None:
        age = self._note_movement(frame, now)
        motionless = bool(self._last_arms.any() and age[self._last_arms].min() >= MOTIONLESS_S)
        if not (self.wanted or motionless or self._swept.any()):
            return None
        differing = self._nothing if self._table is None else self._detector.differences(self._table, now)
        arms = self._arms(differing, now, age)
        moving = (age < STILL_S) | parts_touching(self._reaching(arms), self._middle & (age < RESTING_S))
        covered = grown(arms | moving, 2)
        changes = differing & ~parts_touching(differing, self._border | covered)
        unfinished = self._claim_unfinished(self._reaching(moving) & self._middle, changes, age)
        hidden = covered | unfinished
        if unfinished.any():
            due = self._is_due_beside(unfinished, changes & ~hidden, age)
        else:
            clearer = (self.awaited & ~hidden).sum() > self.awaited.sum() / 3
            due = bool(self.wanted or changes.any() or self.disturbed or motionless or clearer)
            if not due:
                self._swept = self._swept & moving  # The rest was shadow or noise.
        if not due or hidden.mean() > (_MOST_HIDDEN_AT_FIRST if self._table is None else _MOST_HIDDEN):
            return None
        self._remember(now, hidden)
        self._swept = self._swept & (unfinished | moving)
        self._last_arms = self._nothing if motionless else arms
        resting = arms & ~parts_touching(arms, moving & self._middle)
        return Still(frame, hidden if hidden.any() else None, resting if resting.any() else None, motionless)

    def uncover(self) -> None:
        self._table, self._last_arms = self._last_still, self._nothing

    def _note_movement(self, frame: VideoFrame, now: Levels) -> Levels:
        """Returns each pixel's age."""
        self.seconds, self.until = frame.seconds, frame.seconds + frame.lasts
        if now is not self._last_moved and (moved := self._detector.moved(self._last_moved, now)).any():
            moved = grown(moved, 2)
            self._last_moved, self._moved_at[moved], self._swept = now, frame.seconds, self._swept | moved
        return self.until - self._moved_at

    def _remember(self, now: Levels, hidden: Mask) -> None:
        unseen = now if self._table is None else self._table * gains(self._table, now)
        self._table, self._last_still = np.where(hidden[..., None], unseen, now), now
        self.last_hidden, self.awaited, self.wanted = hidden, self._nothing, False

    def _arms(self, differing: Mask, now: Levels, age: Levels) -> Mask:
        """Whatever large thing has come in from the picture's edge, moving or not."""
        if self._table is None or not (differing & self._border).any():
            return self._nothing
        arms = np.zeros(self.shape, np.uint8)
        from_outside = parts_touching(closed(differing, 4), self._border).view(np.uint8)
        for outline in cv2.findContours(from_outside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.contourArea(outline) > _ARM_AREA * arms.size and _has_come(outline, self._table, now):
                arm = cv2.drawContours(np.zeros_like(arms), [outline], -1, 1, cv2.FILLED)
                if not _is_new_light(arm.view(np.bool_), self._table, now, age):
                    arms |= arm
        # When this much differs, it is the camera or the lamp that has moved.
        return arms.view(np.bool_) if arms.mean() < _MOST_COVERED else self._nothing

    def _reaching(self, mask: Mask) -> Mask:
        """Without the bodies and elbows that keep to the margin, or only just cross it."""
        if not mask.any():
            return mask
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        inside, outside = (np.bincount(labels[part], minlength=count) for part in (self._middle, ~self._middle))
        return mask & (inside > np.minimum(outside, _ARM_AREA * mask.size))[labels]

    def _claim_unfinished(self, at_work: Mask, changes: Mask, age: Levels) -> Mask:
        """All that the hands now at work have passed over. They lose it once its changes have waited long enough."""
        if not at_work.any():
            return self._nothing
        passed_over = parts_touching((self._swept & self._middle) | at_work, at_work)
        waiting = age[changes & passed_over]
        if self._table is None or (waiting.size and waiting.min() > PATIENCE_S):
            self._swept = self._swept & (at_work | ~passed_over | grown(changes, 1))
            return at_work
        return passed_over

    def _is_due_beside(self, unfinished: Mask, changes: Mask, age: Levels) -> bool:
        """Whether there is finished work to read while a hand is still at work elsewhere."""
        if self._table is None:
            return self.until - self._began > PATIENCE_S
        # A change that no arm led to, such as a die rolling, is the work of the hand that is still there.
        by_an_arm = parts_touching(self._swept & self._middle & ~unfinished, grown(~self._middle, 1))
        finished = by_an_arm if by_an_arm.mean() > _ARM_AREA else self._nothing
        return bool((changes & self._swept & (finished | (age > PATIENCE_S))).any())


def _has_come(outline: np.ndarray, table: Levels, now: Levels) -> bool:
    """Something that was there from the start and has gone leaves a difference too, but takes its outline with it."""
    line = cv2.drawContours(np.zeros(now.shape[:2], np.uint8), [outline], -1, 1, 3).view(np.bool_)
    return bool(edges(now)[line].mean() > 0.8 * edges(table)[line].mean())


def _is_new_light(part: Mask, table: Levels, now: Levels, age: Levels) -> bool:
    """Such as a sheen that has shifted, which would never leave. The table's grain shows through, or it is faint."""
    still_for = age[part].min()
    if still_for >= STILL_S and shared_grain(table, now, part) > _SAME_GRAIN:
        return True
    return bool(still_for >= MOTIONLESS_S and np.median(difference(table, now)[part]) < _FAINTEST_ARM)


def _inset(shape: tuple[int, ...], share: float) -> Mask:
    rows, columns = (max(round(share * side), 1) for side in shape)
    mask = np.zeros(shape, bool)
    mask[rows:-rows, columns:-columns] = True
    return mask
