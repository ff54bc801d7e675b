from dataclasses import dataclass, replace

import pytest

from benchmarks import random_play
from rules import registry
from rules.games.give_or_take import GAME, GiveOrTake
from rules.layout import Layout


@dataclass(frozen=True, kw_only=True)
class Crashes(GiveOrTake):
    def finished(self):
        raise KeyError("set-11")


@dataclass(frozen=True, kw_only=True)
class Sticks(GiveOrTake):
    def attempts(self, seat):
        return ()


@dataclass(frozen=True, kw_only=True)
class LosesPieces(GiveOrTake):
    def lay_out(self):
        return Layout(tuple(place if place.name == "bank" else place.holding(()) for place in super().lay_out()))


def test_a_sound_game_gets_a_line_for_each_set_up(capsys):
    assert random_play.main(["give-or-take", "--games", "2", "--steps", "10"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.partition(":")[0] for line in lines[:-1]] == [
        "give-or-take, 2 players",
        "give-or-take, 10 players",
        "give-or-take, 2 players, bank-trades=False",
        "give-or-take, 3 players, maker-wins=True",
    ]
    assert lines[-1].startswith("4 games, 0 faults")


@pytest.mark.parametrize(("state", "fault"), [(Crashes, "KeyError"), (Sticks, "Neither over"), (LosesPieces, "Lost")])
def test_a_fault_is_reported_with_its_seed(state, fault, monkeypatch, capsys):
    monkeypatch.setattr(registry, "games", lambda: {GAME.id: replace(GAME, state=state)})
    assert random_play.main(["--games", "1", "--seed", "5", "--steps", "10", "--every", "1"]) == 1
    assert any("seed 5" in line and fault in line for line in capsys.readouterr().out.splitlines())
