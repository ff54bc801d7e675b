"""Playing cards of a made-up make: their faces, their backs, and where their corner indices are."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from rules.table import RANKS, SUITS, Card
from simulator.lettering import Lettering
from simulator.surfaces import any_colour, cutting
from simulator.symbols import symbol
from simulator.tracer import Array

PER_MM = 4


class Design(StrEnum):
    """How a card's face is laid out."""

    CLASSIC = "classic"
    PANEL = "panel"
    """The pips on a tinted panel, as on casino cards."""
    ONE_PIP = "one pip"
    BORDERED = "bordered"
    """A coloured rim round the whole card."""
    PICTURE = "picture"
    """A picture and a caption in place of the pips, as on souvenir cards."""
    NUMERAL = "numeral"
    """One large rank in place of the pips."""
    LEFT_HANDED = "left-handed"
    """Indices in the other two corners, each in a box."""


_SIDES = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_EIGHT = [*_SIDES, (-1, -0.33), (1, -0.33), (-1, 0.33), (1, 0.33)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_PIPS: dict[str, Sequence[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _SIDES,
    "5": [*_SIDES, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -0.67), (0, 0.67)],
}
_CAPTIONS = "ABEJKMOQRS0123456789"
_COURT_INKS = [(200, 30, 40), (20, 20, 30), (235, 195, 40), (35, 60, 150), (240, 240, 235), (20, 20, 30)]


@dataclass(frozen=True)
class DeckStyle:
    """Lengths are millimetres."""

    seed: int
    lettering: Lettering
    paper: Array
    inks: dict[str, Array]
    rank: tuple[float, float]
    """The width and height of the rank in a corner."""
    suit: float
    gap: float
    inset: tuple[float, float]
    pip: float
    four_corners: bool
    design: Design
    art: Sequence[Array] = ()
    """Photos, from which its pictures may be cut."""

    @staticmethod
    def random(rng: Generator, fonts: Sequence[Path] = (), design: Design = Design.CLASSIC) -> "DeckStyle":
        def ink(hue: float, least: float = 0.6) -> Array:
            shade = (hue + rng.normal(0, 0.015)) % 1, rng.uniform(0.6, 1), rng.uniform(least, 0.95)
            return 255 * np.array(colorsys.hsv_to_rgb(*shade))

        red, black = ink(0.99), np.full(3, rng.uniform(8, 60))
        inks = {"hearts": red, "diamonds": red, "clubs": black, "spades": black, "stars": ink(0.12)}
        if rng.random() < 0.2:
            inks |= {"clubs": ink(0.36, 0.4), "diamonds": ink(0.55), "spades": ink(0.77, 0.4)}
        height = rng.uniform(6, 10.5) * (1.6 if rng.random() < 0.12 else 1)
        return DeckStyle(
            seed=int(rng.integers(2**31)),
            lettering=Lettering.random(rng, fonts),
            paper=rng.uniform(215, 255) - rng.uniform(0, 14) * np.array([0, 0.3, 1]),
            inks=inks,
            rank=(height * rng.uniform(0.42, 0.9), height),
            suit=height * rng.uniform(0.5, 0.95),
            gap=rng.uniform(0.3, 2.8),
            inset=(rng.uniform(1.6, 3.8), rng.uniform(2.5, 5.5)),
            pip=rng.uniform(11, 16.5) * min(1, 10.5 / height),
            four_corners=rng.random() < 0.25,
            design=design,
        )

    def indices(self, card: Card) -> list[Array]:
        """For each, its middle and its half sides rightwards and downwards, from the card's middle with y downwards."""
        if not (card.face_up and card.rank in RANKS):
            return []
        half = (self.rank[1] + self.gap + self.suit) / 2
        x, y = np.add(self.inset, (self.rank[0] / 2, half)) - np.divide(card.size, 2)
        x *= -1 if self.design is Design.LEFT_HANDED else 1
        upper = [np.array([(side, y), (half, 0), (0, half)]) for side in ((x, -x) if self.four_corners else (x,))]
        return upper + [-index for index in upper]

    def picture(self, card: Card) -> Array:
        """RGBA. A face-up card with no ordinary rank gets a picture and no indices."""
        rng = np.random.default_rng([self.seed, *f"{card.rank}{card.suit}{card.face_up}".encode()])
        width, height = (round(side * PER_MM) for side in card.size)
        sheet = np.empty((height, width, 3), np.uint8)
        cv2.rectangle(sheet, (0, 0, width, height), self.paper.tolist(), cv2.FILLED)
        if not card.face_up:
            _back(sheet, np.random.default_rng(self.seed))
        elif card.rank in RANKS:
            self._face(sheet, card, rng)
        else:
            _scribble(sheet[16:-16, 16:-16], rng, [(255 * any_colour(rng, True)).tolist() for _ in range(4)], 14, 4)
            self._illustrate(sheet[16:-16, 16:-16], rng, 0.6)
        cv2.rectangle(sheet, (0, 0, width, height), (self.paper * rng.uniform(0.5, 0.9)).tolist(), 2)
        shape, corner = np.zeros((height, width), np.uint8), 3 * PER_MM
        cv2.rectangle(shape, (corner, corner), (width - corner - 1, height - corner - 1), 255, 2 * corner + 1)
        shape[corner:-corner, corner:-corner] = 255
        return np.dstack([sheet, shape])

    def _face(self, sheet: Array, card: Card, rng: Generator) -> None:
        name = card.suit if card.suit in SUITS else SUITS[self.seed % 4]
        ink, suit = self.inks[name], symbol(name, np.random.default_rng(self.seed))
        slim, rank = 0.72 + self.seed % 100 / 350, self.lettering.rank(card.rank)
        margin = self.inset[0] + self.rank[0] + 1.2
        reach = np.divide(card.size, 2) - (margin + self.pip * slim / 2, 10 + self.pip / 2 - 4 * (card.size[1] < 70))
        pip = np.array((slim, 1)) * self.pip * min(1, card.size[1] / 84)
        self._trim(sheet, card, int(margin * PER_MM))
        if self.design is Design.NUMERAL:
            _stamp(sheet, rank, np.zeros(2), np.multiply(self.rank, 30 / self.rank[1]), ink)
        elif self.design is Design.ONE_PIP:
            _stamp(sheet, suit, np.zeros(2), pip * 2, ink)
        elif self.design is Design.PICTURE:
            self._souvenir(sheet, rng, margin, ink)
        elif card.rank in _PIPS:
            for x, y in _PIPS[card.rank]:
                _stamp(sheet, suit[::-1] if y > 0 else suit, reach * (x, y), pip, ink)
        elif card.rank == "A":
            _stamp(sheet, suit, np.zeros(2), pip * rng.uniform(1, 2.8), ink)
            if rng.random() < 0.3:
                _stamp(sheet, self.lettering.word("CARD 808 K"), np.array((0, 26)), (26, rng.uniform(2, 6)), ink)
        else:
            edge = int(margin * PER_MM)
            _court(sheet, rng, edge, self.paper)
            self._illustrate(sheet[edge:-edge, edge:-edge], rng, 0.5)
            for way in (1, -1):
                _stamp(sheet, suit[::way], -way * reach * (0.92, 1), pip * 0.9, ink, self.paper)
        wide = self.rank[0] * (rng.uniform(1.1, 1.5) if card.rank == "10" else rng.uniform(0.9, 1.1))
        for middle, _, (_, half) in self.indices(card):
            way = int(np.sign(half))
            above, below = (0, way * self.rank[1] / 2 - half), (0, half - way * self.suit / 2)
            _stamp(sheet, rank[::way, ::way], middle + above, (wide, self.rank[1]), ink)
            _stamp(sheet, suit[::way], middle + below, (self.suit * slim, self.suit), ink)

    def _illustrate(self, panel: Array, rng: Generator, chance: float) -> None:
        if self.art and rng.random() < chance:
            panel[:] = cv2.resize(cutting(rng, self.art, 256), panel.shape[1::-1])

    def _souvenir(self, sheet: Array, rng: Generator, margin: float, ink: Array) -> None:
        edge = int(margin * PER_MM)
        panel = sheet[edge:-edge, edge:-edge]
        _scribble(panel, rng, [(255 * any_colour(rng, True)).tolist(), ink.tolist()], int(rng.integers(14)), 3)
        self._illustrate(panel, rng, 0.6)
        for _ in range(rng.integers(3)):
            word = self.lettering.word("".join(rng.choice(list(_CAPTIONS), rng.integers(1, 6))))
            high = rng.uniform(4, 20)
            wide = min(high * word.shape[1] / word.shape[0], panel.shape[1] / PER_MM)
            _stamp(sheet, word, np.array((0, rng.uniform(-15, 15))), (wide, high), ink)

    def _trim(self, sheet: Array, card: Card, margin: int) -> None:
        size, tint = np.array(sheet.shape[1::-1]), any_colour(np.random.default_rng(self.seed), vivid=True)
        if self.design is Design.PANEL:
            cv2.rectangle(sheet, (margin, margin), size - margin, (self.paper * (0.75 + tint / 4)).tolist(), cv2.FILLED)
            cv2.rectangle(sheet, (margin, margin), size - margin, (120 * tint).tolist(), 1 + self.seed % 2)
        elif self.design is Design.BORDERED:
            cv2.rectangle(sheet, (0, 0), size, (255 * tint).tolist(), int(1.5 * min(self.inset) * PER_MM))
        elif self.design is Design.LEFT_HANDED:
            for middle, _, (_, half) in self.indices(card):
                box = middle + np.outer((-1, 1), (0.8 * self.rank[0] + 0.5, abs(half) + 1.2))
                cv2.rectangle(sheet, *(box * PER_MM + size / 2).astype(int), (200 * tint).tolist(), 1)


def _stamp(
    sheet: Array, shape: Array, at: Array, size: Array | tuple[float, float], ink: Array, ground: Array | None = None
) -> None:
    across, down = (max(2, round(side * PER_MM)) for side in size)
    left, top = np.maximum(at * PER_MM + (np.array(sheet.shape[1::-1]) - (across, down)) / 2, 0).round().astype(int)
    part = sheet[top : top + down, left : left + across]
    cover = cv2.resize(np.ascontiguousarray(shape), (across, down), interpolation=cv2.INTER_AREA)
    cover = cover[: part.shape[0], : part.shape[1], None] / np.float32(255)
    part[:] = (part if ground is None else ground) * (1 - cover) + ink * cover


def _court(sheet: Array, rng: Generator, margin: int, paper: Array) -> None:
    """A double-ended tangle in the usual inks stands in for the picture."""
    panel = sheet[margin:-margin, margin:-margin]
    height, width = panel.shape[:2]
    half = np.ascontiguousarray(panel[: height // 2])
    _scribble(half, rng, _COURT_INKS, 70, 1)
    cv2.ellipse(half, (width // 2, height // 6), (width // 7, height // 10), 0, 0, 360, paper.tolist(), -1)
    panel[: height // 2], panel[-(height // 2) :] = half, half[::-1, ::-1]
    if rng.random() < 0.8:
        cv2.rectangle(sheet, (margin, margin, width, height), _COURT_INKS[rng.choice([1, 3])], int(rng.integers(1, 3)))


def _back(sheet: Array, rng: Generator) -> None:
    border = int(rng.uniform(2.5, 5) * PER_MM) if rng.random() < 0.75 else 1
    panel, ground = sheet[border:-border, border:-border], 255 * any_colour(rng, vivid=True) * rng.uniform(0.3, 1)
    inks = [(255 * any_colour(rng)).tolist(), (235, 235, 235), ground.tolist()]
    side = int(rng.uniform(8, 30) if rng.random() < 0.5 else rng.uniform(60, 180))
    tile = np.full((side, side, 3), ground, np.uint8)
    _scribble(tile, rng, inks, side // 4, 0.6)
    tile = np.concatenate([tile, tile[::-1]])
    tile = np.concatenate([tile, tile[:, ::-1]], 1)
    panel[:] = np.tile(tile, (len(panel) // len(tile) + 1,) * 2 + (1,))[: panel.shape[0], : panel.shape[1]]


def _scribble(sheet: Array, rng: Generator, inks: Sequence[Sequence[float]], count: int, boldness: float) -> None:
    size = np.array(sheet.shape[1::-1])
    for _ in range(count):
        spread = min(size) * rng.uniform(0.03, 0.16) * boldness**0.5 + 1
        points = rng.normal(rng.uniform(0.1, 0.9, 2) * size, spread, (int(rng.integers(3, 6)), 2)).astype(np.int32)
        ink = inks[int(rng.integers(len(inks)))]
        if rng.random() < 0.45:
            cv2.fillPoly(sheet, [points], ink, cv2.LINE_AA)
        elif rng.random() < 0.7:
            cv2.polylines(sheet, [points], False, ink, 1 + int(rng.uniform(0, 3) * boldness), cv2.LINE_AA)
        else:
            cv2.circle(sheet, points[0].tolist(), int(spread / 2), ink, int(rng.choice([-1, 1, 2])), cv2.LINE_AA)
