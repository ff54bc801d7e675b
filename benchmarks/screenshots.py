"""The pictures in the docs, and a contact sheet of every game in mid-play.

python -m benchmarks.screenshots docs/images
python -m benchmarks.screenshots build/sheets --games [GAME ...] [--players N] [--dark]
"""

import argparse
import io
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium, new_phone
from benchmarks.fingers import point_on
from icewatch.demo import demonstration
from referee.core.inputs import SatDown, SeatFreed
from referee.matches.records import import_record
from referee.people import Seat
from referee.storage.store import Store
from referee.tracking.tracker import REFEREE
from rules import registry
from rules.actions import Action
from rules.game import Game
from rules.records import write_record
from rules.state import State
from simulator.arranging import Arranger
from simulator.players import choose, play_out
from simulator.stage import Stage
from vision.photos import to_jpeg
from web.server import Server

_GAP = 16
_PHONES_TO_A_SHEET = 4
_GALAXY = (
    "home=1 stars=b2y1 p1=g3r1 p2=-; home=2 stars=g2b3 p1=- p2=r3b1; Altair home=- stars=y3 p1=g1g1b1 p2=-; "
    "Capella home=- stars=b3 p1=r2 p2=-; Deneb home=- stars=g1 p1=- p2=y1y1; Mira home=- stars=r2 p1=y3 p2=g2"
)
_NAMES = ("South", "North", "East", "West", "Fifth", "Sixth")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", nargs="*")
    parser.add_argument("--players", type=int)
    parser.add_argument("--dark", action="store_true")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        closing(Store(Path(data))) as store,
        Server(store, "127.0.0.1", 0) as server,
        chromium() as browser,
    ):
        if given.games is None:
            *phones, screen = _demo(browser)
            _save(phones, given.folder / "demo.png")
            _save([screen.reduce(2)], given.folder / "tv.png")
            _save(_boards(browser, server), given.folder / "boards.png")
            _save(analysis_boards(browser, server), given.folder / "analysis.png")
            _save(_tour(browser, server), given.folder / "playing.png")
            return
        phone, games = new_phone(browser, given.dark), map(registry.find, given.games or registry.games())
        shots = [_mid_play(phone, server, game, given.players) for game in games]
        for start in range(0, len(shots), _PHONES_TO_A_SHEET):
            _save(shots[start : start + _PHONES_TO_A_SHEET], given.folder / f"games-{start:02}.png")


def _demo(browser: Browser) -> list[Image.Image]:
    light, dark = new_phone(browser), new_phone(browser, dark=True)
    with demonstration("127.0.0.1", 0) as (server, match):
        for phone in (light, dark):
            phone.goto(f"{server.auth.invitation(server.address)}#/matches/{match.id}")
        light.get_by_text("South builds").wait_for(timeout=300_000)
        first = _shot(light)
        dark.get_by_role("heading", name="Foul").wait_for(timeout=300_000)
        screen = browser.new_page(viewport={"width": 1920, "height": 1080}, color_scheme="dark")
        screen.goto(f"{server.auth.invitation(server.address)}#/tv")
        screen.get_by_text("Foul:").wait_for()
        return [first, _shot(dark), _shot(screen, 500)]


def _boards(browser: Browser, server: Server) -> list[Image.Image]:
    light, dark, homeworlds = new_phone(browser), new_phone(browser, dark=True), registry.find("homeworlds")
    state = homeworlds.from_position(homeworlds.setup(first=2), _GALAXY)
    last, coming = map(state.parse_action, ("2 build y2 Deneb", "1 move g1 Altair Deneb"))
    return [
        _about_to_play(dark, server, state, last, coming),
        _mid_play(light, server, registry.find("volcano")),
        _mid_play(dark, server, registry.find("pharaoh")),
        _mid_play(light, server, registry.find("world-war-5")),
    ]


def analysis_boards(browser: Browser, server: Server) -> list[Image.Image]:
    """A turning point in a simulated game of Homeworlds, and in one of Martian Chess with its better move tried."""
    light, dark = new_phone(browser), new_phone(browser, dark=True)
    shots = [at_a_turning_point(dark, server, "homeworlds"), at_a_turning_point(light, server, "martian-chess")]
    light.get_by_role("button", name="Try it").tap()
    light.get_by_text("Variation", exact=True).wait_for()
    light.evaluate("scrollTo(0, document.body.scrollHeight)")
    return [*shots, _shot(light, 400)]


