"""The evening that `test_phone_on_a_stand.py` runs in a network of its own. Screenshots go to the folder given."""

import json
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import expect

from benchmarks.browser import chromium, new_phone
from referee.cameras import aiming
from rules import registry
from rules.pieces import Piece
from simulator.stage import Stage
from simulator.webcam import Webcam
from tests.web.tapping import press

ADDRESS = "192.168.77.1"
SIZE = 1280, 960
TURNS = (
    "homeworld b2 y1 g3",
    "homeworld g3 b3 g3",
    "build g1 Player1",
    "build g1 Player2",
    "move g1 Player1 Player2; catastrophe Player2 green",
)


class Film:
    """Chromium reads this file in a loop, a frame at a time, so writing over it changes what the camera sees."""

    _HEADER = f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F7:1 Ip A1:1 C420jpeg\n".encode()
    _FRAMES = 5

    def __init__(self, path):
        self.path, self._webcam = path, Webcam(SIZE, 0)
        path.touch()

    def show(self, picture, shake=0):
        # Written at once, or the loop would for a while mix two tables, as no camera does.
        frames = (self._webcam.frame(np.roll(picture, shake * number, 1)) for number in range(self._FRAMES))
        film = b"".join(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).tobytes() for frame in frames)
        with self.path.open("r+b") as file:
            file.write(self._HEADER + film)


@contextmanager
def served(folder):
    """With its usual address and ports."""
    (folder / "settings.toml").write_text('camera = "none"\ndata = "data"\n')
    command = [sys.executable, "-m", "icewatch", "serve", "--settings", folder / "settings.toml", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.kill()


def past_the_warning(page, link):
    try:
        page.goto(link)
    except Exception as error:
        assert "ERR_CERT_AUTHORITY_INVALID" in str(error)
    page.get_by_role("button", name="Advanced").click()
    page.get_by_role("link", name="Proceed to").click()


def scanned(page):
    picture = page.get_by_role("img", name="A QR code").screenshot()
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(np.frombuffer(picture, np.uint8), 0))[0]


def tables():
    """The opening and each turn, then the table after the third turn with a ship traded for one of another size."""
    states = [registry.find("homeworlds").start()]
    for turn in TURNS:
        states.append(states[-1])
        for action in states[-1].read_turn(turn):
            states[-1] = states[-1].play(action)
    played = [state.layout().tidy() for state in states]
    stacks = list(played[3].stacks)
    ship = max((stack for stack in stacks if stack.flat), key=lambda stack: stack.at[1])
    bank = next(stack for stack in stacks if stack.pieces == (Piece.parse("r2"),) * 3)
    stacks.append(green := next(stack for stack in played[0].stacks if stack.pieces == ship.pieces * 3))
    changed = {ship: bank.pieces[:1], bank: bank.pieces[1:], green: ship.pieces}
    return played, replace(played[3], stacks=tuple(replace(s, pieces=changed.get(s, s.pieces)) for s in stacks))


def evening(folder, closing):
    expect.set_options(timeout=90_000)
    played, fouled = tables()
    stage, film = Stage.around(played, 3, SIZE, elevation=58), Film(folder / "camera.y4m")
    opening = stage.photograph(played[0]).picture
    film.show(opening // 8)
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", "--no-proxy-server"]
    browser = closing.enter_context(chromium(*flags, f"--use-file-for-fake-video-capture={film.path}"))
    host, camera, player = pages = [new_phone(browser) for _ in range(3)]
    errors = []
    for page in pages:
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    running = closing.enter_context(ExitStack())
    server = running.enter_context(served(folder))
    assert (server["address"], server["host"][:26]) == (f"http://{ADDRESS}:8000", f"https://{ADDRESS}:8443/")

    # A player meets no warning, and is not let send the host's code in clear.
    player.goto(server["url"])
    press(player, "I am the host")
    expect(player.get_by_role("link", name="Go to the secure page")).to_have_attribute("href", server["host"][:25])
    player.screenshot(path=folder / "secure.png")

    # The host's link on a card from before there was HTTPS leads there too.
    past_the_warning(host, f"{server['address']}/?code={server['host_code']}")
    expect(host).to_have_url(server["host"][:26])
    host.get_by_role("link", name="Use a phone as the camera").tap()
    link = scanned(host)
    host.screenshot(path=folder / "pairing.png", full_page=True)
    past_the_warning(camera, link)

    says = camera.get_by_role("status")
    expect(says).to_contain_text(aiming.DARK)
    film.show(opening, shake=9)
    expect(says).to_contain_text(aiming.SHAKING)
    film.show(Stage.around(played[:1], 3, SIZE, elevation=24).photograph(played[0]).picture)
    expect(says).to_contain_text(aiming.TOO_LOW)
    camera.screenshot(path=folder / "too-low.png")
    film.show(opening)
    expect(says).to_contain_text("This view will do")
    assert sent_while_idle(camera) < 30_000
    camera.screenshot(path=folder / "aimed.png")
    expect(host.get_by_role("button", name="Phone 1")).to_contain_text("Ready for a game")
    host.screenshot(path=folder / "paired.png")

    host.get_by_role("link", name="New game").tap()
    host.get_by_role("link", name="Homeworlds").tap()
    press(host, "Start")
    expect(says).to_contain_text("Watching Homeworlds")
    player.goto(f"{server['address']}/#/matches/1")
    until(player, lambda view: view["photo"])

    def reach(table, hand=False):
        if hand:
            film.show(stage.photograph(played[3], [table.stacks[-1].at]).picture)
            camera.wait_for_timeout(400)
        film.show(stage.photograph(table).picture)

    for number, table in enumerate(played[1:], 1):
        reach(table)
        until(player, lambda view, seat=number % 2 + 1: view["over"] or view["turn"] == seat)
        if number == 2:
            camera.reload()
        if number == 3:
            reach(fouled, hand=True)
            expect(player.locator(".alert.foul")).to_be_visible()
            player.screenshot(path=folder / "foul.png")
            reach(table)
            expect(player.locator(".alert.foul")).to_be_hidden()
        if number == 4:
            running.close()
            expect(says).to_contain_text("cannot be reached")
            running.enter_context(served(folder))
            until(player, lambda view: view["photo"]["marks"])
        if number == 1:
            camera.context.set_offline(True)
            expect(says).to_contain_text("cannot be reached")
            camera.context.set_offline(False)
    expect(player.locator(".news")).to_contain_text("Player 2's homeworld has fallen")
    kinds = [event["kind"] for event in ask(player, "/api/matches/1/events")["events"]]
    assert (kinds.count("turn"), kinds.count("foul"), kinds.count("question")) == (len(TURNS), 1, 0), kinds
    assert errors == []


def ask(page, path):
    return page.evaluate("(path) => fetch(path).then((answer) => answer.json())", path)


def until(page, holds):
    deadline = time.monotonic() + 90
    while not holds(view := ask(page, "/api/matches/1")):
        assert time.monotonic() < deadline, (view["alert"], view["status"])
        page.wait_for_timeout(150)


def sent_while_idle(camera):
    """Bytes a second on the namespace's one interface, both ways, with TLS, TCP and the host's page."""

    def counted():
        return int(re.search(r"lo:\s*(\d+)", Path("/proc/net/dev").read_text())[1]), time.monotonic()

    before = counted()
    camera.wait_for_timeout(2000)
    sent, seconds = np.subtract(counted(), before)
    print(f"{sent / seconds:.0f} bytes a second while nothing happens")
    return sent / seconds


if __name__ == "__main__":
    with ExitStack() as stack:
        evening(Path(sys.argv[1]), stack)
