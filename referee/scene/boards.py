"""Where a game's board may lie in a picture: by its lines, by its cards, or by the pieces on it."""

import cmath
import itertools
import math
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from referee.scene.printed_boards import printed_boards
from referee.scene.registration import MAY_MATCH, Registration, agree, polished, registrations
from referee.scene.transform import Array, Transform, apart, distances, points
from rules.appearance import span
from rules.layout import Layout, Matters, Site
from rules.pieces import showing
from rules.table import Card, Point, Stack, Table

Placing = tuple[float, Transform]
"""How much less likely it is than the best, and what carries the layout's millimetres to the reading's."""

DISAGREEING = 5.0
"""A board's marks are not where the things on it were taken to have gone."""

_SCALES = (0.55, 1.9)
"""How much smaller or larger than our drawing a real board may be."""
_SAME_SIZE = 0.15
_PER_PIECE = 2.0
_MOST_COST = 5.0
_SURE_OF_A_CARD = 0.8


class Board:
    """The spaces of a layout, in one picture."""

    def __init__(self, layout: Layout, table: Table) -> None:
        self._layout, self._table = layout, table
        self._spaces = [place for place in layout if place.site is Site.FIXED]
        self.centres = points(place.centre for place in self._spaces)
        self.pitch = min(map(span, self._spaces), default=math.inf)

    @cached_property
    def by_marks(self) -> list[Placing]:
        """By the cards or the lines that make it, whatever stands on it."""
        if not self._spaces:
            return []
        return self._by_named_cards() or self._every_turn(self._by_lines() or self._by_rows(self._table.cards, 9))

    def by_known_pieces(self, layout: Layout) -> list[Placing]:
        """If the pieces stand as this layout has them."""
        drawn = [(place, stack) for place in layout if place.site is Site.FIXED for stack in place.tidy().stacks]
        surprises = [
            [seen.surprise(showing(stack.pieces), None, Matters.COLOUR not in p.matters) for seen in self._table.stacks]
            for p, stack in drawn
        ]
        alike = np.exp(-np.array(surprises) / 8).reshape(len(drawn), len(self._table.stacks))
        old, new = points(stack.at for _, stack in drawn), points(stack.at for stack in self._table.stacks)
        found = registrations(old, new, alike, 12, _SCALES)
        enough = max(3, 0.6 * len(old))
        return self._every_turn(_ranked((each.support, each.transform) for each in found if len(each.pairs) >= enough))

    def by_any_pieces(self) -> list[Placing]:
        return self._every_turn(self._by_rows(self._table.stacks, 8))

    def nearest(self, board: Transform, known: bool) -> tuple[float, Transform | None]:
        """Where the marks put a board that was thought to lie so, and how far they speak against that."""
        if len((cards := self._cards)[0]) and (by_cards := self._near_cards(board, *cards)):
            return 0.0, by_cards
        if not known and len(self.by_marks) == 1:  # Its bearing was only a guess.
            return self.by_marks[0]
        facing = [(cost, found) for cost, found in self.by_marks if apart(found.turn, board.turn) < 40]
        if not (known and facing):
            return facing[0] if facing else (DISAGREEING * bool(self.by_marks), None)
        gaps = [np.abs(board.back(found(self.centres)) - self.centres).mean() / self.pitch for _, found in facing]
        cost, found = facing[int(np.argmin(gaps))]
        return (cost / 2, found) if min(gaps) < 0.6 and same_size(found, board) else (DISAGREEING, facing[0][1])

    def _by_lines(self) -> list[Placing]:
        outlines = (marking.outline for marking in self._table.markings)
        printed = [ends for outline in outlines for ends in itertools.pairwise([*outline, outline[0]])]
        return printed_boards(self._layout, self._table.lines or printed)

    @cached_property
    def _cards(self) -> tuple[list[Card], list[Card], Array]:
        """Those that the layout shows, those that were seen, and which may be which."""
        drawn = [card for place in self._spaces if place.cards for card in place.tidy().cards if card.rank]
        seen = list(self._table.cards)
        alike = [[_likeness(one, other) for other in seen] for one in drawn]
        return drawn, seen, np.array(alike, float).reshape(len(drawn), len(seen))

    def _by_named_cards(self) -> list[Placing]:
        drawn, seen, alike = self._cards
        old, new = points(card.at for card in drawn), points(card.at for card in seen)
        found = (each for each in registrations(old, new, alike, 20, (0.6, 1.7)) if _most_match(each, alike))
        return _ranked((each.support, _by_those_read(each, old, new, alike)) for each in found)

    def _near_cards(self, board: Transform, drawn: list[Card], seen: list[Card], alike: Array) -> Transform | None:
        """One card is enough, since the board's bearing is roughly known."""
        old, new = points(card.at for card in drawn), points(card.at for card in seen)
        if len(drawn) == 1 and (alike > MAY_MATCH).any():
            card = seen[int(alike.argmax())]
            turn = board.turn + (card.heading - drawn[0].heading - board.turn + 45) % 90 - 45
            spin = cmath.rect(1, math.radians(turn))
            return Transform.similar(spin, complex(*card.at) - spin * old[0])
        found = polished(board, old, new, alike, 25)
        return _by_those_read(found, old, new, alike) if _most_match(found, alike) else None

    def _by_rows(self, things: Sequence[Stack | Card], fewest: int) -> list[Placing]:
        """By the rows that things make when they stand on any of the spaces."""
        seen = points(thing.at for thing in things)
        if min(len(seen), len(self.centres)) < fewest:
            return []
        every, scales = np.ones((len(seen), len(self.centres))), (1 / _SCALES[1], 1 / 0.85)
        scored = []
        for each in registrations(seen, self.centres, every, 0.3 * self.pitch, scales, longest=3.5 * self.pitch):
            # Anything that stands between the spaces counts against it, and the camera is usually aimed at it.
            between = (distances(each.transform(seen), self.centres).min(1) < 0.8 * self.pitch).sum() - len(each.pairs)
            board = each.transform.back
            oddness = abs(board(self.centres.mean())) / 400 + 1.5 * abs(math.log(abs(board.spin)))
            if len(each.pairs) - between >= fewest:
                scored.append((each.support - between - oddness, board))
        return _ranked(scored)

    def _every_turn(self, placings: Iterable[Placing]) -> list[Placing]:
        found: list[Placing] = []
        for cost, board in placings:
            turned = [turn.then(board) for turn in _symmetries(tuple(place.centre for place in self._spaces))]
            if not any(agree(board, other, self.centres, self.pitch / 3) for _, other in found):
                found += [(cost, each) for each in turned]
        return found


