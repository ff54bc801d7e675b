"""The host's pages, and what players are told about room, codes and hidden pictures."""

import json
import os
import zipfile
from contextlib import ExitStack, closing
from datetime import date, timedelta

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from referee.club import guests
from referee.errors import StoreError
from referee.people import Seat
from referee.storage.store import Status, Store
from rules import registry
from tests.web.mounted import Mounted
from tests.web.tapping import move, press, send, shows, started
from vision.photos import MAX_BYTES
from web.server import Server
from web.services import MOST_DOWNLOADS

MB = 1_000_000
MARKUP = "<img src=x>"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path, 20 * MB)) as store:
        yield store


@pytest.fixture
def watched(store):
    with Server(store, "127.0.0.1", 0, [Mounted(np.full((240, 320, 3), 128, np.uint8))]) as server:
        yield server


@pytest.fixture
def host(phone):
    return lambda server, page="": phone(server, link=f"{server.auth.invitation(server.address, host=True)}#/{page}")


def filed(server, game, days_ago=0, turn_mb=0, pause_mb=0, name="South"):
    day = "" if days_ago is None else str(date.today() - timedelta(days_ago))
    match = server.library.start(registry.find(game).start(), [Seat(name), Seat("North")], day)
    for size, pause in ((turn_mb, False), (pause_mb, True)):
        if size:
            server.library.store.photos.add(os.urandom(round(size * MB)), match.id, pause, asked=True)
    return match.id


def seated(server, phone, name):
    """A phone that has joined, and sat under that name."""
    page = phone(server, started(server, "martian-chess"))
    press(page, "South")
    page.get_by_label("Your name").fill(name)
    press(page, "Sit here")
    shows(page, f"{name} to play")
    return page


def stored_mb(store):
    return {match: usage.bytes / MB for match, usage in store.photos.usage().items()}


def topic(page, title):
    return page.get_by_role("region", name=title)


def choose(page, *labels):
    for label in labels:
        page.get_by_role("dialog").get_by_role("button", name=label).tap()


