"""One search for every game: Monte Carlo tree search over what a seat can know.

Each pass fills in the seat's unknowns afresh, throws dice by their odds, lets every seat play for itself, and stops
a little way past the edge of the tree to ask the game how things stand.
"""

import math
from dataclasses import dataclass, field
from random import Random

from referee.hints.advice import Advice, Budget, NoHint, squash
from rules.actions import CHANCE, Action, IllegalAction, Source
from rules.state import State

_EXPLORATION = 0.35
_CLEAR_LEAD = 3.0
"""In the points of `State.evaluate`."""
_RUN_ON = 6
"""How many actions past the tree a turn is followed, since half a turn is hard to judge."""
_LONGEST_TURN = 12
_SUGGESTED = 0.5
"""The head start, fading as evidence comes in, of the action that the game itself suggests."""


@dataclass
class _Node:
    visits: int = 0
    totals: dict[int, float] = field(default_factory=dict)
    children: dict[Action, "_Node"] = field(default_factory=dict)
    suggested: Action | None = None
    wins: bool = False
    """Whether the action that leads here has won the game for its player every time."""

    def mean(self, seat: int) -> float:
        return self.totals.get(seat, 0.0) / max(self.visits, 1)


def advise(view: State, seat: int, budget: Budget, rng: Random) -> Advice:
    """The seat's turn, one searched action at a time, until it ends or something unforeseen must come first."""
    opening, tree = view, _Node()
    actions: list[Action] = []
    prospects = None
    while True:
        choices = _choices(view.sample(rng), seat)
        if not choices:
            raise NoHint("There is nothing for you to choose just now.")
        if len(choices) > 1:
            # Most of the time goes on the first action, and its tree is kept for those that follow.
            _grow(tree, view, seat, budget.share(1.0 if _always_closes(view, choices, rng) else 0.7), rng)
        prospects = prospects or (tree.visits and {player: tree.mean(player) for player in view.setup.seats}) or None
        action = _best(tree, choices, seat)
        actions.append(action)
        after = foreseen(view, action, rng)
        done = not after or view.closes_turn(action, after) or after.actors() != (seat,)
        if not after or done or len(actions) == _LONGEST_TURN:
            only = len(actions) == len(choices) == 1
            why = "It is all that you can do." if only else _why(opening, after, seat)
            return Advice(tuple(actions), why, prospects)
        view, tree = after, tree.children.get(action, _Node())


def prospects(view: State, budget: Budget, rng: Random) -> dict[int, float]:
    """How each seat stands, whoever is to act."""
    tree = _Node()
    _grow(tree, view, None, budget, rng)
    return {seat: tree.mean(seat) for seat in view.setup.seats}


def foreseen(view: State, action: Action, rng: Random) -> State | None:
    """The seat's view after its action, or None if that depends on what it cannot see."""
    world = view.sample(rng)
    if action.secret and world != view:
        return None  # It may bring out the rivals' choices, and a few guesses at those can agree by luck.
    worlds = [world] if world == view else [world, *(view.sample(rng) for _ in range(5))]
    try:
        views = {world.play(action).view(action.seat) for world in worlds}
    except IllegalAction:
        return None
    after = views.pop()
    return None if views or (world != view and after.outcome()) else after


def _choices(state: State, seat: int) -> list[Action]:
    return [action for action in state.actions(seat) if action.source is not Source.CLOCK]


def _always_closes(view: State, choices: list[Action], rng: Random) -> bool:
    world = view.sample(rng)
    results = ((action, world.play(action)) for action in rng.sample(choices, min(len(choices), 6)))
    return all(world.closes_turn(action, after) or after.actors() != world.actors() for action, after in results)


def _best(tree: _Node, choices: list[Action], seat: int) -> Action:
    def merit(action: Action) -> tuple[bool, int, bool, float]:
        node = tree.children.get(action, _Node())
        return node.wins, node.visits, action == tree.suggested, node.mean(seat)

    return max(choices, key=merit)


