import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from referee.cameras.watching import Cameras
from referee.club.guests import GuestList
from referee.club.tournaments import TournamentDesk
from referee.core.calls import Ruling
from referee.errors import StoreError
from referee.matches.library import Library
from referee.matches.saved_games import export_match, import_match
from referee.people import COMPUTER, Seat
from referee.recognition.evenings import Evenings
from referee.recognition.own_set import OwnSet
from referee.recognition.scorebook import Scorebook
from referee.storage.catalogue import Wanted
from referee.storage.store import EventRow, Store
from tests.referee.matches.tables import GUEST

FIXTURES = Path(__file__).parents[1] / "stored"
START = EventRow(0, "start", "", "{}")


def from_dump(folder, name):
    with closing(sqlite3.connect(folder / "icewatch.sqlite")) as db:
        db.executescript((FIXTURES / name).read_text())
    return closing(Store(folder))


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
    with from_dump(tmp_path, "store-1.sql") as store:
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
    with from_dump(tmp_path, "store-3.sql") as store:
        library = Library(store)
        assert [guest.host for guest in GuestList(store).all()] == [True, False]
        assert Cameras(library, [object()]).secrets_in_view(0) == [library.match(1)]
        assert [entry.id for entry in store.entries(9)] == [2, 1]
        library.take_from_bin(3)
        assert library.match(3).game.id == "volcano"


def test_a_saved_game_of_format_2_opens_with_its_photo_clocks_and_computer(tmp_path):
    with closing(Store(tmp_path)) as store:
        match = import_match(Library(store), (FIXTURES / "match-2.icewatch.json").read_bytes())
        assert (match.now.seats, match.terms["strength"]) == ((Seat("South"), Seat("Icewatch", COMPUTER.id)), "strong")
        assert store.photos.get(1, store.entry(1).last.photo).startswith(b"\xff\xd8")
        assert 280 < match.now.clocks.left[1] < 300


@pytest.mark.parametrize("paused", [False, True])
def test_a_foul_from_format_2_still_stands_and_has_every_answer(tmp_path, paused):
    with from_dump(tmp_path, "store-2-foul.sql") as store:
        last = store.entry(1).last
        store.append(1, *[replace(last, revision=last.revision + 1, kind="pause", detail={})] * paused)
        match = Library(store).match(1)
        assert (match.now.paused, [choice.text for choice in match.now.foul.choices]) == (paused, list(Ruling))
        match.answer(GUEST, match.now.revision, 0)
        assert Library(store).match(1).now.position.layout()["d7"].stacks


@pytest.mark.parametrize("stored_as", ["database", "saved game"])
def test_formats_4_and_3_keep_a_foul_its_photos_the_clocks_and_a_pause(tmp_path, stored_as):
    with from_dump(tmp_path, "store-4.sql") as store:
        library, file = Library(store), (FIXTURES / "match-3.icewatch.json").read_bytes()
        now = (library.match(1) if stored_as == "database" else import_match(library, file)).now
    assert (now.paused, now.rated, now.watched, now.clocks.left) == (True, True, True, (300, 170))
    assert "Player 2 moves a Pawn from b6 to a5." in [choice.text for choice in now.foul.choices[2].then.choices]
    assert (now.agreed_photo.revision, now.called_photo.size, len(now.foul.spots)) == (2, (800, 600), 2)
    assert [str(step.action) for step in now.recent.steps] == ["1 move c3 d4"]
    assert stored_as != "database" or now.request.waiting == (1,)


def test_format_5_keeps_an_evening_a_tournament_a_note_and_a_merged_member(tmp_path):
    with from_dump(tmp_path, "store-5.sql") as store:
        book, desk = Scorebook(store, OwnSet(store)), TournamentDesk(Library(store))
        evenings, (card,) = Evenings(store, book), book.rounds(1)
        book.correct(card.id, 0, card.towers[0].pieces)  # It is scored again, from what was read in the photo.
        tally = evenings.tally(evenings.get(1), book.rounds(1))
        assert [(line.name, line.points) for line in tally] == [("North", 20), ("South", 16)]
        assert desk.results(tournament := desk.get(1)) == [["first", "draw"]]
        assert (tournament.name, tournament.terms["clock"]["minutes"], tournament.swiss_rounds) == ("Winter", 5, 3)
        assert [item.number for item in store.catalogue.search(Wanted(words="short"), 9)] == [1]
        assert not Library(store).match(1).now.takebacks
