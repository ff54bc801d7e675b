"""`simulate`, `watch` and `replay`, as a user would run them: `python -m benchmarks.whole_games [GAME...]`.

Nobody answers a question or corrects a mistake here, so one misreading can lose the rest of a game.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from rules import registry


def main(games: Annotated[list[str] | None, typer.Argument()] = None, seed: int = 1) -> None:
    followed = []
    for game in games or registry.games():
        with tempfile.TemporaryDirectory() as folder:
            (made,) = _icewatch("simulate", game, "--out", folder, "--seed", seed)
            (replayed,) = _icewatch("replay", game, Path(folder) / "record.txt")
            watched = _icewatch("watch", game, folder)
        events = Counter(line["event"] for line in watched)
        same_end = events["end"] == 1 and watched[-1]["winners"] == made["winners"]
        followed.append(replayed["legal"] and same_end and not events["foul"])
        print(
            f"{game}: {'followed' if followed[-1] else 'LOST'}; {made['stills']} stills, "
            f"{events['turn']} of {replayed['turns']} turns, {events['question']} questions, {events['foul']} fouls; "
            f"record {'accepted' if replayed['legal'] else 'REFUSED'}",
            flush=True,
        )
    print(f"{sum(followed)} of {len(followed)} games followed to the right result with no foul")
    raise typer.Exit(not all(followed))


def _icewatch(*words: object) -> list[Any]:
    command = [sys.executable, "-m", "icewatch", *map(str, words), "--json"]
    return list(map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines()))


if __name__ == "__main__":
    typer.run(main)
