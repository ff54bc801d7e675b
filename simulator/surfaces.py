"""Table tops: wood, cloth or paper, and the boards, cards and print that lie on them."""

import colorsys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from rules.table import Marking
from simulator.tracer import Array

SUBPIXEL_BITS = 4
_FINEST = 4096


def any_colour(rng: Generator, vivid: bool = False) -> Array:
    saturation = rng.uniform(0.55, 1) if vivid else rng.random() ** 2
    return np.array(colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.35 if vivid else 0.1, 1)))


@dataclass(frozen=True)
class Surface:
    """A square of the table, `span` mm wide and centred on the origin, as an sRGB picture."""

    texels: Array
    span: float

    @staticmethod
    def random(rng: Generator, span: float, side: int, photos: Sequence[Array] = ()) -> "Surface":
        kind = rng.random()
        if photos and rng.random() < 0.35:
            return Surface(cutting(rng, photos, side), span)
        tone, texture = _wood(rng, side, span) if kind < 0.55 else _cloth(rng, side)
        texels = cv2.merge([cv2.convertScaleAbs(texture ** (1 + 0.25 * i), alpha=255 * t) for i, t in enumerate(tone)])
        return Surface(texels, span)

    def chequered(self, rng: Generator) -> "Surface":
        """Covered by a board, so that every piece has lines and two colours behind it."""
        side = len(self.texels)
        step = rng.uniform(28, 48) * side / self.span
        along, across = np.divmod(np.arange(side) + rng.uniform(0, step), step)
        light, dark = (any_colour(rng) * 0.35 + 0.62, any_colour(rng, rng.random() < 0.4) * rng.uniform(0.3, 1))
        inks = np.array([light, dark if rng.random() < 0.65 else light, any_colour(rng) * 0.6])
        which = np.add.outer(along, along).astype(np.uint8) % 2
        line = across < rng.uniform(0, 1.6) * side / self.span
        which[line], which[:, line] = 2, 2
        board = (255 * inks).astype(np.uint8)[which]
        return Surface(cv2.addWeighted(board, 0.9, self.texels, 0.1, 0), self.span)

    def ruled(self, rng: Generator) -> "Surface":
        """Covered by a sheet with spaces of any shape, or linked discs, in ink as bold as a marker pen's."""
        side, per_mm = len(self.texels), len(self.texels) / self.span
        cells = max(3, int(self.span / rng.uniform(28, 70)))
        spots = (np.mgrid[:cells, :cells].reshape(2, -1).T + rng.uniform(0.1, 0.9, (cells**2, 2))) * side / cells
        mesh = cv2.Subdiv2D((0, 0, side, side))
        mesh.insert(spots.tolist())
        paper = 255 * (1 - rng.uniform(0.05, 0.5) * (1 - any_colour(rng)))
        ink, pen = (255 * any_colour(rng) * rng.choice([0.2, 0.8])).tolist(), 1 + int(rng.uniform(0, 3) * per_mm)
        sheet, linked = np.full_like(self.texels, paper), rng.random() < 0.5
        shapes = mesh.getTriangleList().reshape(-1, 3, 2) if linked else mesh.getVoronoiFacetList([])[0]
        cv2.polylines(sheet, [each.astype(np.int32) for each in shapes], True, ink, pen, cv2.LINE_AA)
        radius = int(side / cells * rng.uniform(0.15, 0.4))
        for spot in spots.astype(int).tolist() if linked and rng.random() < 0.6 else ():
            cv2.circle(sheet, spot, radius, (paper * (0.6 + 0.4 * any_colour(rng))).tolist(), -1, cv2.LINE_AA)
            cv2.circle(sheet, spot, radius, ink, pen, cv2.LINE_AA)
        return Surface(cv2.addWeighted(sheet, 0.95, self.texels, 0.05, 0), self.span)

    def patched(self, rng: Generator, colours: Sequence[Array]) -> "Surface":
        """Covered by a map whose regions are much like some of these colours."""
        side, cells = len(self.texels), int(rng.integers(1, 9))
        chosen = np.array(colours)[rng.integers(len(colours), size=4)]
        inks = chosen * rng.uniform(0.7, 1.1, (4, 1)) + rng.uniform(0, 0.3, (4, 1)) * (1 - chosen)
        regions = np.clip(255 * inks, 0, 255).astype(np.uint8)[rng.integers(4, size=(cells, cells))]
        board = cv2.resize(regions, (side, side), interpolation=cv2.INTER_NEAREST)
        return Surface(cv2.addWeighted(board, 0.9, self.texels, 0.1, 0), self.span)

    def fixed_point(self, points: ArrayLike) -> Array:
        """Places on the table in the form that OpenCV draws with."""
        texels = (np.asarray(points)[..., :2] * (1, -1) / self.span + 0.5) * len(self.texels) - 0.5
        return (np.clip(texels, -2e4, 2e4) * 2**SUBPIXEL_BITS).astype(np.int32)

    def marked(self, markings: Iterable[Marking]) -> "Surface":
        texels = self.texels.copy()
        for marking in markings:
            outline, ink = [self.fixed_point(marking.outline)], tuple(bytes.fromhex(marking.fill[1:]))
            cv2.fillPoly(texels, outline, ink, cv2.LINE_AA, SUBPIXEL_BITS)
            cv2.polylines(texels, outline, True, [part * 0.6 for part in ink], 1, cv2.LINE_AA, SUBPIXEL_BITS)
        return Surface(texels, self.span)

    def finer(self, per_mm: float) -> "Surface":
        """With at least that many texels to a millimetre, for small print."""
        side = min(_FINEST, 2 * round(per_mm * self.span / 2))
        return Surface(cv2.resize(self.texels, (side, side)), self.span) if side > len(self.texels) else self

    def lay(self, picture: Array, frame: Array) -> None:
        """Put an RGBA picture on it, in place. `frame` is its middle and its half sides rightwards and downwards."""
        middle, across, down = frame[:, :2]
        corners = self.fixed_point(middle + np.array([-across - down, across - down, down - across, across + down]))
        corners = corners.astype(np.float32) / 2**SUBPIXEL_BITS
        left, top, wide, high = cv2.boundingRect(np.maximum(corners, 0))
        part = self.texels[top : top + high, left : left + wide]
        if not part.size:
            return
        shrink = min(1.0, 1.3 * float(np.hypot(*(corners[1] - corners[0]))) / picture.shape[1])
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        rows, columns = picture.shape[:2]
        own = np.array([(0, 0), (columns, 0), (0, rows)], np.float32) - 0.5
        warp = cv2.getAffineTransform(own, corners[:3] - np.array((left, top), np.float32))
        laid = cv2.warpAffine(picture, warp, part.shape[1::-1])
        cover = laid[..., 3].astype(np.float32) / 255
        part[:] = cv2.blendLinear(np.ascontiguousarray(laid[..., :3]), np.ascontiguousarray(part), cover, 1 - cover)

    def littered(self, rng: Generator, count: int, photos: Sequence[Array] = (), cards: bool = True) -> "Surface":
        """With printed things of every kind scattered over it: triangles too, and if `cards`, shapes like cards."""
        texels, per_mm = self.texels.copy(), len(self.texels) / self.span
        for _ in range(count):
            kinds = [kind for kind in range(13) if cards or kind not in (1, 2, 10)]
            _print_something(rng, rng.choice(kinds), texels, per_mm, photos)
        return Surface(texels, self.span)


