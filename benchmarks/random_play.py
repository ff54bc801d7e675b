"""Many random games of each game and variant, with every check of the shared test.

Run `python -m benchmarks.random_play [GAME...]`. The status is 1 if any game crashes, sticks or loses a piece.
"""

import argparse
import math
import sys
import textwrap
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from rules import checks, registry
from rules.game import Game
from rules.options import Setup


@dataclass
class PlayTally:
    games: int = 0
    finished: int = 0
    """The rest were cut off, since random players need never finish."""
    faults: list[str] = field(default_factory=list)


def play(game: Game, setup: Setup, seeds: range, steps: int, every: int) -> PlayTally:
    tally = PlayTally(len(seeds))
    for seed in seeds:
        try:
            tally.finished += checks.play_at_random(game, setup, seed, steps, every).outcome() is not None
        except Exception as fault:  # One bad game should not hide the others.
            tally.faults.append(textwrap.shorten(f"seed {seed}: {type(fault).__name__}: {fault}", 300))
    return tally


def title(game: Game, setup: Setup) -> str:
    changed = [f"{option.id}={setup[option.id]}" for option in game.options if setup[option.id] != option.default]
    return ", ".join([game.id, f"{setup.players} players", *changed])


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="GAME", help="default: every registered game")
    parser.add_argument("--games", type=int, default=1000, help="how many of each game, shared among its set-ups")
    parser.add_argument("--each", action="store_true", help="play that many of every set-up instead")
    parser.add_argument("--steps", type=int, default=400, help="after how many actions a game is cut off")
    parser.add_argument("--every", type=int, default=20, help="examine one state in this many")
    parser.add_argument("--seed", type=int, default=0, help="of each set-up's first game")
    given = parser.parse_args(argv)
    if min(given.games, given.steps, given.every) < 1:
        parser.error("--games, --steps and --every must be at least 1.")
    try:
        games = [registry.find(name) for name in given.ids or registry.games()]
    except registry.UnknownGame as problem:
        parser.error(str(problem))

    broken = {} if given.ids else registry.broken()
    for name, why in broken.items():
        print(f"{name} would not load: {why}")
    began, played, faults = time.process_time(), 0, len(broken)
    for game in games:
        setups = checks.setups(game)
        count = given.games if given.each else math.ceil(given.games / len(setups))
        for setup in setups:
            tally = play(game, setup, range(given.seed, given.seed + count), given.steps, given.every)
            summary = (
                f"{title(game, setup)}: {tally.games} games, {tally.finished} finished, {len(tally.faults)} faults"
            )
            print(summary, *tally.faults[:3], sep="\n  ", flush=True)
            played, faults = played + tally.games, faults + len(tally.faults)
    print(f"{played} games, {faults} faults, {time.process_time() - began:.0f} CPU s")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
