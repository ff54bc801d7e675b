"""The installer is never run here: it changes the machine. These are the checks that only read it."""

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


def test_systemd_accepts_the_service(tmp_path):
    text = (SETUP / "icewatch.service").read_text().replace("User=nobody", "User=player")
    (unit := tmp_path / "icewatch.service").write_text(
        text.replace("/opt/icewatch/current/bin/icewatch", sys.executable)
    )
    status, output = complaints("systemd-analyze", "verify", "--man=no", unit)
    assert (status, [line for line in output.splitlines() if "icewatch.service" in line]) == (0, [])
