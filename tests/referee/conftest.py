from contextlib import closing

import pytest

from referee.matches.library import Club
from referee.storage.store import Store


@pytest.fixture
def club(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield Club(store)


@pytest.fixture
def play():
    def play(match, *texts):
        for text in texts:
            match.play("guest", match.now.event.revision, text)

    return play
