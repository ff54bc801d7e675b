"""Hints for Volcano: the best eruption that the caps can be walked to, less what it leaves for the next player."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from random import Random
from typing import NamedTuple

from referee.hints.advice import Advice, Budget, OutOfTime, Strength
from rules.actions import Action
from rules.games.volcano import mountain
from rules.games.volcano.state import MoveCap, PowerPlay, Volcano
from rules.mechanics.banks import minus, plus, with_seat
from rules.pieces import Piece

_WIN = 100.0
_REPLIES_WEIGHED = 12
_REPLY_DEPTH = 150
"""How many of the next player's nearest eruptions are looked at."""


class Eruption(NamedTuple):
    steps: tuple[tuple[str, str], ...]
    capped: frozenset[str]
    """Where the caps stand just before the last step."""


class Harvest(NamedTuple):
    worth: float
    eruption: Eruption
    captured: tuple[Piece, ...]
    power_play: PowerPlay | None = None

    def actions(self, seat: int) -> list[Action]:
        """A Power Play comes as late as it can, so that the walk before it erupts nothing."""
        steps = self.eruption.steps
        actions: list[Action] = [MoveCap(seat, *step) for step in steps]
        if self.power_play:
            on_source = self.power_play.square == steps[-1][0]
            actions.insert(_arrival(self.eruption) if on_source else len(steps) - 1, self.power_play)
        return actions


def eruptions(state: Volcano) -> Iterator[Eruption]:
    """Every way to walk the caps to an eruption, the shortest first."""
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


def _arrival(eruption: Eruption) -> int:
    """The step that last brought a cap to the stack that erupts, or -1 if one stood there all along."""
    source = eruption.steps[-1][0]
    return max((index for index, (_, end) in enumerate(eruption.steps) if end == source), default=-1)


class _Harvests:
    """What eruptions are worth to the player to move."""

    def __init__(self, state: Volcano, power_plays: bool) -> None:
        self._state = state
        self._spendable = state.spendable(state.turn) if power_plays else ()
        self._by_flow: dict[object, Harvest] = {}
        self._by_pieces: dict[object, float] = {}

    def best(self, eruption: Eruption) -> Harvest:
        """With the Power Play that adds most, if any adds anything: on the stack that erupts, or in the lava's way."""
        start, end = eruption.steps[-1]
        landings = takewhile(lambda square: square not in eruption.capped, mountain.BEYOND[start][end])
        squares = (*landings, *[start] * (_arrival(eruption) >= 0))
        if (flow := (start, end, squares)) not in self._by_flow:
            plays = [PowerPlay(self._state.turn, piece, square) for square in squares for piece in self._spendable]
            self._by_flow[flow] = max(
                (self._with(eruption, play) for play in [None, *plays]), key=lambda each: each.worth
            )
        return self._by_flow[flow]._replace(eruption=eruption)

    def _with(self, eruption: Eruption, play: PowerPlay | None) -> Harvest:
        state, seat = self._state, self._state.turn
        stacks = mountain.topped(state.stacks, play.square, play.piece) if play else state.stacks
        captured = mountain.erupt(stacks, eruption.capped, *eruption.steps[-1]).captured
        if (pieces := (captured, play and play.piece)) not in self._by_pieces:
            held = minus(state.captures[seat - 1], *[play.piece] if play else [])
            after = state.but(captures=with_seat(state.captures, seat, plus(held, *captured)))
            self._by_pieces[pieces] = _WIN if after.outcome() else after.evaluate(seat) - state.evaluate(seat)
        return Harvest(self._by_pieces[pieces], eruption, captured, play)


def advise(view: Volcano, seat: int, budget: Budget, rng: Random) -> Advice | None:
    harvests, looking, complete = _Harvests(view, budget.strength is Strength.STRONG), budget.share(0.5), True
    found: list[Harvest] = []
    for eruption in eruptions(view):
        found.append(harvests.best(eruption))
        if found[-1].worth == _WIN or len(found) >= budget.limit(4, 30, 10**9) or looking.left() <= 0:
            complete = False
            break
    if not found:
        return None
    found.sort(key=lambda harvest: -harvest.worth)
    best, best_net = found[0], -2 * _WIN
    with suppress(OutOfTime):
        for harvest in found[: budget.limit(0, 0, _REPLIES_WEIGHED)] if best.worth < _WIN else ():
            budget.check()
            if (net := harvest.worth - _best_reply(view, harvest) / 2) > best_net:
                best, best_net = harvest, net
    prize = " and ".join(f"the {piece}" for piece in best.captured) or "nothing"
    price = f" That is worth giving up the {best.power_play.piece}." if best.power_play else ""
    among = "all that the caps can reach" if complete else f"the nearest {len(found)}"
    why = "It wins" if best.worth == _WIN else f"It is the best eruption of {among}"
    return Advice(tuple(best.actions(seat)), f"{why}: it captures {prize}.{price}")


def _best_reply(state: Volcano, harvest: Harvest) -> float:
    for action in harvest.actions(state.turn):
        state = state.play(action)
    replies = map(_Harvests(state, power_plays=True).best, islice(eruptions(state), _REPLY_DEPTH))
    return max((reply.worth for reply in replies), default=0.0)
