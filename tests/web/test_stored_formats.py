"""A database and saved games that release 0.1.0 wrote. Later releases add fixtures, and never change these."""

import dataclasses
import hashlib
import io
import json
import sqlite3
import typing
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.serving import Phone, noise_photo
from referee.cameras.feeds import CameraArea
from referee.cameras.watching import Cameras
from referee.core.inputs import SeatFreed
from referee.matches.records import export_record
from referee.people import Person
from referee.storage.store import Store
from rules import records, registry
from rules.stored import field_types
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


def plays_on(phone, match, position):
    """Three actions from a phone, and an undo of each."""
    url, stored, rng = f"/api/matches/{match.id}", match.now.position, Random(0)
    assert phone.get(url).json["position"] == stored.position() == position
    for number, seat in enumerate(match.now.seats, 1):
        match.apply(SeatFreed(Person(seat.holder), number))
        assert phone.put(f"{url}/seats/{number}", json={}).status_code == 200

    def ask(path, **body):
        answer = phone.post(f"{url}/{path}", json=body | {"revision": match.now.revision})
        assert answer.status_code == 200, answer.json

    played = 0
    while played < 3 and not match.now.position.outcome():
        action = choose(before := match.now.position, rng)
        ask("actions", action=str(action))
        assert match.now.position == before.play(action)
        played += 1
    for _ in range(played):
        ask("undo")
    assert played and match.now.position == stored


@pytest.mark.slow
def test_a_match_of_every_game_opens_where_it_was_and_plays_on(services, join):
    assert len(POSITIONS) == 25
    for number, position in enumerate(POSITIONS.values(), 1):
        plays_on(join(), services.library.match(number), position)


def test_a_saved_game_of_every_game_opens_where_it_was_and_plays_on(services, join):
    saved = list(map(json.loads, (STORED / "matches-1.jsonl").read_text().splitlines()))
    assert [each["file"]["game"] for each in saved] == list(POSITIONS)
    for each in saved:
        phone = join()
        opened = phone.post("/api/imports", data={"file": (io.BytesIO(json.dumps(each["file"]).encode()), "a.json")})
        match = services.library.match(opened.json["id"])
        assert records.replay(match.game, export_record(match)).state.identity() == match.now.position.identity()
        plays_on(phone, match, each["position"])


@pytest.mark.parametrize("game", POSITIONS)
def test_the_names_in_stored_states_and_actions_are_all_still_there(game):
    """A few moves reach only some of them, and a renamed field with a default would be lost in silence."""
    state = registry.find(game).state
    now = {kind.__name__: list(field_types(kind)) for each in (state, *state.ACTIONS) for kind in classes_in(each)}
    for name, fields in json.loads((STORED / "names-1.json").read_text())[game].items():
        assert [field for field in now[name] if field in fields.split()] == fields.split()


def classes_in(kind):
    if dataclasses.is_dataclass(kind):
        yield kind
        inner = field_types(kind).values()
    else:
        inner = typing.get_type_hints(kind).values() if hasattr(kind, "_fields") else typing.get_args(kind)
    for each in inner:
        yield from classes_in(each)


def test_a_paused_match_keeps_its_photo_clocks_board_and_camera(services, join, store):
    phone = join()
    match = phone.get(f"/api/matches/{PAUSED}").json
    assert match["paused"] and [round(left, -1) for left in match["clocks"]["seconds_left"]] == [300, 300]
    assert phone.get(match["photo"]["url"]).mimetype == "image/jpeg"
    assert len(store.versioned_note(f"board:{PAUSED}", 1)["spaces"]) == 4
    cameras = Cameras(services.library, [object()])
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


def test_its_names_become_the_roster_and_everything_is_in_the_library(join):
    phone = join()
    assert [member["name"] for member in phone.get("/api/members").json] == ["North", "South"]
    items = [item for skip in (0, 20) for item in phone.get(f"/api/library?skip={skip}").json["items"]]
    assert {item["path"] for item in items} == {"/tables/1", *(f"/matches/{n}" for n in range(1, PAUSED + 1))}
    assert (items[0]["status"], items[-1]["title"]) == ("Paused: South to play", "Zendo")
    assert [phone.get(item["thumbnail"]).mimetype for item in (items[0], items[-1])] == ["image/jpeg"] * 2
    assert len(phone.get("/api/library?words=south+volcano").json["items"]) == 1
