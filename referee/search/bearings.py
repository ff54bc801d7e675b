"""Where round the table the camera may be, going by what lies on it. Bearings are those of `Table.bearing`."""

import cmath
import math
from collections.abc import Iterable, Sequence

import numpy as np

from referee.search.alignment import lattice_fits, points, register
from referee.search.dealing import board_by_cards
from referee.search.survey import BOARD_SCALES, only_misread, survey
from rules.appearance import span
from rules.layout import Layout, Matters, Place, Site, facing
from rules.state import State
from rules.table import Stack, Table

SAME = 25.0
"""Bearings this close are one to the tracker."""

_STARTS = range(0, 360, 45)
_REACH_MM = 14.0
_LEAST_MATCHED = 0.6
_NEARLY_AS_GOOD = 0.9


def apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def possible_bearings(expected: State, tables: Sequence[Table]) -> list[float]:
    """For readings of which the first may show `expected`. Empty if they give no sign, as a bare board does."""
    if gathered := list(filter(None, (expected.gather(expected.setup, table) for table in tables))):
        return next(filter(None, (_by_pointing(layout, expected.setup.players) for layout in gathered)), [])
    layout, table = expected.layout(), tables[0]
    return _distinct(_by_cards(layout, table) or _by_pieces(layout, table) or _by_spaces(expected, table))


def likeliest_side(expected: State, table: Table) -> float:
    """With no surer sign: that from which a shared bank lies as it is drawn, or else seat 1's."""
    banks = [place for place in expected.layout() if place.site is Site.ASIDE]
    bearings = [] if expected.gather(expected.setup, table) else _registered(banks, table)
    return min(bearings, key=lambda bearing: apart(bearing, 0), default=0.0)


def rotation_between(before: Table, after: Table) -> float:
    """How far to turn `after` to match `before`, if plainly the same things are seen from another side. Or else 0."""
    if min(len(before.stacks), len(after.stacks)) < 5:
        return 0.0
    found = register(
        _spots(before.stacks), _spots(after.stacks), _alike(before.stacks, after), _REACH_MM, (0.65, 1.5), 180
    )
    plain = len(found.pairs) >= max(5, _LEAST_MATCHED * len(before.stacks)) and apart(found.transform.turn, 0) > SAME
    return -found.transform.turn if plain else 0.0


def _by_pointing(gathered: Layout, players: int) -> list[float]:
    """In a game with no board, flat pieces whose heading matters point away from a seat."""
    headings = [s.heading for place in gathered if Matters.HEADING in place.matters for s in place.stacks if s.flat]
    agreed = sum(cmath.rect(1, players * math.radians(heading)) for heading in headings)
    if abs(agreed) <= len(headings) / 3:
        return []
    heading = math.degrees(cmath.phase(agreed)) / players
    return [(facing(seat, players) - heading) % 360 for seat in range(1, players + 1)]


def _by_cards(layout: Layout, table: Table) -> list[float]:
    known = sum(bool(card.suit) for place in layout if place.site is Site.FIXED for card in place.cards)
    board = board_by_cards(layout, table) if known >= 4 else None
    return [-board.turn % 360] if board else []


def _by_pieces(layout: Layout, table: Table) -> list[float]:
    """By those on the board, or failing them by each player's own. A shared bank may lie any way round."""
    on_board = [place for place in layout if place.site is Site.FIXED and place.stacks]
    owned = [place for place in layout if place.stays or (place.site is Site.ASIDE and place.owner)]
    return _registered(on_board if sum(len(place.stacks) for place in on_board) >= 4 else [*on_board, *owned], table)


def _registered(places: Sequence[Place], table: Table) -> list[float]:
    drawn = [stack for place in places for stack in place.tidy().stacks]
    if len(drawn) < 3 or not table.stacks:
        return []
    # What a player keeps in front of them may have been dealt, and a board may ignore colour.
    any_colour = all(place.stays or Matters.COLOUR not in place.matters for place in places if place.stacks)
    alike, fits = _alike(drawn, table, any_colour), []
    for start in _STARTS:
        seen = _spots(table.turned(start).stacks)
        board, pairs = register(_spots(drawn), seen, alike, _REACH_MM, BOARD_SCALES, 30, inertia=0.3)
        if len(pairs) >= max(3, _LEAST_MATCHED * len(drawn)):
            fits.append((sum(alike[old, new] for new, old in pairs.items()), (start - board.turn) % 360))
    best = max((score for score, _ in fits), default=0.0)
    good = max(_NEARLY_AS_GOOD * best, _LEAST_MATCHED * len(drawn))
    return [bearing for score, bearing in sorted(fits, reverse=True) if score >= good]


def _by_spaces(expected: State, table: Table) -> list[float]:
    """By the rows that cards, or pieces in any position, make on a board."""
    layout = expected.layout()
    spaces = [place for place in layout if place.site is Site.FIXED]
    things = table.cards if len(table.cards) >= len(spaces) / 2 else table.stacks
    occupied = sum(bool(place.stacks) for place in spaces)
    # Fewer may be a board that is still being set out.
    if len(spaces) < 4 or len(things) < max(4, _LEAST_MATCHED * occupied):
        return []
    bare = occupied < 4
    if bare and things is table.stacks:
        sides = {0.0, likeliest_side(expected, table)}
        if any(only_misread(survey(expected, table.turned(side)).fit(layout)) for side in sides):
            return []  # Supplies stand in rows too.
    centres, pitch, seen = points(p.centre for p in spaces), min(map(span, spaces)), points(t.at for t in things)
    fits = [
        (score, (start - board.turn) % 360)
        for start in _STARTS
        for score, board in lattice_fits(centres, pitch, seen * cmath.rect(1, math.radians(start)))[:1]
    ]
    best = max((score for score, _ in fits), default=0.0)
    return [bearing for score, bearing in sorted(fits, reverse=True) if score > max(2, _NEARLY_AS_GOOD * best - 0.5)]


def _alike(drawn: Sequence[Stack], table: Table, any_colour: bool = False) -> np.ndarray:
    tops = [[seen.chances.layers[-1].surprise(s.pieces[-1], any_colour) for seen in table.stacks] for s in drawn]
    return np.exp(-np.array(tops) / 3)


def _spots(stacks: Iterable[Stack]) -> np.ndarray:
    return points(stack.at for stack in stacks)


def _distinct(bearings: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for bearing in bearings:
        if all(apart(bearing, other) > SAME for other in kept):
            kept.append(bearing)
    return kept
