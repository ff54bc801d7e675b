"""Finding the steps that players took between two looks at the table."""

import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from rules.actions import Action, IllegalAction
from rules.state import State

S = TypeVar("S", bound=State)


class Traced(list[Action]):
    """What `interpret` found, with how many positions it tried, so that the tracker can bound its work."""

    def __init__(self, actions: Iterable[Action], tried: int) -> None:
        super().__init__(actions)
        self.tried = tried


def carried_out(state: S, attempts: Iterable[Action]) -> Iterator[tuple[Action, S]]:
    """Each attempt that its own rule allows, with its result."""
    for action in attempts:
        try:
            yield action, action.apply(state)
        except IllegalAction:
            continue


def cheapest_route(
    start: S,
    steps: Callable[[S], Iterable[tuple[Action, S, float]]],
    shortfall: Callable[[S], float],
    most: float,
    effort: int = 300,
) -> list[Action] | None:
    """The cheapest actions that bring `shortfall` to 0, if they cost at most `most`, by A* search.

    `steps` gives each action with its result and cost. `shortfall` must not overstate the cost still to pay.
    """
    order = itertools.count()
    short = shortfall(start)
    queue: list[tuple[float, float, int, S, list[Action]]] = [(short, short, next(order), start, [])]
    done: set[S] = set()
    while queue and len(done) < effort:
        total, short, _, state, route = heapq.heappop(queue)
        if not short:
            return route
        if state in done:
            continue
        done.add(state)
        for action, after, cost in steps(state):
            left = shortfall(after)
            if (bound := total - short + cost + left) <= most:
                heapq.heappush(queue, (bound, left, next(order), after, [*route, action]))
    return None
