"""Where something flat and printed lies in a picture, and cutting it out square.

A frame is three rows of pixels: the middle, and the half sides rightwards and downwards.
"""

from enum import IntEnum

import numpy as np

from vision.crops import Array, shrunk_part, warped

SIDE = 48
REACH = 1.45
"""How many half sides a crop shows each way."""
SQUARE = np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])


class PrintKind(IntEnum):
    INDEX = 0
    """A card's rank and suit, in its corner."""
    CARD = 1
    DIE = 2
    TOKEN = 3
    BACK = 4
    NOTHING = 5


def half_side(frame: Array) -> float:
    return float(np.sqrt((frame[1:] ** 2).sum() / 2))


def quarter_turns(frame: Array) -> list[Array]:
    """The four frames of the same outline."""
    middle, across, down = frame
    return [np.array([middle, a, b]) for a, b in ((across, down), (down, -across), (-across, -down), (-down, across))]


def within(frame: Array, outer: Array) -> Array:
    """One frame in the half sides of another."""
    return (frame - [outer[0], (0, 0), (0, 0)]) @ np.linalg.pinv(outer[1:])


def beyond(frame: Array, outer: Array) -> Array:
    """The reverse of `within`."""
    return frame @ outer[1:] + [outer[0], (0, 0), (0, 0)]


def corners(frame: Array, reach: float = 1.0) -> Array:
    return frame[0] + reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ frame[1:]


def around(picture: Array, frame: Array, shrink: float) -> tuple[Array, Array]:
    """The part of a picture that a crop needs, `shrink` times smaller, and the frame in that part."""
    part, origin, scale = shrunk_part(picture, corners(frame, REACH), shrink)
    return part, (frame - [origin, (0, 0), (0, 0)]) * scale


def cut_square(picture: Array, frame: Array, reach: float = REACH) -> Array:
    # Averaged down first, or fine print would alias.
    part, frame = around(picture, frame, max(1.0, 2 * reach * float(np.hypot(*frame[1:].T).min()) / SIDE))
    from_crop = np.c_[frame[1:].T * 2 * reach / SIDE, corners(frame, reach)[0]]
    return warped(part, from_crop, (SIDE, SIDE))
