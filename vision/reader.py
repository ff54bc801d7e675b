"""A picture in, a Reading out: detect the stacks, read each, fit the plane, and say what is in doubt."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import models
from rules.pieces import Colour, Piece, Size, base_heights
from rules.table import Card, Die, PieceOdds, Point, Stack, StackOdds, Table
from vision.colour_correction import ColourCorrection, with_colour_prior
from vision.crops import Array, Axis
from vision.doubts import doubts_about
from vision.filtering import believable
from vision.hidden import Hidden
from vision.inference import Networks, Predictions
from vision.layer_counts import counted_by_length
from vision.lines import find_lines, on_the_table
from vision.network import sigmoid, softmax
from vision.orientation import stands_better, turn_to_try
from vision.photos import turned
from vision.pinhole import PinholeCamera
from vision.plane import FLAT_LIFT, fit_plane
from vision.print_naming import camera_over, named, token_among
from vision.reading import Reading, SeenPiece, SeenPrint, SeenStack
from vision.stack_reader import StackPrediction
from vision.templates import Templates
from vision.video_frames import Mask

_REFIT_AT = 1.25
"""A camera that has not moved is fitted again once there are this many times the stacks to fit it to."""
_NOT_IN_STOCK = 0.01
_SHARPENING = 1.25
"""The power of the chances of colours that predicts the truth best, on simulated tables."""
_BORDER = np.array([(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5)])
_RING = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(12) * math.pi / 6])


class Reader:
    """Holds the networks, and what has been learnt of the players' own set. One may serve several threads."""

    def __init__(self, folder: Path = models.FOLDER, threads: int = 0) -> None:
        self._networks = Networks(folder, threads)
        self.colour_correction = ColourCorrection()
        self.templates = Templates()

    def read(
        self,
        picture: Array,
        stock: Mapping[Piece, int] | None = None,
        like: Reading | None = None,
        prints: bool = True,
        hidden: Mask | None = None,
        upright: bool = False,
        lines: bool = False,
    ) -> Reading:
        """Read an RGB picture, first turning it the right way up unless it is known to be `upright`.

        `stock` is the most of each piece that can be on the table. `like` is the last reading from the same
        camera: it saves time, and keeps the scale when the pieces left are all of one size.
        Without `prints`, cards and dice are not looked for. What is `hidden` stays as it was in `like`.
        With `lines`, the table has those that a board may be found by.
        """

        def predict(rotation: int, before: Reading | None) -> tuple[Array, Predictions, Hidden | None]:
            shown = turned(picture, rotation)
            unseen = None if hidden is None else Hidden.of(hidden, rotation, shown.shape[1::-1])
            return shown, self._networks.run(shown, before.predictions if before else None, prints, unseen), unseen

        rotation = like.rotation if like and not upright else 0
        size = picture.shape[:2] if rotation % 180 else picture.shape[1::-1]
        if like and (like.camera.size != size or like.rotation != rotation or not (like.seen_stacks or like.prints)):
            like = None
        shown, found, unseen = predict(rotation, like)
        if not upright and (further := turn_to_try(found.stacks, on_suspicion=not found.in_part)):
            other = predict((rotation + further) % 360, None)
            if stands_better(other[1].stacks, found.stacks):
                rotation, like, (shown, found, unseen) = (rotation + further) % 360, None, other
        reading = replace(
            self._measured(shown, found, stock, like if like and like.seen_stacks else None), rotation=rotation
        )
        if lines:
            reading = _with_lines(reading, shown, like if found.only_play else None)
        return _with_hidden(reading, unseen) if unseen else reading

    def _measured(
        self, picture: Array, found: Predictions, stock: Mapping[Piece, int] | None, like: Reading | None
    ) -> Reading:
        size = picture.shape[1], picture.shape[0]
        predictions = sorted(found.stacks, key=lambda prediction: prediction.axis.foot[0])
        held = like is not None and found.in_part and len(predictions) < _REFIT_AT * like.fitted_on
        plane = fit_plane(predictions, size, stock, like.camera if like else None, held)
        predictions, plane = counted_by_length(predictions, plane)
        camera = plane.camera if predictions or like else camera_over(found.prints, plane.camera)

        each = zip(predictions, self._colours(predictions, stock), plane.real, plane.flat, plane.sizes, strict=True)
        placed = [
            _placed(seen.axis, _odds(seen, colours, real, flat, sizes), camera)
            for seen, colours, real, flat, sizes in each
        ]
        kept = believable(placed)
        stacks = [placed[index] for index in kept]
        seen_stacks = [_seen_stack(predictions[index], placed[index].chances) for index in kept]
        seen = tuple(
            each
            for each in named(picture, found.prints, camera, self.templates)
            if not _on_a_pyramid(each, seen_stacks)
        )
        table = Table(
            tuple(stacks),
            tuple(each.thing for each in seen if isinstance(each.thing, Card)),
            tuple(each.thing for each in seen if isinstance(each.thing, Die) and not each.faint),
            token=token_among(found.prints, camera),
            eye=camera.eye,
            view=tuple(map(_point, camera.to_table(_BORDER * size))),
            faint=(
                *(stack for index, stack in enumerate(placed) if index not in kept),
                *(_placed(each.axis, _own_odds(each), camera) for each in found.faint),
            ),
        )
        dropped = (each for index, each in enumerate(predictions) if index not in kept)
        left_out = [_point(each.axis.middle) for each in (*found.faint, *dropped)]
        doubts = doubts_about(picture, stacks, seen_stacks, seen, plane, left_out)
        fitted_on = like.fitted_on if like and held else len(predictions) * plane.scale_is_sure
        return Reading(table, tuple(seen_stacks), doubts, camera, seen, replace(found, camera=camera), fitted_on)

    def _colours(self, predictions: Sequence[StackPrediction], stock: Mapping[Piece, int] | None) -> list[Array]:
        """For each stack, the chance of each colour in each layer."""
        if not predictions:
            return []
        colours = self.colour_correction.corrected(np.concatenate([prediction.colours for prediction in predictions]))
        # Networks that are trained never to be quite sure would make a table of forty sure pieces look doubtful.
        colours = softmax(_SHARPENING * np.log(colours + 1e-9))
        if stock:
            owned = {piece.colour for piece, count in stock.items() if count}
            colours = colours * [1 if colour in owned else _NOT_IN_STOCK for colour in Colour]
            colours /= colours.sum(1, keepdims=True)
        else:
            colours = with_colour_prior(colours)
        return np.split(colours, np.cumsum([len(prediction.colours) for prediction in predictions])[:-1])


