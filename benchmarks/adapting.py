"""How much ten turns teach of an odd set under a tinted lamp: `python -m benchmarks.adapting`.

The turns go through a real match, a photo for each. Later tables of the same game are then read with what was learnt,
and without. It is all our own simulator.
"""

import colorsys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from benchmarks.labels import compare
from benchmarks.pace import cpu_seconds, described
from referee.matches.library import Library
from referee.recognition.recogniser import Recogniser
from referee.storage.store import Store
from rules import registry
from rules.pieces import levels_showing
from simulator.players import play_out
from simulator.scenes import GameScene, act_out
from simulator.stage import Label, Stage
from vision.colour_correction import ColourCorrection
from vision.reader import Reader

_GAMES = ("color-wheel", "homeworlds", "ice-towers")
_TURNS, _LATER = 10, 4
_HUE_SHIFT = 0.035
"""Half of the way from red to orange."""
_LAMPS = ((1.15, 1, 0.65), (0.75, 1, 1.15), (0.9, 1.1, 0.75), (1.1, 0.8, 1))


def main(
    seed: Annotated[int, typer.Option(help="The first game's.")] = 3_000_000,
    games: Annotated[int, typer.Option(help="Each has a set, a cloth and a lamp of its own.")] = 9,
) -> None:
    reader, total, fullest = Reader(threads=1), Counter[str](), ColourCorrection()
    for number in range(seed, seed + games):
        scenes = _scenes(number)
        stage = odd_stage(Stage.around((scene.table for scene in scenes), number), number)
        learnt = _learnt_from(scenes[: _TURNS + 1], stage)
        fullest = max(fullest, learnt, key=lambda correction: len(correction.examples))
        tally = Counter[str]()
        for shot in (stage.bumped(n).photograph(scene.table) for n, scene in enumerate(scenes[-_LATER:])):
            shown = _showing(shot.pieces)
            for when, reader.colour_correction in {"before": ColourCorrection(), "after": learnt}.items():
                counts = compare(shown, reader.read(shot.picture, prints=False))
                tally[when] += counts["pieces"] - counts["right"]
            tally["pieces"] += len(shown)
        print(f"{scenes[0].state.setup.game} {number}: {_line(tally)}", flush=True)
        total += tally
    seconds = cpu_seconds(lambda: ColourCorrection(fullest.examples).corrected(np.full((45, 10), 0.1)))
    print(f"In all: {_line(total)}. Learning takes at most {described(seconds)}.")


def odd_stage(stage: Stage, seed: int) -> Stage:
    """With every colour's hue moved the same way round, under a lamp that the camera does not balance for."""
    rng = Random(seed)
    shift = rng.choice((-1, 1)) * _HUE_SHIFT

    def shifted() -> Iterator[np.ndarray]:
        for tint in stage.pyramids.tints.values():
            hue, saturation, value = colorsys.rgb_to_hsv(*tint ** (1 / 2.2))
            yield np.array(colorsys.hsv_to_rgb((hue + shift) % 1, saturation, value)) ** 2.2

    assert stage.effects
    pyramids = replace(stage.pyramids, tints=dict(zip(stage.pyramids.tints, shifted(), strict=True)))
    effects = replace(stage.effects, gains=stage.effects.gains * rng.choice(_LAMPS))
    return replace(stage, pyramids=pyramids, effects=effects)


def _scenes(seed: int) -> list[GameScene]:
    game, rng = registry.find(_GAMES[seed % len(_GAMES)]), Random(seed)
    opening = game.start(game.setup(), seed)
    return act_out(opening, play_out(opening, rng), rng, pauses=False)[: _TURNS + 1 + _LATER]


def _learnt_from(scenes: list[GameScene], stage: Stage) -> ColourCorrection:
    """Where the camera has not followed, the players put the position right, as they must to play on."""
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        recogniser, match = Recogniser(store), Library(store).start(scenes[0].state)
        for scene in scenes:
            photo = stage.photograph(scene.table).picture
            recogniser.referee(match, recogniser.read_for(match, photo))
            if match.now.call or match.now.position.position() != scene.state.position():
                match.tracker.restart(scene.state, corrected=True)
                recogniser.learn_from_correction(match)
        return recogniser.own_set.colour_correction


def _showing(labels: Sequence[Label]) -> list[Label]:
    """Less those inside a larger piece, which no camera sees."""
    stacks = ([*alike] for _, alike in groupby(labels, lambda label: label.stack))
    return [stack[level] for stack in stacks for level in levels_showing([label.piece for label in stack])]


def _line(tally: Counter[str]) -> str:
    return f"of {tally['pieces']} pieces, {tally['before']} misread before and {tally['after']} after"


if __name__ == "__main__":
    typer.run(main)
