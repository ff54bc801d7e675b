"""Players who are just good enough to finish a game."""

from random import Random

from rules.actions import CHANCE, Action, Resign
from rules.state import State

_CONSIDERED = 40
_NOISE = 0.3
"""In points, how far chance may outweigh judgement."""
_ATTEMPTS = 8
_MOST_ACTIONS = 250


def choose(state: State, rng: Random, seat: int | None = None) -> Action:
    """What the game suggests, or else the action that looks best at once."""
    seat = seat if seat in state.actors() else rng.choice(state.actors())
    assert seat is not None
    if seat != CHANCE and (suggestion := state.suggest(seat, rng)):
        return suggestion
    actions = state.actions(seat) or state.actions()
    if seat == CHANCE:
        return rng.choices(actions, [state.weight(action) for action in actions])[0]

    def worth(action: Action) -> float:
        after = state.play(action)
        if outcome := after.outcome():
            return 1000 if action.seat in outcome.winners else -1000
        return after.evaluate(action.seat) + rng.gauss(0, _NOISE)

    return max(rng.sample(actions, min(len(actions), _CONSIDERED)), key=worth)


def play_out(opening: State, rng: Random) -> list[Action]:
    """The actions of a whole game. If game after game drags on, the players who are behind resign."""
    for _ in range(_ATTEMPTS):
        state, seat = opening, None
        actions: list[Action] = []
        while not state.outcome() and len(actions) < _MOST_ACTIONS:
            action = choose(state, rng, seat)
            before, state = state, state.play(action)
            seat = None if before.closes_turn(action, state) else action.seat
            actions.append(action)
        if state.outcome():
            return actions
    while not state.outcome():
        actions.append(Resign(min(state.playing(), key=state.evaluate)))
        state = state.play(actions[-1])
    return actions
