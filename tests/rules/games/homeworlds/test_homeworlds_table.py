"""Reading Homeworlds from a table: grouping stacks, and working out what was played."""

import json
import math
import statistics
from dataclasses import replace
from random import Random

import pytest

from benchmarks.homeworlds_records import load, occupied, unfollowed
from rules.actions import IllegalAction
from rules.games.homeworlds import GAME
from rules.games.homeworlds.galaxy import canonical_text, parse_position
from rules.layout import Frame, Site, lying, upright
from rules.pieces import Colour, Piece, Size
from rules.state import ImpossibleLayout
from rules.table import Stack, Table

A, B = "A b1y2 g3 -", "B b3y2 - g3"
BUSY = ("A b1y2 g3r1y2 -", "B b3y2 g1 g3r2y1y3", "C g3 b1y1 r2", "D r1 - b2", "E r1 g2 -")


def gathered(table):
    return GAME.state.gather(GAME.setup(), table)


def read(table):
    return canonical_text(GAME.from_layout(gathered(table), GAME.setup()).states["Player 1"].systems)


@pytest.mark.parametrize("turn", [0, 35, -60])
def test_a_sloppy_table_is_read_from_any_corner(at, turn):
    rng, state, frame = Random(turn), at(*BUSY), Frame(at=(40, 300), turn=turn)
    stacks = [
        replace(
            s, at=frame.to_table([x + rng.uniform(-4, 4) for x in s.at]), heading=s.heading + turn + rng.gauss(0, 15)
        )
        for s in state.layout().tidy().stacks
    ]
    rng.shuffle(stacks)
    assert read(Table(tuple(stacks))) == canonical_text(state.systems)


def test_the_bank_may_be_out_of_view_or_miscounted(at):
    state = at(*BUSY)
    in_play = tuple(s for place in state.layout() if place.site is Site.LOOSE for s in place.tidy().stacks)
    too_many = upright(*[Piece.parse("g3")] * 3, at=(400, 0))
    assert read(Table(in_play)) == read(Table((*in_play, too_many))) == canonical_text(state.systems)


@pytest.mark.parametrize("homes", [("A b1 g3 -", B), (A, "B y2 r1 g3"), ("A b1 g3 -", "B y2 - g3")])
def test_a_home_with_one_star_is_the_system_nearest_its_player(at, homes):
    state = at(*homes, "C g3 b1 r1", "D r3 y1 -")
    assert read(state.layout().tidy()) == canonical_text(state.systems)


def test_a_ship_far_from_any_star_is_not_guessed_at(at):
    stacks = (*at(A, B).layout().tidy().stacks, lying(Piece.parse("r1"), 90, (300, 0)))
    with pytest.raises(ImpossibleLayout, match="beside a star"):
        read(Table(stacks))


def test_a_spare_that_has_fallen_over_beside_a_full_pile_is_no_ship(at):
    state, pile = at(A, B), upright(*[Piece.parse("y2")] * 3, at=(400, 0))
    in_play = (stack for place in state.layout() if place.site is Site.LOOSE for stack in place.tidy().stacks)
    assert read(Table((*in_play, pile, lying(Piece.parse("r1"), 90, (425, 0))))) == canonical_text(state.systems)


def test_a_bare_bank_is_the_opening():
    assert GAME.start().rearranged(gathered(GAME.start().layout().tidy())) == GAME.start()


def test_systems_hold_still_when_another_goes(at, play):
    before = at(*BUSY)
    after = play(before, "sacrifice g2 E")
    assert all(place.at == before.layout()[place.name].at for place in after.layout())


