import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

import models
from rules.pieces import Piece
from rules.table import Die, Stack, Table
from simulator.stage import Stage
from vision.photos import to_jpeg
from vision.reader import Reader

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="training needs the `train` extra")


@pytest.fixture
def photos(tmp_path):
    """One labelled picture of dice, and one of a shoot that is kept apart, which is not even a picture."""
    table = Table(dice=(Die("standard", "5", (0, 0)), Die("standard", "2", (50, 20))))
    shot = Stage.around([table], 1, (640, 640)).photograph(table)
    boxes = [{"face": die.thing.face, "px": die.frame[0].tolist(), "size": [60, 50]} for die in shot.prints]
    dice = tmp_path / "photos/dice"
    dice.mkdir(parents=True)
    (dice / "00001.jpg").write_bytes(to_jpeg(shot.picture))
    (dice / "IMG_0654.jpg").write_text("Training would fail if it opened this.")
    (dice / "labels.json").write_text(json.dumps({"00001.jpg": boxes, "IMG_0654.jpg": boxes}))
    return dice.parent


@pytest.mark.slow
def test_a_tiny_round_of_training_resumes_and_writes_networks_that_still_read(tmp_path, photos):
    run = tmp_path / "run"
    command = [sys.executable, "-m", "models.training", run, "--photos", photos, "--portraits", "16"]

    def train(*options):
        done = subprocess.run([*command, "--start", models.FOLDER, *options], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "step 1," in train("--minutes", "0.001")
    for name in ("finder", "stacks", "spotter", "prints", "dice", "verifier"):
        assert (run / f"made/{name}.onnx").read_bytes() != (models.FOLDER / f"{name}.onnx").read_bytes()
    trained = (run / "pyramids.pt").read_bytes()
    assert "step 1," not in train("--minutes", "0.001", "--only", "pyramids")
    assert (run / "pyramids.pt").read_bytes() == trained

    stacks = tuple(Stack((Piece.parse(code),), (60 * n, 0)) for n, code in enumerate(["r1", "g2", "b3"]))
    table = Table(stacks, dice=(Die("standard", "5", (60, -60)),))
    seen = Reader(run / "made").read(Stage.around([table], 1).photograph(table).picture).table
    assert {stack.pieces for stack in seen.stacks} == {stack.pieces for stack in table.stacks}
    assert [die.face for die in seen.dice] == ["5"]
