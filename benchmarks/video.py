"""Real video, and games seen from any side, through the command line: `python -m benchmarks.video`.

All of it is outside data from ../shared, scored by the scorers there.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
import typer

from benchmarks import SHARED
from benchmarks.pace import cpu_seconds, described, prototype_pass
from hardware.sources import open_recording
from referee.core.events import Kind
from referee.matches.library import Library
from referee.matches.rows import unpack
from referee.positions.recognise import likeliest_setup
from referee.recognition.recogniser import Recogniser
from referee.storage.store import Store
from rules import registry
from vision.photos import load_photo, to_jpeg
from vision.settle import Settler
from vision.video_frames import VideoFrame

SERIES = (
    *("side-homeworlds-a", "spares-homeworlds", "corner-martian-chess", "series-martian-chess", "seats-martian-chess"),
    *("iceglotz-a", "dice-pharaoh-a", "live-towers-a", "volcano-a"),
)
_BY_HAND = ("seats-martian-chess",)
_TOWERS = {"red": 21, "blue": 15}


def main(
    variants: Annotated[int, typer.Option(help="Also crop and scale each series in this many ways.")] = 0,
    seed: Annotated[int, typer.Option(help="Of the first variant.")] = 270,
) -> None:
    if not SHARED.is_dir():
        raise SystemExit(f"The outside video and its scorer are not in {SHARED}.")
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        trials = _clips(Path(scratch)), _series(Path(scratch), range(seed, seed + variants)), _awkward(), _idle()
        for met, text in (result for trial in trials for result in trial):
            results.append(met)
            print(f"{'met   ' if met else 'MISSED'} {text}", flush=True)
    raise typer.Exit(not all(results))


def filmed(stills: Path, video: Path) -> Path:
    """With a real hand and a real webcam's noise."""
    subprocess.run([sys.executable, SHARED / "tools/film.py", stills, video], check=True)
    return video


def score_of(source: Path, truth: Path) -> Counter[str]:
    game = json.loads((truth / "00.json").read_text())["game"]
    return _scorer()["score"](_icewatch("watch", game, source), truth)


def score_by_photos(truth: Path, data: Path) -> Counter[str]:
    """Each still is sent to a match, as the server has it from a phone."""
    first = json.loads((truth / "00.json").read_text())
    game, events = registry.find(first["game"]), []
    with closing(Store(data)) as store:
        recogniser, pictures = Recogniser(store), [load_photo(file) for file in sorted(truth.glob("*.jpg"))]
        match = Library(store).start(game.start(likeliest_setup(game, recogniser.read(pictures[0]).reading.table)))
        for frame, picture in enumerate(pictures):
            known = match.now.revision
            recogniser.referee(match, recogniser.read_for(match, picture))
            rows = store.events(match.id)[known + 1 :]
            # A foul leaves the turn before it open, and the scorer counts only turns.
            if match.now.foul and match.now.recent.ends_in_a_played_turn:
                events.append({"event": "turn", "frame": frame, "position": match.now.position.position()})
            for row in (row for row in rows if not row.detail.get("routine")):
                kind = "question" if row.kind in (Kind.WAITING, Kind.SET) else row.kind
                events.append({"event": kind, "frame": frame, "position": unpack(row.state).position()})
    return _scorer()["score"](events, truth)


def is_met(score: Counter[str]) -> bool:
    followed = score["followed"] == score["turns"] and score["called"] == score["fouls"]
    return followed and not score["wrong"] and not score["false_fouls"] and score["questions"] <= 1


def _clips(scratch: Path) -> Iterator[tuple[bool, str]]:
    for name, rests in json.loads((SHARED / "clips/rests.json").read_text()).items():
        _icewatch("watch", "martian-chess", SHARED / "clips" / name, "--stills", scratch / name)
        read = {int(file.stem) for file in (scratch / name).glob("*.jpg")}
        with open_recording(SHARED / "clips" / name) as clip:
            times = [frame.seconds for frame in iter(clip.next_frame, None) if frame.number in read]
        found = sum(any(start <= time <= end for time in times) for start, end in rests)
        spare = name.startswith("empty") and len(times) > 1
        yield found == len(rests) and not spare, f"{name}: {found} of {len(rests)} rests, {len(times)} stills"


def _series(scratch: Path, seeds: range) -> Iterator[tuple[bool, str]]:
    for truth in (SHARED / "renders" / name for name in SERIES):
        yield _scored(f"{truth.name}, stills", truth, truth)
        score = score_by_photos(truth, scratch / truth.name)
        yield is_met(score), f"{truth.name}, by the Photo button: {_scorer()['describe'](score)}"
        variants = {f", variant {seed}": varied(truth, scratch / f"{truth.name}-{seed}", seed) for seed in seeds}
        for name, stills in variants.items():
            yield _scored(f"{truth.name}{name}, stills", stills, truth)
        for name, stills in ({} if truth.name in _BY_HAND else {"": truth} | variants).items():
            yield _scored(f"{truth.name}{name}, filmed", filmed(stills, scratch / "film.mp4"), truth)


def varied(stills: Path, folder: Path, seed: int) -> Path:
    """As another camera would have it. Homeworlds is the same game in a mirror, so odd seeds flip it."""
    rng = np.random.default_rng(seed)
    (left, top), scale = rng.integers(0, 40, 2), rng.uniform(0.75, 1.1)
    way = -1 if seed % 2 and "homeworlds" in stills.name else 1
    folder.mkdir()
    for file in stills.glob("*.jpg"):
        picture = load_photo(file)[top:, left:][:, ::way]
        size = [round(side * scale / 8) * 8 for side in picture.shape[1::-1]]
        (folder / file.name).write_bytes(to_jpeg(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), quality=95))
    return folder


def _awkward() -> Iterator[tuple[bool, str]]:
    for file in sorted((SHARED / "awkward").iterdir()):
        if file.suffix in (".mp4", ".mov"):
            yield _scored(file.name, file, SHARED / "renders/series-martian-chess")
        elif file.suffix != ".md":
            scores = [answer["scores"] for answer in _icewatch("score", "ice-towers", file)]
            yield scores == [_TOWERS], f"{file.name}: {scores}"


def _idle() -> Iterator[tuple[bool, str]]:
    """The empty board's real frames, enlarged to the size that the yardstick is timed at."""
    cv2.setNumThreads(1)
    with open_recording(SHARED / "clips/empty-board.avi") as clip:
        pictures = [cv2.resize(picture, (1280, 960)) for picture in clip][3:]
    settler, count = Settler(), 0

    def offer_all() -> None:
        nonlocal count
        for picture in (*pictures, *reversed(pictures)):
            # Ten a second, so that every one is tested.
            settler.offer(VideoFrame(picture, count, count / 10))
            count += 1

    seconds = cpu_seconds(offer_all) / (2 * len(pictures))
    yield seconds <= 0.005 * prototype_pass(), f"an idle frame with real noise: {described(seconds)}"


def _scored(name: str, source: Path, truth: Path) -> tuple[bool, str]:
    score = score_of(source, truth)
    return is_met(score), f"{name}: {_scorer()['describe'](score)}"


def _scorer() -> dict[str, Any]:
    return runpy.run_path(str(SHARED / "tools/score_watch.py"))


def _icewatch(*words: object) -> list[Any]:
    command = [sys.executable, "-m", "icewatch", *map(str, words), "--json"]
    return list(map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines()))


if __name__ == "__main__":
    typer.run(main)
