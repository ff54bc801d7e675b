"""How well and how fast pictures are read: `python -m benchmarks.reading`.

Every set is scored by the outside scorer in ../shared/tools, with no game named.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated, Any

import cv2
import numpy as np
import typer

import models
from benchmarks.pace import SHARED, cpu_seconds, prototype_pass
from rules.pieces import PIECES
from rules.table import DIE_FACES, RANKS, SUITS, Card, Die, Stack, Table
from simulator.stage import Shot, Stage
from vision.crops import Array
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader

_SETS = ("photos/pyramids/*", "photos/empty/*", "renders/towers-*", "renders/homeworlds-*", "renders/series-*/*")
_DECKS = ("photos/cards/edje-*", "photos/cards/poznan-*")
_FIRST_SEED = 1_000_000
_PEAK_MEMORY = """
import sys, pathlib, vision.photos, vision.reader
vision.reader.Reader(pathlib.Path(sys.argv[1])).read(vision.photos.load_photo(sys.argv[2]))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""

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
            total.update(prints=len(reading.as_json()["cards"]) + len(reading.table.dice))
            total.update(tables=1, exact=exact, silent=not exact and not doubted, needless=exact and doubted)
        print(
            f"{name}: {scorer['describe'](total)}; {total['exact']}/{total['tables']} tables exact, "
            f"{total['silent']} wrong with no doubt, {total['needless']} exact but doubted; "
            f"{total['prints']} cards or dice read",
            flush=True,
        )
    decks = {pattern: _labelled(pattern) for pattern in _DECKS} | {"our simulator, 35 cards": _dealt(tables // 10)}
    for name, pictures in decks.items():
        tallies = (scorer["score_cards"](truth["cards"], reader.read(p).as_json()["cards"]) for p, truth in pictures)
        print(f"{name}: {scorer['describe'](sum(tallies, Counter()))}", flush=True)
    print(_dice(reader, tables // 2))
    if speed:
        print(_speed(reader, folder))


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


def _dealt(count: int) -> Iterator[tuple[Array, Truth]]:
    """A whole table under one camera, in a new make each time, with pyramids standing on some cards."""
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        rng = Random(seed)
        size, names = (63.0, rng.choice((63.0, 88.0))), rng.sample([(r, s) for r in RANKS for s in SUITS], 35)
        spots = [(n % 7 * 69.0, n // 7 * (size[1] + 6)) for n in range(35)]
        cards = (
            Card(*name, at, rng.gauss(rng.choice((90, 270)), 2), size=size)
            for name, at in zip(names, spots, strict=True)
        )
        table = Table(tuple(Stack((rng.choice(PIECES),), at) for at in rng.sample(spots, 9)), tuple(cards))
        picture = Stage.around([table], seed, (1920, 1440)).photograph(table).picture
        yield picture, {"cards": [{"rank": rank, "suit": suit} for rank, suit in names]}


def _dice(reader: Reader, count: int) -> str:
    """One of each kind and the token, beside a few pyramids."""
    tally = Counter[str]()
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        rng = Random(seed)
        spots = [(rng.gauss(n % 6 * 70, 5), rng.gauss(n // 6 * 80, 5)) for n in rng.sample(range(24), 14)]
        dice = tuple(Die(kind, rng.choice(faces), spots.pop()) for kind, faces in DIE_FACES.items())
        table = Table(tuple(Stack((rng.choice(PIECES),), at) for at in spots[1:]), dice=dice, token=spots[0])
        seen = reader.read(Stage.around([table], seed).photograph(table).picture).table
        wanted, got = (Counter(map(str, each.dice)) for each in (table, seen))
        tally.update(dice=len(dice), right=(wanted & got).total(), wrong=(got - wanted).total(), token=bool(seen.token))
    faces = f"{tally['dice']} dice, {tally['right']} right, {tally['wrong']} wrong"
    return f"our simulator: {faces}; {tally['token']} of {count} tokens"


def _speed(reader: Reader, folder: Path) -> str:
    cv2.setNumThreads(1)
    photo = to_jpeg(cv2.resize(_shot(_FIRST_SEED, pieces=45).picture, (4000, 3000), interpolation=cv2.INTER_CUBIC))
    ours, theirs = cpu_seconds(lambda: reader.read(load_photo(photo))), prototype_pass()
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(photo)
        kilobytes = int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, folder, file.name]))
    return (
        f"12 megapixels, 45 pieces, one thread: {ours:.2f} CPU s, {ours / theirs:.2f} of one pass of the prototype, "
        f"{kilobytes / 1000:.0f} MB at most"
    )


if __name__ == "__main__":
    typer.run(main)
