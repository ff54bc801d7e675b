import json
from typing import NamedTuple

import pytest

from icewatch.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    complaints: list[str]

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def icewatch(capfd, monkeypatch, tmp_path):
    """Runs a command, away from the settings of whoever runs the tests."""
    (tmp_path / "settings.toml").write_text('data = "data"\n')
    monkeypatch.setenv("ICEWATCH_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.delenv("ICEWATCH_DEBUG", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capfd.readouterr()
        return Ran(status, printed.out, printed.err.splitlines())

    return run
