"""How soon a tap shows on a match's page, with Chromium's CPU slowed four times.

python -m benchmarks.tapping [GAME ...]
python -m benchmarks.tapping --cpu [GAME ...]

The first needs an idle machine. The second does not: it takes the CPU time of the page's main thread at full speed,
times four, for the taps that choose without playing. That leaves out drawing the pixels, which other threads do.
"""

import argparse
import statistics
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from playwright.sync_api import CDPSession, Page

from benchmarks.browser import chromium, new_phone
from benchmarks.fingers import point_on
from referee.storage.store import Store
from rules import registry
from rules.game import Game
from simulator.players import choose
from web.server import Server

_BUSIEST = ("homeworlds", "martian-chess", "volcano", "iceglotz", "color-wheel", "world-war-5")
_SLOWED = 4
_LONGEST_OPENING = 24
_ACTIONS = 5
_TIMING = """() => {
  window.times = [];
  // A task that is queued from a frame's callback runs once that frame has been painted.
  const painted = (work) => requestAnimationFrame(() => setTimeout(work));
  addEventListener("click", (tap) => painted(() => times.push(performance.now() - tap.timeStamp)), true);
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", default=_BUSIEST)
    parser.add_argument("--cpu", action="store_true")
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as data,
        closing(Store(Path(data))) as store,
        Server(store, "127.0.0.1", 0) as server,
        chromium() as browser,
    ):
        for name in given.games:
            times = _times(page := new_phone(browser), server, registry.find(name), given.cpu)
            page.context.close()
            print(f"{name}: {len(times)} taps, median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


def _times(page: Page, server: Server, game: Game, cpu: bool) -> list[float]:
    """From the finger lifting to the next frame, in milliseconds."""
    rng, states = Random(2), [game.start()]
    while len(states) < _LONGEST_OPENING and not states[-1].outcome():
        states.append(states[-1].play(choose(states[-1], rng)))
    match = server.library.start(states[len(states) // 2])
    page.goto(f"{server.auth.invitation(server.address)}#/matches/{match.id}")
    page.locator(".controls[data-ready]").wait_for()
    page.evaluate(_TIMING)
    tools, costs = page.context.new_cdp_session(page), []
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 1 if cpu else _SLOWED})
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    for _ in range(_ACTIONS):
        if match.now.position.outcome():
            break
        legal = page.request.get(f"{server.address}/api/matches/{match.id}/actions").json()
        ready, tag = match.now.moved_at, match.changes.tag
        text = str(choose(match.now.position, rng))
        for number in next(action for action in legal["actions"] if action["text"] == text)["gestures"][0]:
            target, button = legal["targets"][number], {"selector": f'.offer[data-target="{number}"]'}
            point = point_on(page, ready, target if "place" in target else {"button": button})
            page.wait_for_timeout(500)  # As a player would, and so that the last move has finished sliding.
            before = _busy_ms(tools)
            page.touchscreen.tap(*point)
            page.wait_for_timeout(200)
            costs.append(_SLOWED * (_busy_ms(tools) - before))
        costs.pop()
        match.changes.wait(tag, 10)
    page.wait_for_timeout(500)
    return costs if cpu else page.evaluate("times")


def _busy_ms(tools: CDPSession) -> float:
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


if __name__ == "__main__":
    main()
