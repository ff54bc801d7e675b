"""Input past a limit is refused in JSON, and a fault of ours is a logged 500. `benchmarks.limits` times them."""

import json
import socket
import tempfile
import time

import pytest

from benchmarks.limits import CASES
from benchmarks.serving import FORM, Phone
from web.services import MOST_DOWNLOADS


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_input_past_a_limit_is_refused_by_name_and_leaves_nothing(guest, host, case):
    guest.ask("/matches", {"game": "martian-chess"})
    answer = case.prepare(guest)()
    assert (400 <= answer.status < 500, case.says in answer.json["message"]) == (True, True), answer
    assert len(host.ask("/matches")["matches"]) == 1


@pytest.mark.parametrize("path", ["/scores", "/imports", "/join"])
@pytest.mark.parametrize("framing", [("Content-Length", 50_000_000), ("Transfer-Encoding", "chunked")])
def test_a_strangers_upload_is_refused_before_it_is_sent(server, path, framing):
    stranger = Phone(server.port, patience=20)
    stranger.connection.putrequest("POST", f"/api{path}")
    for header in (("Content-Type", FORM), framing):
        stranger.connection.putheader(*header)
    stranger.connection.endheaders(b"40000\r\n" + bytes(0x40000) if path == "/join" else None)
    assert stranger.answer().status == (413 if path == "/join" else 401)


def test_a_phone_that_sends_the_whole_file_first_still_hears_the_refusal(guest):
    guest.headers["Connection"] = "close"
    assert "limit of 100 MB" in guest.ask("/scores", bytes(110_000_000))["message"]


def test_the_rest_of_a_refused_body_is_not_taken_for_a_request(server, host):
    smuggled = f"POST /api/codes/table HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {server.auth.host_code}\r\n\r\n"
    code = server.auth.code
    with socket.create_connection(("127.0.0.1", server.port), 20) as connection:
        connection.sendall(f"POST /api/join HTTP/1.1\r\nHost: a\r\nContent-Length: 300000\r\n\r\n{smuggled}".encode())
        assert connection.makefile("rb").read().count(b"HTTP/1.1 ") == 1
    assert host.ask("/table")["code"] == code


@pytest.mark.slow
@pytest.mark.parametrize("chunked", [False, True])
def test_no_upload_or_download_uses_the_temporary_folder(guest, monkeypatch, photographs, chunked):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    guest.ask("/matches", {"game": "martian-chess"})
    file = guest.send("GET", "/matches/1/export").data.replace(b'"photos":{', b'"photos":{' + b" " * 40_000_000)
    form = [
        b'--cut-here\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n',
        file,
        b"\r\n--cut-here--",
    ]
    body = iter(form) if chunked else b"".join(form)
    guest.connection.request("POST", "/api/imports", body, guest.headers | {"Content-Type": FORM})
    assert guest.answer().status == 201


@pytest.mark.slow
def test_downloads_that_nobody_reads_hold_only_a_few_workers_and_not_for_long(server, store, host, monkeypatch):
    host.ask("/matches", {"game": "martian-chess"})
    for seed in range(3):
        store.photos.add_labelled("example", {}, bytes([seed]) * 10_000_000)
    stalled = [Phone(server.port, server.auth.host_code) for _ in range(MOST_DOWNLOADS)]
    for phone in stalled:
        phone.connection.request("GET", "/api/own-set/examples", headers=phone.headers)
    unread = [phone.connection.getresponse() for phone in stalled]
    assert host.send("GET", "/matches/1/export").status == 503
    assert host.send("GET", "/matches/1/record").status == 200
    monkeypatch.setattr("web.request_bodies.STALLED_S", 0.5)
    deadline = time.monotonic() + 20
    while host.send("GET", "/matches/1/export").status != 200:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    for response, phone in zip(unread, stalled, strict=True):
        response.close(), phone.connection.close()


def test_play_stops_where_an_import_would(guest, monkeypatch):
    monkeypatch.setattr("referee.matches.match.MOST_EVENTS", 2)
    guest.ask("/matches", {"game": "martian-chess"})
    guest.ask("/matches/1/actions", {"revision": 0, "action": "1 move c3 d4"})
    assert "at most 2 events" in guest.ask("/matches/1/undo", {"revision": 1})["message"]


@pytest.mark.parametrize("letter", "\0\n\x1b\x7f\x85\u2028\u202a\u202e\u2066\ud800", ids=ascii)
def test_names_refuse_control_characters_and_direction_overrides(guest, letter):
    guest.ask("/matches", {"game": "volcano"})
    name = f"So{letter}uth"
    asked = [
        ("POST", "/matches", {"game": "volcano", "names": [name]}),
        ("POST", "/matches", {"game": "volcano", "date": name}),
        ("PUT", "/matches/1/seats/1", {"name": name}),
        ("PUT", "/players", {"name": name, "games": []}),
        ("POST", "/throwdown", {"names": [name, "North"]}),
        ("POST", "/tables", {"look": "", "name": name}),
    ]
    assert all("no control characters" in guest.send(*each).json["message"] for each in asked)


def test_names_keep_the_marks_and_joiners_that_their_scripts_need(guest):
    names = ["प्रिया 👩\u200d🚀", "علی\u200cپور\u200f"]
    assert [seat["name"] for seat in guest.ask("/matches", {"game": "volcano", "names": names})["seats"]] == names


@pytest.mark.parametrize("bug", [ValueError, OSError, KeyError])
def test_our_own_bug_is_a_logged_500(guest, monkeypatch, caplog, bug):
    def broken(*_):
        raise bug("a detail for the log")

    monkeypatch.setattr("web.api.club.all_players", broken)
    answer = guest.send("GET", "/players")
    assert (answer.status, json.loads(answer.data)) == (500, {"message": "Icewatch itself failed. Its log says where."})
    assert "a detail for the log" in caplog.text
