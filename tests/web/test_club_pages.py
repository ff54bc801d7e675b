"""A club's evenings on several phones, each across a restart of the server."""

import csv
import json
import re
from collections import Counter
from contextlib import ExitStack, closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from referee.storage.store import Store
from tests.web.tapping import press, send, shows, started
from tests.web.test_saved_games import stored
from web.server import Server


class Restartable:
    def __init__(self, folder):
        self.folder, self.port, self._running = folder, 0, ExitStack()

    def start(self):
        self.stop()
        store = self._running.enter_context(closing(Store(self.folder)))
        server = self._running.enter_context(Server(store, "127.0.0.1", self.port))
        self.port = server.port
        return server

    def stop(self):
        self._running.close()


@pytest.fixture
def machines(tmp_path):
    both = [Restartable(tmp_path / name) for name in ("one", "other")]
    yield both
    for machine in both:
        machine.stop()


def is_usable(page):
    """With no serious fault of accessibility, and nothing wider than the narrowest phone."""
    page.set_viewport_size({"width": 320, "height": 700})
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run()")["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def follow_link(page, name):
    page.get_by_role("link", name=name).first.tap()


def type_names(page, *names):
    for name in names:
        page.get_by_label("Find or add a name").fill(name)
        page.get_by_label("Find or add a name").press("Enter")


def has_tally(page, *lines):
    cells = [str(cell) for place, line in enumerate(lines, 1) for cell in (place, *line)]
    expect(page.locator(".ranking tbody :is(th, td)")).to_have_text(cells)


def test_three_rounds_of_ice_towers(machines, phone, shared):
    def score(page, number, render):
        send(page, f"Score round {number}", (shared / "renders" / f"towers-{render}.jpg").read_bytes())
        shows(page, f"Round {number}")

    ann = phone(server := machines[0].start())
    follow_link(ann, "Ice Towers evening")
    press(ann, "Begin an evening")
    type_names(ann, "Ann", "<b>Bo")
    for colour, name in (("Yellow", "Cy"), ("Green", "Di")):
        ann.get_by_label("Add a colour").select_option(colour)
        type_names(ann, name)
    press(ann, "Begin")
    expect(ann.get_by_text("before anyone restacks their towers")).to_be_visible()
    follow_link(bo := phone(server), "the tally")

    score(ann, 1, "01")
    shows(ann, "Ann wins")
    expect(ann.get_by_text("18 of 18 pieces, 36 points")).to_be_visible()
    score(bo, 2, "03")
    follow_link(bo, "The tally")
    has_tally(bo, ("<b>Bo", 2, 1, 56), ("Ann", 2, 1, 27), ("Di", 1, 0, 13), ("Cy", 1, 0, 12))

    machines[0].start()
    # Round 1 is still on Ann's phone. Her tallest tower was really Bo's.
    labels = ann.locator(".seen").evaluate_all("marks => marks.map(mark => mark.ariaLabel)")
    worth, label = max((int(re.search(r"\d+", each)[0]), each) for each in labels if each.startswith("Red"))
    ann.locator(".badge").nth(labels.index(label)).tap()
    ann.get_by_role("group", name="Colour").get_by_text("Blue").tap()
    press(ann, "Save")
    expect(ann.get_by_text(re.compile("<b>Bo (wins|seems to win)"))).to_be_visible()
    expect(bo.locator(".ranking tbody tr").first).to_contain_text("<b>Bo22")
    first = {
        line["name"]: line["points"]
        for line in bo.request.get(f"{server.address}/api/evenings/1").json()["rounds"][0]["lines"]
    }
    assert first["<b>Bo"] > first["Ann"] and first["<b>Bo"] >= worth
    is_usable(ann)

    score(ann, 3, "06")
    expect(bo.get_by_text("Nobody is named for cyan.")).to_be_visible()
    press(bo, "Change names and colours", "Di")
    bo.get_by_role("button", name="Save", exact=True).tap()
    has_tally(
        bo, ("<b>Bo", 2, 2, 41 + first["<b>Bo"]), ("Cy", 2, 1, 40), ("Ann", 3, 0, 19 + first["Ann"]), ("Di", 2, 0, 26)
    )
    expect(ann.locator(".seat", has_text="Di")).to_have_text("Di13")
    with ann.expect_download() as picture:
        press(ann, "Save the marked picture")
    assert picture.value.path().read_bytes().startswith(b"\xff\xd8")
    is_usable(bo)


