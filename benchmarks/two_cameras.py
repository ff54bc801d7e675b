"""What a second camera saves: `python -m benchmarks.two_cameras [GAME...]`.

Games from our own simulator are followed with one mounted camera, and again with another a third of the way round.
"""

from typing import Annotated

import cv2
import typer

from benchmarks.following import Tally, follow
from benchmarks.untidy_games import from_a_stand
from rules import registry

_TROUBLES = ("asked", "false foul", "wrong", "foul queried", "foul missed")
_APART = 120.0


def main(
    games: Annotated[list[str] | None, typer.Argument()] = None,
    seed: Annotated[list[int] | None, typer.Option(help="One game of each is played for each. Repeat it.")] = None,
    verbose: Annotated[bool, typer.Option(help="List each picture that was not followed.")] = False,
) -> None:
    cv2.setNumThreads(1)
    print("| " + " | ".join(["game", "cameras", "turns", *_TROUBLES, "all"]) + " |")
    for game in map(registry.find, games or ["volcano", "hijinks", "ice-towers"]):
        tallies = Tally(), Tally()
        for each in seed or range(711, 717):
            first, other = from_a_stand(game, each), from_a_stand(game, each, _APART)
            tables, second = [[p.table] for (p,) in first.pictures], [p.table for (p,) in other.pictures]
            for total, seen in zip(tallies, ((), second), strict=True):
                tally = follow(game, first.scenes, tables, second=seen)
                total.counts.update(tally.counts, turns=first.turns)
                total.troubles += [f"  seed {each}, {trouble}" for trouble in tally.troubles]
        for cameras, total in enumerate(tallies, 1):
            counts = [total.counts[column] for column in _TROUBLES]
            row = "| " + " | ".join(map(str, [game.id, cameras, total.counts["turns"], *counts, sum(counts)])) + " |"
            print(*(total.troubles if verbose else ()), row, sep="\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
