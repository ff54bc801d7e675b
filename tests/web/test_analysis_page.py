"""The analysis board, in Chromium at the size of a phone."""

from random import Random

from PIL import Image
from playwright.sync_api import expect

from referee.matches.records import import_record
from referee.people import COMPUTER
from simulator.players import play_out
from tests.referee.matches.tables import HOST
from tests.web.tapping import check_accessible, move, press, shows, started
from tests.web.test_analysis import MISSED_WIN


def swipe(page, across):
    box, finger = page.locator(".felt").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.1
    for kind, points in (("touchStart", [x]), ("touchMove", [x + across]), ("touchEnd", [])):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": at, "y": y} for at in points]})


def test_a_finished_game_is_studied_varied_and_played_on_from(server, phone):
    match = import_record(server.library, MISSED_WIN.encode())
    page, before = phone(server, "matches/1"), match.now
    current = page.locator(".move[aria-current]")
    page.get_by_role("link", name="Analyse").tap()
    expect(current).to_have_text("2.d5-c4")
    page.keyboard.press("ArrowLeft")
    expect(current).to_contain_text("1.a4-b3")
    press(page, "Words")
    expect(current).to_contain_text("1.South moves a Pawn from a4 to b3.")

    press(page, "Turn 1")
    expect(page.locator(".better")).to_contain_text("Better: South moves a Pawn from a4 to b5.")
    expect(page.locator(".board .arrow")).to_have_count(1)
    check_accessible(page)
    for place in ("a4", "a3"):
        page.locator(f"[data-place={place}]").tap()
    expect(page.locator(".controls .why")).to_have_text("A Pawn moves one square diagonally.")
    page.locator("[data-place=b5]").tap()
    shows(page, "South wins Variation")
    assert page.url.endswith("/analysis/0?line=1%20move%20a4%20b5")
    page.reload()
    expect(page.locator(".variation [aria-current]")).to_contain_text("from a4 to b5")

    press(page, "Earlier")
    shows(page, "South to play")
    press(page, "Play from here", "Against Icewatch")
    expect(page.locator(".seat").last).to_contain_text("Icewatch")
    new = server.library.match(2).now
    assert (new.position, new.held_by(COMPUTER)) == (match.history()[0][0], [2]) and match.now is before


def test_a_live_game_grows_on_the_board_and_the_move_that_was_played_is_no_variation(server, phone):
    page = phone(server, f"{started(server, 'martian-chess')}/analysis")
    shows(page, "South to play")
    server.library.match(1).play(HOST, 0, "1 move c3 d4")
    expect(page.locator(".move")).to_have_text(["The start", "1.c3-d4"])
    move(page, "c3", "d4")
    expect(page.locator(".move[aria-current]")).to_have_text("1.c3-d4")
    move(page, "b6", "a5")
    expect(page.locator(".variation")).to_have_text("2.b6-a5")
    swipe(page, 100)
    expect(page.locator(".move[aria-current]")).to_have_text("1.c3-d4")


def test_a_link_opens_with_its_turn_in_view_in_the_move_list(server, phone):
    there, match = started(server, "martian-chess"), server.library.match(1)
    for action in play_out(match.now.position, Random(1))[:20]:
        match.play(HOST, match.now.revision, str(action))
    page = phone(server, f"{there}/analysis/15")
    page.locator(".moves .list").scroll_into_view_if_needed()
    expect(page.locator(".move[aria-current]")).to_be_in_viewport()


def test_a_position_has_a_link_for_other_phones_and_a_picture_with_the_bank(server, phone, tmp_path):
    there = f"/{started(server, 'homeworlds')}/analysis"
    page = phone(server, link=f"{server.auth.invitation(f'http://localhost:{server.port}')}#{there}")
    shows(page, "South to play")
    page.get_by_role("button", name="More", exact=True).tap()
    expect(page.get_by_label("Its link")).to_have_value(f"{server.address}/#{there}/0")
    with page.expect_download() as saving:
        press(page, "Save a picture")
    picture = Image.open(saving.value.path()).convert("RGB")
    # Nothing is in play yet, so all that is red is in the bank.
    reds = sum(count for count, (r, g, b) in picture.getcolors(10**7) if r > 180 and g < 110 and b < 110)
    assert reds > 5000 and picture.crop((0, 0, 1600, 160)).getextrema()[0][0] < 60
