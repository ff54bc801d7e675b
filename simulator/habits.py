"""Setting layouts out by the players' own habits. Only the shape of a board is taken from where things are drawn."""

import cmath
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from rules.actions import Action
from rules.appearance import span
from rules.layout import Layout, Matters, Place, Site, facing, rectangle
from rules.pieces import Colour, Piece, Size
from rules.table import Marking, Point, Stack, Table
from simulator.arranging import Arranger, touch
from simulator.boards import BoardStyle
from simulator.heaps import HEAPS, added, without

_TIDYING, _TOWING = 0.04, 0.02
"""The chance, at each change of the table, that a bank is laid out anew, and that a loose group is slid elsewhere."""
_BETWEEN_GROUPS_MM = 52.0
_BETWEEN_TOWERS_MM = 42.0
_OFF_THE_BOARD_MM = 22.0


class UntidyArranger(Arranger):
    def __init__(self, rng: Random, opening: Layout) -> None:
        super().__init__(rng)
        self.board = BoardStyle.random(opening, rng)
        self._players = max(2, *(place.owner or 0 for place in opening))
        self._held: dict[str, list[Stack]] = {}
        self._homes: dict[str, complex] = {}
        self._heaps: dict[str, str] = {}
        self._spaces: list[tuple[complex, float]] = []
        self._spacing = rng.uniform(1, 9)

    def arrange(self, layout: Layout, actions: Iterable[Action] = ()) -> Table:
        places = self._colours.painted([place for place in layout if place.site is not Site.AWAY], actions)
        scale, was = self.board.scale, self._held
        spaces = [place for place in places if place.site is Site.FIXED]
        self._spaces = [(scale * complex(*place.centre), scale * span(place)) for place in spaces]
        self._homes = {p.name: self._homes[p.name] for p in places if p.name in self._homes}
        self._held = {place.name: was.get(place.name, []) for place in places}
        for place, (centre, _) in zip(spaces, self._spaces, strict=True):
            if self._homes.get(place.name, centre) != centre:
                self._held[place.name] = []  # Its tile has been moved.
            self._homes[place.name] = centre
        for place in places:
            in_the_way = place.site is Site.ASIDE and any(self._on_the_board(s.at) for s in self._held[place.name])
            if in_the_way or (was and self._is_moved(place)):
                self._held[place.name] = []
                self._homes.pop(place.name, None)
        # What is in play is put down first, and the rest finds room around it.
        for place in sorted(places, key=lambda place: list(Site).index(place.site)):
            self._update(place)
        cards = (
            replace(card, at=_point(self._home(place) + complex(*card.at) - complex(*place.centre)))
            for place in places
            for card in (place.tidy().cards if place.cards else ())
        )
        return Table(tuple(itertools.chain(*self._held.values())), tuple(cards), (), self.board.markings(layout))

    def dice_spot(self, layout: Layout) -> Point:
        self._homes = dict(self._homes)
        return _point(self._home(next((p for p in layout if p.name == "dice"), Place("dice", (0, 0), site=Site.ASIDE))))

    def _is_moved(self, place: Place) -> bool:
        towable = place.site is Site.LOOSE and not place.stays and len(place.stacks) > 1
        return self._rng.random() < (_TIDYING if place.site is Site.ASIDE else _TOWING * towable) and bool(place.stacks)

    def _update(self, place: Place) -> None:
        held = self._held[place.name]
        if place.site is Site.LOOSE and place.stays:
            self._home(place)
            if place.cards and held and not place.stacks:  # A card has been laid on what stood there.
                self._homes[place.name] = sum(complex(*stack.at) for stack in held) / len(held)
        if Matters.SEQUENCE in place.matters:
            self._held[place.name] = self._in_a_row(place)
        elif place.site is not Site.ASIDE and place.matters & (Matters.ORDER | Matters.POSE):
            self._update_stacks(place)
        else:
            have, wanted = Counter(piece for stack in held for piece in stack.pieces), Counter(place.pieces)
            self._held[place.name] = held = without(held, have - wanted)
            if not held:
                self._heaps[place.name] = self._rng.choice(HEAPS[place.site])
            for piece in sorted((wanted - have).elements(), key=lambda piece: -piece.size):
                if not added(held, piece, heap := self._heaps[place.name]):
                    stack = self._put_in(place, Stack((piece,), (0, 0), heap == "lying", self._rng.uniform(0, 360)))
                    if not (self._overflows(place, stack) and added(held, piece, "any")):
                        held.append(stack)

    def _overflows(self, place: Place, stack: Stack) -> bool:
        off = abs(complex(*stack.at) - self._home(place))
        return place.site is Site.FIXED and off > 0.45 * self.board.scale * span(place)

    def _update_stacks(self, place: Place) -> None:
        """A stack stays where it is for as long as its lowest piece does."""
        old, new = list(self._held[place.name]), []
        held = self._held[place.name] = []
        for stack in sorted(place.tidy().stacks, key=lambda stack: stack.flat):
            same = [s for s in old if (s.pieces[0], s.flat) == (stack.pieces[0], stack.flat)]
            if was := next((s for s in same if abs((s.heading - stack.heading + 180) % 360 - 180) < 45), None):
                old.remove(was)
                held.append(replace(was, pieces=stack.pieces))
            else:
                new.append(replace(stack, heading=(stack.heading + self._rng.uniform(-12, 12)) % 360))
        for stack in new:
            held.append(self._put_in(place, stack))

    def _in_a_row(self, place: Place) -> list[Stack]:
        held, home, stretch = self._held[place.name], self._home(place), 1 + self._spacing / 20
        row = [replace(s, at=_point(home + stretch * complex(*s.at))) for s in place.stacks]

        def stays(was: Stack, now: Stack) -> bool:
            same = (was.pieces, was.flat) == (now.pieces, now.flat) and math.dist(was.at, now.at) < 7
            return same and abs((was.heading - now.heading + 180) % 360 - 180) < 45

        return [next((was for was in held if stays(was, now)), None) or self._put(now, []) for now in row]

    def _put_in(self, place: Place, stack: Stack) -> Stack:
        """As near the middle of its place as there is room. Off a space or a card, it keeps clear of other groups."""
        home, mine = self._home(place), self._held[place.name]
        others = [other for name, held in self._held.items() if name != place.name for other in held]
        bounded, room = place.site is Site.FIXED or bool(place.cards), self.board.scale * span(place)
        back = cmath.rect(stack.pieces[0].size.height_mm / 4 * stack.flat, math.radians(stack.heading))
        for attempt in itertools.count():
            reach = min(0.14 * room, 9) + 0.15 * attempt if bounded else 3 + 0.7 * attempt
            off = self._within(reach)
            placed = replace(stack, at=_point(home - back + complex(off.real, off.imag * (1 if bounded else 0.7))))
            gap = 14 + self._spacing * (not bounded) + 10 * (not bounded and not stack.flat)
            if bounded:
                clear = not any(touch(placed, other) for other in others)
            else:
                apart = (_BETWEEN_TOWERS_MM if Matters.ORDER in place.matters else _BETWEEN_GROUPS_MM) - attempt / 15
                clear = not self._on_the_board(placed.at) and all(math.dist(placed.at, s.at) > apart for s in others)
            if clear and not any(touch(placed, other) or math.dist(placed.at, other.at) < gap for other in mine):
                return placed
        raise AssertionError

    def _home(self, place: Place) -> complex:
        if place.name not in self._homes:
            self._homes[place.name] = next(spot for spot, room in self._sites(place) if self._is_free(spot, room))
        return self._homes[place.name]

    def _sites(self, place: Place) -> Iterator[tuple[complex, float]]:
        """Spots that would be handy, each with the room that it needs. They lie further and further out."""
        rng, tower = self._rng, Matters.ORDER in place.matters and not place.stays
        seat = math.radians(facing(place.owner or 1, self._players) + 180)
        if place.cards and place.site is Site.ASIDE:
            yield self.board.scale * complex(*place.centre), -math.inf
        for attempt in itertools.count():
            if place.site is Site.ASIDE:
                way = seat + rng.uniform(-1.2, 1.2) if place.owner else rng.uniform(0, math.tau)
                room = 45 + 11 * math.sqrt(len(place.pieces))
                spot = cmath.rect(150 + 2 * attempt, way)
                # A table is wider than it is deep, and the middle is kept for play.
                yield complex(spot.real * 1.2, spot.imag * 0.9), room
            elif tower:
                spot = self._within(130 + attempt / 2)
                yield complex(spot.real * 1.3, spot.imag * 0.9), _BETWEEN_TOWERS_MM
            elif place.owner:
                yield cmath.rect(rng.uniform(115, 185) + attempt / 2, seat + rng.uniform(-0.35, 0.35)), 95
            else:
                yield self._within(25 + attempt / 2 if place.stays else 90 + attempt), 95

    def _is_free(self, spot: complex, room: float) -> bool:
        taken = [*self._homes.values(), *(complex(*stack.at) for held in self._held.values() for stack in held)]
        return all(abs(spot - other) > room for other in taken) and (room < 0 or not self._on_the_board(_point(spot)))

    def _on_the_board(self, at: Point) -> bool:
        gaps = (complex(*at) - centre for centre, _ in self._spaces)
        sizes = (size for _, size in self._spaces)
        return any(
            max(abs(gap.real), abs(gap.imag)) < size / 2 + _OFF_THE_BOARD_MM
            for gap, size in zip(gaps, sizes, strict=True)
        )

    def _within(self, reach: float) -> complex:
        return cmath.rect(reach * math.sqrt(self._rng.random()), self._rng.uniform(0, math.tau))


