from contextlib import closing

import pytest

from referee.matches.library import Library
from referee.storage.store import Store
from tests.referee.matches.tables import GUEST


@pytest.fixture
def library(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield Library(store)


@pytest.fixture
def play():
    def play(match, *texts):
        for text in texts:
            match.play(GUEST, match.now.revision, text)

    return play
