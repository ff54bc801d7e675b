"""A rough sense of who is ahead, and a quick, bold player for simulated games."""

from random import Random
from typing import TYPE_CHECKING

from rules.actions import Action
from rules.games.homeworlds import threats
from rules.games.homeworlds.actions import Homeworld, Pass, Sacrifice, Transfer
from rules.games.homeworlds.galaxy import other
from rules.pieces import Colour, Size

if TYPE_CHECKING:
    from rules.games.homeworlds.state import Homeworlds

_WORTH = {Size.SMALL: 1.0, Size.MEDIUM: 1.7, Size.LARGE: 3.0}
_FALLEN = -100.0
_NOISE = 0.5


def standing(state: "Homeworlds", seat: int) -> float:
    home, target = state.home(seat), state.home(other(seat))
    if not state.holds_home(seat):
        return _FALLEN
    if not home or not target:
        return 0.0
    worth, colours = 0.0, {star.colour for star in home.stars}
    for system in state.systems:
        ships = system.ships(seat)
        colours.update(ship.colour for ship in ships)
        advance = 2.0 if system is target else 1.3 if system.connects(target.stars) else 1.0 if system.home else 1.15
        worth += advance * sum(_WORTH[ship.size] for ship in ships)
    guarded = any(ship.size is Size.LARGE for ship in home.ships(seat))
    return worth + 1.6 * len(colours) + 4 * guarded + 5 * len(home.stars)


def suggest(state: "Homeworlds", rng: Random) -> Action | None:
    """Take a win, or else whatever looks best at once. It never passes and never sees a threat coming."""
    seat = state.turn
    if seat in state.homeless:
        return rng.choice(sound_homeworlds(state))
    if win := threats.winning_turn(state):
        return win[0]
    actions = [action for action in state.legal(seat) if not isinstance(action, Pass | Transfer)]
    sacrifices = [action for action in actions if isinstance(action, Sacrifice)]
    choices = [action for action in actions if action not in sacrifices] + rng.sample(
        sacrifices, min(2, len(sacrifices))
    )
    return max(choices, key=lambda action: _promise(action.apply(state), seat) + rng.gauss(0, _NOISE), default=None)


def _promise(state: "Homeworlds", seat: int) -> float:
    """The standing once the turn has been finished greedily."""
    while state.begun:
        state = max((action.apply(state) for action in state.legal(seat)), key=lambda after: after.evaluate(seat))
    return state.evaluate(seat)


def sound_homeworlds(state: "Homeworlds") -> list[Action]:
    """The set-ups that the rulebook advises: a green ship, a blue star, and star sizes unlike the other home's."""
    taken = [{star.size for star in system.stars} for system in state.systems]
    every = list(state.legal(state.turn))
    sound: list[Action] = [
        action
        for action in every
        if isinstance(action, Homeworld)
        and action.ship.colour is Colour.GREEN
        and action.stars[0].colour is Colour.BLUE
        and action.stars[1].colour in (Colour.RED, Colour.YELLOW)
        and len(sizes := {star.size for star in action.stars}) == 2
        and sizes not in taken
    ]
    return sound or every
