"""Any stored game goes out and comes back whole."""

import base64
import io
import json
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from random import Random

import pytest
from PIL import Image

from benchmarks.serving import Phone, noise_photo
from referee.storage.store import Store
from rules import registry
from simulator.players import choose
from web.server import Server


@contextmanager
def another_server(folder, budget=10**9):
    with closing(Store(folder, budget)) as store, Server(store, "127.0.0.1", 0) as server:
        yield store, Phone(server.port).join(server.auth.code)


def stored(store, number):
    """Every event, with its photo's bytes in place of its number."""
    return [
        replace(event, photo=store.photos.get(number, event.photo), detail={"choices": [], **event.detail})
        for event in store.events(number)
    ]


@pytest.mark.slow
def test_a_game_with_60_mb_of_photos_is_equal_on_another_server(store, host, tmp_path, photographs):
    terms = {"clock": {"minutes": 5, "increment": 2}, "computers": [2], "strength": "strong", "hints": [1]}
    host.ask("/matches", {"game": "martian-chess", "names": ["प्रिया"], "date": "2026-12-30", **terms})
    host.ask("/matches/1/photo", photographs["opening"])
    view = host.ask("/matches/1/photo", photographs["moved"])
    while view["turn"] == 2:
        view = host.ask(f"/matches/1?after={view['tag']}")
    while store.photos.room().used < 60e6:
        view = host.upload("/matches/1/pause", revision=view["revision"], photo=noise_photo(view["revision"])).json
    file = host.send("GET", "/matches/1/export").data

    with another_server(tmp_path / "other") as (other, guest):
        copy = guest.upload("/imports", file=file).json
        assert stored(other, 1) == stored(store, 1)
        assert other.entry(1).seats == store.entry(1).seats
        assert other.photos.usage() == store.photos.usage()
        assert copy["clocks"]["seconds_left"] == view["clocks"]["seconds_left"]
        assert 0 < copy["clocks"]["seconds_left"][1] != 300
        assert [(seat["name"], seat["holder"]) for seat in copy["seats"]] == [("प्रिया", None), ("Icewatch", "icewatch")]
        assert guest.send("GET", "/matches/1/export").data == file

    with another_server(tmp_path / "small", budget=10**7) as (other, guest):
        refusal = guest.upload("/imports", file=file)
        assert (refusal.status, "the photo budget has 10 MB left" in refusal.json["message"]) == (413, True)
        assert (other.photos.room().used, other.database.rows("SELECT * FROM matches")) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games())
def test_every_game_comes_back(server, store, host, game):
    view, rng = host.ask("/matches", {"game": game}), Random(0)
    match = server.library.match(1)
    for seat in view["seats"]:
        host.send("PUT", f"/matches/1/seats/{seat['number']}", {})
    while match.now.revision < 12 and not match.now.position.outcome():
        host.ask("/matches/1/actions", {"revision": match.now.revision, "action": str(choose(match.now.position, rng))})
    host.ask("/matches/1/undo", {"revision": match.now.revision})
    assert host.upload("/imports", file=host.send("GET", "/matches/1/export").data).status == 201
    assert stored(store, 2) == stored(store, 1)


@pytest.fixture
def file(host):
    host.ask("/matches", {"game": "martian-chess", "names": ["Zoë"]})
    host.upload("/matches/1/pause", revision=0, photo=noise_photo(0))
    return host.ask("/matches/1/export")


@pytest.mark.slow
@pytest.mark.parametrize("keys", [1, 10])
def test_a_picture_named_by_1100_events_is_stored_once(store, guest, file, keys):
    file["events"] += [file["events"][1] | {"photo": str(n % keys + 1)} for n in range(1100)]
    file["photos"] = {str(n + 1): file["photos"]["1"] for n in range(keys)}
    assert guest.upload("/imports", file=json.dumps(file).encode()).status == 201
    assert store.photos.usage()[2] == store.photos.usage()[1]
    assert len({event.photo for event in store.events(2)[1:]} - {None}) == 1


def test_small_files_that_would_be_stored_large_are_measured_as_stored(file, tmp_path):
    def encoded(seed):
        Image.open(io.BytesIO(noise_photo(seed))).save(small := io.BytesIO(), "JPEG", quality=3, comment="x")
        return base64.b64encode(small.getvalue()).decode()

    file["photos"] = {str(n): encoded(n) for n in range(5)}
    file["events"] += [file["events"][1] | {"photo": key} for key in file["photos"]]
    data = json.dumps(file).encode()
    with another_server(tmp_path / "small", budget=len(data)) as (other, guest):
        assert guest.upload("/imports", file=data).status == 413
        assert other.database.rows("SELECT * FROM sqlite_sequence WHERE name IN ('matches', 'photos')") == []


