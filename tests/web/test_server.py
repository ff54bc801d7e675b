from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from benchmarks.appliance import kills, towers_photo
from benchmarks.serving import Phone, served
from icewatch.cli import main
from rules import registry
from web.server import Server
from web.services import MOST_WAITING, WORKERS


def call(server, path, body=None):
    return Phone(server.port, server.auth.host_code, patience=120).ask(path, body)


def test_more_waiting_phones_than_workers_starve_nothing_and_all_hear(store, monkeypatch):
    monkeypatch.setattr("web.services.LONGEST_WAIT_S", 100)
    phones = WORKERS + 8
    with Server(store, "127.0.0.1", 0) as server, ThreadPoolExecutor(phones) as pool:
        match = server.library.start(registry.find("martian-chess").start())
        waits = as_completed(
            [pool.submit(call, server, f"/matches/1?after={match.changes.tag}") for _ in range(phones)]
        )
        assert [next(waits).result()["revision"] for _ in range(phones - MOST_WAITING)] == [0] * (phones - MOST_WAITING)
        assert call(server, "/matches/1/actions", {"revision": 0, "action": "1 move c3 d4"})["revision"] == 1
        assert [wait.result()["revision"] for wait in waits] == [1] * MOST_WAITING


@pytest.mark.slow
def test_a_turn_that_was_shown_survives_a_kill(tmp_path):
    assert "every turn that was shown was kept" in kills(tmp_path, 2)


@pytest.mark.slow
def test_photos_read_by_one_worker_after_another_do_not_pile_up_in_memory(tmp_path):
    photo, sizes = towers_photo(), []
    with served(tmp_path) as server:
        for _ in range(9):
            assert "scores" in server.host().ask("/scores", photo)
            sizes.append(server.megabytes())
    assert sizes[-1] - sizes[0] < 150


def test_a_port_in_use_gets_one_line(server, tmp_path, capsys):
    arguments = [
        "--camera",
        "none",
        "--host",
        "127.0.0.1",
        "--port",
        str(server.port),
        "--data",
        str(tmp_path / "other"),
    ]
    assert main(["serve", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Try another --port" in line