def says(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def asks(page, words):
    expect(page.get_by_role("dialog")).to_contain_text(words)


def test_only_a_host_is_led_to_the_host_pages_or_shown_them(server, phone, host):
    guest, page = phone(server), host(server)
    expect(guest.get_by_role("link", name="Library")).to_be_visible()
    for title, place in (("Storage", "storage"), ("Guests and codes", "guests")):
        expect(guest.get_by_role("link", name=title)).to_have_count(0)
        page.get_by_role("link", name=title).tap()
        expect(page).to_have_title(f"{title} · Icewatch")
        left = page.locator("#page > div").element_handle()
        page.get_by_role("link", name="Back").tap()
        shows(page, "Icewatch")
        assert left.inner_html() == ""
        expect(phone(server, place).get_by_text("Only the host can")).to_be_visible()


def test_a_games_photos_are_deleted_only_once_that_is_confirmed(server, store, host):
    small, large = filed(server, "volcano", turn_mb=1), filed(server, "martian-chess", 0, 3, 1, MARKUP)
    page = host(server, "storage")
    shows(page, "15 MB left for photos")
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", "25")
    expect(topic(page, "Games that take room").locator("b")).to_have_text(["Martian Chess 4 MB", "Volcano 1 MB"])
    press(page, MARKUP, "Delete its photos")
    asks(page, "2 photos, 4 MB")
    choose(page, "Close")
    assert stored_mb(store) == {small: 1, large: 4}

    press(page, MARKUP, "Delete its photos", "Delete the photos")
    says(page, "Freed 4 MB")
    shows(page, "19 MB left for photos")
    assert stored_mb(store) == {small: 1}
    assert store.entry(large)


def test_a_double_tap_confirms_nothing(server, store, host):
    match = filed(server, "volcano", 8, 1)
    page = host(server, "storage")
    shows(page, "Storage")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    press(page, "More than a week")
    confirm = page.get_by_role("button", name="Delete the photos")
    confirm.tap(force=True)
    page.clock.resume()
    confirm.tap(trial=True)
    assert stored_mb(store) == {match: 1}


def test_deleting_by_age_frees_what_it_said_and_keeps_pauses(server, store, host):
    ages = {7: 1, 8: 2, 100: 4, None: 3}
    week, older, oldest, undated = (filed(server, "volcano", days, mb, 0.5) for days, mb in ages.items())
    page = host(server, "storage")
    expect(topic(page, "by age").locator(".row small")).to_have_text(
        ["Frees 6 MB from 2 games", "Frees 4 MB from 1 game", "Frees 4 MB from 1 game", "Nothing to free"]
    )
    expect(page.get_by_role("button", name="a year")).to_be_disabled()
    press(page, "More than a week", "Delete the photos")
    says(page, "Freed 6 MB")
    assert stored_mb(store) == {week: 1.5, older: 0.5, oldest: 0.5, undated: 3.5}


def test_a_deleted_game_waits_in_the_bin_until_it_is_emptied(server, store, host):
    match = filed(server, "martian-chess", turn_mb=2, name=MARKUP)
    page = host(server, f"matches/{match}")
    press(page, "More", "Delete")
    shows(page, "The host can get it back")
    press(page, "Put it in the bin")
    page.get_by_role("link", name="Storage").tap()
    topic(page, "The bin").get_by_role("button", name=MARKUP).tap()
    choose(page, "Put it back")
    says(page, "back in the library")
    assert store.entry(match)

    press(page, MARKUP, "Put it in the bin", "Empty the bin to free 2 MB")
    asks(page, "1 game, with every move and 1 photo")
    choose(page, "Delete for good")
    shows(page, "20 MB left for photos")
    assert (stored_mb(store), store.entries(-1, status=Status.BINNED)) == ({}, [])


def test_a_long_list_of_games_is_shown_a_part_at_a_time(server, host):
    for _ in range(12):
        filed(server, "volcano", turn_mb=0.01)
    page = host(server, "storage")
    expect(page.get_by_role("button", name="Volcano")).to_have_count(8)
    press(page, "Show more")
    expect(page.get_by_role("button", name="Volcano 11 KB")).to_have_count(12)


def test_a_game_that_another_host_deleted_is_refused_and_leaves_the_list(server, host):
    match = filed(server, "volcano", turn_mb=1)
    page = host(server, "storage")
    press(page, "Volcano")
    server.library.delete(match)
    choose(page, "Put it in the bin")
    says(page, f"There is no game number {match}")
    expect(page.get_by_text("No game has any")).to_be_attached()


def test_corrected_photos_are_exported_and_deleted(server, store, host):
    store.photos.add_labelled("example", {}, os.urandom(MB))
    page = host(server, "storage")
    with page.expect_download() as export:
        press(page, "Corrected photos", "Export them")
    assert len(zipfile.ZipFile(export.value.path()).namelist()) == 2
    press(page, "Corrected photos", "Delete them", "Delete the photos")
    says(page, "Freed 1 MB")
    assert store.photos.room().used == 0
    page.get_by_role("link", name="Saved tables").tap()
    shows(page, "Save any table")


def test_room_is_made_while_nothing_can_be_saved(server, store, host):
    match = filed(server, "martian-chess", turn_mb=2)
    page = host(server, f"matches/{match}")
    shows(page, "South to play")
    store.database.rows("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
    with pytest.raises(StoreError, match="The disk is full"):
        store.set_note("large", "x" * MB)
    page.get_by_role("link", name="Back").tap()
    page.get_by_role("link", name="Make room").tap()
    shows(page, "Storage")
    expect(page.get_by_text("The disk is full")).to_be_visible()
    press(page, "Martian Chess", "Delete its photos", "Delete the photos")
    says(page, "Freed 2 MB")
    expect(page.get_by_text("The disk is full")).to_have_count(0)


def test_players_are_told_when_photos_are_no_longer_kept(server, phone, host, photographs):
    filed(server, "volcano", turn_mb=19)
    guest, match = phone(server), started(server, "martian-chess")
    expect(guest.get_by_text("Photos of turns are no longer kept")).to_be_visible()
    expect(guest.get_by_role("link", name="Make room")).to_have_count(0)

    page = host(server, match)
    send(page.locator("footer"), "Photo", photographs["opening"])
    expect(page.get_by_text("is set up")).to_be_visible()
    expect(page.locator(".felt")).to_be_in_viewport(ratio=1)
    guest.goto(f"{server.address}/#/{match}/timeline")
    expect(guest.get_by_role("button", name="is set up")).to_contain_text("Its photo was not kept")
    press(page, "no longer kept")
    page.get_by_role("link", name="Make room").tap()
    shows(page, "1 MB left for photos")


def test_a_notice_is_not_announced_again_when_only_its_figure_changes(server, phone):
    filed(server, "volcano", turn_mb=16)
    page = phone(server, started(server, "martian-chess"))
    notice = page.get_by_role("button", name="Room for photos is running out").element_handle()
    filed(server, "volcano", turn_mb=1)
    move(page, "c3", "d4")
    shows(page, "North to play")
    assert notice.evaluate("node => node.isConnected")
    notice.tap()
    asks(page, "3.0 MB left")


def test_both_codes_are_changed_and_the_hosts_is_hidden_until_tapped(server, phone, host):
    guest, page, old = phone(server), host(server, "guests"), server.auth.guests.codes
    shows(guest, "Icewatch")
    expect(topic(page, "The table's code")).to_contain_text(old.table)
    assert old.host not in page.content()
    press(page, "Show")
    expect(topic(page, "The host's code")).to_contain_text(old.host)

    for name in ("host", "table"):
        press(page, f"Change the {name}'s code")
        asks(page, "printed QR cards")
        choose(page, "Change the code")
        # The first change's message may still be showing when the second is asked for.
        expect(page.get_by_role("dialog")).to_have_count(0)
        says(page, "The code is changed")
    new = server.auth.guests.codes
    assert not set(old) & set(new)
    expect(topic(page, "The table's code")).to_contain_text(new.table)
    assert new.host not in page.content()
    guest.reload()
    expect(guest.get_by_role("link", name="Library")).to_be_visible()


@pytest.mark.parametrize(
    ("is_host", "taps", "changed", "left"),
    [
        (False, ("Remove", "Remove and change the table's code"), {"table"}, []),
        (False, ("Remove", "Remove and keep the code"), set(), []),
        (False, ("Make a host", "Make a host"), set(), [True]),
        (True, ("Remove", "Remove and change both codes"), {"table", "host"}, []),
        (True, ("Demote", "Demote and change the host's code"), {"host"}, [False]),
        (True, ("Demote", "Demote and keep the code"), set(), [False]),
    ],
)
def test_a_guests_standing_changes_along_with_the_codes_chosen(server, phone, host, is_host, taps, changed, left):
    seated(server, host if is_host else phone, MARKUP)
    page, old = host(server, "guests"), server.auth.guests.codes._asdict()
    press(page, MARKUP)
    choose(page, *taps)
    says(page, f"{MARKUP} is")
    assert {which for which, code in server.auth.guests.codes._asdict().items() if code != old[which]} == changed
    assert [each.host for each in server.auth.guests.all()] == [*left, True]
    expect(page.get_by_role("button", name=MARKUP)).to_have_count(len(left))


def test_all_guests_are_removed_and_their_old_link_says_why_it_fails(server, phone, host):
    guest, link = seated(server, phone, "Zoë"), server.auth.invitation(server.address)
    page = host(server, "guests")
    press(page, "Remove all guests", "Remove and change")
    says(page, "Only hosts are left")
    expect(topic(page, "Who has joined").get_by_role("button")).to_have_count(1)
    guest.goto(link)
    expect(guest.get_by_text("The link did not work. That is not this table's code.")).to_be_visible()
    guest.get_by_label("The table's code").fill(server.auth.code)
    press(guest, "Join")
    expect(guest.get_by_role("link", name="Library")).to_be_visible()
    expect(guest.get_by_text("did not work")).to_have_count(0)
    guest.goto(link)
    says(guest, "The link did not work")


def test_a_link_to_a_table_with_too_many_guests_says_so(server, phone, monkeypatch):
    monkeypatch.setattr(guests, "MOST_GUESTS", 0)
    expect(phone(server).get_by_text("Ask the host to remove some")).to_be_visible()


@pytest.mark.parametrize(
    ("taps", "said", "offered"),
    [
        (("Stop being a host", "Become a guest"), "no longer a host", "I am the host"),
        (("Remove this phone", "Leave the table"), "left the table", "Join"),
    ],
)
def test_a_host_who_gives_up_their_place_ends_on_the_front_page(server, host, taps, said, offered):
    page, codes = host(server, "guests"), server.auth.guests.codes
    press(page, "Host · you")
    choose(page, *taps)
    says(page, said)
    expect(page.get_by_role("button", name=offered)).to_be_visible()
    assert server.auth.guests.codes == codes


def test_hidden_pictures_are_explained_until_the_game_is_put_away(watched, host):
    page = host(watched, "games/zark-city")
    press(page, "Start", "Red tap to sit", "Sit here")
    expect(page.get_by_text("Zark City is set up")).to_be_visible()
    press(page, "More", "Mark this game's part")
    asks(page, "pictures are hidden while it can see Zark City")
    choose(page, "Close")
    aiming = host(watched, "camera")
    expect(aiming.get_by_text("pictures are hidden while it can see Zark City")).to_be_visible()

    press(page, "More")
    expect(page.get_by_role("button", name="off the table")).to_have_count(0)
    page.get_by_role("button", name="Pause", exact=True).tap()
    shows(page, "Paused")
    press(page, "More", "It is off the table (host only)")
    shows(page, "pictures will be shown again")
    press(page, "It is off the table")
    expect(aiming.get_by_alt_text("What the camera sees")).to_be_visible()


def test_a_new_game_says_that_the_camera_is_busy(watched, phone):
    first, second = (phone(watched, "games/martian-chess") for _ in range(2))
    press(first, "Start")
    expect(first.locator("footer")).to_contain_text("Watching")
    expect(first.locator("#toast")).to_be_empty()
    press(second, "Start")
    says(second, "The camera is busy with another game")


def test_a_refused_export_says_why_and_saves_nothing(server, phone):
    page, saved = phone(server, started(server, "martian-chess")), []
    page.on("download", lambda download: saved.append(download))
    with ExitStack() as others:
        for _ in range(MOST_DOWNLOADS):
            others.enter_context(server._services.downloads)
        press(page, "More", "Export as a file")
        says(page, "Other downloads are under way")
    with page.expect_download() as export:
        press(page, "Export as a file")
    assert export.value.suggested_filename == "martian-chess-1.icewatch.json"
    assert "South" in json.dumps(json.loads(export.value.path().read_text()))
    assert len(saved) == 1


def test_a_photo_that_is_too_large_is_refused_in_words(server, phone, tmp_path):
    with (huge := tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(3 * MAX_BYTES)
    page = phone(server)
    page.get_by_label("Score Ice Towers").set_input_files(huge)
    says(page, "That file is larger than the limit")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_host_pages_are_accessible_and_fit_a_narrow_phone(server, phone, host, theme):
    name = "W" * 40
    server.library.delete(filed(server, "martian-chess", 3, 1, name=name))
    filed(server, "pyramid-sham-bo", 40, 15, name=name)
    seated(server, host, name)
    page = host(server)
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme=theme)
    page.evaluate(Axe().axe_script)

    def check():
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        found = page.evaluate("axe.run()")["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []
        wide = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth).map(node => node.outerHTML)"
        assert page.locator("html, dialog, .list, .code").evaluate_all(wide) == []

    for title, taps in {
        "Storage": ("Sham", "Delete its photos", "Close", "Empty the bin", "Close"),
        "Guests and codes": ("Show", name, "Remove", "Close"),
    }.items():
        page.get_by_role("link", name=title).tap()
        shows(page, title)
        for tap in taps:
            check()
            press(page, tap)
        page.get_by_role("link", name="Back").tap()
        shows(page, "Icewatch")
    check()
