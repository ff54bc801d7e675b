"""What must hold in every game, checked along random play. The shared test runs it, and so can a game's author."""

import itertools
import json
import math
from collections import Counter
from dataclasses import fields, replace
from random import Random

from rules.actions import CHANCE, Action, AgreeDraw, IllegalAction, Resign
from rules.game import Game
from rules.layout import Layout, Site
from rules.options import Setup
from rules.pieces import Piece
from rules.state import ImpossibleLayout, State

_TRIED = 4
"""How many listed actions, and how many unlisted ones, are tried in each state that is examined."""


def setups(game: Game) -> list[Setup]:
    """The fewest and the most players, and every other value of every option."""
    found = [game.setup(players) for players in sorted(set(game.players))]
    for option in game.options:
        fewest = min(count for count in game.counts if not option.players or count >= option.players[0])
        found += [game.setup(fewest, {option.id: value}) for value in option.alternatives]
    return found


def play_at_random(game: Game, setup: Setup, seed: int, steps: int, every: int = 1) -> State:
    """Play until the game ends or for so many steps, examining one state in `every`. Raises AssertionError."""
    rng = Random(seed)
    state = opening = game.start(setup, seed)
    stock = game.stock(setup)
    met: list[Action] = []
    turn: list[Action] = []
    for step in range(steps):
        actions = state.actions()
        assert bool(actions) != bool(state.outcome()), f"Neither over nor playable: {state}"
        if step % every == 0 or not actions:
            _check_layout(state, stock)
            _check_stored_form(game, state)
            _check_listed(state, actions, rng)
            _check_unlisted(state, actions, met, rng)
            _check_views(state, actions, rng)
            _check_concessions(state, rng)
        if not actions:
            break
        action = rng.choices(actions, [state.weight(a) if a.seat == CHANCE else 1 for a in actions])[0]
        met += [action, rng.choice(actions)]
        turn.append(action)
        before, state = state, state.play(action)
        if before.closes_turn(action, state):
            _check_record(opening, turn, state)
            opening, turn = state, []
    return state


def _check_layout(state: State, stock: Counter[Piece]) -> None:
    layout = state.layout()
    pieces = layout.pieces()
    assert pieces == stock, f"Lost {stock - pieces} and gained {pieces - stock} in {state}"
    assert len({place.name for place in layout}) == len(layout.places), "Two places share a name."
    for one, other in itertools.combinations(layout.tidy().stacks, 2):
        room = (one.pieces[0].size.base_mm + other.pieces[0].size.base_mm) / 2
        assert math.dist(one.at, other.at) >= room - 1, f"Drawn on top of each other: {one} and {other}"
    try:
        again = state.rearranged(layout)
    except ImpossibleLayout:
        return
    assert _in_play(again.layout()) == _in_play(layout), f"Reading its own layout changes {state}"


def _in_play(layout: Layout) -> Counter[tuple[Piece, ...]]:
    return Counter(tuple(sorted(place.pieces)) for place in layout if place.site in (Site.FIXED, Site.LOOSE))


def _check_stored_form(game: Game, state: State) -> None:
    again = game.restore(json.loads(json.dumps(game.store(state))))
    assert again == state and hash(again) == hash(state), f"Stored and restored, {state} became {again}"
    assert isinstance(state.position(), str)


def _check_listed(state: State, actions: list[Action], rng: Random) -> None:
    assert len(set(actions)) == len(actions), f"An action is listed twice in {state}"
    for action in rng.sample(actions, min(len(actions), _TRIED)):
        assert action.seat in state.actors(), f"{action} is listed for a seat that may not act."
        assert state.parse_action(str(action)) == action, f"{action} does not parse back."
        assert action.sentence(state), f"{action} has no sentence."
        state.play(action)


def _check_unlisted(state: State, actions: list[Action], met: list[Action], rng: Random) -> None:
    """Actions met earlier, with their fields shuffled, are refused unless they amount to a listed one."""
    for action in rng.sample(met, min(len(met), _TRIED)):
        other = rng.choice([earlier for earlier in met if type(earlier) is type(action)])
        mixed = {field.name: getattr(rng.choice((action, other)), field.name) for field in fields(action)}
        attempt = replace(action, **mixed | {"seat": rng.choice([action.seat, *state.actors()])})
        if attempt in actions:
            continue
        try:
            result = state.play(attempt).identity()
        except IllegalAction as refusal:
            assert str(refusal), f"{attempt} is refused without a reason."
        else:
            assert any(state.play(a).identity() == result for a in actions), f"{attempt} is unlisted in {state}"


def _check_views(state: State, actions: list[Action], rng: Random) -> None:
    viewer = rng.choice([None, *state.setup.seats])
    view = state.view(viewer)
    assert view.view(viewer) == view, f"Seat {viewer}'s view of their own view differs in {state}"
    assert view.sample(rng).view(viewer) == view, f"A sample contradicts what seat {viewer} knows in {state}"
    secrets = [action for action in actions if action.secret and action.seat != viewer]
    if not secrets:
        return
    one = rng.choice(secrets)
    other = rng.choice([action for action in secrets if (type(action), action.seat) == (type(one), one.seat)])
    assert one.sentence(state) == other.sentence(state), f"Its sentence gives away {one}."
    first, second = state.play(one), state.play(other)
    # The last of several simultaneous choices shows them all, so only one that is still awaited must stay hidden.
    if first.actors() and set(first.actors()) < set(state.actors()):
        assert first.view(viewer) == second.view(viewer), f"Seat {viewer} can tell {one} from {other}."


def _check_concessions(state: State, rng: Random) -> None:
    if state.outcome():
        return
    rest = state.play(Resign(rng.choice(state.playing())))
    assert rest.outcome() or rest.actions(), f"After a resignation nobody can go on from {state}"
    for seat in state.playing():
        state = state.play(AgreeDraw(seat))
    assert state.outcome(), "Everyone agreed to a draw, and the game went on."


def _check_record(opening: State, turn: list[Action], result: State) -> None:
    text = opening.write_turn(turn)
    state = opening
    for action in opening.read_turn(text):
        state = state.play(action)
    assert state.identity() == result.identity(), f"The turn {text!r} does not read back from {opening}"
