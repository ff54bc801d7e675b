"""The pictures in the docs, and a contact sheet of every game in mid-play.

python -m benchmarks.screenshots docs/images
python -m benchmarks.screenshots /tmp/sheets --games [GAME ...]
"""

import argparse
import io
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium, new_phone
from icewatch.demo import demonstration
from referee.people import Seat
from referee.storage.store import Store
from rules import registry
from rules.game import Game
from rules.state import State
from simulator.arranging import Arranger
from simulator.players import choose, play_out
from simulator.stage import Stage
from vision.photos import to_jpeg
from web.server import Server

_GAP = 16
_PHONES_TO_A_SHEET = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", nargs="*")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        closing(Store(Path(data))) as store,
        Server(store, "127.0.0.1", 0) as server,
        chromium() as browser,
    ):
        if given.games is None:
            _save(_demo(browser), given.folder / "demo.png")
            _save(_tour(browser, server), given.folder / "playing.png")
            return
        phone = new_phone(browser)
        shots = [_mid_play(phone, server, registry.find(name)) for name in given.games or registry.games()]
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
        return [first, _shot(dark)]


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


def _mid_play(phone: Page, server: Server, game: Game) -> Image.Image:
    rng, states = Random(2), [game.start(game.setup(2 if 2 in game.counts else None))]
    while sum(all(state.actors()) for state in states) < 50 and not states[-1].outcome():
        action = choose(states[-1], rng)
        states.append(states[-1].play(action))
    choosing = [state for state in states if state.actors() and all(state.actors())]
    state = choosing[len(choosing) * 3 // 5]
    match = server.library.start(state)
    phone.goto(f"{server.auth.invitation(server.address)}#/matches/{match.id}")
    phone.get_by_role("heading", name=game.name).wait_for()
    if match.game.has_secrets:
        phone.request.put(f"{server.address}/api/matches/{match.id}/seats/{state.actors()[0] or 1}", data={})
    return _shot(phone)


def _shot(phone: Page) -> Image.Image:
    phone.wait_for_timeout(1500)  # For the photo and the legal actions, which follow the page.
    return Image.open(io.BytesIO(phone.screenshot()))


def _save(shots: Sequence[Image.Image], path: Path) -> None:
    width, height = shots[0].size
    sheet = Image.new("RGB", (len(shots) * (width + _GAP) + _GAP, height + 2 * _GAP), "#8793a8")
    for index, shot in enumerate(shots):
        sheet.paste(shot, (_GAP + index * (width + _GAP), _GAP))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


if __name__ == "__main__":
    main()
