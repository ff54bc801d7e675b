"""Whether two states are the same game, when a camera at another side has given the seats and spaces other names."""

import cmath
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from referee.core.steps import Continuation
from rules.actions import CHANCE, Source
from rules.appearance import look_alike
from rules.layout import Matters, Place, Site
from rules.state import State
from rules.table import Stack


class Naming(NamedTuple):
    turn: int
    """Degrees."""
    seats: tuple[int, ...]
    """What each true seat is called, after 0 for nobody."""

    @property
    def is_plain(self) -> bool:
        return not self.turn and list(self.seats) == sorted(self.seats)

    def same(self, true: State, official: State) -> bool:
        """In every piece, covered or not, in whose turn it is, and in the score."""
        return _whole(true, self) == _whole(official, Naming(0, tuple(sorted(self.seats))))


def namings(opening: State) -> list[Naming]:
    turns = sorted({*range(0, 360, 90), *range(0, 360, 36)})
    return [Naming(turn, (0, *seats)) for turn in turns for seats in itertools.permutations(opening.setup.seats)]


def reachable(play: Continuation) -> Iterator[State]:
    """The official position, and those that follow by ending a turn in which there has been play, or can be none."""
    yield play.end
    played = any(not step.assumed and step.action.seat != CHANCE for step in play.last_turns(0).steps)
    actions = play.end.actions() if CHANCE not in play.end.actors() else []
    unseen = len(actions) == 1 or all(action.source is not Source.CAMERA for action in actions)
    for action in (action for action in actions if action.implied and (played or unseen)):
        if look_alike(play.end, after := play.end.play(action)):
            yield after


@lru_cache(512)
def _whole(state: State, naming: Naming) -> Hashable:
    spin, outcome = cmath.rect(1, math.radians(naming.turn)), state.outcome()

    def where(place: Place) -> Hashable:
        if place.site is Site.FIXED:
            spot = complex(*place.centre) * spin
            return round(spot.real / 4 + 0.13), round(spot.imag / 4 + 0.13), naming.seats[place.owner or 0]
        return place.site, naming.seats[place.owner or 0] if Matters.ORDER not in place.matters or place.stays else 0

    layout = state.layout()
    places = Counter(
        (where(place), _contents(place, naming.turn), tuple(map(str, place.cards)) if place.site is Site.FIXED else ())
        for place in layout
        if (place.stacks and (place.site is not Site.AWAY or place.owner)) or place.site is Site.FIXED
    )
    scores = frozenset((naming.seats[seat], points) for seat, points in (state.scores() or {}).items())
    end = frozenset(naming.seats[seat] for seat in outcome.winners) if outcome else naming.seats[state.turn]
    return frozenset(places.items()), scores, end


def _contents(place: Place, turn: int) -> Hashable:
    def look(stack: Stack) -> Hashable:
        pieces = tuple(piece if Matters.COLOUR in place.matters else piece.size for piece in stack.pieces)
        pointed = stack.flat and Matters.HEADING in place.matters
        return pieces, stack.flat, round(stack.heading + place.frame.turn + turn) % 360 if pointed else None

    if Matters.SEQUENCE in place.matters:
        return tuple(map(look, place.stacks))[:: -1 if turn == 180 else 1]
    whole = Matters.ORDER in place.matters and place.site is not Site.ASIDE
    stacks = place.stacks if whole else [Stack((p,), s.at, s.flat, s.heading) for s in place.stacks for p in s.pieces]
    return frozenset(Counter(map(look, stacks)).items())
