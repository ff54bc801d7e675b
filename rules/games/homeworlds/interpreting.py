"""Which actions turn one table into another. Only actions that bear on the difference are tried."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rules.actions import Action, EndTurn, IllegalAction
from rules.games.homeworlds.actions import Attack, Build, Catastrophe, Discover, Homeworld, Move, Sacrifice, Trade
from rules.games.homeworlds.galaxy import COLOURS, COPIES, OVERPOPULATION, System, free_name, home_name, other
from rules.mechanics.routes import Traced
from rules.pieces import Colour, Piece

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

_MOST_TURNS = 3
"""Two that the camera missed, and the one under way."""
_EXPANSIONS_A_PIECE, _MOST_EXPANSIONS = 12, 160
"""About twice what real turns need. A misread table has no legal way, and must not be searched for long."""
_STAR = 0


class Holding(NamedTuple):
    system: str
    seat: int
    """_STAR for a star."""
    piece: Piece


Holdings = frozenset[tuple[Holding, int]]
"""Equal pieces are numbered, so that two tables are compared as sets, which is quick."""


def interpret(state: "Homeworlds", seen: Sequence[System]) -> list[Action]:
    """A legal way to these systems if one is found, and otherwise what the players seem to have tried."""
    goal: dict[str, System] = {}
    for system in seen:
        if any(system.fleets):
            name = system.name or free_name([*state.systems, *goal.values()])
            goal[name] = system._replace(name=name)
    if any(not system.stars for system in goal.values()):
        return []
    if state.homeless or any(system.home and not state.home(system.home) for system in goal.values()):
        return _set_up(state, goal)
    legal, tried = _legal_way(state, goal)
    return Traced(_attempt(state, goal) if legal is None else legal, tried)


def _set_up(state: "Homeworlds", goal: dict[str, System]) -> list[Action]:
    new = [system for system in goal.values() if not state.find(system.name)]
    founded: list[Action] = [
        Homeworld(seat, system.stars, system.ships(seat)[0], home_name(seat))
        for seat in (state.turn, other(state.turn))
        for system in new
        if system.ships(seat)
    ]
    return founded or _attempt(state, goal)


def _holdings(systems: Iterable[System]) -> Holdings:
    return frozenset().union(*map(_held_in, systems))


@lru_cache(maxsize=1024)
def _held_in(system: System) -> Holdings:
    everything = enumerate((system.stars, *system.fleets) if any(system.fleets) else ())
    held = Counter(Holding(system.name, seat, piece) for seat, pieces in everything for piece in pieces)
    return frozenset((holding, copy) for holding, count in held.items() for copy in range(count))


def _differences(held: Holdings, wanted: Holdings) -> tuple[Counter[Holding], Counter[Holding]]:
    """What is surplus, and what is missing."""
    surplus, missing = (Counter(holding for holding, _ in sorted(each)) for each in (held - wanted, wanted - held))
    return surplus, missing


def _legal_way(start: "Homeworlds", goal: dict[str, System]) -> tuple[list[Action] | None, int]:
    """Best-first search, led by how many ships are still out of place. With how many positions it tried."""
    wanted = _holdings(goal.values())
    contents = sorted(system.contents[1:] for system in goal.values())
    order, tried, held = itertools.count(1), set[object](), _holdings(start.systems)
    if any(count > COPIES for count in Counter(holding.piece for holding, _ in wanted).values()):
        return None, 0
    frontier: list[tuple[float, int, Homeworlds, list[Action], tuple[Holdings, ...]]]
    frontier = [(0, 0, start, [], (held,))]
    for _ in range(min(_MOST_EXPANSIONS, 1 + _EXPANSIONS_A_PIECE * len(held ^ wanted))):
        if not frontier:
            break
        *_, state, path, turn_starts = heapq.heappop(frontier)
        if sorted(system.contents[1:] for system in state.systems if any(system.fleets)) == contents:
            return path, len(tried)
        if state.outcome() or len(turn_starts) > _MOST_TURNS:
            continue
        for action in _bearing(state, goal, *_differences(_holdings(state.systems), wanted)):
            # With sacrifices thrown away turn after turn, any loss of ships could pass for legal.
            if isinstance(action, EndTurn) and path and isinstance(path[-1], Sacrifice):
                continue
            try:
                after = action.apply(state)
            except IllegalAction:
                continue
            now = _holdings(after.systems)
            # A turn that leaves no trace, such as rebuilding a sacrificed green, would excuse playing out of turn.
            if (not after.begun and now == turn_starts[-1]) or (key := after.identity()) in tried:
                continue
            tried.add(key)
            starts = turn_starts if after.begun else (*turn_starts, now)
            astray = _astray(after, *_differences(now, wanted))
            cost = len(path) + 1.5 * astray + 2 * (len(starts) - (not astray))
            heapq.heappush(frontier, (cost, next(order), after, [*path, action], starts))
    return None, len(tried)


def _astray(state: "Homeworlds", surplus: Counter[Holding], missing: Counter[Holding]) -> int:
    """About how many actions are still needed, where a catastrophe may clear away much of a system at once."""
    ships = [holding for holding in surplus.elements() if holding.seat]
    clearing = 0
    for system in filter(None, map(state.find, {holding.system for holding in surplus})):
        gone = [ship for ship in ships if ship.system == system.name]
        starless = [star.colour for star in system.stars if surplus[Holding(system.name, _STAR, star)]]
        ways = [len(gone)]
        for colour in {*starless, *(ship.piece.colour for ship in gone)} if len(gone) > 1 or starless else ():
            wiped = all(star.colour == colour for star in system.stars)
            rest = 0 if wiped else sum(ship.piece.colour != colour for ship in gone)
            ways.append(max(0, OVERPOPULATION - system.population(colour)) + 1 + rest)
        # Enemy ships and a home's stars cannot simply be flown away, so their going points to a catastrophe.
        forced = starless and (system.home or any(ship.seat != state.turn for ship in gone))
        clearing += min(ways[1:] if forced else ways)
    return max(clearing, sum(count for holding, count in missing.items() if holding.seat))


def _bearing(
    state: "Homeworlds", goal: dict[str, System], surplus: Counter[Holding], missing: Counter[Holding]
) -> Iterator[Action]:
    """Actions, legal or not, that remove a surplus piece, supply a missing one, or prepare to."""
    seat = state.turn
    doomed = {
        (gone.system, gone.piece.colour): None
        for gone in surplus
        if gone.system not in goal or not goal[gone.system].population(gone.piece.colour)
    }
    # A catastrophe can also take a colour that arrives, and is replaced, within the turn.
    doomed |= {(system.name, colour): None for system in state.systems for colour in system.overpopulated()}
    yield from (Catastrophe(seat, name, colour) for name, colour in doomed)
    yield EndTurn(seat)
    if not state.left:
        return
    spare = [gone for gone in surplus if gone.seat == seat]
    # A ship that ends up the enemy's may be one of ours that they capture in reply.
    needed = [(holding.system, holding.piece.colour) for holding in missing if holding.seat] + list(doomed)
    yield from (Attack(seat, gone.piece, gone.system) for gone in surplus if gone.seat == other(seat))
    yield from (Build(seat, piece, name) for name, colour in needed if (piece := state.smallest(colour)))
    for start, _, ship in spare:
        yield from (Trade(seat, ship, Piece(colour, ship.size), start) for name, colour in needed if name == start)
        for end in dict.fromkeys(name for name, colour in needed if colour == ship.colour):
            yield _travel(state, goal, seat, ship, start, end)
        if state.power is Colour.YELLOW and state.left > 1:
            yield from _stopovers(state, goal, ship, start)
    if not state.power:
        sizes = {gone.piece.size for gone in surplus if gone.seat}
        for system in state.systems:
            ships = [s for s in system.ships(seat) if s.size in sizes or s.colour is Colour.GREEN]
            yield from (Sacrifice(seat, ship, system.name) for ship in ships)


def _travel(state: "Homeworlds", goal: dict[str, System], seat: int, ship: Piece, start: str, end: str) -> Action:
    if state.find(end) or end not in goal:
        return Move(seat, ship, start, end)
    return Discover(seat, ship, start, goal[end].stars[0], end)


def _stopovers(state: "Homeworlds", goal: dict[str, System], ship: Piece, start: str) -> Iterator[Action]:
    yield from (Move(state.turn, ship, start, system.name) for system in state.systems)
    name = free_name([*state.systems, *goal.values()])
    stars = {piece.size: piece for piece, left in state.bank.items() if left}
    yield from (Discover(state.turn, ship, start, star, name) for star in stars.values())


def _attempt(state: "Homeworlds", goal: dict[str, System]) -> list[Action]:
    """Read the difference as plain steps, with or without a sacrifice, whichever breaks fewer rules."""
    surplus, missing = _differences(_holdings(state.systems), _holdings(goal.values()))
    readings = [_steps(state, goal, surplus, missing)]
    for gone in surplus:
        if gone.seat == state.turn:
            rest = _steps(state, goal, surplus - Counter([gone]), missing)
            readings.append([Sacrifice(gone.seat, gone.piece, gone.system), *rest])
    refused, actions = min((_in_order(state, steps) for steps in readings), key=lambda r: (r[0], len(r[1])))
    # Several refusals amid catastrophes or both players' ships are likelier a tangle than a foul.
    plain = len({action.seat for action in actions}) == 1 and not any(isinstance(a, Catastrophe) for a in actions)
    return actions if refused <= 1 or plain else []


def _steps(
    state: "Homeworlds", goal: dict[str, System], surplus: Counter[Holding], missing: Counter[Holding]
) -> list[Action]:
    gone = [holding for holding in surplus.elements() if holding.seat or holding.system in goal]
    steps: list[Action] = []
    unexplained = []
    for name, seat, ship in (holding for holding in missing.elements() if holding.seat):
        origin = next((h for h in gone if h.seat == seat and h.piece == ship), None)
        if (prize := Holding(name, other(seat), ship)) in gone:
            gone.remove(prize)
            steps.append(Attack(seat, ship, name))
        elif origin:
            gone.remove(origin)
            found = any(isinstance(step, Discover) and step.name == name for step in steps)
            steps.append(_travel(state, {} if found else goal, seat, ship, origin.system, name))
        else:
            unexplained.append(Holding(name, seat, ship))
    for name, seat, ship in unexplained:
        here = [h for h in gone if (h.system, h.seat) == (name, seat)]
        if old := min(here, key=lambda h: h.piece.size != ship.size, default=None):
            gone.remove(old)
        steps.append(Trade(seat, old.piece, ship, name) if old else Build(seat, ship, name))
    for system in state.systems:
        for colour in COLOURS:
            lost = [h for h in gone if (h.system, h.piece.colour) == (system.name, colour)]
            if len(lost) > 1 or any(h.seat == _STAR for h in lost):
                gone = [h for h in gone if h not in lost]
                steps.append(Catastrophe(state.turn, system.name, colour))
    return [*steps, *(Sacrifice(seat, ship, name) for name, seat, ship in gone)]


def _in_order(state: "Homeworlds", steps: list[Action]) -> tuple[int, list[Action]]:
    """The steps with those that can be played first, and how many cannot."""
    played: list[Action] = []
    while True:
        ending = [EndTurn(state.turn)] if all(step.seat != state.turn for step in steps) else []
        step = next((s for s in (*steps, *ending) if s.seat in state.actors() and state.allows(s)), None)
        if step is None or not steps:
            return len(steps), [*played, *sorted(steps, key=lambda step: step.seat != state.turn)]
        if step in steps:
            steps = steps.copy()
            steps.remove(step)
        played.append(step)
        state = state.play(step)
