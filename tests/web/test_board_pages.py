"""Playing by touch, in Chromium at the size of a phone."""

import re
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.fingers import enter, point_on
from benchmarks.serving import Phone
from referee.people import Person
from referee.storage.store import Store
from rules import registry
from tests.web.mounted import Mounted
from tests.web.tapping import move, press, shows, started
from vision.photos import load_photo
from web.server import Server

SHORT_GAMES = tomllib.loads(Path(__file__).with_name("short_games.toml").read_text())
GALAXY = "home=1 stars=b2y1 p1=g3g1 p2=-; home=2 stars=b3r1 p1=- p2=g3; Vega home=- stars=g3 p1=g1 p2=g2"
MOST_TAPS = {"homeworld": 3, "build": 2, "move": 2}
DEALT_BY_TOUCH = 3
DEALER = Person("dealer", "The dealer")


def galaxy():
    game = registry.find("homeworlds")
    return game.from_position(game.setup(), GALAXY)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def place(page, name):
    return page.locator(f'[data-place="{name}"]')


def double_tap(page, point, answered):
    """The page's clock is stopped, so that the taps are 170 ms apart however busy the machine is."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.touchscreen.tap(*point)
    expect(answered).to_be_attached()
    page.clock.run_for(170)
    page.touchscreen.tap(*point)
    page.wait_for_timeout(300)
    page.clock.resume()


@pytest.mark.parametrize("game", registry.games().values(), ids=list(registry.games()))
def test_every_game_is_played_to_its_end_by_touch_on_a_narrow_phone(server, phone, game):
    path = started(server, game.id)
    page, match = phone(server, path), server.library.match(1)
    page.set_viewport_size({"width": 320, "height": 700})
    page.emulate_media(reduced_motion="reduce")
    shows(page, game.name)
    api = Phone(server.port)
    api.headers["Cookie"] = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
    for seat in match.now.position.setup.seats if game.has_secrets else ():
        api.send("PUT", f"/{path}/seats/{seat}", {})
    for number, text in enumerate(map(str.strip, SHORT_GAMES[game.id].split(";"))):
        before, tag, verb = match.now.position, match.changes.tag, text.split()[1]
        if verb == "deal" and number >= DEALT_BY_TOUCH:
            match.play(DEALER, match.now.revision, text)
            continue
        taps = enter(page, api, f"/{path}", text)
        assert match.changes.wait(tag, 10), (text, page.locator(".controls").inner_text())
        assert match.now.position == before.play(before.parse_action(text)), text
        assert game.id != "homeworlds" or taps <= MOST_TAPS.get(verb, 3), text
    shows(page, re.compile(r"\bwin"))
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_piece_is_dragged_by_a_finger_slides_on_the_other_phone_and_is_seen_from_that_side(server, phone):
    path = started(server, "martian-chess")
    south, north = phone(server, path), phone(server, path)
    press(north, "North", "Sit here")
    expect(north.locator(".seat").last).to_contain_text("you")
    assert centre(place(south, "a1"))[1] > centre(place(south, "a8"))[1]
    assert centre(place(north, "a1"))[1] < centre(place(north, "a8"))[1]
    north.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.slides = 0;
      Element.prototype.animate = function (...given) { slides++; return animate.apply(this, given) };
    }""")

    shows(south, "Your turn")
    expect(south.locator(".controls")).to_contain_text("Tap or drag")
    (x, y), (to_x, to_y) = centre(place(south, "c3")), centre(place(south, "d4"))
    finger = south.context.new_cdp_session(south)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        point = {"x": x + (to_x - x) * share, "y": y + (to_y - y) * share}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(south.locator(".carried")).to_be_attached()
    expect(south.locator(".mark.dot")).to_have_count(2)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    shows(north, "Your turn")
    assert (north.evaluate("slides"), north.locator(".mark.changed").count()) == (1, 2)


def test_a_tap_that_is_not_allowed_says_why(server, phone):
    page = phone(server, started(server, "martian-chess"))
    move(page, "c3", "c4")
    expect(page.locator(".controls .why")).to_have_text("A Pawn moves one square diagonally.")
    press(page, "Pawn")
    expect(page.locator("#toast")).to_contain_text("Pawn: A Small.")
    place(page, "d4").tap()
    shows(page, "North to play")

    page = phone(server, started(server, "pharaoh"))
    page.get_by_role("button", name="Roll or draw").wait_for()
    place(page, "supply-1").tap()
    expect(page.locator(".controls .why")).to_have_text("Roll or draw first.")


def test_when_all_play_at_once_a_phone_plays_its_own_seat_before_an_empty_one(server, phone):
    page = phone(server, started(server, "ice-towers"))
    page.locator(".seat").last.wait_for()
    page.request.put(f"{server.address}/api/matches/1/seats/2", data={"name": "North"})
    expect(page.locator(".controls .chip[aria-pressed=true]")).to_have_text("North")


