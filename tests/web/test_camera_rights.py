"""Who may take a camera from a game, and what it shows while it can see a game with secrets."""

from contextlib import closing

import pytest

from benchmarks.serving import Phone, noise_photo
from referee.storage.store import Store
from tests.web.mounted import Mounted
from vision.photos import load_photo
from web.server import Server


@pytest.fixture
def server(store, photographs):
    with Server(store, "127.0.0.1", 0, [Mounted(load_photo(photographs["opening"]))]) as server:
        yield server


@pytest.fixture
def player(server):
    return Phone(server.port).join(server.auth.code)


def watched(phone, game):
    """Once the camera has read the table. The phone sits in seat 1."""
    view = phone.ask("/matches", {"game": game})
    assert view["camera"]["watching"]
    while not view["revision"]:
        view = phone.ask(f"/matches/{view['id']}?after={view['tag']}")
    return phone.send("PUT", f"/matches/{view['id']}/seats/1", {"name": "South"}).json


def pictures(phone):
    answers = (
        phone.send("GET", "/camera/picture"),
        phone.send("GET", "/camera/reading"),
        phone.upload("/looks", camera=0),
    )
    return {answer.status for answer in answers}


def act(phone, number, what, **more):
    body = {"revision": phone.ask(f"/matches/{number}")["revision"], **more}
    path = f"/matches/{number}/{what}"
    answer = phone.upload(path, **body) if what == "pause" else phone.send("POST", path, body)
    assert answer.status == 200, answer.json
    return answer.json


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zark-city", "martian-chess"])
def test_a_guest_takes_no_camera_from_a_game_in_play(player, guest, game):
    watched(player, game)
    assert not guest.ask("/matches", {"game": "volcano", "camera": True})["camera"]["watching"]
    for body in (
        {"match": None},
        {"match": 1, "watching": False},
        {"match": 1, "area": [0, 0, 0.2, 0.2]},
        {"match": 2},
    ):
        assert guest.send("PUT", "/camera", body).status == 403
    assert player.ask("/table")["cameras"][0]["matches"] == [
        {"id": 1, "game": player.ask("/matches/1")["game"]["name"], "area": [0, 0, 1, 1]}
    ]


def test_a_guest_turns_no_camera_to_other_peoples_game(player, guest):
    player.ask("/matches", {"game": "volcano", "camera": False})
    for seat in (1, 2):
        player.send("PUT", f"/matches/1/seats/{seat}", {})
    assert [phone.send("PUT", "/camera", {"match": 1}).status for phone in (guest, player)] == [403, 204]


def test_whoever_started_a_game_with_open_seats_counts_as_its_player(player, guest):
    player.ask("/matches", {"game": "volcano"})
    assert not guest.ask("/matches", {"game": "volcano"})["camera"]["watching"]
    assert player.ask("/matches", {"game": "volcano"})["camera"]["watching"]


@pytest.mark.slow
def test_a_game_is_told_who_took_its_camera_and_its_call_stands(player, host):
    call = watched(player, "pyramid-sham-bo")["alert"]
    assert player.send("PUT", "/camera", {"match": None}).status == 204
    player.send("PUT", "/camera", {"match": 1})
    host.ask("/matches", {"game": "volcano"})
    told = [event["text"] for event in player.ask("/matches/1/events")["events"] if event["kind"] == "camera"]
    assert told == ["South stopped the camera watching this game.", "The host turned the camera to another game."]
    assert call and player.ask("/matches/1")["alert"] == call


@pytest.mark.slow
def test_a_camera_turned_from_a_game_with_secrets_shows_nothing_until_it_is_over(store, player, host):
    watched(player, "zark-city")
    host.send("PUT", "/camera", {"match": None})
    assert pictures(host) == {403}
    other = watched(host, "martian-chess")
    assert (other["recent"][-1]["kind"], other["recent"][-1]["photo_not_kept"], other["photo"]) == ("start", True, None)
    assert "Zark City (game 1)" in other["notices"][0]
    assert (pictures(host), host.send("GET", "/matches/2/photo").status) == ({403}, 404)
    act(host, 2, "pause")
    assert 2 not in store.photos.usage()

    act(player, 1, "actions", action="1 resign")
    assert pictures(host) == {200, 201}
    assert player.send("GET", "/matches/1/photos/1").status == 200
    act(player, 1, "undo")
    assert "photos have been on show" in player.ask("/matches/1")["recent"][-1]["text"]
    assert pictures(host) == {403}


@pytest.mark.slow
def test_a_paused_game_hides_the_camera_until_the_host_says_that_it_is_put_away(server, player, host):
    watched(player, "zark-city")
    assert host.send("POST", "/matches/1/put-away").status == 400
    assert act(player, 1, "pause")["camera"]["may_put_away"]
    assert pictures(player) == {403}
    host.send("POST", "/matches/1/put-away")
    assert watched(player, "martian-chess")["photo"]
    assert (pictures(player), player.send("GET", "/matches/1/photos/1").status) == ({200, 201}, 403)
    act(player, 1, "resume")
    assert pictures(player) == {403}


@pytest.mark.slow
def test_a_game_back_from_the_bin_hides_the_camera_again(player, host):
    watched(player, "zark-city")
    host.send("DELETE", "/matches/1")
    assert watched(player, "martian-chess")["photo"]
    host.send("POST", "/bin/1/restore")
    assert pictures(player) == {403}


def test_a_restart_does_not_forget_what_the_camera_can_see(tmp_path):
    for first in (True, False):
        with (
            closing(Store(tmp_path)) as store,
            Server(store, "127.0.0.1", 0, [Mounted(load_photo(noise_photo(0, (64, 48))))]) as server,
        ):
            host = Phone(server.port, server.auth.host_code)
            if first:
                host.ask("/matches", {"game": "zark-city"})
                host.send("PUT", "/camera", {"match": None})
            assert pictures(host) == {403}


@pytest.mark.slow
def test_a_phone_with_every_seat_cannot_export_the_photos_of_a_game_with_secrets(player):
    watched(player, "zark-city")
    player.send("PUT", "/matches/1/seats/2", {})
    assert player.send("GET", "/matches/1/export").status == 403
    act(player, 1, "actions", action="1 resign")
    assert player.ask("/matches/1/export")["photos"]


@pytest.mark.slow
def test_players_are_told_of_a_camera_that_works_badly(server, player):
    server.cameras.feed(0).frames.warning = "The camera could not focus."
    assert watched(player, "martian-chess")["notices"] == ["The camera could not focus."]
