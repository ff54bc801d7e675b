import subprocess
import sys

import numpy as np
import pytest

from vision.reader import Reader

torch = pytest.importorskip("torch", reason="training needs the `train` extra")


@pytest.mark.slow
def test_training_resumes_and_writes_networks_that_the_reader_opens(tmp_path):
    for steps in ("1", "2"):
        command = [sys.executable, "-m", "models.training", tmp_path, "--shards", "1", "--steps", steps]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "stacks 2/2" in printed
    assert torch.load(tmp_path / "finder.pt")["step"] == 2
    assert Reader(tmp_path).read(np.zeros((64, 64, 3), np.uint8)).table.stacks == ()
