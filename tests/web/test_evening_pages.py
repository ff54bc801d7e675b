"""The pages around a game: choosing, clocks, records, saved tables, teaching, and marking what the camera sees."""

import re
from contextlib import closing
from dataclasses import replace

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from referee.storage.store import Store
from rules import registry
from rules.layout import Site
from rules.pieces import Piece
from rules.table import Card, Stack, Table
from simulator.stage import Stage
from tests.web.mounted import Mounted
from tests.web.tapping import move, press, send, shows, started
from vision.photos import to_jpeg
from web.server import Server

SCATTER = {"r3": (-90, 0), "g2": (-30, 60), "b1": (20, -40), "y3": (90, 30), "r1": (50, 90), "b3": (-60, -70)}


def scattered(codes):
    return Table(tuple(Stack((Piece.parse(code),), SCATTER[code]) for code in codes))


def photo_of(table, of=None, seed=3):
    return to_jpeg(Stage.around([of or table], seed, elevation=55).photograph(table).picture)


def test_games_are_chosen_by_what_the_table_owns_and_clashes_are_named(server, phone):
    page = phone(server, link=server.auth.invitation(server.address, host=True) + "#/cupboard")
    page.get_by_label("Volcano board").uncheck()
    press(page, "Save")
    shows(page, "Choose a game")
    expect(page.get_by_role("link", name="Pharaoh")).to_be_hidden()
    page.get_by_label("Rules").select_option("Complex")
    expect(page.locator("main > .list a")).to_have_text([re.compile("^Homeworlds")])

    page.goto(f"{server.address}/#/games/ice-dice")
    press(page, "Start")
    shows(page, "to play")
    page.goto(f"{server.address}/#/games/give-or-take")
    expect(page.get_by_text("Ice Dice is using the Pyramid die.")).to_be_visible()


def test_clocks_hints_for_one_seat_a_record_and_a_picture(server, phone):
    page = phone(server, "games/martian-chess")
    page.get_by_label("Player 1's name").fill("Zoë")
    page.get_by_label("Hints").select_option("Only Player 2")
    page.get_by_role("button", name="Equal clocks", exact=True).tap()
    page.get_by_label("Minutes each").fill("5")
    press(page, "Start")
    expect(page.locator(".clock")).to_have_text(["5:00", "5:00"])
    expect(page.get_by_role("button", name="Hint")).to_be_disabled()
    move(page, "c3", "d4")
    expect(page.get_by_role("button", name="Hint")).to_be_enabled()
    expect(page.locator(".clock").last).to_contain_text("4:5")

    with page.expect_download() as picture:
        press(page, "More", "Save a picture")
    assert len(Image.open(picture.value.path()).convert("RGB").getcolors(10**6)) > 50
    with page.expect_download() as record:
        press(page, "More", "Export the turns")
    assert record.value.path().read_text().endswith("c3-d4\n")

    press(page, "Player 2", "Resign", "Resign")
    shows(page, "Zoë wins")
    page.goto(f"{server.address}/#/players")
    page.get_by_role("link", name="Zoë Won 1 of 1").tap()
    for game in ("Volcano", "Hijinks"):
        page.get_by_label("Add a game").select_option(game)
        expect(page.get_by_role("button", name=f"Raise {game}")).to_be_visible()
    press(page, "Raise Hijinks")
    expect(page.get_by_text("First Class Space Cadet · likes Hijinks")).to_be_attached()


def test_any_table_is_saved_and_set_up_again_from_elsewhere(server, phone):
    whole = scattered(SCATTER)
    page = phone(server, "tables")
    page.get_by_label("What is it?").fill("<b>Zendo")
    send(page.locator("footer"), "Save", photo_of(whole))
    shows(page, "<b>Zendo")
    send(page, "Check the set-up", photo_of(scattered(SCATTER.keys() - {"y3"}), whole, seed=7))
    shows(page, "5 of 6 are in place")
    expect(page.get_by_text("Put an upright yellow Large at the right side.")).to_be_visible()
    expect(page.locator("footer [aria-busy=true]")).to_have_count(0)
    send(page, "Check the set-up", photo_of(whole, seed=7))
    shows(page, "The table is set up")


def test_counters_are_worth_1_5_and_25(server, phone):
    page = phone(server, "counters")
    send(page.locator("footer"), "Count", photo_of(scattered(SCATTER)))
    for colour, points in {"Red": 26, "Blue": 26, "Yellow": 25, "Green": 5}.items():
        expect(page.locator(".seat", has_text=colour)).to_have_text(f"{colour}{points}")
    page.locator(".photo").get_by_label("Yellow Large").tap()
    page.get_by_role("group", name="Size").get_by_text("Medium").tap()
    press(page, "Save")
    expect(page.locator(".seat", has_text="Yellow")).to_have_text("Yellow5")
    press(page, "Add a missed stack", "Save")
    expect(page.locator(".seat").first).to_contain_text("27")


