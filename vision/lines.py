"""The straight edges in a picture, among which are those of any board."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.table import Point
from vision.crops import Array
from vision.pinhole import PinholeCamera
from vision.reading import SeenStack

_WIDTH_PX = 800
_SHORTEST_PX = 9
_MOST = 600


def find_lines(picture: Array, stacks: Sequence[SeenStack]) -> Array:
    """Both ends of each, in pixels, longest first. The pyramids' own edges are left out."""
    scale = min(1.0, _WIDTH_PX / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found = cv2.createLineSegmentDetector().detect(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY))[0]
    ends = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    covered = np.zeros(small.shape[:2], np.uint8)
    for stack in stacks:
        cv2.fillConvexPoly(covered, (np.array(stack.outline_px) * scale).astype(np.int32), 1)
    x, y = np.clip(ends.mean(1), 0, np.array(covered.shape[::-1]) - 1).astype(int).T
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T) * (1 - cv2.dilate(covered, np.ones((5, 5)))[y, x])
    longest = np.argsort(-lengths)[:_MOST]
    return (ends[longest[lengths[longest] > _SHORTEST_PX]] + 0.5) / scale


def on_the_table(lines: Array, camera: PinholeCamera) -> tuple[tuple[Point, Point], ...]:
    return tuple(((x, y), (u, v)) for (x, y), (u, v) in camera.to_table(lines).tolist())
