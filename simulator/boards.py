"""A game's board as people come by one: of any size, chequered or ruled, printed, folded or drawn by hand."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from rules.appearance import span
from rules.layout import Layout, Matters, Place, Site, rectangle
from rules.table import Marking, Point

_CHEQUERS = (("#8a5a3c", "#e8dcc0"), ("#5f8a55", "#eeeed2"), ("#707070", "#c8c8c8"), ("#b08968", "#f0e6d2"))
_RULED = (("#f2f0ea", "#303040"), ("#55555a", "#e07830"), ("#d8c8a0", "#503820"), ("#2c4a6c", "#e8e8e8"))
"""Paper and ink."""
_TIGHTEST_MM = 31.0
_TIGHTEST_FLAT_MM = 44.0
_NEAREST_MM = 22.0
"""Between the middles of two spaces. Narrow ones that are any nearer cannot each hold a piece."""
_LARGEST_MM = 500.0


@dataclass(frozen=True)
class BoardStyle:
    scale: float
    kind: str
    """`as drawn`, `chequered`, `ruled` or `by hand`."""
    folded: bool
    seed: int

    @staticmethod
    def random(layout: Layout, rng: Random) -> "BoardStyle":
        spaces = [place for place in layout if place.site is Site.FIXED]
        if not spaces:
            return BoardStyle(1.0, "as drawn", False, 0)
        tightest = _TIGHTEST_FLAT_MM if Matters.HEADING in spaces[0].matters else _TIGHTEST_MM
        gaps = (math.dist(one.centre, other.centre) for one, other in itertools.combinations(spaces, 2))
        least = min(1.0, max(tightest / min(map(span, spaces)), _NEAREST_MM / min(gaps, default=math.inf)))
        across = np.ptp([place.centre for place in spaces], axis=0).max() + max(map(span, spaces))
        most = max(1.0, min(1.5, _LARGEST_MM / across))
        if not any(place.fill for place in spaces) or any(place.cards for place in spaces):
            return BoardStyle(rng.uniform(1, min(most, 1.15)), "as drawn", False, 0)
        plain = not layout.markings and not layout.overlays[1:]
        kinds = ["as drawn", *["ruled", "by hand"] * plain, *["chequered"] * 2 * (plain and _is_grid(spaces))]
        return BoardStyle(rng.uniform(least, most), rng.choice(kinds), rng.random() < 0.3, rng.getrandbits(32))

    def markings(self, layout: Layout) -> tuple[Marking, ...]:
        spaces = _printed([place for place in layout if place.site is Site.FIXED and place.fill and place.outline])
        drawn = layout.tidy().markings if self.kind == "as drawn" else tuple(self._restyled(layout, spaces))
        if self.folded:
            (left, _), (right, _) = _bounds(spaces)
            drawn += (Marking(_stroke((left, 0.6), (right, 0.6), 1.2), "#4a4038"),)
        return tuple(Marking(tuple((x * self.scale, y * self.scale) for x, y in m.outline), m.fill) for m in drawn)

    def _restyled(self, layout: Layout, spaces: Sequence[Place]) -> Iterator[Marking]:
        rng, (low, high) = Random(self.seed), _bounds(spaces)
        (paper, ink), shades = _RULED[0] if self.kind == "by hand" else rng.choice(_RULED), rng.choice(_CHEQUERS)
        sheet = rectangle(tuple((low + high) / 2), *(high - low + 2 * rng.uniform(4, 16)))
        yield Marking(sheet, shades[1] if self.kind == "chequered" else paper)
        wobble = rng.uniform(1, 2.2) * (self.kind == "by hand")

        def shaken(corner: Point) -> Point:
            hand = Random(f"{self.seed} {corner[0]:.0f} {corner[1]:.0f}")
            return corner[0] + hand.uniform(-wobble, wobble), corner[1] + hand.uniform(-wobble, wobble)

        for place in spaces:
            outline = [shaken(place.frame.to_table(corner)) for corner in place.outline]
            if self.kind == "chequered":
                yield Marking(tuple(outline), shades[round(sum(np.subtract(place.centre, low)) / place.width) % 2])
            else:
                yield from (Marking(_stroke(*ends, 1.0), ink) for ends in itertools.pairwise([*outline, outline[0]]))
        yield from layout.overlays


def _is_grid(spaces: Sequence[Place]) -> bool:
    return all(place.outline == rectangle(place.at, place.width, place.width) for place in spaces)


def _printed(spaces: Sequence[Place]) -> Sequence[Place]:
    """A grid with no corners is a chessboard, and the rows of spaces beside it."""
    if not spaces or not _is_grid(spaces):
        return spaces
    centres = np.array([place.centre for place in spaces])
    on_the_rim = ((centres == centres.min(0)) | (centres == centres.max(0))).sum(1)
    return (
        spaces if on_the_rim.max() == 2 else [place for place, rim in zip(spaces, on_the_rim, strict=True) if not rim]
    )


def _bounds(spaces: Sequence[Place]) -> tuple[np.ndarray, np.ndarray]:
    corners = np.array([place.frame.to_table(corner) for place in spaces for corner in place.outline])
    return corners.min(0), corners.max(0)


def _stroke(start: Point, end: Point, width: float) -> tuple[Point, ...]:
    one, other = complex(*start), complex(*end)
    side = 1j * (other - one) / (abs(other - one) or 1) * width / 2
    return tuple((z.real, z.imag) for z in (one + side, other + side, other - side, one - side))
