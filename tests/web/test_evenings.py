"""What can go wrong in an evening of Ice Towers."""

from contextlib import closing

import pytest

from benchmarks.serving import Phone, noise_photo
from referee.storage.store import Store
from web.server import Server

pytestmark = pytest.mark.slow
BLANK = noise_photo(0, (64, 48))


@pytest.fixture
def towers(shared):
    return (shared / "renders/towers-01.jpg").read_bytes()


def tally(phone):
    return {line["name"] or line["colour"]: line["points"] for line in phone.ask("/evenings/1")["tally"]}


def test_a_round_is_scored_once_and_keeps_its_players_unless_they_are_corrected(guest, towers):
    guest.ask("/evenings", {"players": {"red": "Al", "blue": "Bo"}})
    sent = [guest.upload("/evenings/1/rounds", photo=photo, round=1) for photo in (BLANK, towers, towers)]
    assert [answer.status for answer in sent] == [400, 201, 409]
    path = f"/scores/{sent[1].json['id']}"
    again = guest.ask(f"{path}/photo", BLANK)
    assert (again["views_left"], "left out" in again["left_out"], guest.ask(path)["left_out"]) == (3, True, "")

    guest.send("PUT", "/evenings/1/players", {"players": {"red": "Cy", "blue": "Al"}})
    assert tally(guest) == {"Al": 21, "Bo": 15, "Cy": 0}
    guest.send("PUT", "/evenings/1/players", {"players": {"red": "Cy", "blue": "Al"}, "earlier_too": True})
    assert tally(guest) == {"Cy": 21, "Al": 15}
    guest.send("PATCH", path, {"points": {"red": 10, "blue": 26}})
    assert (tally(guest), guest.ask("/players")[0]["name"]) == ({"Al": 26, "Cy": 10}, "Al")
    guest.send("PATCH", path, {"counted": False})
    assert (tally(guest), guest.ask("/season")["lines"]) == ({"Al": 0, "Cy": 0}, [])


def test_with_no_room_for_its_photo_a_score_is_kept_and_says_so(tmp_path, towers):
    def serving(work):
        with closing(Store(tmp_path, 1000)) as store, Server(store, "127.0.0.1", 0) as server:
            return work(Phone(server.port, server.auth.host_code))

    card = serving(lambda phone: phone.ask("/scores", towers))
    assert "no room for its photo" in card["notice"]
    evening = serving(lambda phone: phone.ask("/evenings", {"players": {"red": "Al"}, "score": card["id"]}))
    assert [(line["name"], line["points"]) for line in evening["tally"]] == [("Al", 21), ("", 15)]
