"""A second opinion on whether a find is a pyramid, from a network that has seen the real world.

The stack networks know pyramids only from renders, so a real one that looks unlike any of those gets a middling
score. DINOv2's features hardly tell a render from a photo. They are too slow to ask of every find.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.crops import Array, Axis, shrunk_part, warped
from vision.filtering import CLEARLY_REAL, same_stack
from vision.network import log_odds, open_network, sigmoid
from vision.stack_reader import StackPrediction

SIDE = 112
_LONGEST = 2.6
"""In base widths. Of a taller tower only the top is shown."""
_MARGIN = 1.3
_FAINTEST = 0.02
_MOST_ASKED = 24
_ANY_TRIANGLE = 1.0
"""Log odds that it grants to whatever has the shape, for which the stack networks have given credit already."""


class StackVerifier:
    def __init__(self, folder: Path, threads: int) -> None:
        self._trunk = open_network(folder / "features.onnx", threads)
        self._head = open_network(folder / "verifier.onnx", threads)

    def verified(self, picture: Array, stacks: Sequence[StackPrediction]) -> list[StackPrediction]:
        """In the same order, with the doubtful ones made likelier or less so."""
        opinions: list[tuple[Axis, float]] = []
        result, asked = list(stacks), 0
        for index in sorted(range(len(stacks)), key=lambda index: -stacks[index].real):
            stack = stacks[index]
            # One stack is often found twice, and is asked about once.
            opinion = next((opinion for axis, opinion in opinions if same_stack(stack.axis, axis)), None)
            if opinion is None:
                doubtful = _FAINTEST < stack.real <= CLEARLY_REAL and asked < _MOST_ASKED
                asked += doubtful
                opinion = self._opinion(picture, stack.axis) - _ANY_TRIANGLE if doubtful else 0.0
                opinions.append((stack.axis, opinion))
            if opinion:
                result[index] = replace(stack, real=float(sigmoid(log_odds(stack.real) + opinion)))
        return result

    def _opinion(self, picture: Array, axis: Axis) -> float:
        features = self._trunk.run(None, {"portrait": portrait(picture, axis)})[0]
        return float(self._head.run(None, {"features": features})[0][0])


def portrait(picture: Array, axis: Axis) -> Array:
    """A square round a stack, which it shows upright and unstretched."""
    down, length = axis.down, min(axis.length, _LONGEST * axis.width)
    sides = np.array([(down[1], -down[0]), down]) * (max(length, axis.width) + _MARGIN * axis.width)
    corner = axis.tip + down * 0.6 * length - sides.sum(0) / 2
    outline = corner + np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) @ sides
    part, origin, scale = shrunk_part(picture, outline, max(1.0, float(np.hypot(*sides[0])) / SIDE))
    return warped(part, np.c_[sides.T / SIDE, corner - origin] * scale[:, None], (SIDE, SIDE))
