import pytest

from rules.games.homeworlds import GAME
from rules.games.homeworlds.galaxy import parse_position


@pytest.fixture
def at():
    """A state from systems written as `Name stars mine theirs`. A and B are the homes of seats 1 and 2."""

    def state(*systems, turn=1, **options):
        rows = [system.split() for system in systems]
        homes = {"A": 1, "B": 2}
        text = "; ".join(f"{n} home={homes.get(n, '-')} stars={s} p1={p1} p2={p2}" for n, s, p1, p2 in rows)
        setup = GAME.setup(options={name.replace("_", "-"): value for name, value in options.items()})
        return GAME.start(setup).but(systems=parse_position(text), homeless=frozenset(), turn=turn)

    return state


@pytest.fixture
def play():
    def turns(state, *texts):
        for text in texts:
            for action in state.read_turn(text):
                state = state.play(action)
        return state

    return turns
