"""How often photos give the right score or position, and a wrong one a doubt: `python -m benchmarks.scoring`."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated, NamedTuple

import typer

import models
from benchmarks import SHARED
from referee.scoring import Scoring, advice, known_stock, score
from rules import registry
from rules.game import Game
from rules.state import State
from simulator.arranging import Arranger
from simulator.players import play_out
from simulator.stage import Stage
from vision.photos import Picture, load_photo
from vision.reader import Reader

_FIRST_SEED = 2_000_000


class ScoringCase(NamedTuple):
    name: str
    game: Game
    pictures: list[Picture]
    truth: dict[str, int] | State
    """The scores, or in a game without points the position."""


def main(
    folder: Annotated[Path, typer.Option(help="Where the ONNX files are.")] = models.FOLDER,
    tables: Annotated[int, typer.Option(help="How many simulated tables in each set.")] = 40,
    verbose: Annotated[bool, typer.Option(help="Show every table that was wrong or doubted.")] = False,
) -> None:
    reader = Reader(folder, threads=1)
    sets = {f"independent renders, {kind}": _renders(kind) for kind in ("towers", "homeworlds") if SHARED.is_dir()}
    sets |= {
        "our simulator, ice-towers": _simulated("ice-towers", tables, photos=1),
        "our simulator, ice-towers, two photos": _simulated("ice-towers", tables, photos=2),
        "our simulator, homeworlds": _simulated("homeworlds", tables, photos=1),
    }
    for name, cases in sets.items():
        tally, seconds = Counter[str](), 0.0
        for case in cases:
            readings = [reader.read(picture, known_stock(case.game), prints=False) for picture in case.pictures]
            began = time.process_time()
            scoring = score(case.game, [reading.table for reading in readings])
            seconds += time.process_time() - began
            right, doubts = is_right(scoring, case.truth), [*scoring.doubts, *advice(readings[0], scoring)]
            tally.update(tables=1, right=right, silent=not right and not doubts, needless=right and bool(doubts))
            if verbose and (doubts or not right):
                print(f"  {case.name}: {'right' if right else 'WRONG'}", *(doubt.text for doubt in doubts))
        print(
            f"{name}: {tally['right']}/{tally['tables']} exact, {tally['silent']} wrong with no doubt, "
            f"{tally['needless']} exact but doubted; scoring takes {seconds / max(tally['tables'], 1):.2f} CPU s",
            flush=True,
        )


def is_right(scoring: Scoring, truth: dict[str, int] | State) -> bool:
    if isinstance(truth, dict):
        return scoring.scores == truth
    # A photo has no names for its places, and no history.
    game = registry.find(truth.setup.game)
    found, true = (
        state and game.state.from_position(truth.setup, state.position(), 1).identity()
        for state in (scoring.state, truth)
    )
    return found == true


def _renders(kind: str) -> Iterator[ScoringCase]:
    for path in sorted(SHARED.glob(f"renders/{kind}-*.jpg")):
        label = json.loads(path.with_suffix(".json").read_text())
        game = registry.find(label["game"])
        truth = label.get("scores") or game.state.from_position(game.setup(), label["position"], 1)
        yield ScoringCase(path.stem, game, [load_photo(path)], truth)


def _simulated(game_id: str, count: int, photos: int) -> Iterator[ScoringCase]:
    """Finished games of two to four players where there are points, and otherwise games at their half-way turn."""
    game = registry.find(game_id)
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        state = game.start(game.setup(min(2 + seed % 3, game.players[1])), seed)
        actions = play_out(state, Random(seed))
        for number, action in enumerate(actions):
            before, state = state, state.play(action)
            if not state.scores() and number >= len(actions) / 2 and before.closes_turn(action, state):
                break
        table = Arranger(Random(seed)).arrange(state.layout())
        stages = (Stage.around([table], seed + 1000 * photo, size=(1600, 1200)) for photo in range(photos))
        scores = {state.name(seat).lower(): points for seat, points in (state.scores() or {}).items()}
        yield ScoringCase(f"seed {seed}", game, [stage.photograph(table).picture for stage in stages], scores or state)


if __name__ == "__main__":
    typer.run(main)
