"""How well games are followed and fouls called: `python -m benchmarks.tracking [GAME...]`.

Simulated games are set out, rendered by our own simulator and read by the real networks. `--camera flawed` puts
made-up misreadings in place of those two slow steps, and `--camera perfect` gives the tracker the true tables.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.following import Tally, follow
from referee.tracking import Tracker
from rules import registry
from rules.actions import Action
from rules.game import Game
from rules.state import State
from rules.table import Table
from simulator import misreading
from simulator.players import play_out
from simulator.scenes import Scene, act_out

Read = Callable[[Table, Tracker], Table]

_FLAWS = {"perfect": misreading.NONE, "flawed": misreading.USUAL, "handheld": misreading.HANDHELD}
_COLUMNS = (
    *("games", "ended", "stills", "followed", "behind", "asked", "false foul", "wrong", "tap refused"),
    *("fouls", "right rule", "other rule", "foul queried", "foul missed"),
)
_BUMP_EVERY = 15


def through_the_networks(scenes: Sequence[Scene], seed: int, seconds: list[float]) -> Read:
    """Now and then the camera is bumped, and at other times the light changes."""
    from simulator.stage import Stage
    from vision.reader import Reader

    reader, mounted = Reader(threads=1), Stage.around((scene.table for scene in scenes), seed)
    stage, reading, count = mounted, None, 0

    def read(table: Table, tracker: Tracker) -> Table:
        nonlocal stage, reading, count
        count += 1
        if count % _BUMP_EVERY == 0:
            stage = mounted.bumped(seed + count) if count // _BUMP_EVERY % 2 else stage.relit(seed + count)
        picture = stage.photograph(table).picture
        began = time.process_time()
        reading = reader.read(picture, tracker.stock, like=reading)
        seconds.append(time.process_time() - began)
        return reading.table

    return read


def recorded(game: Game, path: Path) -> Iterator[list[Action]]:
    """The actions of each finished game with a standard set-up, in a file of Homeworlds records."""
    for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if entry["ending"] == "elimination" and not entry["nonstandard_setup"]:
            state: State = game.start()
            actions = []
            for turn in game.state.split_record(entry["text"]) or ():
                for action in state.read_turn(turn):
                    actions.append(action)
                    state = state.play(action)
            yield actions


def measure(game: Game, options: argparse.Namespace, reading: list[float]) -> Tally:
    tally = Tally()
    records = recorded(game, options.records) if options.records and game.id == "homeworlds" else None
    for seed in range(options.seed, options.seed + options.games):
        rng = Random(seed)
        opening = game.start(game.setup(), seed)
        actions = next(records) if records else play_out(opening, rng)
        scenes = act_out(opening, actions, rng, options.fouls, not options.whole_turns, not options.unseen_dice)
        scenes = scenes[: options.stills]
        if options.camera == "rendered":
            read = through_the_networks(scenes, seed, reading)
        else:
            read = _flawed(rng, _FLAWS[options.camera])
        known = len(tally.troubles)
        follow(game, scenes, read, tally)
        for trouble in tally.troubles[known:] if options.verbose else ():
            print(f"  seed {seed}, {trouble}")
    return tally


def _flawed(rng: Random, flaws: misreading.Flaws) -> Read:
    return lambda table, _: misreading.misread(table, rng, flaws)


def _row(name: str, tally: Tally) -> str:
    times = (f"{1000 * value:.0f}" for value in np.percentile(tally.seconds, [50, 95]))
    return "| " + " | ".join([name, *(str(tally.counts[column]) for column in _COLUMNS), *times]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="GAME", default=list(registry.games()))
    parser.add_argument("--camera", choices=["rendered", *_FLAWS], default="rendered")
    parser.add_argument("--games", type=int, default=3, help="how many of each")
    parser.add_argument("--seed", type=int, default=100, help="of the first")
    parser.add_argument("--stills", type=int, help="stop each game after this many")
    parser.add_argument("--fouls", type=float, default=0.1, help="the chance of one before each turn")
    parser.add_argument("--whole-turns", action="store_true", help="one still for a turn, not for each step")
    parser.add_argument("--unseen-dice", action="store_true", help="nobody reports the rolls")
    parser.add_argument("--records", type=Path, help="play Homeworlds from this file of real games")
    parser.add_argument("--verbose", action="store_true", help="list each still that was not followed")
    options = parser.parse_args()
    print("| " + " | ".join(["game", *_COLUMNS, "median ms", "95% ms"]) + " |")
    counts, seconds, reading = Counter[str](), [], list[float]()
    for game in map(registry.find, options.ids):
        tally = measure(game, options, reading)
        print(_row(game.id, tally), flush=True)
        counts += tally.counts
        seconds += tally.seconds
    print(_row("all", Tally(counts, seconds)))
    if reading:
        print(f"Reading a still took a further {1000 * np.median(reading):.0f} ms of CPU at the median.")


if __name__ == "__main__":
    main()
