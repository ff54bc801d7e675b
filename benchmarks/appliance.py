"""What a server survives: `python -m benchmarks.appliance {kills,crowd,marathon,library}`. Linux only."""

import argparse
import http.client
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.camera_phone import CameraPhone
from benchmarks.serving import Phone, served
from referee.matches.library import Library
from referee.matches.rows import state_row
from referee.people import Person
from referee.storage.store import Store
from rules import registry
from simulator.players import play_out
from simulator.stage import Stage
from vision.photos import Picture, to_jpeg

_GAMES = ("martian-chess", "homeworlds", "volcano", "pharaoh", "world-war-5", "hijinks")
_MOVE_S = 5
_GONE = (OSError, http.client.HTTPException, ValueError)


def step(phone: Phone, view: Any, rng: Random) -> Any:
    """One random action by touch, or a new game if this one is over."""
    if view["over"]:
        return phone.ask("/matches", {"game": view["game"]["id"]})
    action = rng.choice(phone.ask(f"/matches/{view['id']}/actions")["actions"])
    return phone.ask(f"/matches/{view['id']}/actions", {"revision": view["revision"], "action": action["text"]})


def kills(data: Path, count: int) -> str:
    rng, shown, steps = Random(0), None, 0
    for _ in range(count + 1):
        with served(data) as server:
            phone = server.host()
            if shown:
                kept = phone.ask(f"/matches/{shown['id']}/events/{shown['revision']}")
                if kept.get("table") != shown["table"]:
                    raise SystemExit(f"Revision {shown['revision']} of match {shown['id']} was shown and is lost.")
            shown = phone.ask(f"/matches/{shown['id']}") if shown else phone.ask("/matches", {"game": _GAMES[0]})
            shown = step(phone, shown, rng)
            threading.Timer(rng.uniform(0, 0.15), server.process.kill).start()
            with suppress(*_GONE):
                while True:
                    shown, steps = step(phone, shown, rng), steps + 1
    return f"{count} kills at random moments in {steps} turns: every turn that was shown was kept, and play went on"


class _Load:
    """Each job yields how long to pause before its next request."""

    def __init__(self) -> None:
        self.sent: dict[tuple[int, int], float] = {}
        self.delays: list[float] = []
        self.others: list[float] = []
        self.counts, self.stop = Counter[str](), threading.Event()

    def following(self, phone: Phone, view: Any) -> Iterator[float]:
        while True:
            last, view = view, phone.ask(f"/matches/{view['id']}?after={view['tag']}")
            heard = range(last["revision"] + 1, view["revision"] + 1)
            # The end of a game is a second event of its last move.
            sent = filter(None, (self.sent.get((view["id"], revision)) for revision in heard))
            self.delays.extend(time.perf_counter() - began for began in sent)
            yield float(view["tag"] == last["tag"])

    def playing(self, phone: Phone, view: Any) -> Iterator[float]:
        rng = Random(view["id"])
        while not view["over"]:
            action = rng.choice(phone.ask(f"/matches/{view['id']}/actions")["actions"])["text"]
            yield rng.uniform(0.5, 1.5)
            self.sent[view["id"], view["revision"] + 1] = time.perf_counter()
            view = phone.ask(f"/matches/{view['id']}/actions", {"revision": view["revision"], "action": action})

    def moving(self, _: Phone, camera: CameraPhone, film: Sequence[Picture]) -> Iterator[float]:
        for picture in film:
            yield _MOVE_S
            camera.show(picture)

    def asking(self, phone: Phone, path: str, body: object, pause: float) -> Iterator[float]:
        while True:
            began, answer = time.perf_counter(), phone.ask(path, body)
            self.counts[f"{path.split('/')[-1]}{' refused' * ('message' in answer)}"] += 1
            self.others.extend([time.perf_counter() - began] * (path == "/table"))
            yield pause

    def run(self, phone: Phone, work: Callable[..., Iterator[float]], *arguments: object) -> None:
        try:
            for pause in work(phone, *arguments):
                if self.stop.wait(pause):
                    return
        except _GONE:
            self.counts["hung or dropped"] += not self.stop.is_set()