def same_size(one: Transform, other: Transform) -> bool:
    return abs(math.log(abs(one.spin / other.spin))) < _SAME_SIZE


def _likeness(drawn: Card, seen: Card) -> float:
    if not seen.rank or seen.confidence < _SURE_OF_A_CARD:
        return 0.5
    return 1.0 if drawn.rank == seen.rank and drawn.suit in ("", seen.suit) else 0.2


def _most_match(found: Registration, alike: Array) -> bool:
    """A grid of cards also fits one row along, so a card that reads as another does not count."""
    return bool(sum(alike[drawn, seen] > MAY_MATCH for seen, drawn in found.pairs.items()) >= max(2, len(alike) / 2))


def _by_those_read(found: Registration, old: Array, new: Array, alike: Array) -> Transform:
    """A card that cannot be read is often cut off, and would skew the far side of the board."""
    read = [(drawn, seen) for seen, drawn in found.pairs.items() if alike[drawn, seen] == 1]
    if len(read) < 4:
        return found.transform
    drawn, seen = np.array(read).T
    return Transform.fitted(old[drawn], new[seen], firmness=2)


def _ranked(scored: Iterable[tuple[float, Transform]]) -> list[Placing]:
    best_first = sorted(scored, key=lambda each: -each[0])
    costs = ((_PER_PIECE * (best_first[0][0] - score), board) for score, board in best_first)
    return [(cost, board) for cost, board in costs if cost < _MOST_COST]


@lru_cache(64)
def _symmetries(spaces: tuple[Point, ...]) -> list[Transform]:
    """The turns about its middle that leave a board's spaces where they were."""
    centres = points(spaces)
    middle = complex(centres.mean())
    spins = (cmath.rect(1, math.radians(degrees)) for degrees in range(0, 360, 3))
    turns = (Transform.similar(spin, middle - spin * middle) for spin in spins)
    return [turn for turn in turns if distances(turn(centres), centres).min(1).max() < 1]
