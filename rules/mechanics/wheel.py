"""The Wheel: ten wedges, clockwise from the far side, of four triangles each.

`I` touches the centre, `M` is the middle one, and `A` and then `B` lie on the rim.
"""

import re

from rules.mechanics.shapes import middle, polar
from rules.mechanics.spaces import Graph, Link, Space

RADIUS_MM = 150.0
"""Enough for Larges on neighbouring spaces to stand 4 mm apart."""
WEDGES = tuple(tuple(f"{part}{number}" for part in "IMAB") for number in range(10))

_DARK, _LIGHT = ("#b9a888", "#a9a290"), ("#e6dcc6", "#d8d3c4")


def _spaces(wedge: int) -> list[Space]:
    hub, first, last = (0.0, 0.0), polar(RADIUS_MM, 36 * wedge - 18), polar(RADIUS_MM, 36 * wedge + 18)
    left, right, rim = middle((hub, first)), middle((hub, last)), middle((first, last))
    triangles = ((hub, right, left), (left, right, rim), (left, rim, first), (right, last, rim))
    # Spaces that share a side get opposite shades, so the board needs no lines.
    outer, inner = (_DARK[0], _LIGHT[0]) if wedge % 2 else (_LIGHT[1], _DARK[1])
    return [
        Space(name, middle(corners), corners, inner if name[0] == "M" else outer)
        for name, corners in zip(WEDGES[wedge], triangles, strict=True)
    ]


def _links(wedge: int) -> list[Link]:
    (inner, mid, first, last), following = WEDGES[wedge], WEDGES[(wedge + 1) % 10]
    return [(inner, mid), (mid, first), (mid, last), (inner, following[0]), (last, following[2])]


WHEEL = Graph((s for wedge in range(10) for s in _spaces(wedge)), (k for wedge in range(10) for k in _links(wedge)))
WHEEL_ACROSS = Graph(WHEEL.spaces.values(), (*WHEEL.links, *((f"I{n}", f"I{n + 5}") for n in range(5))))
"""With the five links across the centre that Petri Dish adds."""


def spaces_in_words(text: str) -> str:
    parts = {"I": "inner", "M": "middle", "A": "first outer", "B": "second outer"}
    return re.sub(r"\b([IMAB])(\d)\b", lambda found: f"{parts[found[1]]} {found[2]}", text)
