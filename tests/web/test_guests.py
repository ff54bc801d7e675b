"""The codes, who holds them, and the files that they are kept in."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest

from benchmarks.serving import Phone, served
from icewatch.cli import main


def code_in(link):
    return parse_qs(urlsplit(link).query)["code"][0]


@pytest.mark.slow
def test_the_link_that_serve_prints_makes_a_host_and_its_qr_code_does_not(tmp_path, capsys):
    command = [sys.executable, "-m", "icewatch", "serve", "--camera", "none", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen([*command, "--data", tmp_path], stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stdout if "?code=" in line).split()[-1]
            port = urlsplit(link).port
            assert Phone(port).ask("/join", {"code": code_in(link)}) == {"host": True}
            assert main(["card", "--json", "--data", str(tmp_path)]) == 0
            card = json.loads(capsys.readouterr().out)
            assert code_in(card["host"]) == code_in(link)
            assert Phone(port).ask("/join", {"code": code_in(card["join"])}) == {"host": False}
        finally:
            server.kill()


def test_only_the_hosts_code_is_a_bearer_token_and_guesses_at_it_are_limited(server):
    codes = [server.auth.host_code, server.auth.code, *["WRONG"] * 5, server.auth.host_code]
    assert [Phone(server.port, code).send("GET", "/storage").status for code in codes] == [200, *[401] * 6, 429]


@pytest.mark.slow
@pytest.mark.parametrize(("which", "key"), [("table", "code"), ("host", "host_code")])
def test_a_changed_code_stops_working_and_those_who_joined_stay(tmp_path, which, key):
    with served(tmp_path) as server:
        old = getattr(server, key)
        host, member = Phone(server.port).join(server.host_code), Phone(server.port).join(old)
        new = host.send("POST", f"/codes/{which}").json[key]
        assert Phone(server.port).send("POST", "/join", {"code": old}).status == 403
        assert Phone(server.port, old).send("GET", "/table").status == 401
        assert (
            member.ask("/table")["host"] == Phone(server.port).ask("/join", {"code": new})["host"] == (which == "host")
        )
    with served(tmp_path) as server:
        assert getattr(server, key) == new != old


@pytest.mark.slow
def test_a_host_is_demoted_and_a_guest_removed_for_good(tmp_path):
    with served(tmp_path) as server:
        host, deputy, guest = server.host(), *(Phone(server.port).join(c) for c in (server.host_code, server.code))
        guest.ask("/matches", {"game": "volcano"})
        tag = guest.send("PUT", "/matches/1/seats/1", {"name": "South"}).json["tag"]
        assert [(each["number"], each["host"], each["names"]) for each in host.ask("/guests")["guests"]] == [
            (2, False, ["South"]),
            (1, True, []),
        ]
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(guest.send, "GET", f"/matches/1?after={tag}")
            host.send("PUT", "/guests/1", {"host": False})
            host.send("DELETE", "/guests/2")
            host.send("DELETE", "/matches/1/seats/1")
            assert waiting.result().status == 401
    with served(tmp_path) as server:
        for phone, status in ((deputy, 403), (guest, 401)):
            again = Phone(server.port)
            again.headers = phone.headers
            assert again.send("DELETE", "/matches/1").status == status


def test_guests_are_limited_but_a_host_always_gets_in(server, monkeypatch):
    monkeypatch.setattr("referee.club.guests.MOST_GUESTS", 3)
    first, *_ = (Phone(server.port).join(server.auth.code) for _ in range(3))
    assert "limit of 3 guests" in Phone(server.port).ask("/join", {"code": server.auth.code})["message"]
    first.join(server.auth.code)
    assert Phone(server.port).join(server.auth.host_code).send("DELETE", "/guests").status == 204
    assert first.send("GET", "/table").status == 401
    first.join(server.auth.code)


def open_to_others(*paths):
    return [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it reads POSIX file modes")
def test_the_data_and_its_backups_are_private_old_ones_too(tmp_path):
    data, backup = tmp_path / "data", tmp_path / "backup"
    with served(data):
        assert main(["backup", str(backup), "--data", str(data)]) == 0
        assert (data / "icewatch.sqlite-wal").exists()
        assert open_to_others(backup, data, *data.iterdir()) == []

    def as_the_last_release_left_it():
        for path in (backup, data, *data.glob("*.sqlite*")):
            path.chmod(0o755 if path.is_dir() else 0o644)

    as_the_last_release_left_it()
    assert main(["restore", str(backup), "--data", str(data)]) == 0
    assert open_to_others(data, *data.iterdir()) == []
    as_the_last_release_left_it()
    with served(data):
        assert open_to_others(data, *data.iterdir()) == []


@pytest.mark.slow
def test_a_second_server_on_one_folder_is_refused_by_name(tmp_path, capsys):
    with served(tmp_path) as server:
        assert main(["serve", "--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", str(tmp_path)]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert f"Another Icewatch is running on the data folder {tmp_path}" in line
        assert server.host().ask("/matches", {"game": "volcano"})["id"] == 1
