"""Hints for Zark City: the best use of the cards in hand, and those that would complete a Power Block."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from referee.hints.advice import Advice, NoHint
from rules.actions import Action
from rules.games.zark_city import actions as do
from rules.games.zark_city.city import is_power_block
from rules.games.zark_city.state import ZarkCity
from rules.jottings import Known
from rules.mechanics.cards import card_name, card_of, number_of
from rules.mechanics.dice import listed

_WIN = 1000.0


def advise_knowing(view: ZarkCity, seat: int, known: Known, rng: Random) -> Advice:
    hand = [card for name in known.get("hand", ()) for card in {*view.deck.unseen} if card_name(card) == name]
    choices = [action for action in view.actions(seat) if playable(action, hand)]
    if not choices or (view.choosing and not hand):
        raise NoHint("Note the cards in your hand on this phone first.")
    if view.choosing:
        return Advice((max(choices, key=lambda a: sum(map(number_of, _spent(a)))),), "The highest starter goes first.")

    def worth(action: Action) -> float:
        after = view.play(action)
        outcome = after.outcome()
        return _WIN * (1 if seat in outcome.winners else -1) if outcome else after.evaluate(seat) + rng.random() / 1000

    best = max(choices, key=worth)
    if worth(best) == _WIN:
        return Advice((best,), "It gives you a Power Block.")
    wanted = listed([f"the {card_name(card)}" for card in completing(view.play(best), seat)], "or")
    warnings = (f"After this, {wanted} would complete a Power Block beside your pieces.",) if wanted else ()
    return Advice((best,), "Of all that your hand allows, it brings you nearest to a Power Block.", warnings=warnings)


def completing(state: ZarkCity, seat: int) -> list[str]:
    """The unseen cards that make a Power Block with two side by side, of which the seat occupies one."""
    pairs = [(lot.card, other.card) for lot in state.city.occupied_by(seat) for other in state.city.beside(lot.spot)]
    return [card for card in state.numbers_unseen() if any(is_power_block(card, *pair) for pair in pairs)]


def playable(action: Action, hand: Sequence[str]) -> bool:
    if isinstance(action, do.NoNumbers):
        return not any(map(number_of, hand))
    return not Counter(_spent(action)) - Counter(hand)


def _spent(action: Action) -> Sequence[str]:
    if isinstance(action, do.Build | do.ChooseStarter):
        return [card_of(action.rank, action.suit)]
    return action.cards if isinstance(action, do.Demolish) else ["A"] * isinstance(action, do.Fly)