def test_cards_with_only_pictures_are_known_once_they_are_taught(server, phone):
    cards = [Card(f"art {n}", "", (80 * n - 80, 0)) for n in range(3)]
    stage = Stage.around([Table(cards=tuple(cards))], 5, elevation=70)
    page = phone(server, "teach")
    page.get_by_label("What to teach").select_option("Twin Win: trees")
    send(page.locator("footer"), "Show it", to_jpeg(stage.photograph(Table(cards=tuple(cards))).picture))
    press(page, "Learn these")
    expect(page.get_by_text("3 cards and faces")).to_be_visible()

    turned = Table(cards=(replace(cards[2], at=(-50, 5), heading=250), replace(cards[0], at=(55, 0), heading=80)))
    page.goto(f"{server.address}/#/counters")
    send(page.locator("footer"), "Count", to_jpeg(stage.relit(1).photograph(turned).picture))
    for name in ("Tree of yellow", "Tree of red"):
        expect(page.get_by_label(name)).to_be_attached()


def test_teaching_warns_before_it_renames_a_card_that_reads_clearly(server, phone):
    table = Table(cards=(Card("A", "hearts", (-40, 0)), Card("7", "hearts", (40, 0))))
    page = phone(server, "teach")
    send(page.locator("footer"), "Show it", to_jpeg(Stage.around([table], 5, elevation=70).photograph(table).picture))
    press(page, "Learn these")
    expect(page.get_by_text("Number 2 reads clearly as 7 of hearts, not 2 of hearts.")).to_be_visible()
    expect(page.get_by_text("0 cards and faces")).to_be_attached()
    press(page, "Teach them")
    expect(page.get_by_text("2 cards and faces")).to_be_visible()


def test_a_game_under_way_is_filed_with_one_photo(server, phone):
    state = registry.find("martian-chess").start()
    for turn in ("c3-d4", "b6-a5", "c2-c3", "c7-d6"):
        state = state.play(*state.read_turn(turn))
    page = phone(server, started(server, "martian-chess"))
    press(page, "More")
    send(page, "Pause with a photo", photo_of(state.layout().tidy(), seed=3))
    page.get_by_role("dialog", name="Whose turn is it?").get_by_role("button", name="North").tap()
    shows(page, "Paused")
    filed = server.library.match(1).now.position
    assert (filed.position(), filed.turn) == (state.position(), 2)


def tap_picture(page, x, y):
    picture = page.locator(".marking img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    box = picture.bounding_box()
    page.locator(".marking").tap(position={"x": x * box["width"], "y": y * box["height"]})


def test_two_games_share_one_camera_in_marked_areas(tmp_path, phone):
    game = "martian-chess"
    opening = registry.find(game).start()
    tables = [state.layout().tidy() for state in (opening, opening.play(*opening.read_turn("c3-d4")))]
    stage = Stage.around(tables, 3, size=(960, 900), elevation=60)
    before, after = (stage.photograph(table).picture for table in tables)
    camera = Mounted(np.hstack([before, before]))
    with closing(Store(tmp_path)) as store, Server(store, "127.0.0.1", 0, [camera]) as server:
        pages = [phone(server, started(server, game)) for _ in range(2)]
        for page, left in zip(pages, (0.0, 0.5), strict=True):
            press(page, "More", "Turn the camera")
            tap_picture(page, left + 0.01, 0.02)
            tap_picture(page, left + 0.49, 0.98)
            press(page, "This part")
            expect(page.get_by_text("is set up")).to_be_visible()
        camera.picture = np.hstack([before, after])
        shows(pages[1], "North to play")
        shows(pages[0], "South to play")


def test_an_empty_board_is_found_from_taps_on_its_corners(server, phone):
    opening = registry.find("pharaoh").start()
    rolled = opening.play(opening.parse_action("0 roll 1,2"))
    entered = rolled.play(next(action for action in rolled.actions() if action.verb() == "enter"))

    # The waiting pieces stand well away from where they are drawn, so they say nothing of the board.
    places = (p if p.site is Site.FIXED else replace(p, at=(p.at[0] + 75, p.at[1])) for p in opening.layout())
    before = replace(opening.layout(), places=tuple(places)).tidy()

    stage = Stage.around([before], 3, elevation=55)
    page = phone(server, started(server, "pharaoh"))
    send(page.locator("footer"), "Photo", to_jpeg(stage.photograph(before).picture))
    page.locator(".photo .seen").first.wait_for()
    press(page, "More", "Mark the board")
    spaces = {str(place): place for place in opening.layout()}
    for _ in range(4):
        asked = page.get_by_role("dialog").get_by_role("status").inner_text()
        place = spaces[asked.removeprefix("In the photo, tap the middle of ").partition(". It")[0]]
        tap_picture(page, *stage.viewpoint.to_pixels((*place.centre, 0)) / stage.viewpoint.size)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_be_hidden()
    square = next(place for place in entered.layout() if place.site is Site.FIXED and place.stacks)
    stacks = (replace(s, at=square.centre) if s.pieces == square.pieces else s for s in before.stacks)
    after = replace(before, stacks=tuple(stacks))
    send(page.locator("footer"), "Photo", to_jpeg(stage.photograph(after).picture))
    expect(page.get_by_label(f"{square}: {square.pieces[0]}")).to_be_visible()