def litter(tables: Sequence[Table], rng: Random) -> Table:
    """What lies at the edge all game long: Trees from the rest of the box, and a sheet of paper."""
    spots = [stack.at for table in tables for stack in table.stacks] + [die.at for t in tables for die in t.dice]
    spots += [point for marking in tables[0].markings for point in marking.outline]
    spots += [corner for table in tables for card in table.cards for corner in rectangle(card.at, 90, 90)]
    (left, right), (near, far) = ((min(each), max(each)) for each in zip(*spots, strict=True))
    used = {piece.colour for table in tables for stack in table.stacks for piece in stack.pieces}
    spare = rng.sample(colours := [c for c in Colour if c not in used] or list(Colour), min(2, len(colours)))
    side, y = rng.choice((-1, 1)), rng.uniform(near, far)
    x = (left if side < 0 else right) + side * rng.uniform(55, 80)
    trees = (
        Stack(
            tuple(Piece(spare[number % len(spare)], size) for size in reversed(Size)),
            (x + side * 36 * (number % 2) + rng.uniform(-4, 4), y + 38 * (number // 2 - 1) + rng.uniform(-4, 4)),
        )
        for number in range(rng.choice((0, 0, 3, 4, 6)))
    )
    middle = (right if side < 0 else left) - side * rng.uniform(90, 130), rng.uniform(near, far)
    writing = (Marking(rectangle((middle[0], middle[1] + 9 * row), 90, 1.5), "#606060") for row in range(-6, 7))
    paper = (Marking(rectangle(middle, 110, 150), "#f4f2e6"), *writing) if rng.random() < 0.5 else ()
    return Table(tuple(trees), markings=paper)


def _point(spot: complex) -> Point:
    return spot.real, spot.imag
