"""How well pyramids are read, and how fast: `python -m benchmarks.reading`.

No game is named. The pictures in ../shared are read if they are there, and scored by the scorer that lies with them.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
import typer

import models
from benchmarks import SHARED
from benchmarks.calibration import calibration
from benchmarks.labels import compare
from benchmarks.outside import labelled, scorer
from benchmarks.pace import cpu_seconds, described
from rules.pieces import PIECES
from rules.table import Stack, Table
from simulator.camera_effects import CameraEffects
from simulator.stage import Shot, Stage
from simulator.viewpoint import FIELDS
from vision.photos import load_photo, to_jpeg
from vision.reader import Reader
from vision.reading import Reading

_SETS = ("photos/pyramids/*", "photos/empty/*", "renders/towers-*", "renders/homeworlds-*", "renders/series-*/*")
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
    print(f"our simulator: {_pyramids(reader, [None] * tables)}", flush=True)
    for narrowest, widest in pairwise(np.linspace(*FIELDS, 3)):
        lenses = np.linspace(narrowest, widest, tables // 5).tolist()
        print(f"our simulator, {narrowest:.0f} to {widest:.0f} degrees: {_pyramids(reader, lenses)}", flush=True)
    if speed:
        print(_speed(reader, folder))


def _outside(reader: Reader) -> None:
    claims: dict[str, list[tuple[float, bool]]] = {"photos": [], "renders": []}
    for pattern in _SETS:
        total = Counter[str]()
        for picture, truth in labelled(pattern):
            reading = reader.read(picture)
            pieces = reading.as_json()["pieces"]
            total.update(_with_doubts(scorer()["score_pieces"](truth, pieces), reading))
            claims[pattern.split("/")[0]] += _claims(truth, pieces)
        print(f"{pattern}: {scorer()['describe'](total)}; {_TABLES.format_map(total)}", flush=True)
    print(f"photos/pyramids, through other cameras: {scorer()['describe'](_retaken(reader))}")
    for name, some in claims.items():
        print(f"confidence on {name}: {calibration(some)}")


def _retaken(reader: Reader) -> Counter[str]:
    """Each real photo six ways: mirrored or not, and as it is or with a camera's faults. Seven alone are too few."""
    total = Counter[str]()
    for number, (picture, truth) in enumerate(labelled("photos/pyramids/*")):
        for way in range(6):
            rng = np.random.default_rng([number, way])
            retaken = CameraEffects.random(rng, harshness=0.7).apply(picture, rng) if way > 1 else picture
            pieces = reader.read(cv2.flip(retaken, 1) if way % 2 else retaken, prints=False).as_json()["pieces"]
            for point in (piece[end] for piece in pieces for end in ("px", "tip_px") if way % 2):
                point[0] = picture.shape[1] - point[0]
            total.update(scorer()["score_pieces"](truth, pieces))
    return total


def _claims(truth: dict[str, Any], pieces: list[dict[str, Any]]) -> Iterator[tuple[float, bool]]:
    """For each piece that is right, wrong or a phantom."""
    labels = {seen: truth["pieces"][label] for label, seen in scorer()["pair_up"](truth["pieces"], pieces).items()}
    for number, piece in enumerate(pieces):
        tally = scorer()["score_pieces"](truth | {"pieces": [labels[number]] if number in labels else []}, [piece])
        if tally["pieces"] or tally["phantoms"]:
            yield piece["confidence"], bool(tally["right"])


def _with_doubts(tally: Counter[str], reading: Reading) -> dict[str, int]:
    exact, doubted = tally["right"] == tally["pieces"] and not tally["phantoms"], bool(reading.doubts)
    prints = sum(len(reading.as_json()[kind]) for kind in ("cards", "dice"))
    return dict(tally, prints=prints, tables=1, exact=exact, silent=not (exact or doubted), needless=exact and doubted)


def _pyramids(reader: Reader, lenses: Sequence[float | None]) -> str:
    total = Counter[str]()
    for seed, lens in enumerate(lenses, _FIRST_SEED):
        shot = _shot(seed, 18 + seed % 28, lens)
        reading = reader.read(shot.picture)
        total.update(_with_doubts(compare(shot.pieces, reading), reading))
    return f"{_PIECES.format_map(total)}; {_TABLES.format_map(total)}"


def _shot(seed: int, pieces: int, lens: float | None = None) -> Shot:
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
    return Stage.around([table], seed, lens=lens).photograph(table)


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
