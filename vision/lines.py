"""The straight edges in a picture, among which are those of any board."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.table import Point
from vision.crops import Array
from vision.pinhole import PinholeCamera
from vision.reading import SeenStack

_WIDTH_PX = 800
_SHORTEST_PX = 7
_MOST = 600
_HUE_ALONE = 2
"""An edge is looked for in colour only where that shows it so many times better, or it would be found twice."""
_TILE_PX, _SECTOR_DEGREES = 80, 30
_ALONG = np.linspace(0.1, 0.9, 5)[:, None]


def find_lines(picture: Array, stacks: Sequence[SeenStack]) -> Array:
    """Both ends of each, in pixels, boldest first. The pyramids' own edges are left out."""
    scale = min(1.0, _WIDTH_PX / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey, *hues = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb))
    in_grey = _steps(grey)
    hue = max(hues, key=lambda each: cv2.subtract(_steps(each), in_grey).sum())
    in_hue, by_hue = _steps(hue), _segments(hue)
    ends = np.r_[_segments(grey), by_hue[_along(in_hue, by_hue) > _HUE_ALONE * _along(in_grey, by_hue)]]
    covered = np.zeros_like(grey)
    for stack in stacks:
        cv2.fillConvexPoly(covered, (np.array(stack.outline_px) * scale).astype(np.int32), 1)
    runs = ends[:, 1] - ends[:, 0]
    lengths = np.hypot(*runs.T)
    clear = _along(cv2.dilate(covered, np.ones((5, 5))), ends) < 0.5
    # By length alone, wood grain would crowd out the sides of squares. It is fainter, and runs side by side.
    contrast = _along(cv2.max(in_grey, in_hue), ends)
    keys = np.c_[ends.mean(1) // _TILE_PX, np.degrees(np.arctan2(*runs.T)) % 180 // _SECTOR_DEGREES]
    bundle = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    boldest = np.argsort(-contrast * np.sqrt(lengths / np.bincount(bundle, lengths)[bundle]), kind="stable")
    return (ends[boldest[(clear & (lengths > _SHORTEST_PX))[boldest]][:_MOST]] + 0.5) / scale


def _segments(levels: Array) -> Array:
    found = cv2.createLineSegmentDetector().detect(levels)[0]
    return np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)


def _steps(levels: Array) -> Array:
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3)))


def _along(levels: Array, ends: Array) -> Array:
    """The mean level on each line."""
    spots = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * _ALONG + 0.5
    x, y = np.clip(spots, 0, np.array(levels.shape[::-1]) - 1).astype(int).T
    return levels[y, x].mean(0)


def on_the_table(lines: Array, camera: PinholeCamera) -> tuple[tuple[Point, Point], ...]:
    return tuple(((x, y), (u, v)) for (x, y), (u, v) in camera.to_table(lines).tolist())
