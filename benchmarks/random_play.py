"""Many random games of each game, with every check of the shared test: `python -m benchmarks.random_play [GAME...]`."""

import argparse
import time

from rules import checks, registry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="GAME", default=list(registry.games()))
    parser.add_argument("--games", type=int, default=1000, help="how many of each, spread over its set-ups")
    parser.add_argument("--steps", type=int, default=400, help="where a game is cut off")
    parser.add_argument("--every", type=int, default=20, help="examine one state in this many")
    arguments = parser.parse_args()
    for game in map(registry.find, arguments.ids):
        began, setups = time.process_time(), checks.setups(game)
        ends = [
            checks.play_at_random(game, setups[seed % len(setups)], seed, arguments.steps, arguments.every).outcome()
            for seed in range(arguments.games)
        ]
        finished = sum(end is not None for end in ends)
        print(f"{game.id}: {len(ends)} games, no fault, {finished} finished, {time.process_time() - began:.0f} CPU s")


if __name__ == "__main__":
    main()
