"""Hints for Ice Dice: the exact best way to play out this turn, for the most progress toward three Trios."""

import functools
from fractions import Fraction
from random import Random

from referee.hints.advice import Advice, Budget, Strength
from rules.actions import Action
from rules.games.ice_dice import IceDice, Take, Vault
from rules.mechanics.banks import Heap, plus, with_seat
from rules.mechanics.dice import COLOUR_DIE, DIE_COLOURS, PYRAMID_DIE, RollAgain, colours_on, sizes_on
from rules.pieces import Piece

_WIN = 8.0
"""What a win is worth, in the pieces that `evaluate` counts. Likewise the extra turn that a Rainbow earns."""
_EXTRA_TURN = 1.0


def bust_odds(counter: Heap) -> Fraction:
    colours = {piece.colour for piece in counter}
    return Fraction(sum(colours.issuperset(colours_on(face)) for face in COLOUR_DIE.faces), len(COLOUR_DIE.faces))


class TurnOdds:
    """Expected gains for each way that the Counter could fill. What a steal costs its victim is left out."""

    def __init__(self, state: IceDice) -> None:
        self.state, self.vault = state.but(counter=(), dice=(), taken=False), state.vaults[state.turn - 1]
        self.before = self.state.evaluate(state.turn)
        self.stopping, self.rolling = functools.cache(self._stopping), functools.cache(self._rolling)

    def best(self, counter: Heap) -> float:
        if len(counter) == len(DIE_COLOURS):
            return self.stopping(counter) + _EXTRA_TURN
        return max(self.stopping(counter), self.rolling(counter))

    def _stopping(self, counter: Heap) -> float:
        seat = self.state.turn
        after = self.state.but(vaults=with_seat(self.state.vaults, seat, plus(self.vault, *counter)))
        return _WIN if after.result() else after.evaluate(seat) - self.before

    def _rolling(self, counter: Heap) -> float:
        free = [colour for colour in DIE_COLOURS if all(piece.colour != colour for piece in counter)]
        pieces = (Piece(colour, size) for colour in free for size in sizes_on("SML"))
        worth = {p: self.best(plus(counter, p)) for p in pieces if self.vault.count(p) < self.state.setup.players}
        total, empty_handed = 0.0, 0
        for colour_face in COLOUR_DIE.faces:
            colours = [colour for colour in colours_on(colour_face) if colour in free]
            for sizes in _SIZE_FACES if colours else ():
                offers = [worth[piece] for c in colours for size in sizes if (piece := Piece(c, size)) in worth]
                total += max(offers, default=0.0)
                empty_handed += not offers
        # A roll that gives nothing leaves the same choice again: to stop, or to roll until something happens.
        rolls = len(COLOUR_DIE.faces) * len(PYRAMID_DIE.faces)
        then_stop = (total + empty_handed * self.stopping(counter)) / rolls
        return max(then_stop, total / (rolls - empty_handed) if empty_handed < rolls else 0.0)


_SIZE_FACES = [sizes_on(face) for face in PYRAMID_DIE.faces]


def advise(view: IceDice, seat: int, budget: Budget, rng: Random) -> Advice | None:
    if view.setup["keep-going"] or view.busted or budget.strength is Strength.EASY:
        return None
    turn = TurnOdds(view)
    actions: list[Action] = []
    if takes := [action for action in view.actions(seat) if isinstance(action, Take)]:
        actions.append(
            max(takes, key=lambda take: (turn.best(plus(view.counter, take.piece)), view.play(take).evaluate(seat)))
        )
        view = view.play(actions[0])
    if view.rainbow:
        return Advice((*actions, Vault(seat)), "All five colours are yours, and so is another turn.")
    stop, roll = turn.stopping(view.counter), turn.rolling(view.counter)
    if stop == _WIN:
        return Advice((*actions, Vault(seat)), "It wins: that completes your third Trio.")
    choice = Vault(seat) if view.counter and stop >= roll else RollAgain(seat)
    odds = f"Another roll Busts Out {bust_odds(view.counter) * 6} times in 6".replace(" 1 times", " once")
    return Advice((*actions, choice), f"{odds}, and on average gains {roll:.1f} useful pieces against {stop:.1f} now.")
