"""From prints in a picture to named cards, dice and the token on the table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rules.table import RANKS, SUITS, Card, Die, Point
from vision.cards import WholeCard, whole_cards
from vision.crops import Array
from vision.pinhole import PinholeCamera
from vision.print_frames import PrintKind, corners, half_side, within
from vision.print_reader import FACES, SURELY_THERE, PrintPrediction
from vision.reading import SeenPrint
from vision.templates import Templates, likeness_of

_NAMED = 0.7
_SURE_CARD = 0.97
"""A card that is read so surely is renamed only by a template that was read the same."""
_SURE_DIE = 0.85
_SMALLEST_HALF_PX = 4.0
"""Below this no face can be read, and any spot passes for a One."""
_SIDE_BELOW = 1.5
"""In half sides. From any height, the middle of a side shows at most 1.41 below that of the top."""
_DIE_MM = 16.0
_INDEX_HALF_MM = 8.0


def named(
    picture: Array, prints: Sequence[PrintPrediction], camera: PinholeCamera, templates: Templates
) -> Iterator[SeenPrint]:
    for whole in whole_cards(prints):
        yield _card(whole, likeness_of(picture, whole.frame), camera, templates)
    tops = [found for found in prints if found.kind is PrintKind.DIE and half_side(found.frame) > _SMALLEST_HALF_PX]
    for top in (top for top in tops if not any(_is_part_of(top, other) for other in tops)):
        seen = _die(top, likeness_of(picture, top.frame), camera, templates)
        yield replace(seen, doubtful=True, faint=True) if any(_may_be_side(top, other) for other in tops) else seen


def token_among(prints: Sequence[PrintPrediction], camera: PinholeCamera) -> Point | None:
    tokens = [found for found in prints if found.kind is PrintKind.TOKEN and found.real > SURELY_THERE]
    return _point(camera.to_table(max(tokens, key=lambda found: found.real).frame[0])) if tokens else None


def camera_over(prints: Sequence[PrintPrediction], usual: PinholeCamera) -> PinholeCamera:
    """With no pyramids to go by: an index and a die's top are square, and about as large in any make."""
    squares = [found.frame for found in prints if found.kind in (PrintKind.INDEX, PrintKind.DIE)]
    if not squares:
        return usual
    long, short = np.median([np.linalg.svd(frame[1:], compute_uv=False) for frame in squares], 0)
    tilt = math.acos(min(1.0, short / long))
    return PinholeCamera(usual.size, usual.focal, usual.focal * _INDEX_HALF_MM / float(long), (0.0, -tilt))


def _card(whole: WholeCard, likeness: bytes, camera: PinholeCamera, templates: Templates) -> SeenPrint:
    rank, suit, sure = "", "", whole.real
    if whole.indices and (read := whole.ranks.max() * whole.suits.max()) > _NAMED:
        rank, suit, sure = RANKS[whole.ranks.argmax()], SUITS[whole.suits.argmax()], sure * read
    read_as = ("card", rank, suit) if rank and sure > _SURE_CARD else ()
    if (taught := templates.name("card", likeness, read_as)) and (not rank or taught[1] > 0.9):
        (_, rank, suit), sure = taught
    middle, across, down = whole.frame
    right, left, below, above = camera.to_table(middle + np.array([across, -across, down, -down]))
    heading = math.degrees(math.atan2(*(above - below)[::-1])) % 360
    size = math.dist(left, right), math.dist(above, below)
    card = Card(rank, suit, _point(camera.to_table(middle)), heading, whole.face_up or bool(rank), size, float(sure))
    return _seen(card, whole.frame, bool(whole.indices) and not rank, likeness, read_as)


def _is_part_of(found: PrintPrediction, top: PrintPrediction) -> bool:
    """Whether it is only a pip on that die's top, or one of its sides."""
    middle, *sides = within(found.frame, top.frame)
    is_pip = np.abs(middle).max() < 1 and np.abs(sides).max() < 0.5
    return bool(is_pip or (found.real < SURELY_THERE < top.real and np.abs(middle).max() < 2))


def _may_be_side(found: PrintPrediction, top: PrintPrediction) -> bool:
    """Whether it is just where the near side of a surer die shows."""
    across, down = found.frame[0] - top.frame[0]
    return bool(found.real < top.real and 2 * abs(across) < down < _SIDE_BELOW * np.linalg.norm(top.frame[1:], 2))


def _die(top: PrintPrediction, likeness: bytes, camera: PinholeCamera, templates: Templates) -> SeenPrint:
    (kind, face), sure = FACES[top.faces.argmax()], top.real * top.faces.max()
    read_as = ("die", kind, face) if sure > _SURE_DIE else ()
    if taught := templates.name("die", likeness, read_as):
        (_, kind, face), sure = taught
    die = Die(kind, face, _point(camera.to_table(top.frame[0], _DIE_MM)), float(sure))
    seen = _seen(die, top.frame, sure <= _SURE_DIE, likeness, read_as)
    return replace(seen, faint=seen.doubtful and top.real < SURELY_THERE)


def _seen(thing: Card | Die, frame: Array, doubtful: bool, likeness: bytes, read_as: tuple[str, ...]) -> SeenPrint:
    return SeenPrint(thing, _point(frame[0]), tuple(map(_point, corners(frame))), bool(doubtful), likeness, read_as)


def _point(pair: Array) -> Point:
    return float(pair[0]), float(pair[1])
