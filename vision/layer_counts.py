"""Counting a stack's layers again by its length, once the table's plane says how long it is.

Rims are faint, and a tip that shows through the piece above can pass for one. But every layer adds the same rise.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.pieces import RISE_MM, Size, base_heights
from vision.crops import Array
from vision.plane import FLAT_LIFT, FLAT_REACH, Plane, fit_plane, unlikeliness
from vision.stack_reader import StackPrediction

_SIZES = list(Size)
_HEIGHTS = np.array([size.height_mm for size in Size])
_EITHER_WAY = 3.0
"""How many lone pieces, and as many towers, every table is credited with."""
_END_ERROR = 0.05
"""In base widths."""
_TILT_ERROR = 0.08
"""The share of a length that is in doubt when one stack alone gave the camera's tilt."""


def counted_by_length(stacks: Sequence[StackPrediction], plane: Plane) -> tuple[list[StackPrediction], Plane]:
    """Each stack or a rival reading of it, with new odds of its heights, and the plane to go with them."""
    if not stacks or not plane.scale_is_sure:
        return list(stacks), plane
    rivals = [(index, replace(rival, real=stack.real)) for index, stack in enumerate(stacks) for rival in stack.rivals]
    readings = [*stacks, *(rival for _, rival in rivals)]
    owners = np.array([*range(len(stacks)), *(index for index, _ in rivals)])
    other = fit_plane(readings[len(stacks) :], plane.camera.size, None, plane.camera, held=True)
    both = Plane(
        plane.camera, np.r_[plane.flat, other.flat], plane.sizes + other.sizes, np.r_[plane.real, other.real], True
    )
    fits = np.exp(-unlikeliness(_length_errors(readings, both, len(stacks))))

    counted, chosen = [], []
    for index, prior in enumerate(_among_the_others(np.array([stack.heights for stack in stacks]))):
        own = np.flatnonzero(owners == index)
        counts = [len(readings[number].widths) - 1 for number in own]
        # A count that was not measured can be no better off than the worst that was.
        heights = prior * fits[own].min()
        heights[counts] = prior[counts] * fits[own]
        chosen.append(own[heights[counts].argmax()])
        counted.append(replace(readings[chosen[-1]], heights=heights / heights.sum()))
    return counted, Plane(plane.camera, both.flat[chosen], [both.sizes[n] for n in chosen], both.real[chosen], True)


def _among_the_others(heights: Array) -> Array:
    """On a table of lone pieces a doubtful tower is likelier to be one more, and the other way about."""
    lone = (heights[:, 0].sum() - heights[:, 0] + _EITHER_WAY) / (len(heights) - 1 + 2 * _EITHER_WAY)
    return np.c_[heights[:, 0] * lone, heights[:, 1:] * (1 - lone)[:, None]]


def _length_errors(readings: Sequence[StackPrediction], plane: Plane, first: int) -> Array:
    """How much longer each is than its layers make it, in units of the error. The `first` give this set's rise."""
    camera, flat = plane.camera, plane.flat > 0.5
    sizes = [[_SIZES[index] for index in layers.argmax(1)] for layers in plane.sizes]
    lengths = np.array([base_heights(each)[-1] + each[-1].height_mm for each in sizes])
    feet, tips = np.array([(each.axis.foot, each.axis.tip) for each in readings]).swapaxes(0, 1)

    lift = np.array([each[0].base_mm for each in sizes]) * FLAT_LIFT * flat
    bases = camera.to_table(feet, lift)
    pointing = camera.to_table(tips) - bases
    pointing *= FLAT_REACH / np.maximum(np.hypot(*pointing.T), 1e-6)[:, None]
    way = np.where(flat[:, None], np.c_[pointing, np.zeros(len(flat))], (0, 0, 1))
    expected = np.c_[bases, np.zeros(len(flat))] + way * lengths[:, None]
    along = camera.to_pixels(expected + way) - camera.to_pixels(expected)
    per_mm = np.maximum(np.hypot(*along.T), 1e-6)
    excess = ((tips - camera.to_pixels(expected)) * along).sum(1) / per_mm**2
    ends = np.hypot(_END_ERROR * np.array([each.axis.width for each in readings]), 0.7) / per_mm
    tilt = _TILT_ERROR * lengths / np.sqrt(max(int(np.sum(~flat[:first])), 1))
    bottoms = np.array(
        [layers[0] @ (_HEIGHTS - each[0].height_mm) ** 2 for layers, each in zip(plane.sizes, sizes, strict=True)]
    )
    spread = np.sqrt(ends**2 + tilt**2 + bottoms)

    rises = np.array([len(each) - 1 for each in sizes])
    shifts = np.linspace(-0.25, 0.15, 19)[:, None] * RISE_MM
    errors = (excess - shifts * rises) / spread
    return errors[(unlikeliness(errors[:, :first]).sum(1) + shifts[:, 0] ** 2 / 2).argmin()]