def test_a_swiss_evening_for_seven(machines, phone):
    def api(path):
        return director.request.get(f"{server.address}/api/tournaments/1{path}").json()

    def give(page, at, table, label, how="Give the result by hand"):
        page.get_by_role("region", name=f"Round {at}").get_by_role("button", name=f"Table {table}").tap()
        press(page, how, label)
        expect(page.get_by_role("dialog")).to_have_count(0)

    def first_players_win(at, tables):
        shows(player, f"Round {at} of 3")
        for table in tables:
            give(player, at, table, re.compile(f"^{api('')['rounds'][at - 1]['tables'][table - 1]['first']} won$"))

    director = phone(server := machines[0].start(), "tournaments/new")
    type_names(director, "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "=Gus")
    director.get_by_label("Game").select_option("Martian Chess")
    director.get_by_label("Takebacks").select_option("None")
    director.get_by_role("button", name="Equal clocks", exact=True).tap()
    is_usable(director)
    press(director, "Pair round 1")
    shows(director, "Round 1 of 3")
    follow_link(player := phone(server), "Martian Chess: Swiss")

    press(player, "Table 1", "Start the game")
    player.wait_for_url(re.compile("matches/1"))
    match = player.request.post(f"{server.address}/api/matches/1/actions", data={"revision": 0, "action": "2 resign"})
    assert match.json()["clocks"]["seconds_left"] == [600, 600]
    player.go_back()
    first_players_win(1, (2, 3))

    machines[0].start()
    press(director, "Add a late arrival")
    type_names(director, "Hal")
    leaver = api("")["rounds"][0]["tables"][1]["second"]
    expect(director.get_by_role("dialog")).to_have_count(0)
    press(director, "A player drops out", f"{leaver} drops out")
    expect(player.get_by_text("Dropped out")).to_be_visible()
    for at in (2, 3):
        press(director, f"Pair round {at}")
        first_players_win(at, (1, 2, 3))
    shows(player, re.compile("wins|share first place"))

    view = api("")
    met = Counter(frozenset((t["first"], t["second"])) for each in view["rounds"] for t in each["tables"])
    assert (len(met), len({each["bye"] for each in view["rounds"]})) == (9, 3)
    assert sum(leaver in pair for pair in met) == 1 and any("Hal" in pair for pair in met)
    played = view["rounds"][0]["tables"][0]
    give(director, 1, 1, "Drawn", "Correct the result")
    row = player.get_by_role("row").filter(has_text=re.compile(f"{played['first']}Rated"))
    expect(row.locator("b")).to_contain_text("\xbd")
    with player.expect_download() as file:
        press(player, "Export as CSV")
    rows = list(csv.DictReader(file.value.path().read_text("utf-8-sig").splitlines()))
    assert (sum(float(row["Points"]) for row in rows), "'=Gus" in [row["Name"] for row in rows]) == (12, True)
    is_usable(director)
    player.goto(f"{server.address}/#/season")
    expect(player.locator(".ranking tbody tr")).to_have_count(8)
    is_usable(player)


def test_a_game_is_found_exported_and_imported_whole_on_a_second_server(machines, phone, photographs, tmp_path):
    server = machines[0].start()
    path = started(server, "martian-chess", clock={"minutes": 5, "increment": 0})
    started(server, "volcano")
    writer = phone(server, "matches")
    for name in ("opening", "moved"):
        photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photographs[name]}
        revision = writer.request.post(f"{server.address}/api/{path}/photo", multipart={"photo": photo}).json()[
            "revision"
        ]
    writer.request.post(f"{server.address}/api/{path}/pause", multipart={"revision": str(revision)})
    press(writer, "More for Martian Chess")
    writer.get_by_label("Note").fill("The <b>gambit")
    press(writer, "Save the note")
    expect(writer.get_by_role("link", name="gambit")).to_be_visible()

    finder = phone(server := machines[0].start(), "matches")
    finder.get_by_label("Search").fill("north GAMBIT")
    expect(finder.locator(".entry")).to_have_text([re.compile("Paused: North to play")])
    finder.reload()
    expect(finder.locator(".entry")).to_have_count(1)
    is_usable(finder)
    press(finder, "More for Martian Chess")
    for label, name in (("Export as a file", "game.json"), ("Export as a web page", "game.html")):
        with finder.expect_download() as file:
            press(finder, label)
        file.value.save_as(tmp_path / name)
    (tmp_path / "notes.txt").write_text("Bring biscuits.")

    guest = phone(machines[1].start(), "matches")
    guest.get_by_label("Import").set_input_files([tmp_path / name for name in ("game.json", "notes.txt", "game.json")])
    expect(guest.get_by_text("1 new game, 1 already here, and 1 refused.")).to_be_visible()
    other = machines[1].start()
    guest.reload()
    expect(guest.locator(".entry")).to_have_text([re.compile("Paused: North to play.*South, North.*The <b>gambit")])
    assert stored(other.library.store, 1) == stored(server.library.store, 1)
    copy = guest.request.get(f"{other.address}/api/matches/1/export").json()
    assert copy == json.loads((tmp_path / "game.json").read_bytes())

    machines[0].stop()
    finder.goto((tmp_path / "game.html").as_uri())
    expect(finder.get_by_text("South moves a Pawn from c3 to d4.")).to_be_visible()
    expect(finder.get_by_role("img", name="The position")).to_have_count(2)
    assert finder.get_by_alt_text("The table").evaluate_all("all => all.map(each => each.naturalWidth)") == [960, 960]


