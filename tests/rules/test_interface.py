import json
import re
import sys
from dataclasses import dataclass, fields, replace
from pathlib import Path

import pytest

from rules import registry, stand_ins
from rules.actions import Action, AgreeDraw, IllegalAction, Resign, Unreadable, parse_action
from rules.games.martian_chess import GAME
from rules.layout import Frame, Layout, Place, Site, lying, upright
from rules.options import BadSetup, Option
from rules.pieces import Colour, Piece, Size
from rules.shifts import Shift, shifts
from rules.state import State
from rules.table import Table

R1, B3 = Piece.parse("r1"), Piece.parse("b3")


@dataclass(frozen=True)
class OddDeal(Action):
    name: str
    piece: Piece | None
    size: Size
    colour: Colour
    spots: tuple[tuple[int, int], ...]
    kept: frozenset[Piece]
    loud: bool


@pytest.mark.parametrize("name", ["b1", "12", "two words; and more", "", "?", "yes", "Ærø"])
def test_action_texts_parse_back(name):
    full = OddDeal(2, name, R1, Size.LARGE, Colour.RED, ((-1, 2), (3, 4)), frozenset({R1, B3}), True)
    bare = OddDeal(0, name, None, Size.SMALL, Colour.CLEAR, (), frozenset(), False)
    for action in (full, bare):
        assert ";" not in str(action)
        assert parse_action(str(action), [OddDeal]) == action


@pytest.mark.parametrize("text", ["", "move", "1 fly a1", "x move a1 a2", "1 move a1", "1 move a1 a2 a3"])
def test_nonsense_is_unreadable(text):
    with pytest.raises(Unreadable):
        GAME.start().parse_action(text)


@pytest.mark.parametrize(
    "damage", [{"version": 99}, {"state": None}, {"state": {"is": "MartianChess"}}, {"game": None}]
)
def test_damaged_stored_forms_are_unreadable(damage):
    with pytest.raises(Unreadable):
        registry.restore(registry.store(GAME.start()) | damage)


def test_a_stored_game_outlives_a_new_field_and_a_new_option():
    data = json.loads(json.dumps(registry.store(GAME.start())))
    del data["state"]["clock"]
    data["state"]["setup"]["options"] = []
    assert registry.restore(data) == GAME.start()


def test_resigning_and_agreeing_a_draw():
    start = GAME.start()
    assert start.play(Resign(2)).outcome().winners == (1,)
    offered = start.play(AgreeDraw(2))
    assert offered.outcome() is None
    assert offered.play(AgreeDraw(1)).outcome().winners == ()
    assert offered.play(start.actions()[0]).play(AgreeDraw(1)).outcome() is None
    with pytest.raises(IllegalAction, match="over"):
        start.play(Resign(2)).play(start.actions()[0])


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ({"players": 3}, "for 2 or 4 players"),
        ({"first": 3}, "seats 1 to 2"),
        ({"options": {"speed": 1}}, "no option 'speed'"),
        ({"options": {"deadlock": "8"}}, "must be 0 or 7 or 27"),
        ({"stand_ins": {Colour.RED: [Colour.GREEN]}}, "cannot play two colours"),
        ({"stand_ins": {Colour.BLACK: [Colour.WHITE]}}, "uses no black"),
    ],
)
def test_bad_setups_say_why(choices, complaint):
    with pytest.raises(BadSetup, match=complaint):
        GAME.setup(**choices)


def test_options_accept_what_a_form_sends():
    assert Option("a", "A", False).accept("Yes") is True
    assert Option("a", "A", 1).accept("12") == 12
    with pytest.raises(BadSetup, match="Map: invalid literal"):
        Option("map", "Map", "1", check=int).accept("x")


def test_stand_ins_translate_both_ways():
    setup = GAME.setup(stand_ins={Colour.RED: [Colour.BLACK, Colour.WHITE]})
    layout = GAME.start(setup).layout()
    real = stand_ins.dressed(layout, setup).tidy()
    queens = [stack.pieces[0].colour for stack in real.stacks if stack.pieces[0].size is Size.LARGE]
    assert sorted(queens) == [Colour.BLACK] * 3 + [Colour.WHITE] * 3
    assert stand_ins.undressed(real, setup) == layout.tidy()
    assert stand_ins.reworded("Red captured a red Large.", setup) == "Black/White captured a black/white Large."
    in_orange = replace(setup, stand_ins=((Colour.RED, (Colour.ORANGE,)), (Colour.ORANGE, (Colour.RED,))))
    assert stand_ins.reworded("A red Small took an orange one.", in_orange) == "An orange Small took a red one."


def test_a_turned_frame_carries_its_pieces_and_what_is_away_is_not_drawn():
    tile = Place("t", (10, 0), (lying(R1, 0, at=(1, 0)),), frame=Frame("tile", (100, 0), 90))
    (stack,) = Layout((tile, Place("bag", (0, 0), (upright(B3),), Site.AWAY))).tidy().stacks
    assert stack.at == pytest.approx((100, 11))
    assert stack.heading == 90
    assert Layout(()).tidy() == Table()


def test_shifts_pair_what_left_with_what_came():
    def layout(**places):
        return Layout(tuple(Place(name, (0, 0), tuple(map(upright, pieces))) for name, pieces in places.items()))

    assert shifts(layout(a=[R1], b=[B3]), layout(a=[], b=[R1])) == [Shift(R1, "a", "b"), Shift(B3, "b", None)]


def test_other_packages_add_games_and_a_broken_one_harms_nobody(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "from dataclasses import replace\n"
        "from rules.games.martian_chess import GAME\n"
        "MINE = replace(GAME, id='venusian-chess')\n"
    )
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[icewatch.games]\nvenusian-chess = mine:MINE\nwreck = no_such:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_discover", registry._discover.__wrapped__)
    assert registry.find("Venusian Chess").id == "venusian-chess"
    assert registry.find("martian-chess") is GAME
    with pytest.raises(registry.UnknownGame, match="would not load: ModuleNotFoundError"):
        registry.find("wreck")
    with pytest.raises(registry.UnknownGame, match="Did you mean martian-chess"):
        registry.find("marsian-chess")
    del sys.modules["mine"]


def test_the_reference_names_every_member_of_state():
    page = (Path(__file__).parents[2] / "docs/rules-interface.md").read_text()
    members = {name for name in dir(State) if not name.startswith("_")} - {field.name for field in fields(State)}
    assert members - set(re.findall(r"`(\w+)", page)) == set()


def test_a_stored_state_is_migrated_through_each_version():
    def renaming(old, new):
        return lambda plain: {name: plain[name] for name in plain if name != old} | {new: plain[old]}

    state, stored = GAME.start(), GAME.store(GAME.start())
    first = stored | {"state": renaming("squares", "cells")(stored["state"])}
    third = replace(GAME, version=3, migrations={1: renaming("cells", "spaces"), 2: renaming("spaces", "squares")})
    assert third.restore(first) == third.restore(third.store(state)) == state
    for game, data, why in (
        (third, stored, "not in version 1"),
        (GAME, third.store(state), "version 3 of its format. Upgrade"),
        (replace(GAME, version=2), stored, "no longer open version 1"),
    ):
        with pytest.raises(Unreadable, match=why):
            game.restore(data)