def crowd(data: Path, phones: int, seconds: float = 30) -> str:
    """Each game gets an action every second. All the while one phone asks for hints and another sends photos.

    Two more are the cameras of two further games, each of which has a move every few seconds.
    """
    load, photo, film = _Load(), towers_photo(), _filmed_game(round(seconds / _MOVE_S))
    with served(data) as server, ExitStack() as filming:
        host = server.host()
        games = [host.ask("/matches", {"game": game}) for game in _GAMES]
        spare = host.ask("/matches", {"game": "martian-chess"})["id"]
        host.ask("/scores", photo), host.ask(f"/matches/{spare}/hint")
        jobs: list[tuple[Any, ...]] = [(load.following, games[number % len(games)]) for number in range(phones)]
        watched = [host.ask("/matches", {"game": "martian-chess"})["id"] for _ in range(2)]
        cameras = [filming.enter_context(CameraPhone(host, server.port, film[0], number)) for number in watched]
        jobs += [(load.moving, camera, film[1:]) for camera in cameras]
        jobs += [(load.playing, view) for view in games]
        jobs += [
            (load.asking, "/scores", photo, 0),
            (load.asking, f"/matches/{spare}/hint", None, 0),
            (load.asking, "/table", None, 0.2),
        ]
        for job in jobs:
            threading.Thread(target=load.run, args=(server.host(), *job), daemon=True).start()
        began = server.cpu_seconds()
        time.sleep(seconds)
        load.stop.set()
        busy = (server.cpu_seconds() - began) / seconds
        for number in watched:
            events = host.ask(f"/matches/{number}/events")["events"]
            load.counts["turns seen by cameras"] += sum(event["kind"] == "turn" for event in events)
    median, slow = np.percentile(load.delays, [50, 95]) * 1000
    return (
        f"{phones} phones on {len(games)} games: {len(load.delays)} verdicts arrived in {median:.0f} ms at the median "
        f"and {slow:.0f} ms at the 95th percentile. "
        f"The slowest other request took {1000 * max(load.others):.0f} ms; {dict(+load.counts)}. "
        f"The server used {busy:.2f} cores"
    )


def _filmed_game(moves: int) -> list[Picture]:
    states = [registry.find("martian-chess").start()]
    for action in list(play_out(states[0], Random(0)))[: moves - 1]:
        states.append(states[-1].play(action))
    tables = [state.layout().tidy() for state in states]
    stage = Stage.around(tables, 3, size=(1600, 1200), elevation=58)
    return [stage.photograph(table).picture for table in tables]


def marathon(data: Path, turns: int) -> str:
    """Every game by turns, with a photo read every 50 turns and a hint every 500."""
    rng, photo, sizes = Random(0), towers_photo(), []
    with served(data) as server:
        phone = server.host()
        views = [phone.ask("/matches", {"game": game}) for game in _GAMES]
        for turn in range(turns):
            number = turn % len(views)
            while (view := step(phone, views[number], rng))["recent"][-1]["kind"] == "step":
                views[number] = view
            views[number] = view
            if turn % 50 == 0:
                phone.ask("/scores", photo)
            if turn % 500 == 0:
                phone.ask(f"/matches/{views[turn // 500 % 2]['id']}/hint")
            if (turn + 1) % (turns // 5) == 0:
                sizes.append(f"{server.megabytes():.0f}")
    return f"{turns} turns: {', '.join(sizes)} MB after each fifth, with the hint process"


def library(data: Path, most: int) -> str:
    game, lines = registry.find("martian-chess"), []
    actions = play_out(game.start(), Random(0))
    for count in (most // 10, most):
        with closing(Store(data)) as store:
            first = Library(store).start(game.start())
            for action in actions:
                first.play(Person("guest"), first.now.revision, str(action))
            events = store.events(first.id)
            for _ in range(count - first.id):
                store.create(game.id, "", first.now.seats, events, state_row(first.now))
        starts, listings = [], []
        for _ in range(5):
            with served(data) as server:
                began = time.perf_counter()
                server.host().ask("/matches")
                listings.append(time.perf_counter() - began)
                starts.append(server.seconds_to_start)
        lines.append(f"{count} games: serving in {np.median(starts):.2f} s, listed in {np.median(listings):.3f} s")
    return "\n".join(lines)


def towers_photo() -> bytes:
    table = registry.find("ice-towers").start().layout().tidy()
    return to_jpeg(Stage.around([table], 3, size=(2000, 1500)).photograph(table).picture)


def main() -> None:
    trials = {"kills": (kills, 200), "crowd": (crowd, 60), "marathon": (marathon, 10_000), "library": (library, 1000)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=list(trials))
    parser.add_argument("size", type=int, nargs="?", help="how many kills, phones, turns or games")
    given = parser.parse_args()
    trial, usual = trials[given.trial]
    with tempfile.TemporaryDirectory() as data:
        print(trial(Path(data), given.size or usual))  # type: ignore[operator]


if __name__ == "__main__":
    main()
