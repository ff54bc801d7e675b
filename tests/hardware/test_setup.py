"""The checks that only read the installer and its services."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SETUP = ROOT / "hardware" / "setup"


def complaints(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    result = subprocess.run([tool, *arguments], capture_output=True, text=True, timeout=60)
    return result.returncode, result.stdout + result.stderr


def test_the_scripts_pass_shellcheck():
    assert complaints(
        "shellcheck", *ROOT.glob("hardware/*/*.sh"), *ROOT.glob("benchmarks/*.sh"), ROOT / ".ci" / "run"
    ) == (0, "")


def test_systemd_accepts_the_services(tmp_path):
    for unit in SETUP.glob("*.service"):
        text = unit.read_text().replace("User=nobody", "User=player")
        (tmp_path / unit.name).write_text(re.sub(r"/opt/icewatch/\S+", sys.executable, text))
    status, output = complaints("systemd-analyze", "verify", "--man=no", *tmp_path.iterdir())
    assert (status, [line for line in output.splitlines() if re.search(r"icewatch\S*\.service", line)]) == (0, [])
