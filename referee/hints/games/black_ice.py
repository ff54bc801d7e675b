"""Hints for Black ICE: which Codes are still possible, and the shortest way to a sure guess."""

from collections import Counter
from math import comb
from random import Random

from referee.hints.advice import Advice
from rules.actions import Action, EndTurn
from rules.games.black_ice.actions import Cap, Guess, Peek, Reset, SwapKeys, SwapLocks
from rules.games.black_ice.state import EACH, BlackIce, Lock
from rules.jottings import Known
from rules.mechanics.dice import listed
from rules.pieces import Colour

_WHY: dict[type[Action], str] = {
    Guess: "Your Keys match every Code that you saw.",
    Peek: "You have yet to learn that Code. Note what you see.",
    Cap: "It brings a Key into line with its Code.",
    SwapKeys: "It lines up more of your Keys with their Codes.",
    SwapLocks: "It does more for your Keys than for your opponent's.",
    Reset: "Your opponent has seen that Code, and loses more by it than you do.",
    EndTurn: "Nothing that the dice still allow would help.",
}


def advise_knowing(view: BlackIce, seat: int, known: Known, rng: Random) -> Advice:
    def code(lock: Lock) -> Colour | None:
        noted = known.get(lock.key) if seat in lock.seen_by else None
        return Colour(noted[0]) if noted else None

    def standing(state: BlackIce) -> float:
        """A Code is worth a step once it is seen, and another once its Key matches."""
        mine, theirs = state.keys[seat - 1], state.keys[2 - seat]
        ours = sum(
            (seat in lock.seen_by) + bool(key.cap and key.cap == code(lock))
            for lock, key in zip(state.locks, mine, strict=True)
        )
        # Their caps are taken to be right wherever they have looked, until the Lock moves.
        rivals = sum(
            (3 - seat in lock.seen_by) * (1 + bool(key.cap and lock.serial == was.serial))
            for lock, was, key in zip(state.locks, view.locks, theirs, strict=True)
        )
        return ours - 0.8 * rivals

    codes = list(map(code, view.locks))
    actions = view.actions(seat)
    if codes == [key.cap for key in view.keys[seat - 1]] and Guess(seat) in actions:
        action: Action = Guess(seat)
    else:
        steps = [action for action in actions if not isinstance(action, Guess)]
        action = max(steps, key=lambda step: (standing(view.play(step)), isinstance(step, EndTurn)))
    return Advice((action,), _WHY[type(action)], warnings=(possible_codes(view, codes),))


def possible_codes(view: BlackIce, codes: list[Colour | None]) -> str:
    spare = Counter(view.spectrum * EACH) - Counter(filter(None, codes))
    count = _rows(codes.count(None), list(spare.values()))
    if count == 1 and all(codes):
        return f"The Codes are {listed(list(map(str, codes)))}."
    row = ", ".join(code or "?" for code in codes)
    return f"The Codes are {row}: {count} rows are still possible. Each ? is {listed(list(spare), 'or')}."


def _rows(places: int, spare: list[int]) -> int:
    """In how many ways so many places can be filled, from colours with so many Codes to spare."""
    if not spare:
        return int(not places)
    return sum(comb(places, used) * _rows(places - used, spare[1:]) for used in range(min(places, spare[0]) + 1))
