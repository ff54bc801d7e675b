import sqlite3
from contextlib import closing

import pytest

from referee.errors import StoreError
from referee.people import Seat
from referee.storage.backup import back_up, check_store, restore
from referee.storage.store import EventRow, Store


def add_game(store, player):
    match = store.create("ice-towers", "2026-01-01", [Seat(player)], [EventRow(1, "start", "Go.", "{}")], {})
    return store.photos.add(player.encode() * 5000, match)


def players(folder):
    with closing(Store(folder)) as store:
        return [entry.seats[0].name for entry in store.entries(9)]


@pytest.fixture
def data(tmp_path):
    """A store of two games, and beside it a backup made while it had one and was in use."""
    with closing(Store(tmp_path / "data")) as store:
        add_game(store, "Zoë")
        assert back_up(tmp_path / "data", tmp_path / "backup") == 1
        add_game(store, "Second")
    return tmp_path / "data"


def test_a_restore_brings_back_games_and_photos_and_can_itself_be_undone(data, tmp_path):
    games, kept = restore(tmp_path / "backup", data)
    assert (games, players(data)) == (1, ["Zoë"])
    with closing(Store(data)) as store:
        assert store.photos.get(1, 1) == "Zoë".encode() * 5000
    assert restore(kept, data) == (2, data / "before-restore-2.sqlite")
    assert players(data) == ["Second", "Zoë"]


def test_a_backup_restores_to_a_new_machine(data, tmp_path):
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup", "data"]
    assert restore(tmp_path / "backup", tmp_path / "new" / "data") == (1, None)


def test_a_damaged_store_is_noticed_kept_and_replaced(data, tmp_path):
    (data / "icewatch.sqlite").write_bytes(b"scrambled" * 999)
    for attempt in (lambda: check_store(data), lambda: back_up(data, tmp_path / "other")):
        with pytest.raises(StoreError, match="not a database"):
            attempt()
    _, kept = restore(tmp_path / "backup", data)
    assert (players(data), kept.read_bytes()) == (["Zoë"], b"scrambled" * 999)


def test_nothing_is_restored_under_a_running_server(data, tmp_path):
    with closing(Store(data)) as store:
        assert check_store(data) == len(store.entries(9))
        with pytest.raises(StoreError, match="Icewatch is running"):
            restore(tmp_path / "backup", data)
    assert players(data) == ["Second", "Zoë"]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda raw: raw[: len(raw) // 2], "damaged"),
        (lambda raw: b"", "not Icewatch's"),
        (lambda raw: b"a letter" * 99, "not Icewatch's"),
        ("PRAGMA user_version = 99", "newer Icewatch"),
        ("DROP TABLE events", "not Icewatch's"),
        ("CREATE TRIGGER t AFTER INSERT ON notes BEGIN DELETE FROM matches; END", "not Icewatch's"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(data, tmp_path, spoil, fault):
    backup, files = tmp_path / "backup", set(data.iterdir())
    if callable(spoil):
        backup.write_bytes(spoil(backup.read_bytes()))
    else:
        with closing(sqlite3.connect(backup)) as db:
            db.executescript(spoil)
    with pytest.raises(StoreError, match=f"backup .*{fault}"):
        restore(backup, data)
    assert (players(data), set(data.iterdir())) == (["Second", "Zoë"], files)


def test_a_backup_replaces_no_file_and_needs_something_to_copy(data, tmp_path):
    with pytest.raises(StoreError, match="already exists"):
        back_up(data, tmp_path / "backup")
    with pytest.raises(StoreError, match="no games in"):
        back_up(tmp_path / "elsewhere", tmp_path / "other")
