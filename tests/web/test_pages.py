"""The pages in Chromium at the size of a phone, against a real server."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from benchmarks.screenshots import finished_towers
from benchmarks.serving import served
from benchmarks.video import filmed
from icewatch.demo import demonstration
from referee.storage.store import Store
from rules import registry
from tests.web.tapping import move, press, send, shows, started
from web.server import Server


def test_two_phones_join_and_play_by_touch(server, phone):
    one = phone(server)
    one.get_by_role("link", name="New game").tap()
    one.get_by_role("link", name="Martian Chess").tap()
    one.get_by_label("Player 1's name").fill("<img src=x>")
    press(one, "Start")
    shows(one, "<img src=x> to play")
    assert one.evaluate("performance.getEntriesByType('resource').reduce((n, e) => n + e.transferSize, 0)") < 150_000
    assert one.evaluate("document.documentElement.scrollWidth") == 390

    two = phone(server, link=server.address)
    two.get_by_label("The table's code").fill(server.auth.code.lower())
    press(two, "Join")
    two.get_by_role("link", name="Martian Chess").tap()
    press(two, "Player 2")
    two.get_by_label("Your name").fill("North")
    press(two, "Sit here")

    move(one, "c3", "d4")
    shows(two, "North to play")
    one.context.set_offline(True)
    move(two, "c7", "d6")
    shows(two, "<img src=x> to play")
    one.context.set_offline(False)
    expect(one.get_by_label("d6: Small")).to_be_visible()

    press(two, "Undo")
    expect(one.get_by_label("d6: empty")).to_be_visible()
    press(two, "North", "Resign", "Resign")
    shows(one, "<img src=x> wins")


def test_photos_are_refereed_with_a_foul_and_a_correction(server, phone, photographs):
    page = started(server, "martian-chess")
    player, onlooker = phone(server, page), phone(server, page)
    for name, said in (("opening", "is set up"), ("moved", "South moves a Pawn from c3 to d4"), ("fouled", "Drone")):
        expect(player.locator("footer [aria-busy=true]")).to_have_count(0)
        send(player.locator("footer"), "Photo", photographs[name])
        expect(onlooker.get_by_text(said).first).to_be_visible()
        if name != "fouled":  # The dots that mark the board are for when it is in doubt.
            expect(onlooker.locator(".photo .space")).to_have_count(32 if name == "opening" else 0)
    shows(onlooker, "Foul")
    expect(onlooker.locator(".photo .seen")).not_to_have_count(0)
    press(player, "Let it stand")
    expect(onlooker.get_by_label("d7: Medium")).to_be_visible()

    player.locator("[data-place=d1]").tap()
    press(player, "Correct d1")
    player.get_by_role("group", name="Size").get_by_text("Medium").tap()
    press(player, "Save")
    expect(onlooker.get_by_label("d1: Medium")).to_be_visible()


def test_ice_towers_is_scored_from_the_front_page_and_corrected(server, phone):
    state, jpeg = finished_towers()
    page = phone(server)
    send(page, "Score Ice Towers", jpeg)
    expect(page.locator(".photo .badge")).to_have_count(len(state.towers))
    for seat, points in state.scores().items():
        expect(page.locator(".seat", has_text=state.name(seat))).to_have_text(f"{state.name(seat)}{points}")

    worth = re.search(r"\d+", page.locator(".seen").first.get_attribute("aria-label"))[0]
    page.locator(".badge").first.tap()
    page.get_by_role("group", name="Colour").get_by_text("Purple").tap()
    press(page, "Save")
    expect(page.locator(".seat", has_text="Purple")).to_have_text(f"Purple{worth}")


def test_a_paused_game_is_resumed_after_a_restart_without_reloading(tmp_path, phone, photographs):
    with closing(Store(tmp_path)) as store, Server(store, "127.0.0.1", 0) as server:
        page = phone(server, started(server, "martian-chess"))
        move(page, "c3", "d4")
        shows(page, "North to play")
        press(page, "More")
        send(page, "Pause with a photo", photographs["moved"])
        shows(page, "Paused")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    with closing(Store(tmp_path)) as store, Server(store, "127.0.0.1", server.port):
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
        expect(page.get_by_alt_text("The latest photo")).to_be_visible()
        press(page, "Resume")
        shows(page, "North to play")
        press(page, "More")
        page.get_by_role("link", name="Timeline").tap()
        press(page, "South moves a Pawn")
        expect(page.get_by_role("dialog").get_by_role("img", name="The table")).to_be_visible()


def test_secret_throws_are_made_on_each_phone_and_shown_together(server, phone):
    page = started(server, "pyramid-sham-bo")
    south, north = phone(server, page), phone(server, page)
    for page, name in ((south, "South"), (north, "North")):
        page.locator(".seat", has_text=name).tap()
        press(page, "Sit here")
    press(south, "Rock")
    expect(south.locator(".heading")).to_contain_text("Your secret choice: rock")
    expect(north.locator(".heading")).to_contain_text("South throws.")
    assert "rock" not in north.locator(".heading").inner_text()
    press(north, "Paper")
    for each in (south, north):
        expect(each.locator(".heading")).to_contain_text("threw rock")


def test_icewatch_replies_and_gives_a_hint(server, phone):
    page = phone(server, "games/martian-chess")
    press(page, "Icewatch plays Player 2", "Easy", "Start")
    move(page, "c3", "d4")
    expect(page.locator(".heading")).to_contain_text("Icewatch moves")
    press(page, "Undo")
    expect(page.get_by_label("d4: empty")).to_be_visible()
    press(page, "Hint", "Tell me more", "Tell me more")
    expect(page.locator(".controls .alert")).to_contain_text("Player 1 moves")


def test_a_throwdown_runs_from_picks_to_its_winner(server, phone):
    one, two = phone(server, "throwdown"), phone(server, "throwdown")
    one.get_by_label("Player 2's name").fill("North")
    press(one, "Begin")
    for page, game in ((one, "Homeworlds"), (two, "Pharaoh"), (one, "Hijinks"), (two, "Treehouse")):
        expect(page.get_by_role("heading", level=2)).to_contain_text("North, pick" if page is two else "Player 1, pick")
        press(page, game)
    press(two, "Veto Homeworlds", "North")
    shows(one, "Player 1, pick your favourite")
    press(one, "Martian Chess", "draw the games")
    for _ in range(2):
        press(one, "Not begun")
        one.locator("button.seat").first.tap()
        press(one, "Resign", "Resign")
        shows(one, "wins")
        one.go_back()
    shows(two, "North takes the Throwdown")


def test_a_board_prints_at_its_true_size(server, phone):
    page = phone(server, "games/martian-chess")
    page.get_by_role("link", name="Print the board").tap()
    shows(page, "Martian Chess board")
    page.emulate_media(media="print")
    square = page.locator(".paper polygon").first.evaluate("shape => shape.getBoundingClientRect().width")
    assert square / 96 * 25.4 == pytest.approx(registry.find("martian-chess").start().board.grid.pitch, abs=0.1)


def test_the_demo_is_followed_through_its_foul_to_its_last_turn(phone, monkeypatch):
    monkeypatch.setattr("icewatch.demo._THINKING", 18)
    with demonstration("127.0.0.1", 0) as (server, match):
        page = phone(server, f"matches/{match.id}")
        expect(page.locator(".alert.foul")).to_contain_text("A Medium cannot attack a Large", timeout=300_000)
        expect(page.locator(".photo .seen").first).to_be_visible()
        expect(page.locator(".heading")).to_contain_text("North captures a red Medium", timeout=300_000)
        kinds = [event.kind for event in server.library.store.events(match.id)]
    assert kinds[:12] == ["start", "set", "turn", "turn", "foul", "cleared", *["turn"] * 6]


def test_a_noisy_video_from_the_side_is_refereed_to_its_foul(phone, shared, tmp_path):
    with served(tmp_path / "data", filmed(shared / "renders/side-homeworlds-a", tmp_path / "game.mp4")) as server:
        page = phone(None, link=f"http://127.0.0.1:{server.port}/?code={server.code}#/games/homeworlds")
        press(page, "Start")
        expect(page.locator(".alert.foul")).to_contain_text("smallest yellow piece", timeout=300_000)
        expect(page.locator(".heading")).to_contain_text("Player 1 captures a red Small")
        expect(page.locator(".photo .seen").first).to_be_visible()