def test_players_are_picked_and_merged_and_the_chooser_remembers(server, phone):
    page = phone(server, link=server.auth.invitation(server.address, host=True) + "#/players")
    for name in ("Ann", "Anm", "Bo"):
        page.get_by_label("Find or add a name").fill(name)
        press(page, "Add")
        expect(page.get_by_label("Find or add a name")).to_be_empty()
    page.goto(f"{server.address}/#/games/martian-chess")
    press(page, "Anm", re.compile("^Bo$"), "Start")
    page.wait_for_url(re.compile("matches/1"))
    page.request.post(f"{server.address}/api/matches/1/actions", data={"revision": 0, "action": "2 resign"})
    page.goto(f"{server.address}/#/players")
    follow_link(page, "Anm Won 1 of 1")
    press(page, "Merge into another")
    page.get_by_label("is the same person as").select_option("Ann")
    press(page, "Merge them")
    shows(page, "Ann")
    expect(page.get_by_role("link", name="Against Bo")).to_contain_text("Won 1, drew 0, lost 0")
    expect(page.get_by_text("likes")).to_have_count(0)
    is_usable(page)
    follow_link(page, "Won 1 of 1")
    press(page, "More for Martian Chess", "Play again")
    page.wait_for_url(re.compile("matches/2"))
    page.request.post(f"{server.address}/api/matches/2/actions", data={"revision": 0, "action": "2 resign"})
    press(page, "Play again")
    page.wait_for_url(re.compile("matches/3"))
    assert [seat.name for seat in server.library.match(3).now.seats] == ["Ann", "Bo"]

    page.goto(f"{server.address}/#/games")
    page.get_by_label("Rules").select_option("Complex")
    press(page, "Draw one at random")
    page.wait_for_timeout(500)  # Any sooner, it would be the second half of a double tap.
    press(page, "Veto")
    page.reload()
    expect(page.locator("main > .list a")).to_have_count(1)
    press(page, "Draw one at random")
    expect(page.get_by_text("No game is left to draw.")).to_be_visible()
    press(page, "Lift the veto on Homeworlds", "Draw one at random")
    shows(page, "Homeworlds")


def test_a_double_tap_in_a_throwdown_picks_once_and_a_pick_is_taken_back(server, phone):
    page = phone(server, "throwdown")
    press(page, "Begin")
    (chip := page.get_by_role("button", name="Pharaoh")).tap(trial=True)
    box = chip.bounding_box()
    # The list grows by a row, so this is where another game's button comes to lie.
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate("""([x, y]) => new MutationObserver((_, self) => {
        self.disconnect();
        window.secondTap = [0, 20, 40].some((below) => document.elementFromPoint(x, y + below).closest("button"));
    }).observe(document.querySelector("main"), { childList: true })""", spot)  # fmt: skip
    page.touchscreen.tap(*spot)
    shows(page, "Player 2, pick")
    assert page.evaluate("window.secondTap") is False
    press(page, "Take back Pharaoh")
    shows(page, "Player 1, pick")
