"""A picture in, a Reading out: find the stacks, read each, fit the plane, and say what is in doubt."""

import math
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

import models
from rules.pieces import Colour, Piece, Size, base_heights
from rules.table import PieceOdds, Point, Stack, StackOdds, Table
from vision.camera import Camera
from vision.crops import Array, Axis
from vision.doubts import doubts_about
from vision.finder import StackFinder
from vision.glimpses import Glimpse, StackReader
from vision.plane import FLAT_LIFT, fit_plane
from vision.reading import Reading, SeenPiece, Sighting
from vision.scaling import Scaler
from vision.weeding import believable, distinct

_NOT_IN_STOCK = 0.01
_RING = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(12) * math.pi / 6])


class Reader:
    """Holds the two networks. One Reader may serve several threads."""

    def __init__(self, folder: Path = models.FOLDER, threads: int = 0) -> None:
        self._finder = StackFinder(folder, threads)
        self._stacks = StackReader(folder, threads)

    def read(self, picture: Array, stock: Mapping[Piece, int] | None = None, like: Reading | None = None) -> Reading:
        """Read an RGB picture.

        `stock` is the most of each piece that can be on the table. `like` is the last reading from the same
        camera: it saves time, and keeps the scale when the pieces left are all of one size.
        """
        size = picture.shape[1], picture.shape[0]
        if like and (like.camera.size != size or not like.sightings):
            like = None
        width = float(np.median([max(p.base_px for p in s.pieces) for s in like.sightings])) if like else None
        glimpses = distinct(self._stacks.read(picture, self._finder.find(Scaler(picture), width)))
        glimpses.sort(key=lambda glimpse: glimpse.axis.foot[0])
        plane = fit_plane(glimpses, size, stock, like.camera if like else None)

        each = zip(glimpses, plane.real.tolist(), plane.flat.tolist(), plane.sizes, strict=True)
        placed = [
            _placed(seen.axis, _odds(seen, real, flat, sizes, stock), plane.camera) for seen, real, flat, sizes in each
        ]
        kept = believable(placed)
        stacks = [placed[index] for index in kept]
        sightings = [_sighting(glimpses[index], placed[index].chances) for index in kept]
        doubts = doubts_about(picture, stacks, sightings, plane)
        return Reading(Table(tuple(stacks)), tuple(sightings), doubts, plane.camera)


def _odds(glimpse: Glimpse, real: float, flat: float, sizes: Array, stock: Mapping[Piece, int] | None) -> StackOdds:
    colours = glimpse.colours
    if stock:
        owned = {piece.colour for piece, count in stock.items() if count}
        colours = colours * [1 if colour in owned else _NOT_IN_STOCK for colour in Colour]
        colours /= colours.sum(1, keepdims=True)
    layers = tuple(
        PieceOdds(dict(zip(Colour, colour, strict=True)), dict(zip(Size, size, strict=True)))
        for colour, size in zip(colours.tolist(), sizes.tolist(), strict=True)
    )
    return StackOdds(real, flat, dict(enumerate(glimpse.heights.tolist(), 1)), layers)


def _placed(axis: Axis, odds: StackOdds, camera: Camera) -> Stack:
    pieces = tuple(layer.likeliest for layer in odds.layers)
    base = camera.to_table(axis.foot, pieces[0].size.base_mm * FLAT_LIFT)
    x, y = pointing = camera.to_table(axis.tip) - base
    flat = odds.flat > 0.5
    at = base + pointing / 4 if flat else camera.to_table(axis.foot)
    # An upright stack gets the heading that it would have if it were flat, since the rules may know better.
    return Stack(pieces, _point(at), flat, math.degrees(math.atan2(y, x)) % 360, odds)


def _sighting(glimpse: Glimpse, odds: StackOdds) -> Sighting:
    pieces = [layer.likeliest for layer in odds.layers]
    heights = base_heights(piece.size for piece in pieces)
    foot, tip = glimpse.axis.foot, glimpse.axis.tip
    per_mm = (tip - foot) / (heights[-1] + pieces[-1].size.height_mm)
    sure = odds.real * max(odds.flat, 1 - odds.flat)
    # The more of its length an axis shows, the more its base is seen edge-on.
    along = per_mm * pieces[0].size.base_mm / glimpse.widths[0]
    rim = 0.7 * (_RING - np.outer(_RING @ along, along) / (1 + math.sqrt(max(1 - along @ along, 0))))
    seen, outline = [], [tip + _RING * glimpse.axis.width * 0.08]
    for level, (piece, layer, height, width) in enumerate(
        zip(pieces, odds.layers, heights, glimpse.widths, strict=True)
    ):
        base, axis = foot + per_mm * height, per_mm * piece.size.height_mm
        counted = odds.heights[len(pieces)] if level < len(pieces) - 1 else 1.0
        confidence = sure * counted * layer.colours[piece.colour] * layer.sizes[piece.size]
        seen.append(SeenPiece(piece, _point(base + axis / 4), _point(base + axis), float(width), confidence))
        outline.append(base + rim * width)
    hull = cv2.convexHull(np.concatenate(outline).astype(np.float32))[:, 0]
    return Sighting(tuple(map(_point, hull)), tuple(seen))


def _point(pair: Array) -> Point:
    return float(pair[0]), float(pair[1])
