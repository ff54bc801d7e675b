"""The page for a television, in Chromium at 1920 by 1080."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.referee.matches.tables import HOST
from tests.web.tapping import shows, started


def test_it_follows_the_tables_with_no_input_and_shows_no_secret_of_its_own_browser(server, phone):
    page = phone(server, link=f"{server.address}/tv?code={server.auth.code}")
    page.set_viewport_size({"width": 1920, "height": 1080})
    shows(page, "No game is in play")
    expect(page.locator(".code")).to_have_text(server.auth.code)
    page.clock.install()
    page.reload()
    shows(page, "No game is in play")

    url = f"{server.address}/api/{started(server, 'pyramid-sham-bo')}"
    started(server, "martian-chess", clock={"minutes": 5, "increment": 0})
    page.request.put(f"{url}/seats/1", data={})
    own = page.request.post(f"{url}/actions", data={"revision": 0, "action": "1 throw rock"}).json()
    assert "Your secret choice: rock." in own["notes"]
    server.library.match(2).play(HOST, 0, "1 move c3 d4")
    for text in ("South throws.", "South moves a Pawn from c3 to d4.", "5:00"):
        expect(page.get_by_text(text).first).to_be_in_viewport()
    assert "rock" not in page.locator("main").inner_text()
    page.evaluate(Axe().axe_script)
    assert [v["id"] for v in page.evaluate("axe.run()")["violations"] if v["impact"] in ("serious", "critical")] == []

    page.request.post(f"{url}/actions", data={"revision": 1, "action": "1 resign"})
    server.library.match(2).play(HOST, 1, "1 resign")
    expect(page.get_by_role("heading", name="North wins")).to_have_count(2)
    page.clock.fast_forward("00:40")
    expect(page.locator(".ranking p")).to_have_text(["North2", "South0"])


def test_between_games_it_shows_a_tournaments_standings(server, phone, host):
    host.ask("/tournaments", {"name": "Winter cup", "system": "swiss", "game": "volcano", "names": ["Ann", "Bo", "Cy"]})
    host.send("PUT", "/tournaments/1/rounds/1/tables/1/result", {"result": "draw"})
    page = phone(server, "tv")
    shows(page, "Winter cup")
    expect(page.locator(".ranking b")).to_have_text(["1", "½", "½"])
