"""docs/games.md keeps up with the registry."""

from pathlib import Path

import pytest

from rules import registry
from rules.options import Basis

PAGE = (Path(__file__).parents[2] / "docs/games.md").read_text()
CELLS = [[cell.strip() for cell in line.strip("|").split("|")] for line in PAGE.splitlines() if line.startswith("| ")]
ROWS = [row for row in CELLS if row[1].startswith("`")]
GUESSED = {name for row in CELLS if len(row) == 2 for name in row[0].split(", ")}


def test_it_has_one_row_for_every_game():
    assert sorted(row[1].strip("`") for row in ROWS) == sorted(registry.games())
    assert f"referees {len(ROWS)} games" in PAGE


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_a_row_agrees_with_its_game(row):
    name, id_, players, variants, followed, taps = row
    game = registry.find(id_.strip("`"))
    counts = " or ".join(map(str, game.player_counts)) or " to ".join(map(str, sorted(set(game.players))))
    assert (name, players) == (game.name, counts)
    assert (variants != "None") == bool(game.variants)
    assert (taps != "Nothing") == bool(game.taps)
    assert (name in GUESSED) == any(option.basis is Basis.UNKNOWN for option in game.options)
    assert followed
