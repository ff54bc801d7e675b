"""Hints for Volcano: the best eruption that the caps can be walked to, less what it leaves for the next player."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from referee.hints.advice import Advice, Budget, OutOfTime
from rules.games.volcano import mountain
from rules.games.volcano.state import MoveCap, Volcano

_WIN = 100.0
_REPLIES_WEIGHED = 12
_REPLY_DEPTH = 150
"""How many of the next player's nearest eruptions are looked at."""


class Eruption(NamedTuple):
    steps: tuple[tuple[str, str], ...]
    capped: frozenset[str]
    """Where the caps stand just before the last step."""


def eruptions(state: Volcano) -> Iterator[Eruption]:
    """Every way to reach an eruption without a Power Play, the shortest first."""
    start = frozenset(square for square, _ in state.caps)
    seen, walks = {start}, deque([Eruption((), start)])
    while walks:
        steps, capped = walks.popleft()
        for step in mountain.cap_steps(capped):
            if mountain.erupts(state.stacks, capped, *step):
                yield Eruption((*steps, step), capped)
            elif (moved := capped ^ set(step)) not in seen:
                seen.add(moved)
                walks.append(Eruption((*steps, step), moved))


def _after(state: Volcano, eruption: Eruption) -> Volcano:
    for step in eruption.steps:
        state = state.play(MoveCap(state.turn, *step))
    return state


class _Harvests:
    """What eruptions are worth to the player to move. Those that capture the same pieces are worth the same."""

    def __init__(self, state: Volcano) -> None:
        self.state = state
        self.known: dict[object, float] = {}

    def worth(self, eruption: Eruption) -> float:
        state = self.state
        captured = tuple(mountain.erupt(state.stacks, eruption.capped, *eruption.steps[-1]).captured)
        if captured not in self.known:
            after = _after(state, eruption)
            self.known[captured] = _WIN if after.outcome() else after.evaluate(state.turn) - state.evaluate(state.turn)
        return self.known[captured]


def advise(view: Volcano, seat: int, budget: Budget, rng: Random) -> Advice | None:
    harvests, looking, complete = _Harvests(view), budget.share(0.6), True
    found: list[tuple[float, Eruption]] = []
    for eruption in eruptions(view):
        found.append((harvests.worth(eruption), eruption))
        if found[-1][0] == _WIN or len(found) >= budget.limit(8, 200, 10**9) or looking.left() <= 0:
            complete = False
            break
    if not found:
        return None
    found.sort(key=lambda pair: -pair[0])
    best, best_net = found[0][1], -2 * _WIN
    with suppress(OutOfTime):
        for worth, eruption in found[: budget.limit(0, 0, _REPLIES_WEIGHED)] if found[0][0] < _WIN else ():
            budget.check()
            after = _after(view, eruption)
            reply = max(map(_Harvests(after).worth, islice(eruptions(after), _REPLY_DEPTH)), default=0.0)
            if (net := worth - reply / 2) > best_net:
                best, best_net = eruption, net
    captured = mountain.erupt(view.stacks, best.capped, *best.steps[-1]).captured
    prize = " and ".join(f"the {piece}" for piece in captured) or "nothing"
    among = "all that the caps can reach" if complete else f"the nearest {len(found)}"
    why = "It wins" if harvests.worth(best) == _WIN else f"It is the best eruption of {among}"
    return Advice(tuple(MoveCap(seat, *step) for step in best.steps), f"{why}: it captures {prize}.")
