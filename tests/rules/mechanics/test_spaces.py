import json
import math
import re

import pytest

from rules.grid import Grid
from rules.layout import Frame, Layout, upright
from rules.mechanics.shapes import arrowhead, line
from rules.mechanics.spaces import Graph, distances, groups, lone_pieces
from rules.mechanics.wheel import RADIUS_MM, WHEEL, WHEEL_ACROSS
from rules.pieces import Piece
from rules.state import ImpossibleLayout


def test_the_wheels_links_are_its_shared_sides():
    corners = {name: {(round(x, 3), round(y, 3)) for x, y in s.outline} for name, s in WHEEL.spaces.items()}
    assert (len(corners), len(WHEEL.links), len(WHEEL_ACROSS.links)) == (40, 50, 55)
    for name in corners:
        assert set(WHEEL.neighbours(name)) == {other for other in corners if len(corners[name] & corners[other]) == 2}


def test_the_wheel_matches_the_outside_description(shared):
    text = (shared / "games/equipment.md").read_text()
    described = json.loads(re.search(r'\{"board": "wheel".*?(?=```)', text, re.DOTALL)[0])["spaces"]
    for name, space in WHEEL.spaces.items():
        assert set(WHEEL.neighbours(name)) == set(described[name]["adj"])
        assert math.dist([mm / RADIUS_MM for mm in space.at], described[name]["xy"]) < 0.002


def test_one_way_links_and_frames():
    graph = Graph([WHEEL.spaces["I0"], WHEEL.spaces["I1"]], [("I0", "I1")], one_way=True)
    assert [graph.neighbours(name) for name in ("I0", "I1", "nowhere")] == [("I1",), (), ()]
    assert [place.name for place in graph.places({}, frame=Frame("moon"))] == ["moon:I0", "moon:I1"]


def test_walking_a_board():
    grid = Grid(3, 3)
    assert distances(["a1"], grid.neighbours)["c3"] == 4
    assert groups(["a1", "a2", "b3", "c3", "c1"], grid.neighbours) == [["a1", "a2"], ["b3", "c3"], ["c1"]]


def test_one_piece_to_a_space():
    red = Piece.parse("r1")
    assert lone_pieces(Layout(WHEEL.places({"I0": [upright(red)]})), WHEEL.spaces) == {"I0": red}
    with pytest.raises(ImpossibleLayout, match="more than one piece on I0"):
        lone_pieces(Layout(WHEEL.places({"I0": [upright(red, red)]})), WHEEL.spaces)


def test_lines_and_arrows_point_the_right_way():
    assert {(round(x), round(y)) for x, y in line((0, 0), (0, 10))} == {(-1, 0), (1, 0), (-1, 10), (1, 10)}
    assert arrowhead((0, 0), (10, 0))[0] == pytest.approx((9, 0))
