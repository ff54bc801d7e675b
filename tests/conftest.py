import pytest

import icewatch  # noqa: F401  As in the command, it sets up OpenCV before anything loads that.
from benchmarks import SHARED


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "records").is_dir():
        pytest.skip("the outside test data is not in ../shared")
    return SHARED


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