def _with_lines(reading: Reading, picture: Array, like: Reading | None) -> Reading:
    """`like` is a reading whose lines still hold, if it has any."""
    ends = find_lines(picture, reading.seen_stacks) if not like or like.lines_px is None else like.lines_px
    as_before = like and ends is like.lines_px and like.camera == reading.camera
    lines = like.table.lines if like and as_before else on_the_table(ends, reading.camera)
    return replace(reading, table=replace(reading.table, lines=lines), lines_px=ends)


def _with_hidden(reading: Reading, hidden: Hidden) -> Reading:
    """Bodies at the picture's edge, clear of everything on the table, are left out."""
    spots = [spot for seen_stack in reading.seen_stacks for spot in seen_stack.outline_px]
    outlines = hidden.outlines_among([*spots, *(seen.px for seen in reading.prints)])
    on_the_table = tuple(tuple(map(_point, reading.camera.to_table(outline))) for outline in outlines)
    return replace(reading, table=replace(reading.table, hidden=on_the_table))


def _on_a_pyramid(seen: SeenPrint, seen_stacks: Sequence[SeenStack]) -> bool:
    """A pale piece, with its pips, can pass for a die."""
    outlines = (np.array(seen_stack.outline_px, np.float32) for seen_stack in seen_stacks)
    suspect = isinstance(seen.thing, Die) and seen.doubtful
    return suspect and any(cv2.pointPolygonTest(outline, seen.px, measureDist=False) > 0 for outline in outlines)


def _odds(prediction: StackPrediction, colours: Array, real: float, flat: float, sizes: Array) -> StackOdds:
    layers = tuple(
        PieceOdds(dict(zip(Colour, colour, strict=True)), dict(zip(Size, size, strict=True)))
        for colour, size in zip(colours.tolist(), sizes.tolist(), strict=True)
    )
    return StackOdds(float(real), float(flat), dict(enumerate(prediction.heights.tolist(), 1)), layers)


def _own_odds(prediction: StackPrediction) -> StackOdds:
    """For a find that had no part in fitting the plane."""
    return _odds(prediction, prediction.colours, prediction.real, float(sigmoid(prediction.flat)), prediction.sizes)


def _placed(axis: Axis, odds: StackOdds, camera: PinholeCamera) -> Stack:
    pieces = tuple(layer.likeliest for layer in odds.layers)
    base = camera.to_table(axis.foot, pieces[0].size.base_mm * FLAT_LIFT)
    x, y = pointing = camera.to_table(axis.tip) - base
    flat = odds.flat > 0.5
    at = base + pointing / 4 if flat else camera.to_table(axis.foot)
    # An upright stack gets the heading that it would have if it were flat, since the rules may know better.
    return Stack(pieces, _point(at), flat, math.degrees(math.atan2(y, x)) % 360, odds)


def _seen_stack(prediction: StackPrediction, odds: StackOdds) -> SeenStack:
    pieces = [layer.likeliest for layer in odds.layers]
    heights = base_heights(piece.size for piece in pieces)
    foot, tip = prediction.axis.foot, prediction.axis.tip
    per_mm = (tip - foot) / (heights[-1] + pieces[-1].size.height_mm)
    sure = odds.real * max(odds.flat, 1 - odds.flat)
    # The more of its length an axis shows, the more its base is seen edge-on.
    along = per_mm * pieces[0].size.base_mm / prediction.widths[0]
    rim = 0.7 * (_RING - np.outer(_RING @ along, along) / (1 + math.sqrt(max(1 - along @ along, 0))))
    seen, outline = [], [tip + _RING * prediction.axis.width * 0.08]
    for level, (piece, layer, height, width) in enumerate(
        zip(pieces, odds.layers, heights, prediction.widths, strict=True)
    ):
        base, axis = foot + per_mm * height, per_mm * piece.size.height_mm
        counted = odds.heights[len(pieces)] if level < len(pieces) - 1 else 1.0
        confidence = sure * counted * layer.colours[piece.colour] * layer.sizes[piece.size]
        colour_chances = tuple(prediction.colours[level].tolist())
        seen.append(
            SeenPiece(piece, _point(base + axis / 4), _point(base + axis), float(width), confidence, colour_chances)
        )
        outline.append(base + rim * width)
    hull = cv2.convexHull(np.concatenate(outline).astype(np.float32))[:, 0]
    return SeenStack(tuple(map(_point, hull)), tuple(seen))


def _point(pair: Array) -> Point:
    return float(pair[0]), float(pair[1])
