"""From prints in a picture to named cards, dice and the token on the table."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rules.table import RANKS, SUITS, Card, Die, Point
from vision.cards import WholeCard, whole_cards
from vision.crops import Array
from vision.pinhole import PinholeCamera
from vision.print_frames import PrintKind, corners
from vision.print_reader import FACES, PrintPrediction
from vision.reading import SeenPrint
from vision.templates import Templates, likeness_of

_NAMED = 0.7
_REAL = 0.9
_DIE_MM = 16.0
_INDEX_HALF_MM = 8.0


def named(
    picture: Array, prints: Sequence[PrintPrediction], camera: PinholeCamera, templates: Templates
) -> Iterator[SeenPrint]:
    for whole in whole_cards(prints):
        likeness = likeness_of(picture, whole.frame)
        yield _seen(_card(whole, likeness, camera, templates), whole.frame, likeness, bool(whole.indices))
    for top in (found for found in prints if found.kind is PrintKind.DIE and found.real > _REAL):
        likeness = likeness_of(picture, top.frame)
        (_, kind, face), sure = templates.name("die", likeness) or (("", *FACES[top.faces.argmax()]), top.faces.max())
        yield _seen(Die(kind, face, _point(camera.to_table(top.frame[0], _DIE_MM)), float(sure)), top.frame, likeness)


def token_among(prints: Sequence[PrintPrediction], camera: PinholeCamera) -> Point | None:
    tokens = [found for found in prints if found.kind is PrintKind.TOKEN and found.real > _REAL]
    return _point(camera.to_table(max(tokens, key=lambda found: found.real).frame[0])) if tokens else None


def camera_over(prints: Sequence[PrintPrediction], usual: PinholeCamera) -> PinholeCamera:
    """With no pyramids to go by: an index and a die's top are square, and about as large in any make."""
    squares = [found.frame for found in prints if found.kind in (PrintKind.INDEX, PrintKind.DIE)]
    if not squares:
        return usual
    long, short = np.median([np.linalg.svd(frame[1:], compute_uv=False) for frame in squares], 0)
    tilt = math.acos(min(1.0, short / long))
    return PinholeCamera(usual.size, usual.focal, usual.focal * _INDEX_HALF_MM / float(long), (0.0, -tilt))


def _card(whole: WholeCard, likeness: bytes, camera: PinholeCamera, templates: Templates) -> Card:
    rank, suit, sure = "", "", whole.real
    if whole.indices and (read := whole.ranks.max() * whole.suits.max()) > _NAMED:
        rank, suit, sure = RANKS[whole.ranks.argmax()], SUITS[whole.suits.argmax()], sure * read
    if (taught := templates.name("card", likeness)) and (not rank or taught[1] > 0.9):
        (_, rank, suit), sure = taught
    middle, across, down = whole.frame
    right, left, below, above = camera.to_table(middle + np.array([across, -across, down, -down]))
    heading = math.degrees(math.atan2(*(above - below)[::-1])) % 360
    size = math.dist(left, right), math.dist(above, below)
    return Card(rank, suit, _point(camera.to_table(middle)), heading, whole.face_up or bool(rank), size, float(sure))


def _seen(thing: Card | Die, frame: Array, likeness: bytes, indexed: bool = False) -> SeenPrint:
    doubtful = thing.confidence < _NAMED if isinstance(thing, Die) else indexed and not thing.rank
    return SeenPrint(thing, _point(frame[0]), tuple(map(_point, corners(frame))), doubtful, likeness)


def _point(pair: Array) -> Point:
    return float(pair[0]), float(pair[1])
