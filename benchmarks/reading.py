"""How well and how fast pictures are read: `python -m benchmarks.reading`.

Every set is scored by the outside scorer in ../shared/tools, with no game named.
"""

import json
import runpy
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
import typer

import models
from rules.pieces import PIECES
from rules.table import Stack, Table
from simulator.stage import Shot, Stage
from vision.crops import Array
from vision.network import open_network
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader

SHARED = Path(__file__).parents[2] / "shared"
_SETS = ("photos/pyramids/*", "photos/empty/*", "renders/towers-*", "renders/homeworlds-*", "renders/series-*/*")
_FIRST_SEED = 1_000_000

Truth = dict[str, Any]


def main(
    folder: Annotated[Path, typer.Option(help="Where the ONNX files are.")] = models.FOLDER,
    tables: Annotated[int, typer.Option(help="How many simulated tables to read.")] = 200,
    speed: Annotated[bool, typer.Option(help="Time a 12-megapixel photo against the prototype.")] = True,
) -> None:
    if not SHARED.is_dir():
        raise SystemExit(f"The outside pictures and their scorer are not in {SHARED}.")
    scorer = runpy.run_path(str(SHARED / "tools/score_readings.py"))
    reader = Reader(folder, threads=1)
    sets = {pattern: _labelled(pattern) for pattern in _SETS} | {"our simulator": _simulated(tables)}
    for name, pictures in sets.items():
        total: Counter[str] = Counter()
        for picture, truth in pictures:
            reading = reader.read(picture)
            tally = scorer["score_pieces"](truth, reading.as_json()["pieces"])
            exact, doubted = tally["right"] == tally["pieces"] and not tally["phantoms"], bool(reading.doubts)
            total.update(tally)
            total.update(tables=1, exact=exact, silent=not exact and not doubted, needless=exact and doubted)
        print(
            f"{name}: {scorer['describe'](total)}; {total['exact']}/{total['tables']} tables exact, "
            f"{total['silent']} wrong with no doubt, {total['needless']} exact but doubted",
            flush=True,
        )
    if speed:
        print(_speed(reader))


def _labelled(pattern: str) -> Iterator[tuple[Array, Truth]]:
    for path in sorted(SHARED.glob(pattern)):
        if path.suffix in (".jpg", ".png"):
            yield load_photo(path), json.loads(path.with_suffix(".json").read_text())


def _simulated(count: int) -> Iterator[tuple[Array, Truth]]:
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        shot = _shot(seed, pieces=18 + seed % 28)
        labels = [
            {"colour": p.piece.colour, "size": p.piece.size.word, "pose": "flat" if p.flat else "upright"}
            | {"px": p.px, "tip_px": p.tip_px, "base_px": p.base_px, "stack": p.stack}
            for p in shot.pieces
        ]
        yield shot.picture, {"pieces": labels}


def _shot(seed: int, pieces: int) -> Shot:
    """Lone pieces, flat ones and towers up to six high, in all ten colours, on a loose grid."""
    rng = np.random.default_rng(seed)
    left = [PIECES[index] for index in rng.integers(len(PIECES), size=pieces)]
    stacks = []
    for cell in rng.permutation(45):
        height = min(int(rng.geometric(0.45)), 6)
        if tower := sorted(left[:height], key=lambda piece: -piece.size):
            x, y = rng.normal((cell % 9 * 55, cell // 9 * 75), 4)
            stacks.append(Stack(tuple(tower), (x, y), height == 1 and rng.random() < 0.5, rng.uniform(0, 360)))
        left = left[height:]
    table = Table(tuple(stacks))
    return Stage.around([table], seed).photograph(table)


def _speed(reader: Reader) -> str:
    cv2.setNumThreads(1)
    photo = to_jpeg(cv2.resize(_shot(_FIRST_SEED, pieces=45).picture, (4000, 3000), interpolation=cv2.INTER_CUBIC))
    prototype = open_network(SHARED / "prototype/detector.onnx", threads=1)
    frame = {"rgb": np.zeros((1, 3, 960, 1280), np.float32)}
    seconds: list[tuple[float, float]] = []
    for _ in range(5):
        began = time.process_time()
        prototype.run(None, frame)
        between = time.process_time()
        reader.read(load_photo(photo))
        seconds.append((between - began, time.process_time() - between))
    theirs, ours = np.median(seconds, 0)
    return f"12 megapixels, 45 pieces, one thread: {ours:.2f} CPU s, {ours / theirs:.2f} of one pass of the prototype"


if __name__ == "__main__":
    typer.run(main)
