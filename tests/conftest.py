from pathlib import Path

import pytest

import icewatch  # noqa: F401  As in the command, it sets up OpenCV before anything loads that.


@pytest.fixture(scope="session")
def shared():
    """The outside test data, which lies beside the checkout because it may not be passed on."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "records").is_dir():
        pytest.skip("the outside test data is not in ../shared")
    return folder


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
