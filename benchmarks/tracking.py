"""How well games are followed and fouls called: `python -m benchmarks.tracking [GAME...]`.

Simulated players set each game out by their own habits, our own simulator renders it, and the real networks read it.
The first run of a seed takes about ten minutes of CPU time, and later ones replay the readings in about two.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Annotated

import cv2
import numpy as np
import typer

from benchmarks.following import Tally, ends_right, follow
from benchmarks.pace import described, yardstick_now, yardstick_pass
from benchmarks.untidy_games import played
from rules import registry

_COLUMNS = (
    *("games", "turns", "stills", "late", "asked", "false foul", "wrong", "tap refused"),
    *("fouls", "right rule", "other rule", "foul queried", "foul missed", "ended right"),
)


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    seed: Annotated[list[int] | None, typer.Option(help="One game of each is played for each. Repeat it.")] = None,
    turns: Annotated[int | None, typer.Option(help="Stop each game after this many.")] = None,
    unattended: Annotated[bool, typer.Option(help="Also follow each game with nobody answering.")] = True,
    verbose: Annotated[bool, typer.Option(help="List each picture that was not followed.")] = False,
    processes: int = 1,
) -> None:
    print("| " + " | ".join(["game", *_COLUMNS, "median ms", "95% ms"]) + " |")
    total, paces, games = Tally(), list[np.ndarray](), games or list(registry.games())
    measured = partial(_measured, seeds=seed or [2201, 2202, 2203, 2204], turns=turns, unattended=unattended)
    with ProcessPoolExecutor(processes) as pool:
        for game, (tally, pace) in zip(games, pool.map(measured, games), strict=True):
            print(*(tally.troubles if verbose else ()), _row(game, tally), sep="\n", flush=True)
            total = Tally(total.counts + tally.counts, total.seconds + tally.seconds)
            paces.append(pace)
    print(_row("all", total))
    search, reading = np.concatenate(paces, axis=1)
    for name, yardsticks in (("The search alone", search), ("Settled frame to verdict", search + reading)):
        median, slow, slowest = map(described, np.percentile(yardsticks, [50, 95, 100]) * yardstick_pass())
        print(f"{name}: {median} at the median, {slow} at the 95th percentile, and {slowest} at most.")


def _measured(game_id: str, seeds: list[int], turns: int | None, unattended: bool) -> tuple[Tally, np.ndarray]:
    """With the yardsticks that the search took over each picture, and those that the networks took."""
    cv2.setNumThreads(1)
    game, total, reading = registry.find(game_id), Tally(), list[float]()
    for seed in seeds:
        each = played(game, seed, turns)
        tables, mounted = (
            [[picture.table for picture in pictures] for pictures in each.pictures],
            each.camera != "by hand",
        )
        tally = follow(game, each.scenes, tables, mounted)
        right = unattended and ends_right(game, each.scenes, tables, mounted)
        total.counts.update(tally.counts, games=1, turns=each.turns, **{"ended right": int(right)})
        total.seconds += tally.seconds
        total.troubles += [f"  seed {seed}, {each.camera}, {trouble}" for trouble in tally.troubles]
        reading += [picture.seconds / each.yardstick for pictures in each.pictures for picture in pictures]
    return total, np.array([np.divide(total.seconds, yardstick_now()), reading])


def _row(name: str, tally: Tally) -> str:
    times = (f"{1000 * value:.0f}" for value in np.percentile(tally.seconds, [50, 95]))
    return "| " + " | ".join([name, *(str(tally.counts[column]) for column in _COLUMNS), *times]) + " |"


if __name__ == "__main__":
    typer.run(main)