def test_a_double_tap_neither_plays_what_comes_under_the_finger_nor_undoes_twice(server, phone):
    page = phone(server, link=server.auth.invitation(server.address, host=True))
    path = started(server, "color-wheel")
    page.clock.install()
    page.goto(f"{server.address}/#/{path}")
    match, confirmation = server.library.match(1), page.get_by_role("button", name="Yes, give the puzzle up")
    double_tap(page, point_on(page, 0, {"button": {"selector": ".offer", "text": "Give up"}}), confirmation)
    assert (match.now.revision, confirmation.count()) == (0, 1)
    for text in SHORT_GAMES["color-wheel"].split(";")[:2]:
        match.play(DEALER, match.now.revision, text)
    expect(page.locator('.controls[data-ready="2"]')).to_be_attached()
    undone = page.locator("main:has(.controls[data-ready]:not([data-ready='2']))")
    double_tap(page, centre(page.get_by_role("button", name="Undo")), undone)
    assert [event.kind for event in server.library.store.events(1)][1:] == ["turn", "turn", "undo"]


def test_failed_requests_leave_a_player_with_moves(server, phone):
    page = phone(server)
    page.route("**/actions?*", lambda route: route.abort(), times=2)
    page.route("**/actions", lambda route: route.abort(), times=1)
    page.goto(f"{server.address}/#/{started(server, 'martian-chess')}")
    move(page, "c3", "d4")
    expect(page.locator(".controls .why")).to_contain_text("cannot be reached")
    for name in ("c3", "d4"):
        place(page, name).tap()
    shows(page, "North to play")


def test_a_system_is_renamed_and_turns_are_typed_and_chosen_by_keyboard(server, phone):
    page = phone(server, started(server, galaxy()))
    expect(page.locator(".caution")).to_have_text("! 3 green")
    place(page, "Vega").tap()
    press(page, "Rename")
    page.get_by_label("New name").fill("<b>Ithaca")
    press(page, "Save")
    expect(page.locator(".board .title", has_text="<b>Ithaca")).to_be_visible()

    press(page, "More", "Type a turn")
    page.get_by_label("The turn").fill("move g1 home Player2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not connected")
    page.get_by_label("The turn").fill("move g1 home <b>Ithaca")
    page.keyboard.press("Enter")
    expect(page.locator(".heading")).to_contain_text("to the green Large star <b>Ithaca. South ends the turn.")
    expect(page.get_by_role("dialog")).to_have_count(0)

    expect(page.locator('.controls[data-ready="2"]')).to_be_attached()
    page.get_by_role("button", name="List the moves").press("Enter")
    page.get_by_label("The turn").fill("passes")
    page.get_by_role("button", name="North passes.").press("Enter")
    shows(page, "South to play")


def test_a_resignation_is_said_and_shown_once(server, phone):
    page = phone(server, started(server, "pharaoh"))
    shows(page, "South to play")
    page.evaluate("() => { window.said = []; speechSynthesis.speak = (words) => said.push(words.text) }")
    press(page, "Speak moves")
    page.locator(".seat").first.tap()
    press(page, "Resign", "Resign")
    expect(page.locator(".news")).to_have_text("North wins South resigned.")
    page.wait_for_timeout(200)
    assert page.evaluate("said") == ["Speech is on.", "South resigns.", "North wins"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_star_map_in_mid_turn_has_no_serious_accessibility_fault(server, phone, theme):
    page = phone(server, started(server, galaxy()))
    page.emulate_media(color_scheme=theme)
    page.touchscreen.tap(*point_on(page, 0, {"place": "Player1", "things": ["1.0"]}))
    expect(page.get_by_role("button", name="Build")).to_be_visible()
    page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run()")["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []


def test_a_map_is_corrected_and_a_secret_is_noted(server, phone):
    page = phone(server, started(server, "world-war-5"))
    press(page, "Correct the board")
    expect(page.locator(".controls[data-ready]")).to_contain_text("Back to the game")
    for name in ("SA-S", "AS-N"):
        place(page, name).tap()
    expect(page.locator(".heading")).to_contain_text("The map now links Asia (north) and South America (south).")

    page = phone(server, started(server, "twin-win"))
    press(page, "South", "Sit here")
    page.get_by_text("Your secrets").tap()
    page.locator("details select").first.select_option(index=1)
    page.reload()
    page.get_by_text("Your secrets").tap()
    expect(page.get_by_role("button", name="Remove")).to_have_count(1)


def test_under_a_camera_a_move_is_tapped_in_only_after_asking(tmp_path, phone, photographs):
    camera = Mounted(load_photo(photographs["opening"]))
    with closing(Store(tmp_path / "watched")) as store, Server(store, "127.0.0.1", 0, [camera]) as server:
        page = phone(server, "games/martian-chess")
        press(page, "Start")
        expect(page.locator(".photo .space").first).to_be_attached()
        expect(page.get_by_role("button", name="Enter a move by hand")).to_be_visible()
        place(page, "c3").tap()
        expect(page.get_by_role("button", name="Correct c3")).to_be_visible()
        assert page.locator(".mark.dot").count() == 0
        press(page, "Cancel", "Enter a move by hand")
        move(page, "c3", "d4")
        expect(page.locator(".heading")).to_contain_text("moves a Pawn from c3 to d4")
