"""Two phones at a serious game, in Chromium."""

import io
from dataclasses import replace

from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

from benchmarks.screenshots import finished_towers
from referee.core.inputs import PositionSet
from rules import registry
from rules.pieces import Colour
from tests.referee.matches.tables import HOST, played
from tests.web.tapping import move, press, send, shows, started
from web.match_answers import MatchView


def seated(server, phone, page):
    south, north = phone(server, page), phone(server, page)
    for each, name in ((south, "South"), (north, "North")):
        each.locator(".seat", has_text=name).tap()
        press(each, "Sit here")
        expect(each.locator(".seat", has_text=name)).to_contain_text("you")
    return south, north


def photograph(page, jpeg, said):
    expect(page.locator("footer [aria-busy=true]")).to_have_count(0)
    send(page.locator("footer"), "Photo", jpeg)
    expect(page.get_by_text(said).first).to_be_visible()


def test_a_foul_shows_its_spot_before_and_after_and_is_appealed(server, phone, photographs):
    south, north = seated(server, phone, started(server, "martian-chess"))
    for name, said in (("opening", "is set up"), ("moved", "from c3 to d4"), ("fouled", "Drone")):
        photograph(south, photographs[name], said)
    expect(north.locator(".alert.foul .answers button")).to_have_text(["Put it back", "Let it stand", "You misread it"])
    assert MatchView().validate(north.request.get(f"{server.address}/api/matches/1").json()) == {}
    crops = north.get_by_role("img", name="The disputed spot")
    expect(crops).to_have_count(2)

    # All that differs between the two photos is inside the crop, which is a small part of them.
    left, top, width, height = map(int, crops.last.get_attribute("viewBox").split())
    before, after = (Image.open(io.BytesIO(photographs[name])).convert("L") for name in ("moved", "fouled"))
    moved = ImageChops.difference(before, after).point(lambda level: level > 40)
    inside = ImageStat.Stat(moved.crop((left, top, left + width, top + height))).sum[0]
    assert inside > 0.95 * ImageStat.Stat(moved).sum[0] > 0 and width < before.width / 2

    press(south, "South", "Offer a draw")
    expect(north.get_by_text("South offers a draw.")).to_be_visible()
    press(north, "You misread it")
    expect(south.get_by_text("North says that the table was misread")).to_be_visible()
    expect(south.locator(".alert.foul")).to_have_count(0)
    expect(south.get_by_label("c8: Medium")).to_be_visible()


def test_a_takeback_is_refused_and_then_allowed(server, phone):
    south, north = seated(server, phone, started(server, "martian-chess"))
    move(south, "c3", "d4")
    shows(north, "North to play")
    press(north, "Undo")
    expect(north.get_by_text("It needs the consent of South")).to_be_visible()
    press(south, "Refuse")
    expect(north.get_by_text("South refuses the takeback.")).to_be_visible()
    expect(north.get_by_label("d4: Small")).to_be_visible()
    press(north, "Undo")
    press(south, "Allow it")
    expect(north.get_by_text("South agrees, and North takes back the last step.")).to_be_visible()
    expect(north.get_by_label("d4: empty")).to_be_visible()


def test_a_result_from_a_photo_waits_for_the_colours_and_for_a_player_to_confirm_it(server, phone):
    state, jpeg = finished_towers()
    opening = registry.find("ice-towers").start(state.setup)
    other = tuple(colour for colour in Colour if colour not in state.colours)[: len(state.colours)]
    swap = dict(zip(opening.colours, other, strict=True))
    towers = (t._replace(pieces=tuple(p._replace(colour=swap[p.colour]) for p in t.pieces)) for t in opening.towers)
    page = started(server, replace(opening, colours=other, towers=tuple(towers)))
    south, north = seated(server, phone, page)
    photograph(south, jpeg, "Which colour does South play?")
    north.locator(".alert .answer", has_text=state.name(1)).tap()
    winner = ("South", "North")[state.outcome().winners[0] - 1]
    shows(south, "seems to win")

    def wins():
        return {player["name"]: player["won"] for player in south.request.get(f"{server.address}/api/players").json()}

    assert wins()[winner] == 0
    press(north, "Confirm the result")
    expect(south.get_by_text("North confirms the result.")).to_be_visible()
    assert wins()[winner] == 1


def test_unequal_clocks_are_pressed_changed_by_the_host_and_a_win_on_time_is_claimed(server, phone):
    south = phone(server, link=f"{server.auth.invitation(server.address, host=True)}#/games/martian-chess")
    for label, name in (("Player 1's name", "South"), ("Player 2's name", "North")):
        south.get_by_label(label).fill(name)
    press(south, "Unequal clocks")
    south.get_by_label("Player 1's minutes").fill("7")
    south.get_by_label("Player 2's minutes").fill("2.03")
    press(south, "Start")
    expect(south.locator(".clock")).to_have_text(["7:00", "2:02"])
    assert MatchView().validate(south.request.get(f"{server.address}/api/matches/1").json()) == {}
    north = phone(server, "matches/1")
    press(north, "North", "Sit here")
    south.wait_for_timeout(700)  # The button is deaf for a moment after it changes hands.
    press(south, "Press South's clock")
    expect(north.get_by_role("button", name="Press North's clock")).to_be_visible()
    south.locator(".seat", has_text="North").tap()
    press(south, "Change the clock", "Take 2 minutes away", "Claim the win on time")
    shows(north, "South wins")
    expect(north.get_by_text("North ran out of time.")).to_be_visible()


def test_a_card_a_roll_and_a_missing_system_are_corrected(server, phone):
    def page_at(state):
        page = started(server, state)
        server.library.match(int(page.split("/")[1])).apply(PositionSet(HOST, state))
        return phone(server, link=f"{server.auth.invitation(server.address, host=True)}#/{page}")

    page = page_at(played(registry.find("runs-and-wild-suits").start(), "0 deal 7 clubs"))
    page.locator(".tray", has_text="five").tap()
    press(page, "Correct the card")
    page.get_by_role("group", name="Suit").get_by_text("Hearts").tap()
    press(page, "Save")
    expect(page.get_by_role("img", name="7 of hearts")).to_be_visible()

    page = page_at(registry.find("hijinks").start())
    server.library.match(2).play(HOST, 1, "0 roll S")
    page.locator(".tray.dice").tap()
    press(page, "Correct the roll", "ML", "Save")
    expect(page.get_by_role("img", name="die showing ML")).to_be_visible()

    game = registry.find("homeworlds")
    page = page_at(
        game.state.from_position(game.setup(), "home=1 stars=b2y1 p1=g3 p2=-; home=2 stars=b3r1 p1=- p2=g3", 1)
    )
    press(page, "More", "Add a group that was missed", "Add a piece", "Add a piece", "Flat ↑", "Save")
    expect(page.get_by_text("corrects the table")).to_be_visible()
    assert "stars=r1 p1=r1 p2=-" in server.library.match(3).now.position.position()