def _noise(rng: Generator, rows: int, columns: int, side: int) -> Array:
    return cv2.resize(rng.standard_normal((rows, columns), np.float32), (side, side), interpolation=cv2.INTER_CUBIC)


def _wood(rng: Generator, side: int, span: float) -> tuple[Array, Array]:
    saturation = rng.uniform(0.2, 0.85) if rng.random() < 0.9 else 0.1
    tone = np.array(colorsys.hsv_to_rgb(rng.uniform(0.035, 0.125), saturation, rng.uniform(0.3, 0.92)))
    across = np.linspace(0, span / rng.uniform(4, 18), side, dtype=np.float32)[:, None]
    rings = across + _noise(rng, 7, 4, side) * np.float32(rng.uniform(0.2, 2.5))
    grain = (rings - np.floor(rings) - 0.5) * np.float32(rng.random() ** 2 * 0.35)
    grain += _noise(rng, side // 3, 9, side) * np.float32(rng.uniform(0.01, 0.08))
    grain += _noise(rng, 22, 3, side) * np.float32(rng.uniform(0.01, 0.08))
    knots = np.zeros((side // 4, side // 4), np.float32)
    for x, y in rng.integers(0, side // 4, (rng.integers(0, 4), 2)).tolist():
        radius = max(1, int(rng.uniform(3, 9) * side / span / 4))
        cv2.ellipse(knots, (x, y), (2 * radius, radius), 0, 0, 360, rng.uniform(0.2, 0.6), -1)
    grain -= cv2.resize(cv2.blur(knots, (3, 3)), (side, side))
    return tone, np.ascontiguousarray(np.maximum(1 + (grain if rng.random() < 0.5 else grain.T), 0.05))


def _cloth(rng: Generator, side: int) -> tuple[Array, Array]:
    tone = (
        any_colour(rng)
        if rng.random() < 0.5
        else np.full(3, rng.choice([rng.uniform(0.6, 0.95), rng.uniform(0.1, 0.4)]))
    )
    threads = int(side * rng.uniform(0.1, 0.5))
    weave = _noise(rng, threads, threads, side) * np.float32(rng.random() ** 2 * 0.12)
    return tone, np.maximum(1 + weave + _noise(rng, 7, 7, side) * np.float32(0.035), 0.05)


def cutting(rng: Generator, photos: Sequence[Array], side: int, least: float = 0.3) -> Array:
    """A square from one of the photos, at least that share of its width, and often in other colours."""
    photo = photos[int(rng.integers(len(photos)))]
    width = int(min(photo.shape[:2]) * rng.uniform(least, 1))
    y, x = (rng.integers(length - width + 1) for length in photo.shape[:2])
    method = cv2.INTER_AREA if width > side else cv2.INTER_CUBIC
    part = cv2.resize(photo[y : y + width, x : x + width], (side, side), interpolation=method)
    part = np.rot90(part, int(rng.integers(4)))
    if part.ndim == 2:
        return np.ascontiguousarray(part[..., None] * (0.3 + 0.7 * any_colour(rng)), np.uint8)
    return np.ascontiguousarray(part[..., rng.permutation(3)] if rng.random() < 0.4 else part)


def _print_something(rng: Generator, kind: int, texels: Array, per_mm: float, photos: Sequence[Array]) -> None:
    side, printer = len(texels), _Printer(rng, texels, per_mm)
    x, y = rng.integers(side // 10, side - side // 10, 2).tolist()
    ink, mm = printer.ink, printer.mm
    match kind:
        case 0:
            printer.board(x, y)
        case 1 | 2:
            printer.card(x, y)
        case 3:
            cv2.circle(texels, (x, y), mm(2, 25), ink(), int(rng.choice([-1, 2])), cv2.LINE_AA)
        case 4:
            font = int(rng.integers(8))
            cv2.putText(
                texels,
                printer.letters(int(rng.integers(1, 10))),
                (x, y),
                font,
                mm(4, 25) / 22,
                ink(),
                mm(0.4, 3),
                cv2.LINE_AA,
            )
        case 5:
            cv2.line(texels, (x, y), rng.integers(0, side, 2).tolist(), ink(), mm(0.5, 6), cv2.LINE_AA)
        case 6 | 7:
            shape = [rng.normal((x, y), mm(6, 25), (rng.integers(3, 6), 2)).astype(np.int32)]
            cv2.fillPoly(texels, shape, ink(), cv2.LINE_AA)
        case 8 | 9:
            printer.triangle(x, y)
        case 10:
            printer.fan(x, y)
        case _ if photos:
            width = min(mm(30, 120) + 2, side - max(x, y))
            texels[y : y + width, x : x + width] = cutting(rng, photos, width)


@dataclass(frozen=True)
class _Printer:
    rng: Generator
    texels: Array
    per_mm: float

    def ink(self) -> list[float]:
        rng = self.rng
        colour = any_colour(rng, rng.random() < 0.6) if rng.random() < 0.6 else np.full(3, rng.choice([0.08, 0.92]))
        return (255 * colour).tolist()

    def mm(self, least: float, most: float) -> int:
        return max(1, int(self.rng.uniform(least, most) * self.per_mm))

    def letters(self, count: int) -> str:
        return "".join(map(chr, self.rng.integers(48, 123, count)))

    def board(self, x: int, y: int) -> None:
        step, cells, inks, line = (
            self.mm(28, 50),
            int(self.rng.integers(2, 9)),
            (self.ink(), self.ink()),
            self.mm(0.3, 1.5),
        )
        chequered, lines = self.rng.random() < 0.7, self.ink()
        for row, column in np.ndindex(cells, cells):
            left, top = x + (column - cells // 2) * step, y + (row - cells // 2) * step
            cv2.rectangle(self.texels, (left, top), (left + step, top + step), inks[(row + column) % 2 * chequered], -1)
            cv2.rectangle(self.texels, (left, top), (left + step, top + step), lines, line)

    def card(self, x: int, y: int) -> None:
        card = [cv2.boxPoints(((x, y), (self.mm(50, 70), self.mm(60, 110)), self.rng.uniform(0, 180))).astype(np.int32)]
        cv2.fillPoly(self.texels, card, self.ink(), cv2.LINE_AA)
        cv2.polylines(self.texels, card, True, self.ink(), self.mm(0.3, 4), cv2.LINE_AA)
        colour, height = self.ink(), self.mm(3, 9)
        for line in range(self.rng.integers(0, 6)):
            start = (x - int(22 * self.per_mm), y + int((line - 2) * 1.4 * height))
            cv2.putText(self.texels, self.letters(9), start, 0, height / 30, colour, self.mm(0.3, 1), cv2.LINE_AA)

    def triangle(self, x: int, y: int) -> None:
        """Rule cards and boards picture pyramids as plain triangles."""
        half, turn, colour = self.mm(2, 14), self.rng.uniform(0, 2 * np.pi), self.ink()
        axes = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
        shape = [((x, y) + half * np.array([(-1, 0), (1, 0), (0, self.rng.uniform(1.5, 3.6))]) @ axes).astype(np.int32)]
        if self.rng.random() < 0.6:
            cv2.fillPoly(self.texels, shape, colour, cv2.LINE_AA)
        if self.rng.random() < 0.6:
            cv2.polylines(self.texels, shape, True, self.ink(), self.mm(0.3, 1.5), cv2.LINE_AA)

    def fan(self, x: int, y: int) -> None:
        """A fan of cards, whose corners overlap in wedges."""
        size, turn, paper = (self.mm(50, 65), self.mm(80, 100)), self.rng.uniform(0, 180), self.ink()
        for _ in range(self.rng.integers(2, 6)):
            x, y, turn = x + self.mm(4, 22), y + self.mm(0, 8), turn + self.rng.uniform(3, 25)
            card = [cv2.boxPoints(((x, y), size, turn)).astype(np.int32)]
            cv2.fillPoly(self.texels, card, paper, cv2.LINE_AA)
            cv2.polylines(self.texels, card, True, [part * 0.65 for part in paper], 1, cv2.LINE_AA)
