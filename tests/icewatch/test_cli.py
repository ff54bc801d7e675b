import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from icewatch import __version__
from rules import registry
from rules.pieces import Piece

ROOT = Path(__file__).parents[2]
COMMANDS = sorted(path.stem for path in (ROOT / "icewatch" / "commands").glob("[a-z]*.py"))


def test_help_lists_every_command_and_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "icewatch", "--help"], cwd=ROOT, capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "cv2", "scipy", "flask", "rich", "onnxruntime", "rules.games"}
    assert (result.returncode, [name for name in COMMANDS if f"\n  {name} " not in result.stdout]) == (0, [])


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_place_in_the_manual(icewatch, command):
    status, out, _ = icewatch(command, "--help")
    assert (status, "--json" in out) == (0, True)
    assert f"`icewatch {command}" in (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")


def test_the_version(icewatch):
    assert icewatch("--version") == (0, f"icewatch {__version__}\n", [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["scroe"], "No such command"),
        (["--colour"], "No such option"),
        (["score"], "Missing argument"),
        (["games", "extra"], "unexpected extra argument"),
        (["score", "ice-tower", "table.jpg"], "Did you mean ice-towers?"),
        (["score", "ice-towers", "table.jpg", "--correct", "three"], "not a correction"),
        (["score", "ice-towers", "table.jpg", "--correct", "3=r7"], "not a piece"),
        (["score", "ice-towers", "table.jpg", "--correct", "9" * 5000 + "=r1"], "not a correction"),
        (["moves", "treehouse", "--position", "[" * 5001], "at most 5,000"),
        (["replay", "homeworlds", "/dev/zero"], "limit is 5 MB"),
        (["score", "ice-towers", "two\nlines\x1b[2J.jpg", "--json"], "two lines?[2J.jpg cannot be opened"),
        (["restore", "nowhere.backup"], "nowhere.backup: No such file or directory."),
        (["doctor", "--settings", "nowhere.toml"], "nowhere.toml: No such file or directory."),
    ],
)
def test_bad_input_is_one_line_and_status_two(icewatch, arguments, cause):
    status, out, [complaint] = icewatch(*arguments)
    assert (status, out) == (2, "")
    assert cause in complaint


def test_a_value_error_of_our_own_is_not_blamed_on_the_input(icewatch, monkeypatch, tmp_path):
    (tmp_path / "game.txt").write_text("homeworld b1 y2 g3")
    monkeypatch.setattr(Piece, "parse", int)
    assert icewatch("replay", "homeworlds", tmp_path / "game.txt").status == 70
    assert icewatch("moves", "homeworlds", "--position", "home=1 stars=b1 p1=g1 p2=-").status == 70


def test_our_own_fault_is_one_line_too_unless_a_traceback_is_asked_for(icewatch, monkeypatch):
    monkeypatch.setattr(registry, "games", lambda: 1 / 0)
    status, _, [complaint] = icewatch("games")
    assert (status, "ZeroDivisionError" in complaint) == (70, True)
    monkeypatch.setenv("ICEWATCH_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        icewatch("games")


def test_games(icewatch):
    [games] = icewatch("games", "--json").lines
    towers = next(game for game in games if game["id"] == "ice-towers")
    assert (towers["name"], towers["players"], towers["variants"]) == (
        "Ice Towers",
        [2, 6],
        ["trios", "minutes", "haunted"],
    )
    listing = icewatch("games").out
    assert all(game["id"] in listing for game in games)


def test_the_card_holds_codes_that_survive_a_backup_and_restore(icewatch, tmp_path, lan):
    (tmp_path / "settings.toml").write_text('data = "data"\nname = "club"\n')
    [card] = icewatch("card", "--json", "--wifi", "Ice;watch", "--wifi-password", "secret12").lines
    assert card["wifi"] == r"WIFI:T:WPA;S:Ice\;watch;P:secret12;;"
    assert card["join"].startswith("http://club.local:8000/?code=")
    assert icewatch("backup", tmp_path / "backup", "--json").lines[0]["games"] == 0
    assert icewatch("restore", tmp_path / "backup", "--data", tmp_path / "new").out == "Restored 0 games.\n"
    assert f"host with the code {card['host'].partition('=')[2]}." in icewatch("card", "--data", tmp_path / "new").out


def test_the_hotspots_card_has_a_code_for_its_address_and_a_word_for_android(icewatch, lan):
    [plain], [card] = (icewatch("card", "--json", *more).lines for more in ((), ("--wifi", "Icewatch")))
    assert (plain["hotspot"], card["hotspot"]) == (None, card["join"].replace("192.168.1.7", "10.42.0.1"))
    assert "mobile data" in icewatch("card", "--wifi", "Icewatch").out
    assert "mobile data" not in icewatch("card").out


def test_every_data_file_goes_into_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    listed = {
        path
        for package, globs in settings["package-data"].items()
        for glob in globs
        for path in (ROOT / package).glob(glob)
    }
    found = {
        path
        for package in settings["packages"]["find"]["include"]
        for path in (ROOT / package.rstrip("*")).rglob("[!.]*.*")
        if path.suffix != ".py" and not {"__pycache__", "setup", "training"} & set(path.relative_to(ROOT).parts)
    }
    assert ROOT / "models" / "finder.onnx" in found
    assert found <= listed
