"""How well games are followed and fouls called: `python -m benchmarks.tracking [GAME...]`.

Simulated games are set out, rendered by our own simulator and read by the real networks. `--camera flawed` puts
made-up misreadings in place of those two slow steps, and `--camera perfect` gives the tracker the true tables.
Homeworlds is played from real records, if they are in ../shared.
"""

import argparse
import itertools
import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import cv2
import numpy as np

from benchmarks import SHARED
from benchmarks.following import Tally, follow
from benchmarks.pace import described
from referee.tracking import Tracker
from rules import records, registry
from rules.actions import Action
from rules.game import Game
from rules.state import State
from rules.table import Table
from simulator import misreading
from simulator.players import play_out
from simulator.scenes import GameScene, act_out
from simulator.stage import Stage
from vision.reader import Reader

Read = Callable[[Table, Tracker], Table]

_FLAWS = {"perfect": misreading.NONE, "flawed": misreading.USUAL, "flawed-handheld": misreading.HANDHELD}
_COLUMNS = (
    *("games", "turns", "stills", "followed", "behind", "asked", "false foul", "wrong", "tap refused"),
    *("seats asked", "read turned"),
    *("fouls", "right rule", "other rule", "foul queried", "foul missed"),
)
_RECORDS = SHARED / "records/homeworlds-games.jsonl"
_BUMP_EVERY = 15


def through_the_networks(
    scenes: Sequence[GameScene],
    seed: int,
    handheld: bool,
    seconds: list[float],
    bearing: float,
    elevations: Sequence[float],
) -> Read:
    """Now and then a mounted camera is bumped, and at other times the light changes. A phone moves every time."""
    elevation = Random(seed).uniform(*elevations)
    mounted = Stage.around((scene.table for scene in scenes), seed, elevation=elevation, bearing=bearing)
    reader = Reader(threads=1)
    stage, reading, count = mounted, None, 0

    def read(table: Table, tracker: Tracker) -> Table:
        nonlocal stage, reading, count
        count += 1
        if handheld:
            stage, reading = mounted.bumped(seed + count), None
        elif count % _BUMP_EVERY == 0:
            stage = mounted.bumped(seed + count) if count // _BUMP_EVERY % 2 else stage.relit(seed + count)
        picture, (stock, prints) = stage.photograph(table).picture, tracker.wants()
        began = time.process_time()
        reading = reader.read(picture, stock, reading, prints)
        seconds.append(time.process_time() - began)
        return reading.table

    return read


def recorded(game: Game, path: Path) -> Iterator[list[Action]]:
    """The actions of each finished game with a standard set-up, in a file of Homeworlds records."""
    for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if entry["ending"] == "elimination" and not entry["nonstandard_setup"]:
            yield [action for turn in records.replay(game, entry["text"]).played for action in turn]


def measure(game: Game, options: argparse.Namespace) -> Tally:
    """Whole games, until they come to so many turns."""
    tally = Tally()
    real = recorded(game, _RECORDS) if game.id == "homeworlds" and _RECORDS.exists() else None
    for seed in itertools.count(options.seed):
        rng = Random(seed)
        opening = game.start(game.setup(), seed)
        actions, turns = _first_turns(opening, next(real) if real else play_out(opening, rng), options.turns)
        scenes = act_out(opening, actions, rng, options.fouls, not options.whole_turns, options.dice)
        bearing = options.bearing * (-1) ** seed
        if options.camera in _FLAWS:
            read = _flawed(rng, _FLAWS[options.camera], bearing)
        else:
            handheld = options.camera == "handheld"
            read = through_the_networks(scenes, seed, handheld, tally.reading, bearing, options.elevations)
        known = len(tally.troubles)
        follow(game, scenes, read, tally, bearing)
        tally.counts["turns"] += turns
        for trouble in tally.troubles[known:] if options.verbose else ():
            print(f"  seed {seed}, {trouble}")
        if tally.counts["turns"] >= options.turns:
            break
    return tally


def _first_turns(state: State, actions: list[Action], most: int) -> tuple[list[Action], int]:
    turns = 0
    for count, action in enumerate(actions):
        if turns == most:
            return actions[:count], turns
        before, state = state, state.play(action)
        turns += before.closes_turn(action, state)
    return actions, turns


def _pace(total: Tally) -> str:
    median, slow = map(described, np.percentile(np.add(total.reading, total.seconds), [50, 95]))
    return f"Settled frame to verdict: {median} at the median, and {slow} at the 95th percentile."


def _flawed(rng: Random, flaws: misreading.Flaws, bearing: float) -> Read:
    return lambda table, _: misreading.misread(table.turned(-bearing), rng, flaws)


def _row(name: str, tally: Tally) -> str:
    times = (f"{1000 * value:.0f}" for value in np.percentile(tally.seconds, [50, 95]))
    return "| " + " | ".join([name, *(str(tally.counts[column]) for column in _COLUMNS), *times]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="GAME", default=list(registry.games()))
    parser.add_argument("--camera", choices=["mounted", "handheld", *_FLAWS], default="mounted")
    parser.add_argument("--bearing", type=float, default=0, help="degrees round from seat 1, left and right by turns")
    parser.add_argument("--elevations", type=float, nargs=2, default=(50, 60), help="the least and most, in degrees")
    parser.add_argument("--turns", type=int, default=80, help="at least this many of each game")
    parser.add_argument("--seed", type=int, default=100, help="of the first game")
    parser.add_argument("--fouls", type=float, default=0.1, help="the chance of one before each turn")
    parser.add_argument("--whole-turns", action="store_true", help="one still for a turn, not for each step")
    parser.add_argument("--dice", choices=["told", "seen", "unseen"], default="seen")
    parser.add_argument("--verbose", action="store_true", help="list each still that was not followed")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    print("| " + " | ".join(["game", *_COLUMNS, "median ms", "95% ms"]) + " |")
    total = Tally()
    for game in map(registry.find, options.ids):
        tally = measure(game, options)
        print(_row(game.id, tally), flush=True)
        total = Tally(total.counts + tally.counts, total.seconds + tally.seconds, total.reading + tally.reading)
    print(_row("all", total))
    if total.reading:
        print(_pace(total))


if __name__ == "__main__":
    main()
