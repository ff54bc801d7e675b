"""Stated confidence against how often it proves right."""

from collections.abc import Sequence
from itertools import pairwise

_EDGES = (0, 0.5, 0.8, 0.95, 1.01)


def calibration(claims: Sequence[tuple[float, bool]]) -> str:
    """Each claim is a stated confidence, and whether the thing was right."""
    bins = ([claim for claim in claims if low <= claim[0] < high] for low, high in pairwise(_EDGES))
    return "; ".join(
        f"stated {sum(sure for sure, _ in some) / len(some):.2f}, {sum(right for _, right in some)}/{len(some)} right"
        for some in bins
        if some
    )
