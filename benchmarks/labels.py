"""A reading against the simulator's labels, with the tolerances that the outside pictures are scored by."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from simulator.stage import Label
from vision.reading import Reading, SeenPiece

_NEAR = 0.6
"""In base widths."""
_ASKEW = math.radians(30)
_TOO_FAR = 1e6


def compare(labels: Sequence[Label], reading: Reading) -> Counter[str]:
    stacks = zip(reading.table.stacks, reading.seen_stacks, strict=True)
    seen = [(piece, stack.flat) for stack, seen_stack in stacks for piece in seen_stack.pieces]
    gaps = cdist([label.px for label in labels], np.reshape([piece.px for piece, _ in seen], (-1, 2)))
    gaps /= [[label.base_px] for label in labels]
    rows, columns = linear_sum_assignment(np.where(gaps <= _NEAR, gaps**2, _TOO_FAR))
    found = [
        (labels[row], seen[column]) for row, column in zip(rows, columns, strict=True) if gaps[row, column] <= _NEAR
    ]
    right = [label for label, (piece, flat) in found if _agrees(label, piece, flat)]
    heights = Counter(label.stack for label in labels)
    lone, lone_right = (sum(heights[label.stack] == 1 for label in some) for some in (labels, right))
    counts = Counter(pieces=len(labels), found=len(found), right=len(right), phantoms=len(seen) - len(found))
    return counts + Counter(lone=lone, lone_right=lone_right)


def _agrees(label: Label, seen: SeenPiece, flat: bool) -> bool:
    if (label.piece, label.flat) != (seen.piece, flat):
        return False
    true, read = (complex(*each.tip_px) - complex(*each.px) for each in (label, seen))
    return not flat or abs(cmath.phase(read * true.conjugate())) <= _ASKEW