@pytest.mark.parametrize("name", ["01", "03", "05", "08"])
def test_the_labels_of_independent_renders_group_into_their_position(shared, name):
    label = json.loads((shared / "renders" / f"homeworlds-{name}.json").read_text())
    down, focal, (width, height) = math.radians(label["elevation_deg"]), label["focal_px"], label["size"]

    def ray(px):
        x, y = (px[0] - width / 2) / focal, (px[1] - height / 2) / focal
        return x, math.cos(down) - y * math.sin(down), math.sin(down) + y * math.cos(down)

    def piece(entry):
        return Piece(Colour(entry["colour"]), Size[entry["size"].upper()])

    bottoms = [entry for entry in label["pieces"] if entry["level"] == 0]
    above = statistics.median(ray(e["px"])[2] * focal * piece(e).size.base_mm / e["base_px"] for e in bottoms)
    stacks = []
    for bottom in bottoms:
        (x, y), (tip_x, tip_y) = (
            (across * above / drop, away * above / drop)
            for across, away, drop in map(ray, (bottom["px"], bottom["tip_px"]))
        )
        pieces = tuple(piece(entry) for entry in label["pieces"] if entry["stack"] == bottom["stack"])
        stacks.append(Stack(pieces, (x, y), bottom["pose"] == "flat", math.degrees(math.atan2(tip_y - y, tip_x - x))))
    assert read(Table(tuple(stacks))) == canonical_text(parse_position(label["position"]))


@pytest.mark.parametrize(
    ("systems", "turns"),
    [
        ([A, B], ["build g1 A"]),
        ([A, B], ["build g1 A", "trade g3 r3 B"]),
        (["A b1y2 g3r1y3 -", B], ["s y3 A; d r1 A g3 C; d r1 C g1 D; m r1 D B"]),
        (["A g1y2 g1g3r1 -", "B g2y3 - g2g3", "C g3 - g1g2"], ["s g3 A; b g3 A; b r1 A; b r1 A"]),
        (["A b1y2 g3y3 -", B, "C g1 r1r1r2 -", "D r3 g1 b2"], ["s y3 A; m r1 C D; m r1 C D; m r2 C D; c D r"]),
        ([A, B, "C b3 g2r2 r2"], ["s r2 C; a r2 C"]),
        (["A b1y2 g3r2 -", B], ["s r2 A", "build g1 B"]),
    ],
    ids=["build", "two turns", "three jumps", "factory", "star demolished", "like for like", "actions unused"],
)
def test_legal_play_is_recovered_from_the_table_alone(at, play, systems, turns):
    state = at(*systems)
    goal = play(state, *turns)
    for action in state.interpret(state.layout(), gathered(goal.layout().tidy())):
        state = state.play(action)
    assert occupied(state) == occupied(goal)


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ([A, B], ["A b1y2 g2g3 -", B], "smallest green"),
        ([A, B], ["A b1y2 g3r1 -", B], "already have a red ship"),
        ([A, B], ["A b1y2 r2 -", B], "same size"),
        ([A, B], ["A b1y2 g1g1g3 -", B], "A turn is one action"),
        ([A, B], [A, "B b3y2 - g1g3"], "It is Player 1's turn"),
        (["A b1y2 g1g3 -", B], [A, B, "C r2 g1 -"], "not connected"),
        (["A b1y2 g1g3 -", B], [A, "B b3y2 g1 g3"], "not connected"),
        ([A, B, "C r3 y2 b3"], [A, B, "C r3 b3y2 -"], "A Medium cannot attack a Large"),
        ([A, B, "C y3 r1y1 r1r2"], [A, B, "C y3 y1 -"], "needs four red"),
        (["A b1y2 g3r1 -", B, "C r3 g2 -"], ["A b1y2 g3r1r1r3 -", B], "smallest red"),
    ],
)
def test_a_foul_is_read_as_the_attempt_that_names_its_rule(at, before, after, rule):
    state = at(*before)
    with pytest.raises(IllegalAction, match=rule):
        for action in state.interpret(state.layout(), at(*after).layout()):
            state = state.play(action)


def test_setting_up_is_followed(at):
    state = GAME.start()
    for action in state.interpret(state.layout(), gathered(at(A, B).layout().tidy())):
        state = state.play(action)
    assert occupied(state) == occupied(at(A, B))


@pytest.mark.slow
def test_every_turn_of_real_games_is_recovered(shared):
    missed, turns = zip(*map(unfollowed, load("games", shared / "records")[::330]), strict=True)
    assert sum(turns) > 200 and not any(missed)