@pytest.mark.parametrize("extra", [{"comment": b"52.2N 0.1E"}, {"exif": b"Exif\0\x0052.2N 0.1E"}, {}])
def test_an_imported_photo_is_only_pixels(guest, file, extra):
    Image.new("RGB", (64, 48)).save(photo := io.BytesIO(), "JPEG", **extra)
    file["photos"]["1"] = base64.b64encode(photo.getvalue() + b"52.2N 0.1E" * (not extra)).decode()
    url = guest.upload("/imports", file=json.dumps(file).encode()).json["photo"]["url"]
    kept = guest.send("GET", url.removeprefix("/api")).data
    assert (b"52.2N" in kept, Image.open(io.BytesIO(kept)).size) == (False, (64, 48))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_that_an_editor_has_saved_is_the_same_game(store, guest, file, encoding):
    text = json.dumps(file, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert guest.upload("/imports", file=text.encode(encoding)).json["seats"][0]["name"] == "Zoë"
    assert stored(store, 2) == stored(store, 1)


def test_a_name_with_a_direction_override_is_refused_unless_version_1_allowed_it(guest, file):
    file["names"][0] = "So\u202euth"
    assert "direction overrides" in guest.upload("/imports", file=json.dumps(file).encode()).json["message"]
    assert guest.upload("/imports", file=json.dumps(file | {"version": 1}).encode()).json["seats"][0]["name"] == "South"


def test_an_import_that_was_cut_off_is_never_seen_and_is_cleared_away(tmp_path):
    with closing(Store(tmp_path)) as store, pytest.raises(KeyboardInterrupt), store.importing("volcano", "", []) as n:
        store.photos.add(b"jpeg", n)
        assert (store.entry(n), store.entries(9)) == (None, [])
        raise KeyboardInterrupt
    with closing(Store(tmp_path)) as store:
        assert store.photos.room().used == 0


@pytest.mark.slow
def test_a_small_file_of_huge_blank_photos_is_refused_from_their_headers(guest, file):
    Image.new("1", (10_000, 10_000)).save(photo := io.BytesIO(), "PNG")
    file["photos"]["1"] = base64.b64encode(photo.getvalue()).decode()
    assert "all but blank" in guest.upload("/imports", file=json.dumps(file).encode()).json["message"]


def test_a_choice_that_was_read_in_an_export_is_made_again(server, guest):
    rival, path = Phone(server.port).join(server.auth.code), "/matches/1"
    guest.ask("/matches", {"game": "pyramid-sham-bo", "names": ["South"]})
    guest.send("PUT", f"{path}/seats/1", {})
    rival.send("PUT", f"{path}/seats/2", {})
    guest.ask(f"{path}/actions", {"revision": 0, "action": "1 throw rock"})
    view = rival.ask(f"{path}/actions", {"revision": 0, "action": "2 resign"})
    assert b"1 throw rock" in rival.send("GET", f"{path}/export").data
    view = rival.ask(f"{path}/undo", {"revision": view["revision"]})
    assert view["over"] and view["request"]["waiting"] == [1]
    view = guest.ask(f"{path}/consent", {"revision": view["revision"], "agrees": True})
    assert view["recent"][-1]["text"] == "South's secret has been shown, so it is chosen again."
    assert view["seats"][0]["to_act"] and rival.send("GET", f"{path}/export").status == 403


def swollen(value):
    """Each way to make one number huge, or one list long or empty."""
    if type(value) is int:
        yield 10**6
    elif isinstance(value, list) and value:
        yield from ([], value * (1200 // len(value)), value * 20)
        yield from ([new, *value[1:]] for new in swollen(value[0]))
    elif isinstance(value, dict):
        yield from (value | {key: new} for key in value for new in swollen(value[key]))


@pytest.mark.slow
@pytest.mark.parametrize("game", registry.games())
def test_a_swollen_position_is_refused_or_else_opens_like_any_other(server, host, game):
    state, rng = registry.find(game).start(), Random(0)
    for _ in range(8):
        state = after if not (after := state.play(choose(state, rng))).outcome() else state
    server.library.start(state)
    for seat in state.setup.seats:
        host.send("PUT", f"/matches/1/seats/{seat}", {})
    file, usual = host.ask("/matches/1/export"), len(host.send("GET", "/matches/1").data)
    event = file["events"][0]
    for damaged in swollen(event["state"]):
        began = time.process_time()
        answer = host.upload("/imports", file=json.dumps(file | {"events": [event | {"state": damaged}]}).encode())
        assert answer.status in (201, 400, 413), damaged
        assert len(answer.data) < 50 * usual and time.process_time() - began < 5, damaged
        if answer.status == 201:
            assert host.send("GET", f"/matches/{answer.json['id']}/actions").status == 200, damaged
    assert {host.send("GET", path).status for path in ("/matches", "/players", "/storage")} == {200}
