"""Wins in one turn, and the dangers that the rulebook has names for."""

from collections.abc import Hashable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from rules.actions import Action, EndTurn
from rules.games.homeworlds.actions import Pass, Transfer
from rules.games.homeworlds.galaxy import COLOURS, OVERPOPULATION, System, other
from rules.pieces import Colour, Size

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

_NEVER = 9
_COLOUR_SETS = [colours for count in range(5) for colours in combinations(COLOURS, count)]


def winning_turn(state: "Homeworlds") -> list[Action] | None:
    """Actions that finish this turn with a win, if any do."""
    if state.homeless or state.outcome():
        return None
    return _search(state, state.turn, set())


def red_alert(state: "Homeworlds") -> list[Action] | None:
    """How the other player would win if the player to move did nothing."""
    return winning_turn(state.but(turn=other(state.turn), begun=False, left=1, power=None))


def _search(state: "Homeworlds", seat: int, tried: set[Hashable]) -> list[Action] | None:
    if state.holds_home(seat) and not state.holds_home(other(seat)):
        return [EndTurn(seat)] if state.begun else []
    if not state.home(seat) or not _within_reach(state, seat) or state.identity() in tried:
        return None
    tried.add(state.identity())
    for action in state.legal(seat):
        if isinstance(action, EndTurn | Pass | Transfer):
            continue
        after = action.apply(state)
        if (after.begun or after.result()) and (rest := _search(after, seat, tried)) is not None:
            return [action, *rest]
    return None


def _within_reach(state: "Homeworlds", seat: int) -> bool:
    """False only if no way of using the actions left could bring the enemy's home down."""
    target = state.home(other(seat))
    if target is None:
        return True
    if state.power or not state.left:
        return _actions_needed(state, seat, target, state.power) <= state.left
    fleet = [ship for system in state.systems for ship in system.ships(seat)]
    return any(
        _actions_needed(state, seat, target, power) <= max((s.size for s in fleet if s.colour == power), default=1)
        for power in COLOURS
    )


def _actions_needed(state: "Homeworlds", seat: int, target: System, power: Colour | None) -> int:
    """A lower bound: catastrophes in some of the colours must leave no star, or only ships that can be captured."""
    defenders, fewest = target.ships(other(seat)), _NEVER
    short = {colour: max(0, OVERPOPULATION - target.population(colour)) for colour in COLOURS}
    for doomed in _COLOUR_SETS:
        if sum(short[colour] for colour in doomed) > Size.LARGE:
            continue
        stars = tuple(star for star in target.stars if star.colour not in doomed)
        survivors = sum(ship.colour not in doomed for ship in defenders) if stars else 0
        if not survivors or (power is Colour.RED and target.ships(seat)):
            crowding = (_crowding(state, seat, target, power, colour, short[colour], doomed) for colour in doomed)
            fewest = min(fewest, survivors + sum(crowding))
    return fewest


def _crowding(
    state: "Homeworlds",
    seat: int,
    target: System,
    power: Colour | None,
    colour: Colour,
    count: int,
    doomed: tuple[Colour, ...],
) -> int:
    """The fewest actions that could add `count` pieces of a colour to the target."""
    present = target.ships(seat)
    if not count or (power is Colour.BLUE and present):
        return count
    if power is Colour.GREEN and any(ship.colour == colour for ship in present):
        return count
    if power is not Colour.YELLOW:
        return _NEVER
    # Losing a star first can open a shorter way, whether it is the enemy's star or one's own.
    stars = tuple(star for star in target.stars if star.colour == colour or star.colour not in doomed)
    jumps = sorted(
        1 if system.home or system.connects(stars) else 2
        for system in state.systems
        if system is not target
        for ship in system.ships(seat)
        if ship.colour == colour
    )
    return sum(jumps[:count]) if len(jumps) >= count else _NEVER


def warnings(state: "Homeworlds", seat: int) -> Iterator[str]:
    """What the rulebook would warn this seat of, the most urgent first."""
    home = state.home(seat)
    if state.homeless or state.outcome() or not home or not home.ships(seat):
        return
    if red_alert(state.but(turn=seat)):
        yield "Red Alert: your homeworld could fall next turn."
    defenders = home.ships(seat)
    if len(colours := {ship.colour for ship in defenders}) == 1:
        colour = colours.pop()
        if home.population(colour) >= 3:
            yield f"Sitting Duck: all your ships at home are {colour}, and one more {colour} piece would sink them."
        elif len(defenders) == 2:
            yield f"Bluebird: your only ships at home are two {colour} ones, and two more would sink them."
    if all(ship.size is not Size.LARGE for ship in defenders):
        yield "You have no Large at home, so an enemy Large could not be captured there."
    for system in state.systems:
        yield from (f"A {colour} catastrophe is on offer at {system.label}." for colour in system.overpopulated())
    fleet = [ship for system in state.systems for ship in system.ships(seat)]
    # The last Large at home is no currency: it is the small change that buys into a colour.
    spare = {ship.size for ship in fleet if ship.size is not Size.LARGE} or {Size.SMALL}
    for colour in COLOURS:
        on_sale = {piece.size for piece, count in state.bank.items() if count and piece.colour == colour}
        if all(ship.colour != colour for ship in fleet) and not spare & on_sale:
            yield f"You are frozen out of {colour}: the bank has none of a size that you can spare for a trade."
