from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The outside test data, which lies beside the checkout because it may not be passed on."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "records").is_dir():
        pytest.skip("the outside test data is not in ../shared")
    return folder
