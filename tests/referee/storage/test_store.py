import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.cameras.watching import Cameras
from referee.club.guests import GuestList
from referee.errors import StoreError
from referee.matches.library import Library
from referee.matches.saved_games import export_match, import_match
from referee.people import COMPUTER, Seat
from referee.recognition.recogniser import Recogniser
from referee.storage.store import EventRow, Store
from tests.referee.matches.tables import GUEST

FIXTURES = Path(__file__).parents[1] / "stored"
START = EventRow(0, "start", "", "{}")


def test_the_match_played_last_is_listed_first(tmp_path):
    with closing(Store(tmp_path)) as store:
        first, second, third = (store.create("game", date, [], [START], {}) for date in ("2030", "1970", "2001"))
        store.append(second, EventRow(1, "turn", "", "{}"))
        assert [entry.id for entry in store.entries(10)] == [second, third, first]


def test_a_newer_format_is_refused_by_name(tmp_path):
    with closing(sqlite3.connect(tmp_path / "icewatch.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"newer Icewatch \(format 99\)"):
        Store(tmp_path)


def test_a_damaged_file_is_named_and_left_as_it_was(tmp_path):
    damaged = tmp_path / "icewatch.sqlite"
    damaged.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"icewatch\.sqlite cannot be used"):
        Store(tmp_path)
    assert damaged.read_bytes() == b"not a database" * 100


def test_a_database_of_format_1_opens_and_plays_on(tmp_path):
    with closing(sqlite3.connect(tmp_path / "icewatch.sqlite")) as db:
        db.executescript((FIXTURES / "store-1.sql").read_text())
    with closing(Store(tmp_path)) as store:
        match = Library(store).match(1)
        assert match.now.seats == (Seat("South"), Seat("North"))
        match.play(GUEST, 1, "2 move c7 d6")


def test_a_saved_game_of_format_1_opens_and_survives_another_trip(tmp_path):
    with closing(Store(tmp_path)) as store:
        library = Library(store)
        match = import_match(library, (FIXTURES / "match-1.icewatch.json").read_bytes())
        match.play(GUEST, 1, "2 move c7 d6")
        copy = import_match(library, b"".join(export_match(store, match)))
        assert copy.now.position == match.now.position
        copy.undo(GUEST, 2)
        copy.undo(GUEST, 3)
        assert copy.now.position == copy.game.start()


def test_a_database_of_format_3_keeps_its_bin_its_guests_and_what_its_camera_saw(tmp_path):
    with closing(sqlite3.connect(tmp_path / "icewatch.sqlite")) as db:
        db.executescript((FIXTURES / "store-3.sql").read_text())
    with closing(Store(tmp_path)) as store:
        library = Library(store)
        assert [guest.host for guest in GuestList(store).all()] == [True, False]
        assert Cameras(library, Recogniser(store), [object()]).secrets_in_view(0) == [library.match(1)]
        assert [entry.id for entry in store.entries(9)] == [2, 1]
        library.take_from_bin(3)
        assert library.match(3).game.id == "volcano"


def test_a_saved_game_of_format_2_opens_with_its_photo_clocks_and_computer(tmp_path):
    with closing(Store(tmp_path)) as store:
        match = import_match(Library(store), (FIXTURES / "match-2.icewatch.json").read_bytes())
        assert (match.now.seats, match.terms["strength"]) == ((Seat("South"), Seat("Icewatch", COMPUTER.id)), "strong")
        assert store.photos.get(1, store.entry(1).last.photo).startswith(b"\xff\xd8")
        assert 280 < match.now.clocks.left[1] < 300
