"""Counting layers by a stack's length, on predictions made up to order."""

from dataclasses import replace

import numpy as np
import pytest

from rules.pieces import Size, base_heights
from vision.crops import MOST_LAYERS, Axis
from vision.layer_counts import counted_by_length
from vision.pinhole import PinholeCamera
from vision.plane import fit_plane
from vision.stack_reader import StackPrediction

CAMERA = PinholeCamera((1280, 960), 1400, 600, (0, -0.7))


def tower(at, layers, really=None, heights=None):
    """Read as so many Larges, and as long as `really` of them."""
    length = base_heights([Size.LARGE] * (really or layers))[-1] + Size.LARGE.height_mm
    widths = Size.LARGE.base_mm * CAMERA.per_mm([(*at, up) for up in base_heights([Size.LARGE] * layers)])
    axis = Axis(*CAMERA.to_pixels([(*at, 0), (*at, length)]), widths.max())
    chances = np.zeros(MOST_LAYERS)
    for count, chance in (heights or {layers: 1.0}).items():
        chances[count - 1] = chance
    colours, sizes, steps = (np.eye(kinds)[[which] * layers] for kinds, which in ((10, 0), (3, 2), (5, 2)))
    return StackPrediction(axis, 0.99, -8.0, chances, widths, colours, sizes, steps)


def counted(read, rival, really, others):
    heights = {read: 0.6, rival: 0.4}
    unsure = replace(tower((0, 0), read, really, heights), rivals=(tower((0, 0), rival, really, heights),))
    stacks = [unsure, *(tower((40 * n - 180, 80), layers) for n, layers in enumerate(others))]
    stacks, plane = counted_by_length(stacks, fit_plane(stacks, CAMERA.size, None, CAMERA, held=True))
    assert [len(sizes) for sizes in plane.sizes] == [len(stack.widths) for stack in stacks]
    return stacks[0]


@pytest.mark.parametrize(("read", "rival", "really"), [(3, 2, 2), (3, 4, 4), (3, 2, 3), (2, 1, 1)])
def test_the_length_settles_a_doubtful_count(read, rival, really):
    stack = counted(read, rival, really, [1, 2] * 5)
    assert len(stack.widths) == really
    assert stack.heights[really - 1] > 0.9


def test_a_tower_is_less_sure_among_lone_pieces_than_among_towers():
    assert counted(2, 1, 2, [1] * 10).heights[1] < counted(2, 1, 2, [2] * 10).heights[1]
