"""Every registered game inherits these. Pick one with `-k GAME-ID`."""

from random import Random

import pytest

from rules import checks, registry
from rules.layout import Site

STEPS_PER_GAME = 700


def cases():
    for game in registry.games().values():
        setups = checks.setups(game)
        for setup in setups:
            changed = [f"{o.id}={setup[o.id]}" for o in game.options if setup[o.id] != o.default]
            name = "-".join([game.id, f"{setup.players}p", *changed])
            steps, marks = max(60, STEPS_PER_GAME // len(setups)), [] if setup is setups[0] else [pytest.mark.slow]
            yield pytest.param(game, setup, steps, id=name, marks=marks)


@pytest.mark.parametrize(("game", "setup", "steps"), list(cases()))
def test_random_play_keeps_the_basics(game, setup, steps):
    checks.play_at_random(game, setup, seed=7, steps=steps, every=5)


@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_it_introduces_itself(game):
    assert game.name and game.designer and game.summary and game.equipment
    assert len(game.how_to_play) > 200
    assert all(option.accept(option.default) == option.default for option in game.options)


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_a_board_with_no_stacks_says_so(game):
    """Or the camera would suppose that a piece which has been taken is still there, under the one that took it."""
    state, rng, tallest = game.start(), Random(1), ()
    for _ in range(200):
        spaces = (place for place in state.layout() if place.site is Site.FIXED)
        tallest = max([tallest, *(stack.pieces for place in spaces for stack in place.stacks)], key=len)
        state = game.start() if state.outcome() else state.play(rng.choice(state.actions()))
    assert not tallest or game.state.may_stand(tallest[:1] * 2) == (len(tallest) > 1)


def test_every_game_loads():
    assert registry.broken() == {}
