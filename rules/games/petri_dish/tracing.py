"""Finding the actions of one turn of Petri Dish, from the dish that they left."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from rules.actions import Action
from rules.games.petri_dish.actions import Grow, Spawn
from rules.mechanics.routes import cheapest_route
from rules.mechanics.supplies import seat_of
from rules.pieces import Piece

if TYPE_CHECKING:
    from rules.games.petri_dish.state import PetriDish

_LONGEST = 4


@lru_cache(maxsize=32)
def route(start: "PetriDish", seen: frozenset[tuple[str, Piece]], to_the_end: bool = False) -> Sequence[Action]:
    """The fewest that leave the dish like this, and `to_the_end` use up the dice. Before the roll, any is allowed."""
    goal, mover = dict(seen), start.turn

    def needed(dish: dict[str, Piece]) -> float:
        """At least. A rival's piece takes an action of its own, and can only shrink or go."""
        count = 0.0
        for space in _differing(dish, goal):
            now, then = dish.get(space), goal.get(space)
            if then and seat_of(then) != mover and not (now and now.colour is then.colour and now.size > then.size):
                return math.inf
            count += 1 if now and seat_of(now) != mover else 0.5
        return math.ceil(count)

    def left(state: "PetriDish") -> int:
        """At most. Knocking a rival out earns another."""
        knocked_out = len(set(state.playing()) - {mover, *map(seat_of, goal.values())})
        goes_on = state.turn == mover and not state.result()
        return max(map(len, state.left), default=_LONGEST) + knocked_out if goes_on else 0

    def steps(state: "PetriDish") -> Iterator[tuple[Action, "PetriDish", int]]:
        wanted, most = _differing(state.dish, goal), left(state)
        for action, changes in state.doable() if most else ():
            # A piece may be grown only to be divided, or spawned only to be moved, and leave its space as it was.
            detour = to_the_end or (state.dice and isinstance(action, Grow | Spawn))
            if not detour and wanted.isdisjoint(changes):
                continue
            if needed({space: piece for space, piece in (state.dish | changes).items() if piece}) >= most:
                continue
            if not state.dice:
                yield action, state.changed(changes), 1
            elif state.after_paying(action.face):
                yield action, state.acting(action.face, changes), 1

    def shortfall(state: "PetriDish") -> float:
        return max(needed(state.dish), to_the_end * left(state))

    effort = 300 if to_the_end else 40 if start.dice else 100
    return cheapest_route(start, steps, shortfall, _LONGEST, effort) or ()


def _differing(dish: dict[str, Piece], goal: dict[str, Piece]) -> set[str]:
    return {space for space, _ in dish.items() ^ goal.items()}
