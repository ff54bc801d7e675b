"""The game in docs/adding-a-game.md, assembled from that page and found through its entry point."""

import re
import runpy
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from random import Random

import pytest

from icewatch.cli import main
from referee.tracking import Kind, Tracker
from rules import checks, registry
from rules.records import replay, write_record
from simulator.players import play_out
from simulator.scenes import act_out

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The page's files on the import path, with the metadata that installing them leaves."""
    files = defaultdict(str)
    for name, code in re.findall(r"```(?:python|toml)\n(?:# (\S+)\n)?(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        files[name or "treetop.py"] += code
    for name, code in files.items():
        (tmp_path / name).write_text(code, "utf-8")
    project = tomllib.loads(files["pyproject.toml"])["project"]
    metadata = tmp_path / "icewatch_treetop-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    with (metadata / "entry_points.txt").open("w") as file:
        for group, points in project["entry-points"].items():
            print(f"[{group}]", *(f"{name} = {target}" for name, target in points.items()), sep="\n", file=file)
    monkeypatch.syspath_prepend(tmp_path)
    registry._discover.cache_clear()
    yield tmp_path
    sys.modules.pop("treetop", None)
    registry._discover.cache_clear()


def test_the_command_line_knows_it(package, capsys):
    assert main(["moves", "treetop", "--count"]) == 0
    assert f"icewatch moves treetop --count    # {capsys.readouterr().out}" in PAGE.read_text("utf-8")


def test_its_own_tests_pass(package):
    tests = runpy.run_path(str(package / "test_treetop.py"))
    tests["test_a_large_cannot_climb"]()
    for setup in checks.setups(tests["GAME"]):
        tests["test_random_play"](setup)


def test_it_is_simulated_followed_and_replayed(package):
    game, rng = registry.find("treetop"), Random(1)
    actions = play_out(game.start(), rng)
    tracker = Tracker(game, game.setup())
    events = [event for scene in act_out(game.start(), actions, rng) for event in tracker.see(scene.table)]
    assert {event.kind for event in events} == {Kind.START, Kind.TURN, Kind.END}
    assert tracker.state.outcome().why.endswith("tops the Tree.")
    assert replay(game, write_record(game, game.setup(), 0, actions)).state == tracker.state


def test_a_broken_package_is_named_and_spoils_nothing(package):
    (package / "treetop.py").write_text("import no_such_module\n")
    assert "no_such_module" in registry.broken()["treetop"]
    assert "martian-chess" in registry.games()
