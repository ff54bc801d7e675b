"""What holds for every page, and the front page, Settings and forms, in Chromium."""

import re
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

import web
from benchmarks.serving import Phone
from referee.storage.store import Store
from tests.web.mounted import Mounted
from tests.web.tapping import check_accessible, press, send, shows, started
from vision.photos import load_photo
from web.server import Server

LONG = "W" * 40
ROUTES = re.findall(r"^  \[/(\^.*\$)/, ", (Path(web.__file__).parent / "static/app.js").read_text(), re.MULTILINE)


def test_no_page_has_a_serious_accessibility_fault_or_overflows_a_narrow_phone(tmp_path, phone, photographs):
    photo = photographs["opening"]
    with closing(Store(tmp_path / "a")) as store, Server(store, "127.0.0.1", 0, [Mounted(load_photo(photo))]) as server:
        host = Phone(server.port, server.auth.host_code)
        new = {"game": "martian-chess", "names": [LONG, "North"], "camera": False}
        host.ask("/matches", new | {"clock": {"minutes": 5, "increment": 0}})
        host.ask("/matches/1/actions", {"revision": 0, "action": "1 move c3 d4"})
        host.ask("/tables", {"look": host.ask("/looks", photo)["id"], "name": LONG})
        host.ask("/evenings", {"players": {"red": LONG, "blue": "North"}})
        host.ask("/tournaments", {"system": "swiss", "game": "volcano", "names": [LONG, "M" * 40, "O" * 40]})
        pages = [
            *("", "settings", "teach", "cupboard", "counters", "throwdown", "storage", "guests", "camera", "tv"),
            *("secure", "phone-cameras", "camera-phone"),
            *("games", "games/volcano", "games/volcano/board/{}", "players", "players/1", "season"),
            *("tables", "tables/1", "evenings", "evenings/1", "tournaments", "tournaments/new", "tournaments/1"),
            f"scores/{host.ask('/scores', photo)['id']}",
            *(started(server, "zark-city"), "matches", "matches/1/timeline", "matches/1/analysis", "matches/1"),
        ]
        assert ROUTES and [route for route in ROUTES if not any(re.match(route, f"/{p}") for p in pages)] == []

        page = phone(server, link=server.address)
        page.get_by_label("The table's code").wait_for()
        check_accessible(page)
        page.request.post(f"{server.address}/api/join", data={"code": server.auth.host_code})
        for address in ("nowhere", *pages):
            page.evaluate(
                "to => { document.getElementById('page').replaceChildren(); location.hash = to }", f"/{address}"
            )
            expect(page.locator("h1")).not_to_have_text("Sorry")
            check_accessible(page)
        send(page.locator("footer"), "Photo", photographs["fouled"])
        shows(page, "Foul")
        expect(page.locator("footer [aria-busy=true]")).to_have_count(0)
        check_accessible(page)


def test_the_front_page_follows_the_games_and_the_theme_is_kept_under_settings(server, phone):
    page = phone(server, link="about:blank")
    page.clock.install()
    page.goto(server.auth.invitation(server.address))
    shows(page, "Icewatch")
    started(server, "martian-chess")
    page.clock.fast_forward(3000)
    expect(page.get_by_role("link", name="Martian Chess")).to_contain_text("South to play")

    page.get_by_role("link", name="Settings").tap()
    press(page, "Dark")
    page.reload()
    expect(page.get_by_role("button", name="Dark")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("link", name="Teach your set")).to_be_visible()


def test_back_keeps_a_half_filled_form_and_the_board_that_starts_is_the_one_shown(server, phone):
    def board():
        return page.locator(".board .pyramid").evaluate_all("nodes => nodes.map(node => node.getAttribute('class'))")

    page = phone(server, "games/volcano")
    page.get_by_label("Player 2's name").fill("Bo")
    page.get_by_role("button", name="Equal clocks", exact=True).tap()
    page.get_by_label("Minutes each").fill("7")
    shown = board()
    page.get_by_role("link", name="Print the board").tap()
    page.locator(".paper").first.wait_for()
    page.go_back()
    expect(page.get_by_label("Player 2's name")).to_have_value("Bo")
    press(page, "Start")
    expect(page.locator(".seat").last).to_have_text(re.compile("Bo.*7:00"))
    assert board() == shown and len(shown) > 72

    page.goto(f"{server.address}/#/games/volcano")
    expect(page.get_by_label("Player 2's name")).to_have_value("")
    assert board() != shown

    page.goto(f"{server.address}/#/tournaments/new")
    page.get_by_label("The tournament's name").fill("Winter cup")
    page.get_by_role("link", name="Back").tap()
    page.get_by_role("link", name="New tournament").tap()
    expect(page.get_by_label("The tournament's name")).to_have_value("Winter cup")
