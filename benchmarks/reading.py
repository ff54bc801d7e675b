"""How well and how fast pictures are read: `python -m benchmarks.reading`.

No game is named. The pictures in ../shared are read if they are there, and scored by the scorer that lies with them.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path
from random import Random
from typing import Annotated, Any

import cv2
import numpy as np
import typer

import models
from benchmarks import SHARED
from benchmarks.labels import compare
from benchmarks.pace import cpu_seconds, described
from rules.pieces import PIECES
from rules.table import DIE_FACES, RANKS, SUITS, Card, Die, Stack, Table
from simulator.stage import Shot, Stage
from vision.crops import Array
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader
from vision.reading import Reading

_SETS = ("photos/pyramids/*", "photos/empty/*", "renders/towers-*", "renders/homeworlds-*", "renders/series-*/*")
_DECKS = ("photos/cards/edje-*", "photos/cards/poznan-*")
_PIECES = "{pieces} pieces: {found} found, {right} right (lone {lone_right}/{lone}), {phantoms} phantoms"
_TABLES = (
    "{exact}/{tables} tables exact, {silent} wrong with no doubt, {needless} exact but doubted; "
    "{prints} cards or dice read"
)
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
    speed: Annotated[bool, typer.Option(help="Time a 12-megapixel photo.")] = True,
) -> None:
    reader = Reader(folder, threads=1)
    if SHARED.is_dir():
        _outside(reader)
    else:
        print(f"The outside pictures are not in {SHARED}, so only our simulator's are read.")
    print(_pyramids(reader, tables), _cards(reader, tables // 10), _dice(reader, tables // 2), sep="\n", flush=True)
    if speed:
        print(_speed(reader, folder))


def _outside(reader: Reader) -> None:
    scorer = runpy.run_path(str(SHARED / "tools/score_readings.py"))
    for pattern in _SETS:
        total = Counter[str]()
        for picture, truth in _labelled(pattern):
            reading = reader.read(picture)
            total.update(_with_doubts(scorer["score_pieces"](truth, reading.as_json()["pieces"]), reading))
        print(f"{pattern}: {scorer['describe'](total)}; {_TABLES.format_map(total)}", flush=True)
    for pattern in _DECKS:
        read = ((truth["cards"], reader.read(picture).as_json()["cards"]) for picture, truth in _labelled(pattern))
        print(f"{pattern}: {scorer['describe'](sum(starmap(scorer['score_cards'], read), Counter()))}", flush=True)


def _with_doubts(tally: Counter[str], reading: Reading) -> dict[str, int]:
    exact, doubted = tally["right"] == tally["pieces"] and not tally["phantoms"], bool(reading.doubts)
    prints = len(reading.as_json()["cards"]) + len(reading.table.dice)
    return dict(tally, prints=prints, tables=1, exact=exact, silent=not (exact or doubted), needless=exact and doubted)


def _labelled(pattern: str) -> Iterator[tuple[Array, Truth]]:
    for path in sorted(SHARED.glob(pattern)):
        if path.suffix in (".jpg", ".png"):
            yield load_photo(path), json.loads(path.with_suffix(".json").read_text())


def _pyramids(reader: Reader, count: int) -> str:
    total = Counter[str]()
    for seed in range(_FIRST_SEED, _FIRST_SEED + count):
        shot = _shot(seed, pieces=18 + seed % 28)
        reading = reader.read(shot.picture)
        total.update(_with_doubts(compare(shot.pieces, reading), reading))
    return f"our simulator: {_PIECES.format_map(total)}; {_TABLES.format_map(total)}"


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


def _cards(reader: Reader, count: int) -> str:
    """A whole table under one camera, in a new make each time, with pyramids standing on some cards."""
    tally = Counter[str]()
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
        got = [(card.rank, card.suit) for card in reader.read(picture).table.cards if card.rank]
        right = len({*names} & {*got})
        tally.update(cards=len(names), right=right, wrong=len(got) - right)
    return "our simulator: {cards} cards, {right} right, {wrong} wrong".format_map(tally)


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
    seconds = cpu_seconds(lambda: reader.read(load_photo(photo)))
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(photo)
        kilobytes = int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, folder, file.name]))
    return f"12 megapixels, 45 pieces, one thread: {described(seconds)}, {kilobytes / 1000:.0f} MB at most"


if __name__ == "__main__":
    typer.run(main)
