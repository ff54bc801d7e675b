"""Hints for Homeworlds."""

import functools
import math
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from referee.hints.advice import Advice, Budget, duel, squash
from rules.actions import Action
from rules.games.homeworlds import GAME, strategy, threats
from rules.games.homeworlds.galaxy import other
from rules.games.homeworlds.state import Homeworlds
from rules.pieces import Piece, Size, pips

if TYPE_CHECKING:
    from referee.hints.games.homeworlds.lookahead import Lookahead

_CLEAR_LEAD = 60
_OPENING = "home=1 stars=b1y2 p1=g3 p2=-; home=2 stars=b3y2 p1=- p2=g3"


@functools.cache
def warm() -> "Lookahead":
    """Load the engine, which the first time on a machine means compiling it."""
    from referee.hints.games.homeworlds.lookahead import Lookahead
    from referee.hints.games.homeworlds.packing import pack

    lookahead, row = Lookahead(), pack(Homeworlds.from_position(GAME.setup(), _OPENING, 1))
    lookahead.best(row, 0, Budget(math.inf), 3, Random(0))
    lookahead.is_lost(row, 0)
    return lookahead


def advise(view: Homeworlds, seat: int, budget: Budget, rng: Random) -> Advice | None:
    if seat in view.homeless:
        why = "A green ship and a blue star let you build and trade at once, and these star sizes keep the enemy far."
        return Advice((rng.choice(strategy.sound_homeworlds(view)),), why, duel(seat, 0.5))
    if view.homeless:
        return None
    # Until the engine is loaded, the plain rules find a win sooner.
    if not warm.cache_info().currsize and (win := threats.winning_turn(view)):
        return _winning(view, tuple(win), seat)
    with budget.paused():
        lookahead = warm()
    from referee.hints.games.homeworlds.lookahead import FORCED, WIN_IN_TWO
    from referee.hints.games.homeworlds.packing import pack, unpack_turn

    warnings = tuple(threats.warnings(view, seat))
    deepest, noise = budget.limit(easy=1, medium=2, strong=12), budget.limit(easy=50, medium=12, strong=1)
    line = lookahead.best(pack(view), seat - 1, budget, deepest, rng, noise)
    actions = unpack_turn(view, line.steps)
    after = _played(view, actions)
    if (outcome := after.outcome()) and seat in outcome.winners:
        return _winning(view, actions, seat)
    if line.score == WIN_IN_TWO:
        return Advice(actions, "Whatever the reply, you then win on your next turn.", duel(seat, 1.0), warnings)
    if line.score > FORCED:
        return Advice(actions, "It leads to a win against every defence that was tried.", duel(seat, 1.0), warnings)
    if line.score < -FORCED:
        why = "No turn was found that saves your homeworld, so this one makes the most of what is left."
        return Advice(actions, why, duel(seat, 0.0), warnings)
    prospects = duel(seat, 0.02 + 0.96 * squash(line.score / _CLEAR_LEAD))
    if lookahead.can_win(pack(view.but(power=None, left=1)), 2 - seat):
        why = "It answers the Red Alert: after it the enemy cannot win next turn."
    elif lookahead.can_win(pack(after), seat - 1):
        why = "It threatens to win next turn, and leaves the enemy no win of their own."
    else:
        why = _why(view, after, seat, line.depth)
    return Advice(actions, why, prospects, warnings)


def _played(state: Homeworlds, actions: Sequence[Action]) -> Homeworlds:
    return functools.reduce(Homeworlds.play, actions, state)


def _fleet(state: Homeworlds, seat: int) -> Counter[Piece]:
    return Counter(ship for system in state.systems for ship in system.ships(seat))


def _winning(state: Homeworlds, actions: tuple[Action, ...], seat: int) -> Advice:
    stands = _played(state, actions).home(other(seat))
    how = "the enemy has no ship left at home" if stands else "nothing is left of the enemy's homeworld"
    return Advice(actions, f"It wins: {how}.", duel(seat, 1.0))


def _why(before: Homeworlds, after: Homeworlds, seat: int, depth: int) -> str:
    """The most telling thing that the turn does to the fleets."""
    mine, gained = _fleet(before, seat), _fleet(after, seat)
    old_home, new_home = before.home(other(seat)), after.home(other(seat))
    if old_home and new_home and len(new_home.stars) < len(old_home.stars):
        return "It destroys half of the enemy's homeworld."
    if lost := pips((_fleet(before, other(seat)) - _fleet(after, other(seat))).elements()):
        return f"It costs the enemy {lost} pip{'s' * (lost > 1)} of ships."
    if sum(ship.size is Size.LARGE for ship in gained.elements()) > sum(s.size is Size.LARGE for s in mine.elements()):
        return "It gains you a Large."
    if colours := sorted({ship.colour for ship in gained} - {ship.colour for ship in mine}):
        return f"It gets you a ship of a colour that you lack: {' and '.join(colours)}."
    if pips(gained.elements()) > pips(mine.elements()):
        return "It grows your fleet, and leaves the enemy no win next turn."
    return f"Looking {depth} turn{'s' * (depth > 1)} ahead, it leaves your ships best placed."
