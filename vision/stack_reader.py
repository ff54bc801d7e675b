"""Reading each stack, layer by layer, from crops of the full picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from models import StackReaderOutput as Output
from vision.crops import MOST_LAYERS, Array, Axis, cut
from vision.network import log_odds, open_network, sigmoid, softmax
from vision.stack_detector import StackDetection

EQUAL_WIDTHS = 1.12
"""Layers of one size are measured within this ratio."""
_BATCH = 16
_HOPELESS = 0.01
_WORTH_READING = -1.0
"""Log odds, from a first view of a mere guess."""
_VIEW_WEIGHTS = (0.7, 1.0)
"""The first view is cut where the detector pointed; the others, every second one mirrored, where the last did."""
_MOST_VIEWS = 6
_WELL_AIMED = 0.15
_WORTH_MEASURING = 0.002
_OVERSHOWN = np.minimum(np.arange(MOST_LAYERS) + 1, Output.MOST_SHOWINGS)


@dataclass(frozen=True)
class StackPrediction:
    """One stack as the networks saw it, before the table's plane gives it sizes. Layers run bottom first."""

    axis: Axis
    real: float
    flat: float
    """Log odds."""
    heights: Array
    """The chance of one layer, two, and so on."""
    widths: Array
    colours: Array
    sizes: Array
    """From the look of the stack alone, which says little of a lone piece."""
    steps: Array
    """For each layer, the chance that it is from two sizes smaller to two larger than the one above."""
    rivals: tuple["StackPrediction", ...] = ()
    """The same stack with a layer fewer and with one more, where those are possible."""


@dataclass(frozen=True)
class _CropAnswer:
    """One crop's answer. Layers run top first, and go on past the bottom of the stack."""

    axis: Axis
    off_by: float
    """How far the crop was from that axis, in base widths."""
    whole: Array
    layers: Array
    widths: Array
    heights: Array


class StackReader:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = open_network(folder / "stacks.onnx", threads)

    def read(self, picture: Array, detections: Sequence[StackDetection]) -> list[StackPrediction]:
        first = self._view(picture, [detection.axis for detection in detections], mirrored=False)
        kept = [
            (detection, [view])
            for detection, view in zip(detections, first, strict=True)
            if _real(detection, [view]) > _HOPELESS
        ]
        for attempt in range(1, _MOST_VIEWS):
            unsettled = [views for _, views in kept if attempt < len(_VIEW_WEIGHTS) or views[-2].off_by > _WELL_AIMED]
            again = self._view(picture, [views[-1].axis for views in unsettled], mirrored=attempt % 2 == 1)
            for views, view in zip(unsettled, again, strict=True):
                views.append(view)
        return [_combined(detection, views[-len(_VIEW_WEIGHTS) :]) for detection, views in kept]

    def lone_pieces(self, picture: Array, axes: Sequence[Axis]) -> list[Axis]:
        """From one view of each guess: where a lone piece is if there is one, the surest first."""
        views = [view for view in self._view(picture, axes, mirrored=False) if view.whole[Output.REAL] > _WORTH_READING]
        views.sort(key=lambda view: -view.whole[Output.REAL] - 2 * np.log(view.heights[0] + 1e-6))
        return [view.axis for view in views]

    def _view(self, picture: Array, axes: Sequence[Axis], mirrored: bool) -> list[_CropAnswer]:
        views: list[_CropAnswer] = []
        for start in range(0, len(axes), _BATCH):
            batch = axes[start : start + _BATCH]
            maps = [axis.from_crop(mirrored) for axis in batch]
            crops = np.stack([cut(picture, from_crop) for from_crop in maps])
            stretch = np.array([axis.stretch for axis in batch], np.float32)
            views += map(_decoded, batch, maps, *self._network.run(None, {"crops": crops, "stretch": stretch}))
        return views


def _decoded(axis: Axis, from_crop: Array, whole: Array, layers: Array) -> _CropAnswer:
    last = sigmoid(layers[:, Output.LAST].astype(float))
    last[-1] = 1
    heights = last * np.r_[1, np.cumprod(1 - last[:-1])]
    widths = axis.width * np.exp(layers[:, Output.WIDTH])
    foot, tip = (from_crop[:, :2] @ whole[end] * Output.POSITION_UNIT for end in (Output.FOOT, Output.TIP))
    better = Axis(axis.foot + foot, axis.tip + tip, float(widths[: heights.argmax() + 1].max()))
    off_by = max(np.hypot(*foot), np.hypot(*tip), abs(better.width - axis.width)) / axis.width
    return _CropAnswer(better, off_by, whole, layers, widths, heights)


def _real(detection: StackDetection, views: Sequence[_CropAnswer], sureness: float = 1.0) -> float:
    """Stricter than simulated tables call for. On real ones the reader takes shadows and parts of towers for stacks."""
    read = np.clip(np.mean([view.whole[Output.REAL] for view in views]), -9, 9)
    peak = min(detection.peak, 0.95)
    return float(sigmoid(2.0 * log_odds(peak) + 0.5 * read + 2.6 * np.log(sureness) - 3.1))


def _combined(detection: StackDetection, views: Sequence[_CropAnswer]) -> StackPrediction:
    heights = np.average([view.heights for view in views], 0, _VIEW_WEIGHTS) / _OVERSHOWN
    heights /= heights.sum()
    count = int(heights.argmax()) + 1
    stack, rivals = _counted_as(count, heights, detection, views), []
    if count > 1 and heights[count - 2] > _WORTH_MEASURING:
        rivals.append(_less_a_layer(stack))
    if count < len(heights) and heights[count] > _WORTH_MEASURING:
        rivals.append(_counted_as(count + 1, heights, detection, views))
    return replace(stack, rivals=tuple(rivals))


def _counted_as(count: int, heights: Array, detection: StackDetection, views: Sequence[_CropAnswer]) -> StackPrediction:
    # A view that counted differently has its layers out of step with the rest.
    weights = np.array([view.heights[count - 1] + 1e-3 for view in views]) * _VIEW_WEIGHTS
    layers = np.array([view.layers[:count][::-1] for view in views], float)

    def agreed(part: slice) -> Array:
        return np.average(softmax(layers[..., part]), 0, weights)

    widths = np.average([view.widths[:count][::-1] for view in views], 0, weights)
    foot, tip = np.average([(view.axis.foot, view.axis.tip) for view in views], 0, weights)
    colours = agreed(Output.COLOUR)
    real = _real(detection, views, colours[-1].max())
    # Both networks are too sure of this, by a logistic fit on simulated tables.
    flat = 0.4 * (np.mean([view.whole[Output.FLAT] for view in views]) + detection.flat)
    axis = Axis(foot, tip, float(widths.max()))
    return StackPrediction(axis, real, float(flat), heights, widths, colours, agreed(Output.SIZE), agreed(Output.STEP))


def _less_a_layer(stack: StackPrediction) -> StackPrediction:
    """A layer that is not there has no clear colour, or has its neighbour's. The stack keeps its width."""
    alike = np.r_[0, (stack.colours[1:] * stack.colours[:-1]).sum(1), 0]
    loss = stack.colours.max(1) * (1 - np.maximum(alike[1:], alike[:-1]))
    loss[0] += stack.widths[0] > EQUAL_WIDTHS * stack.widths[1]
    level = int(loss.argmin())
    layers = {name: np.delete(getattr(stack, name), level, 0) for name in ("widths", "colours", "sizes", "steps")}
    if level:
        layers["steps"][level - 1] = 1 / stack.steps.shape[1]
    return replace(stack, rivals=(), **layers)
