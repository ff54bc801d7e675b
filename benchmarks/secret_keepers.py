"""The secrets that a real table keeps and a state does not: goals, Codes and hands, for games between programs."""

from collections import Counter
from random import Random
from typing import Any

from referee.hints.games.zark_city import playable
from rules.actions import Action
from rules.games.black_ice.actions import Reveal
from rules.games.twin_win import GOALS, ChangeGoal, ShowGoal, goal_name
from rules.jottings import Known
from rules.mechanics.cards import card_name


class Keeper:
    """Of a game with none."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def follow(self, state: Any, action: Action | None) -> None:
        """Deal whatever the last action calls for."""

    def allows(self, state: Any, action: Any) -> bool:
        return True

    def known(self, state: Any, seat: int) -> Known:
        return {}


class Goals(Keeper):
    def follow(self, state: Any, action: Action | None) -> None:
        if action is None:
            self.pile = self.rng.sample(list(GOALS), len(GOALS))
            self.held = {seat: [self.pile.pop(), self.pile.pop()] for seat in state.setup.seats}
        elif isinstance(action, ChangeGoal):
            self.held[action.seat].append(self.pile.pop())
            self.pile.insert(0, self.held[action.seat].pop(0))

    def allows(self, state: Any, action: Any) -> bool:
        return not isinstance(action, ShowGoal) or (action.colour, action.shape) in self.held[action.seat]

    def known(self, state: Any, seat: int) -> Known:
        return {"goals": list(map(goal_name, self.held[seat]))}


class LockCodes(Keeper):
    def follow(self, state: Any, action: Action | None) -> None:
        old = self.codes if action else {}
        self.codes: dict[str, Any] = {lock.key: old[lock.key] for lock in state.locks if lock.key in old}
        for lock in state.locks:
            bag = Counter(state.spectrum * 3) - Counter(self.codes.values())
            self.codes.setdefault(lock.key, self.rng.choice(list(bag.elements())))

    def allows(self, state: Any, action: Any) -> bool:
        return not isinstance(action, Reveal) or action.colour == self.codes[state.lock(action.column).key]

    def known(self, state: Any, seat: int) -> Known:
        return {lock.key: [self.codes[lock.key]] for lock in state.locks if seat in lock.seen_by}


class Hands(Keeper):
    def follow(self, state: Any, action: Action | None) -> None:
        if action is None:
            self.hands: dict[int, list[str]] = {seat: [] for seat in state.setup.seats}
        else:
            for card in (Counter(self.unseen) - Counter(state.deck.unseen)).elements():
                holders = sorted(self.hands, key=lambda seat: seat != action.seat)
                next(self.hands[seat] for seat in holders if card in self.hands[seat]).remove(card)
        self.unseen: tuple[str, ...] = state.deck.unseen
        for seat, hand in self.hands.items():
            del hand[: max(0, len(hand) - state.deck.held(seat))]
        for seat, hand in self.hands.items():
            pile = Counter(self.unseen) - Counter(card for held in self.hands.values() for card in held)
            hand += self.rng.sample(list(pile.elements()), state.deck.held(seat) - len(hand))

    def allows(self, state: Any, action: Any) -> bool:
        return playable(action, self.hands[action.seat])

    def known(self, state: Any, seat: int) -> Known:
        return {"hand": list(map(card_name, self.hands[seat]))}


KEEPERS: dict[str, type[Keeper]] = {"twin-win": Goals, "black-ice": LockCodes, "zark-city": Hands}
