"""ONNX Runtime reports to Microsoft unless it is told not to before it loads."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from vision.photos import to_jpeg

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "setting"),
    [
        (["-m", "icewatch", "read", "table.jpg"], {}),
        (["-c", "from vision.reader import Reader; Reader()"], {"ORT_DISABLE_TELEMETRY": "0"}),
    ],
    ids=["command", "library"],
)
def test_nothing_is_kept_for_microsoft(tmp_path, program, setting):
    (tmp_path / "table.jpg").write_bytes(to_jpeg(np.full((96, 128, 3), 128, np.uint8)))
    (home := tmp_path / "home").mkdir()
    # Built from nothing, because ONNX Runtime also keeps quiet where it sees the variables of a build server.
    environment = {"PATH": os.defpath, "PYTHONPATH": ROOT, "HOME": home, "XDG_CACHE_HOME": home / ".cache", **setting}
    subprocess.run([sys.executable, *program], cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert list(home.rglob("Microsoft")) == []


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


@pytest.mark.slow
def test_only_the_package_that_switches_it_off_can_load_it():
    """PyTorch's exporter can load it too."""
    folders = [ROOT / "tests", *(file.parent for file in ROOT.glob("*/__init__.py"))]
    files = [file for folder in folders for file in folder.rglob("*.py")]
    loaders = [file for file in files if {"onnxruntime", "torch"} & set(imports(file))]
    assert {file.relative_to(ROOT).parts[0] for file in loaders} == {"models"}
