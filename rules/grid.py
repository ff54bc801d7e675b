"""Boards of squares, named as in chess: `a1` is nearest seat 1, on their left."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from rules.layout import BOARD, USUAL, Frame, Matters, Place, rectangle
from rules.table import Point, Stack

Step = tuple[int, int]

ORTHOGONAL: tuple[Step, ...] = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL: tuple[Step, ...] = ((1, 1), (1, -1), (-1, -1), (-1, 1))
EVERY_WAY = ORTHOGONAL + DIAGONAL

_SHADES = ("#97876a", "#bfb091")
"""Middle tones, so that white, clear and black pieces all stand out."""


@dataclass(frozen=True)
class Grid:
    files: int
    ranks: int
    pitch: float = 32.0

    @cached_property
    def squares(self) -> dict[str, Step]:
        """Each square's file and rank, counted from 0, in the order a1, b1, and so on."""
        return {f"{ascii_lowercase[x]}{y + 1}": (x, y) for y in range(self.ranks) for x in range(self.files)}

    @cached_property
    def names(self) -> dict[Step, str]:
        return {xy: name for name, xy in self.squares.items()}

    def step(self, square: str, by: Step) -> str | None:
        x, y = self.squares[square]
        return self.names.get((x + by[0], y + by[1]))

    def neighbours(self, square: str, steps: Iterable[Step] = ORTHOGONAL) -> list[str]:
        return [other for by in steps if (other := self.step(square, by))]

    def ray(self, square: str, by: Step) -> Iterator[str]:
        """The squares beyond this one, out to the edge."""
        while other := self.step(square, by):
            yield other
            square = other

    def centre(self, square: str) -> Point:
        x, y = self.squares[square]
        return ((x - (self.files - 1) / 2) * self.pitch, (y - (self.ranks - 1) / 2) * self.pitch)

    def places(
        self,
        stacks: Mapping[str, Iterable[Stack]],
        matters: Matters = USUAL,
        fills: Mapping[str, str | None] | None = None,
        frame: Frame | None = None,
    ) -> tuple[Place, ...]:
        """A place for every square, chequered but for `fills`. In a frame of its own, `a1` is named `frame:a1`."""
        return tuple(
            Place(
                f"{frame.name}:{name}" if frame else name,
                centre,
                tuple(stacks.get(name, ())),
                matters=matters,
                width=self.pitch,
                outline=outline,
                fill=fills.get(name, shade) if fills else shade,
                frame=frame or BOARD,
            )
            for name, centre, outline, shade in self._drawing
        )

    @cached_property
    def _drawing(self) -> list[tuple[str, Point, tuple[Point, ...], str]]:
        return [
            (name, self.centre(name), rectangle(self.centre(name), self.pitch, self.pitch), _SHADES[(x + y) % 2])
            for name, (x, y) in self.squares.items()
        ]
