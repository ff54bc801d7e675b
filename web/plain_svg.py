"""A position as SVG that needs no script or style sheet, for thumbnails and exported pages."""

from collections.abc import Iterable, Iterator

from markupsafe import escape

from rules.layout import Frame, Matters, Place, Site
from rules.pieces import Colour, Piece, Size
from rules.stand_ins import dressed
from rules.state import State
from rules.table import Card, Die, Marking, Point, Stack

_FILLS = {
    Colour.RED: "#d9302a",
    Colour.ORANGE: "#ff9124",
    Colour.YELLOW: "#ffdd38",
    Colour.GREEN: "#17863c",
    Colour.CYAN: "#55d9ec",
    Colour.BLUE: "#2262e0",
    Colour.PURPLE: "#8a40d0",
    Colour.CLEAR: "#c3d2dc",
    Colour.BLACK: "#1d1f25",
    Colour.WHITE: "#ffffff",
}
_DARK = (Colour.RED, Colour.GREEN, Colour.BLUE, Colour.PURPLE, Colour.BLACK)
_ANY_COLOUR = "#34598f"
_BAND_MM = 8
"""How much of each piece in a stack shows."""
_MARGIN_MM = 6
_NOTHING_YET = Place("", (0, 0), (Stack((Piece(Colour.CLEAR, Size.LARGE),), (0, 0)),))


def position_svg(state: State, brief: bool = False) -> str:
    """As an onlooker may see it. A `brief` one has no lettering, and nothing that is out of play."""
    layout, sheet = dressed(state.layout(None), state.setup), _SvgSheet(lettered=not brief)
    in_play = [place for place in layout if place.site in (Site.FIXED, Site.LOOSE)]
    shown = (
        in_play if brief and any(place.stacks for place in in_play) else [p for p in layout if p.site is not Site.AWAY]
    )
    for marking in (*layout.markings, *(m for place in shown for m in place.tidy().markings), *layout.overlays):
        sheet.marking(marking)
    # The farthest first, so that a stack hides what is behind it.
    for place in sorted(shown, key=lambda place: -place.centre[1]):
        sheet.place(place)
    if brief and sheet.is_empty:
        sheet.place(_NOTHING_YET)
    return sheet.svg()


class _SvgSheet:
    """It takes the table's millimetres, in which y runs away from the viewer."""

    def __init__(self, lettered: bool) -> None:
        self._lettered, self._parts, self._points = lettered, list[str](), list[Point]()

    @property
    def is_empty(self) -> bool:
        return not self._parts

    def svg(self) -> str:
        xs, ys = zip(*(self._points or [(0, 0)]), strict=True)
        box = min(xs), -max(ys), max(xs) - min(xs), max(ys) - min(ys)
        left, top, width, height = (round(n + _MARGIN_MM * side) for n, side in zip(box, (-1, -1, 2, 2), strict=True))
        if not self._lettered:  # A thumbnail is square.
            side = max(width, height)
            left, top, width, height = left - (side - width) // 2, top - (side - height) // 2, side, side
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" role="img" '
            'aria-label="The position" font-family="sans-serif" text-anchor="middle" stroke-width="0.7">'
            f"{''.join(self._parts)}</svg>"
        )

    def marking(self, marking: Marking) -> None:
        self._polygon(marking.outline, marking.fill, "none")

    def place(self, place: Place) -> None:
        held, first = place.tidy(), len(self._points)
        things: tuple[Card | Die, ...] = (*held.cards, *held.dice)
        for thing in things:
            self._print(thing)
        for stack in sorted(held.stacks, key=lambda stack: -stack.at[1]):
            self._stack(stack, Matters.COLOUR in place.matters)
        if place.site is Site.FIXED and not (held.stacks or things) and len(place.name) <= 3:
            self._text(place.centre, place.name, 8, "#777")
        elif place.site is not Site.FIXED and len(held.stacks) > 1:
            xs, ys = zip(*self._points[first:], strict=True)
            # A name with a capital is one that players gave, as to a star.
            caption = place.name if place.name != place.name.lower() else str(place)
            self._text(((min(xs) + max(xs)) / 2, min(ys) - 10), caption, 12, "#445")

    def _stack(self, stack: Stack, coloured: bool) -> None:
        for piece, corners, letter_at in _triangles(stack):
            self._polygon(corners, _FILLS[piece.colour] if coloured else _ANY_COLOUR, "#18202e")
            ink = "#fff" if piece.colour in _DARK or not coloured else "#000"
            self._text(letter_at, piece.code.upper() if coloured else str(int(piece.size)), 6, ink)

    def _print(self, thing: Card | Die) -> None:
        if isinstance(thing, Die):
            frame, (across, up), words = Frame(at=thing.at), (10.0, 10.0), thing.face
        else:
            frame, across, up = Frame(at=thing.at, turn=thing.heading - 90), thing.size[0] / 2, thing.size[1] / 2
            words = f"{thing.rank} {thing.suit}".strip() * thing.face_up
        corners = [(-across, -up), (across, -up), (across, up), (-across, up)]
        self._polygon(map(frame.to_table, corners), "#fffdf6" if words else "#d9b8b0", "#66728a")
        above = 0 if isinstance(thing, Die) else min(across, up) - 9
        self._text((thing.at[0], thing.at[1] + above), words, min(12, 3 * across / max(1, len(words))), "#000")

    def _polygon(self, corners: Iterable[Point], fill: str, stroke: str) -> None:
        self._points += (points := list(corners))
        listed = " ".join(f"{x:.1f},{-y:.1f}" for x, y in points)
        self._parts.append(f'<polygon points="{listed}" fill="{escape(fill)}" stroke="{stroke}"/>')

    def _text(self, at: Point, words: str, size: float, fill: str) -> None:
        if self._lettered:
            (x, y), half = at, len(words) * size * 0.27
            self._points += [(x - half, y - size / 2), (x + half, y + size / 2)]
            where = f'x="{x:.1f}" y="{0.35 * size - y:.1f}" font-size="{size:.0f}"'
            self._parts.append(f'<text {where} fill="{fill}">{escape(words)}</text>')


def _triangles(stack: Stack) -> Iterator[tuple[Piece, list[Point], Point]]:
    """Each piece's corners, and where its letter goes. Upright ones are squat, to keep to their squares."""
    for level, piece in enumerate(stack.pieces):
        half, length = piece.size.base_mm / 2, piece.size.height_mm
        if stack.flat:
            corners = [(0.75 * length, 0), (-length / 4 - 3, half), (-length / 4, 0), (-length / 4 - 3, -half)]
            yield piece, list(map(Frame(at=stack.at, turn=stack.heading).to_table, corners)), stack.at
        else:
            x, y = stack.at[0], stack.at[1] - stack.pieces[0].size.base_mm / 2 + level * _BAND_MM
            yield piece, [(x - half, y), (x + half, y), (x, y + 2.1 * half)], (x, y + 3.5)
