"""Cards, dice and the token, through the real models."""

import base64
import json
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks import untidy_games
from benchmarks.outside import labelled
from rules import registry
from rules.pieces import Piece
from rules.table import DIE_FACES, Card, Die, Stack, Table
from simulator.decks import Design
from simulator.stage import Stage
from vision.cards import whole_cards
from vision.photos import load_photo
from vision.print_frames import corners
from vision.reader import Reader
from vision.templates import Templates

FAN = tuple(Card(rank, "spades", (24 * n - 150, 0), 90 - 4 * n) for n, rank in enumerate(["6", "9", "10", "Q"]))
LOOSE = (Card("K", "hearts", (30, 10), 200), Card("K", "hearts", (125, 0), 40), Card("", "", (20, 120), face_up=False))
SQUARE = Card("7", "stars", (-110, 120), 300, size=(64, 64))


@pytest.fixture(scope="module")
def reader():
    return Reader()


def photographed(table, seed=2):
    return Stage.around([table], seed, (1600, 1200), elevation=60).photograph(table).picture


def test_each_card_counts_once_at_any_angle_overlapped_or_stood_on(reader):
    table = Table((Stack((Piece.parse("b3"),), SQUARE.at),), (*FAN, *LOOSE, SQUARE))
    seen = reader.read(photographed(table))
    assert Counter(map(str, seen.table.cards)) == Counter(map(str, table.cards))
    assert len(seen.as_json()["cards"]) == 7


def test_a_card_with_its_indices_in_the_other_two_corners_counts_once(reader):
    cards = tuple(Card(rank, "clubs", (n % 4 * 70.0, n // 4 * 95.0), 90) for n, rank in enumerate("A23456789JQK"))
    stage = Stage.around([Table(cards=cards)], 2, (1600, 1200), elevation=60)
    stage = replace(stage, deck=replace(stage.deck, design=Design.LEFT_HANDED, four_corners=False))
    prints = reader.read(stage.photograph(Table(cards=cards)).picture).predictions.prints
    # Unsure which side its card is on, the detector points straight down from an index.
    wavering = [replace(each, card_px=each.frame[0] + 3 * each.frame[2]) for each in prints]
    assert [len(card.indices) for card in whole_cards(wavering)] == [2] * len(cards)


def test_every_face_of_every_die_and_the_token(reader):
    faces = [(kind, face) for kind, faces in DIE_FACES.items() for face in faces]
    dice = tuple(Die(kind, face, (n % 6 * 45.0, n // 6 * 50.0)) for n, (kind, face) in enumerate(faces))
    seen = reader.read(photographed(Table(dice=dice, token=(300, 100))))
    wanted, got = Counter(map(str, dice)), Counter(each.label for each in seen.prints if not each.doubtful)
    assert not got - wanted
    assert (wanted - got).total() <= 1
    assert seen.table.token


@pytest.mark.slow
def test_a_taught_die_is_called_what_the_players_call_it_and_the_templates_are_stored():
    reader, table = Reader(), Table(dice=(Die("lightning", "bolt", (0, 0)), Die("lightning", "arrow", (60, 0))))
    for seen, face in zip(
        sorted(reader.read(photographed(table)).prints, key=lambda s: s.px), ("split", "recycle"), strict=True
    ):
        reader.templates = reader.templates.taught(("die", "lightning", face), seen.likeness)
    reader.templates = Templates.restore(json.loads(json.dumps(reader.templates.stored())))
    thrown = replace(table, dice=(Die("lightning", "arrow", (7, 11)), Die("lightning", "bolt", (53, -9))))
    assert [die.face for die in sorted(reader.read(photographed(thrown)).table.dice, key=lambda die: die.at)] == [
        "recycle",
        "split",
    ]


@pytest.mark.slow
def test_real_cards_are_read(reader, shared):
    for path in sorted((shared / "photos/cards").glob("poznan-*.jpg"))[::10]:
        wanted = json.loads(path.with_suffix(".json").read_text())["cards"]
        got = reader.read(load_photo(path)).as_json()["cards"]
        assert Counter((c["rank"], c["suit"]) for c in got) == Counter((c["rank"], c["suit"]) for c in wanted)


@pytest.mark.slow
def test_teaching_one_card_renames_no_other_that_is_read_rightly():
    cards = tuple(Card(rank, "hearts", (75 * n - 110, 0)) for n, rank in enumerate(["6", "7", "8", "9"]))
    reader, picture = Reader(), photographed(Table(cards=cards))
    seven = next(seen for seen in reader.read(picture).prints if seen.thing.rank == "7")
    reader.templates = Templates().taught(("card", "K", "stars"), seven.likeness, seven.read_as)
    reader.templates = Templates.restore(json.loads(json.dumps(reader.templates.stored())))
    assert sorted(card.rank for card in reader.read(picture).table.cards) == ["6", "8", "9", "K"]


def test_faces_taught_with_the_first_format_are_still_known(reader):
    (seen,) = reader.read(photographed(Table(dice=(Die("lightning", "bolt", (0, 0)),)))).prints
    stored = {"version": 1, "pages": [["die", "lightning", "split", base64.b64encode(seen.likeness).decode()]]}
    assert Templates.restore(stored).name("die", seen.likeness, seen.read_as)[0] == ("die", "lightning", "split")


@pytest.mark.slow
def test_a_die_whose_top_cannot_be_read_is_a_doubt_and_no_number(reader):
    table = Table(dice=(Die("standard", "5", (0, 0)), Die("standard", "3", (60, 0))))
    stage = Stage.around([table], 2, (1600, 1200), elevation=60)
    five, four = (stage.photograph(replace(table, dice=(Die("standard", f, (0, 0)), table.dice[1]))) for f in "54")
    # Its middle pip fades out, until nobody could say whether it is a Five or a Four.
    top = cv2.fillConvexPoly(np.zeros(five.picture.shape[:2], np.uint8), corners(five.prints[0].frame).astype(int), 1)
    faded = (cv2.addWeighted(five.picture, share, four.picture, 1 - share, 0) for share in np.linspace(1, 0, 11))
    readings = [reader.read(np.where(top[..., None], each, five.picture)).as_json() for each in faded]
    faces = [sorted(die["face"] for die in read["dice"]) for read in readings]
    assert (faces[0], faces[-1]) == (["3", "5"], ["3", "4"])
    unsure = readings[faces.index(["3"])]
    assert len(unsure["other_dice"]) == 1 and "die" in unsure["doubts"][0]


@pytest.mark.slow
def test_the_side_of_a_die_is_no_second_die(reader):
    stage, tables = untidy_games.staged(
        untidy_games.set_out(registry.find("black-ice"), 922, None), untidy_games.stage_seed("black-ice", 922)
    )
    for table in tables[1], tables[3]:
        assert sorted(map(str, reader.read(stage.photograph(table).picture).table.dice)) == sorted(map(str, table.dice))


@pytest.mark.slow
@pytest.mark.parametrize("turns", range(4))
def test_real_dice_are_read_from_close_by_any_way_up(reader, shared, turns):
    for picture, truth in labelled("photos/dice/*"):
        read = reader.read(np.ascontiguousarray(np.rot90(picture, turns))).as_json()
        assert sorted(die["face"] for die in read["dice"]) == truth["faces"]
