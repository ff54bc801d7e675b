import itertools

import pytest

from referee.hints import Strength
from referee.hints.advice import Budget
from referee.hints.hinting import hint_within


@pytest.fixture
def effort():
    """A budget of so many looks at the clock, so that a search is the same on any machine."""
    return lambda ticks, strength=Strength.STRONG: Budget(ticks, strength, itertools.count().__next__)


@pytest.fixture
def hint(effort):
    def ask(state, seat=None, ticks=30, strength=Strength.STRONG, seed=0):
        return hint_within(state, seat or state.turn, effort(ticks, strength), seed)

    return ask