def at_a_turning_point(phone: Page, server: Server, game_id: str) -> Image.Image:
    game = registry.find(game_id)
    record = write_record(game, game.setup(), 0, play_out(game.start(), Random(1)), remarks=["Names: South, North"])
    match = import_record(server.library, record.encode())
    phone.goto(f"{server.auth.invitation(server.address)}#/matches/{match.id}/analysis")
    phone.get_by_role("button", name=re.compile(r"^Turn \d")).first.tap(timeout=120_000)
    phone.get_by_role("button", name="Try it").wait_for()
    phone.evaluate("scrollTo(0, 0)")
    return _shot(phone, 400)


def _tour(browser: Browser, server: Server) -> list[Image.Image]:
    phone = new_phone(browser)
    match = server.library.start(registry.find("martian-chess").start(), [Seat("South"), Seat("North")])
    phone.goto(server.auth.invitation(server.address, host=True))
    phone.get_by_text("New game").wait_for()
    shots = [_shot(phone)]
    phone.get_by_label("Score Ice Towers").set_input_files(
        {"name": "towers.jpg", "mimeType": "image/jpeg", "buffer": finished_towers()[1]}
    )
    phone.get_by_text("Add another view").wait_for()
    shots.append(_shot(phone))
    phone.goto(f"{server.auth.invitation(server.address)}#/matches/{match.id}")
    phone.locator("[data-place=b2]").tap()
    return [*shots, _shot(phone)]


def finished_towers() -> tuple[State, bytes]:
    """The end of a simulated game of Ice Towers, and its photo."""
    state = registry.find("ice-towers").start()
    for action in play_out(state, Random(1)):
        state = state.play(action)
    table = Arranger(Random(1)).arrange(state.layout())
    return state, to_jpeg(Stage.around([table], 3, elevation=45).photograph(table).picture)


def _mid_play(phone: Page, server: Server, game: Game, players: int | None = None) -> Image.Image:
    """From the seat of the player to move, just after a move, with the first tap of theirs made."""
    rng, states = Random(2), [game.start(game.setup(next((n for n in (players, 2) if n in game.counts), None)))]
    actions = []
    while sum(all(state.actors()) for state in states) < 50 and not states[-1].outcome():
        actions.append(choose(states[-1], rng))
        states.append(states[-1].play(actions[-1]))
    choosing = [number for number, state in enumerate(states) if number and state.actors() and all(state.actors())]
    number = choosing[len(choosing) * 3 // 5]
    return _about_to_play(phone, server, states[number - 1], actions[number - 1], actions[number])


def _about_to_play(phone: Page, server: Server, before: State, last: Action, coming: Action) -> Image.Image:
    match = server.library.start(before, [Seat(name) for name in _NAMES[: before.setup.players]])
    match.apply(SatDown(REFEREE, seat := last.seat or before.turn or 1, _NAMES[seat - 1]))
    match.play(REFEREE, match.now.revision, str(last))
    match.apply(SeatFreed(REFEREE, seat))
    url = f"{server.address}/api/matches/{match.id}"
    phone.request.post(f"{server.address}/api/join", data={"code": server.auth.code})
    phone.request.put(f"{url}/seats/{coming.seat}", data={"name": _NAMES[coming.seat - 1]})
    phone.goto(f"{server.address}/#/matches/{match.id}")
    phone.get_by_role("heading", name=match.game.name).wait_for()
    legal = phone.request.get(f"{url}/actions").json()
    gesture = next(action["gestures"][0] for action in legal["actions"] if action["text"] == str(coming))
    if "place" in (target := legal["targets"][gesture[0]]):
        phone.touchscreen.tap(*point_on(phone, match.now.moved_at, target))
    phone.evaluate("scrollTo(0, 0)")
    return _shot(phone, 400)


def _shot(phone: Page, wait_ms: int = 1500) -> Image.Image:
    phone.wait_for_timeout(wait_ms)  # For the photo and the legal actions, which follow the page.
    return Image.open(io.BytesIO(phone.screenshot()))


def _save(shots: Sequence[Image.Image], path: Path) -> None:
    width, height = shots[0].size
    sheet = Image.new("RGB", (len(shots) * (width + _GAP) + _GAP, height + 2 * _GAP), "#8793a8")
    for index, shot in enumerate(shots):
        sheet.paste(shot, (_GAP + index * (width + _GAP), _GAP))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


if __name__ == "__main__":
    main()