def _grow(tree: _Node, view: State, seat: int | None, budget: Budget, rng: Random) -> None:
    for _ in range(budget.limit(easy=6, medium=60, strong=1_000_000)):
        _descend(tree, view.sample(rng), seat, rng)
        if budget.left() <= 0 or any(child.wins and child.visits > 8 for child in tree.children.values()):
            break


def _descend(tree: _Node, state: State, seat: int | None, rng: Random) -> None:
    path, first = [tree], seat
    while (actors := state.actors()) and (len(path) == 1 or path[-1].visits):
        actor, first = first or rng.choice(actors), None
        choices, node = _choices(state, actor) or state.actions(), path[-1]
        if actor == CHANCE or (actor != seat and choices[0].secret):
            # Left to the tree, a rival's secret choice would learn to answer ours.
            action = _at_random(state, choices, rng)
        else:
            action = _select(node, state, choices, rng)
        child = node.children.setdefault(action, _Node())
        state = state.play(action)
        outcome = state.outcome()
        child.wins = bool(outcome and outcome.winners == (actor,)) and (child.wins or not child.visits)
        path.append(child)
    values = _judge(_run_on(state, rng))
    for node in path:
        node.visits += 1
        for player, value in values.items():
            node.totals[player] = node.totals.get(player, 0.0) + value


def _select(node: _Node, state: State, choices: list[Action], rng: Random) -> Action:
    seat = choices[0].seat
    if not node.children:
        node.suggested = state.suggest(seat, rng)
    tried = [action for action in choices if action in node.children]
    if node.suggested in choices and node.suggested not in tried:
        return node.suggested
    # A wide choice is opened up gradually, so that some actions are looked at twice.
    if len(tried) < min(len(choices), 8 + 6 * math.sqrt(node.visits)):
        return rng.choice([action for action in choices if action not in node.children])
    spread = _EXPLORATION * math.sqrt(math.log(node.visits + 1))

    def promise(action: Action) -> float:
        child = node.children[action]
        bonus = spread + _SUGGESTED * (action == node.suggested)
        return child.wins + child.mean(seat) + bonus / math.sqrt(child.visits)

    return max(tried, key=promise)


def _at_random(state: State, choices: list[Action], rng: Random) -> Action:
    return rng.choices(choices, [state.weight(action) if action.seat == CHANCE else 1 for action in choices])[0]


def _run_on(state: State, rng: Random) -> State:
    turn = state.turn
    for _ in range(_RUN_ON if turn else 0):
        if len(actors := state.actors()) != 1 or state.turn != turn:
            break
        action = _at_random(state, state.actions(), rng) if actors == (CHANCE,) else state.suggest(actors[0], rng)
        if action is None:
            break
        state = state.play(action)
    return state


def _judge(state: State) -> dict[int, float]:
    seats = state.setup.seats
    if outcome := state.outcome():
        drawn = not outcome.winners and len(seats) > 1
        return {seat: 0.5 if drawn else float(seat in outcome.winners) for seat in seats}
    worth = {seat: state.evaluate(seat) for seat in seats}
    rivals = {seat: max((worth[rival] for rival in seats if rival != seat), default=0.0) for seat in seats}
    # Kept off the ends of the scale, so that no lead looks as good as a win.
    return {seat: 0.05 + 0.9 * squash((worth[seat] - rivals[seat]) / 2 / _CLEAR_LEAD) for seat in seats}


def _why(before: State, after: State | None, seat: int) -> str:
    if after and (outcome := after.outcome()) and seat in outcome.winners:
        return f"It wins: {outcome.why}"
    old, new = before.scores(), after and after.scores()
    if old and new and (gain := new.get(seat, 0) - old.get(seat, 0)) > 0:
        return f"It adds {gain} to your score, and nothing else that was tried worked out better."
    return "Of the choices that were played out, this one worked out best on average."
