"""A database of format 2 with something of every kind in it. Later releases add fixtures, and never change this one."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.serving import Phone, noise_photo
from referee.cameras.watching import CameraArea, Cameras
from referee.storage.store import Store
from simulator.players import choose

STORED = Path(__file__).parents[1] / "referee/stored"
POSITIONS = json.loads((STORED / "store-2-positions.json").read_text())
PAUSED = len(POSITIONS) + 1


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "icewatch.sqlite")) as db:
        db.executescript((STORED / "store-2.sql").read_text())
        for cookie, host in (("a-guest", False), ("a-host", True)):
            key = f"guest:{hashlib.sha256(cookie.encode()).hexdigest()[:32]}"
            db.execute("INSERT INTO notes VALUES (?, ?)", (key, json.dumps({"host": host})))
        db.commit()
    with closing(Store(tmp_path)) as store:
        yield store


def test_a_match_of_every_game_opens_where_it_was_and_plays_on(services, join):
    phone = join()
    for number, (game, position) in enumerate(POSITIONS.items(), 1):
        state = services.library.match(number).now.state
        assert (state.setup.game, state.position()) == (game, position)
        assert state.play(choose(state, Random(0))) != state
        assert phone.get(f"/api/matches/{number}").json["table"]["places"]


def test_a_paused_match_keeps_its_photo_clocks_board_and_camera(services, join, store):
    phone = join()
    match = phone.get(f"/api/matches/{PAUSED}").json
    assert match["paused"] and [round(left, -1) for left in match["clocks"]["seconds_left"]] == [300, 300]
    assert phone.get(match["photo"]["url"]).mimetype == "image/jpeg"
    assert len(store.versioned_note(f"board:{PAUSED}", 1)["spaces"]) == 4
    cameras = Cameras(services.library, services.recogniser, [object()])
    assert cameras.area(services.library.match(PAUSED)) == CameraArea(0, 0, 0, 0.5, 1)


def test_the_codes_and_those_who_had_joined_stay(server):
    assert (server.auth.code, server.auth.host_code) == ("VQQMP", "HBZZLDRT")
    for cookie, host in (("a-guest", False), ("a-host", True)):
        phone = Phone(server.port)
        phone.headers["Cookie"] = f"icewatch={cookie}"
        assert phone.ask("/table")["host"] is host


def test_it_gives_room_back_like_a_new_one(host, store):
    size = store.database.path.stat().st_size
    for seed in range(3):
        store.photos.add(noise_photo(seed), PAUSED)
    host.send("DELETE", f"/matches/{PAUSED}")
    host.send("DELETE", "/bin")
    assert store.database.path.stat().st_size <= size
    assert store.database.rows("PRAGMA auto_vacuum") == [(2,)]


def test_the_club_keeps_what_it_owns_has_learnt_and_has_begun(join):
    phone = join()
    assert phone.get("/api/cupboard").json["trios"]["red"] == 5
    assert phone.get("/api/own-set").json == {"colours": 1, "faces": 1, "examples": 1}
    assert [game["id"] for game in phone.get("/api/players").json[1]["games"]] == ["volcano", "pharaoh"]
    assert [pick["id"] for pick in phone.get("/api/throwdown").json["picks"]] == ["volcano"]
    saved = phone.get("/api/tables/1").json
    assert saved["name"] == "Zendo" and sum(len(place["stacks"]) for place in saved["table"]["places"]) == 4
