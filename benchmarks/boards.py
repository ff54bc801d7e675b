"""How often a board is found by its lines: `python -m benchmarks.boards [--seeds N]`.

The lines of each picture are kept in `build/readings`. Delete the folder when vision or the simulator change.
"""

import argparse
import json
import pickle
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np

from benchmarks import SHARED
from benchmarks.untidy_games import FOLDER, set_out, staged
from referee.scene.printed_boards import printed_boards
from referee.scene.transform import Array, Transform, distances, points
from rules.grid import Grid
from rules.layout import Layout, Place, Site
from rules.registry import find, games
from rules.table import Point, Table
from simulator.boards import BoardStyle
from simulator.stage import Stage
from vision.reader import Reader
from vision.reading import Reading

_FIRST_SEED = 101
"""The constants were chosen on seeds under 100."""
_NEAR_RIVAL = 5.0
_ON_A_CHESSBOARD = "hijinks", "intersect", "martian-chess", "pharaoh"
_WITH_NO_BOARD = "homeworlds", "ice-dice", "ice-towers", "zark-city"
_SOUGHT_IN_VAIN = "hijinks", "pharaoh", "martian-chess", "petri-dish", "twin-win"
_SERIES = "iceglotz-a", "dice-pharaoh-a", "volcano-a", "*-martian-chess"
_CLIP_CORNERS = {"a1": (160, 351), "h1": (483, 351), "h8": (484, 31), "a8": (165, 29)}
"""The middles of four squares, model-labelled. The board lies the same in both clips."""
_VERDICTS = "first", "near rival", "far rival", "not found", "wrong"


class Sample(NamedTuple):
    lines: Sequence[tuple[Point, Point]]
    layout: Layout | None = None
    spots: Mapping[str, complex] = {}
    """Points of the reading, by the space that each is in."""


def opening(game: str) -> Layout:
    return find(game).start(find(game).setup(), 1).layout()


def spaces_of(layout: Layout) -> list[Place]:
    return [place for place in layout if place.site is Site.FIXED and place.outline]


def is_right(placing: Transform, layout: Layout, spots: Mapping[str, complex]) -> bool:
    """Whether each spot is in its space, under some turn that carries the board onto itself."""
    centres = points(place.centre for place in spaces_of(layout))
    reach, middle = np.median(np.sort(distances(centres, centres))[:, 1]) / 2, centres.mean()
    seen, true = placing.back(np.array(list(spots.values()))), points(layout[name].centre for name in spots)
    return any(
        distances(middle + spin * (centres - middle), centres).min(1).max() < reach / 4
        and np.abs(middle + spin * (seen - middle) - true).max() < reach
        for spin in np.exp(2j * np.pi * np.arange(20) / 20)
    )


def verdict(placings: Sequence[tuple[float, Transform]], layout: Layout, spots: Mapping[str, complex]) -> str:
    """One that is level with the first counts as first."""
    cost = next((cost for cost, placing in placings if is_right(placing, layout, spots)), None)
    if cost is None:
        return "wrong" if placings else "not found"
    return "first" if cost < 0.01 else "near rival" if cost < _NEAR_RIVAL else "far rival"


@cache
def _reader() -> Reader:
    return Reader(threads=1)


def _read(picture: Array) -> Reading:
    return _reader().read(picture, prints=False, upright=True, lines=True)


def _photographed(stage: Stage, table: Table, layout: Layout, scale: float) -> Sample:
    reading, spaces = _read(stage.photograph(table).picture), spaces_of(layout)
    pixels = stage.viewpoint.to_pixels([(*np.multiply(place.centre, scale), 0) for place in spaces])
    spots = reading.camera.to_table(pixels) @ (1, 1j)
    return Sample(reading.table.lines, layout, {place.name: z for place, z in zip(spaces, spots, strict=True)})


def simulated(game: str, seed: int, pieces: bool = True, chessboard: bool = False) -> Sample:
    """The opening on a board of any style, from any side, with litter round it."""
    rng, layout, played = Random(f"{game} {seed}"), opening(game), set_out(find(game), seed, 0)
    style = BoardStyle.random(layout, rng)
    markings, corner = style.markings(layout), spaces_of(layout)[0]
    if chessboard:
        grid, style = Grid(8, 8, corner.width), replace(style, kind="chequered", folded=False)
        shift = (np.array(corner.centre) - grid.centre(rng.choice("abcd") + "1")) * style.scale
        whole = style.markings(Layout(grid.places({})))
        markings = tuple(replace(m, outline=tuple(map(tuple, np.add(m.outline, shift).tolist()))) for m in whole)
    stacks = (replace(s, at=(s.at[0] * style.scale, s.at[1] * style.scale)) for s in layout.tidy().stacks)
    scene = replace(played.scenes[0], table=Table(tuple(stacks), markings=markings))
    stage, (table,) = staged(replace(played, scenes=[scene], bearing=rng.uniform(0, 360)), rng.getrandbits(32))
    return _photographed(stage, table if pieces else replace(table, stacks=()), layout, style.scale)


def _simulated_without(game: str, seed: int) -> Sample:
    stage, tables = staged(set_out(find(game), seed, 0), Random(f"{game} {seed}").getrandbits(32))
    return Sample(_read(stage.photograph(tables[0]).picture).table.lines)


def outside_render(path: Path) -> Sample:
    """While few pieces are on the board, those of the next pictures show where its squares are."""
    labels = [json.loads(each.read_text()) for each in sorted(path.parent.glob("*.json")) if each.stem >= path.stem]
    reading, layout = _read(_picture(path)), opening(labels[0]["game"])
    names, spots = {place.name for place in spaces_of(layout)}, dict[str, complex]()
    for label in labels:
        lowest: list[dict[str, Any]] = [p for p in label["pieces"] if p.get("place") in names and not p["level"]]
        spots |= {p["place"]: reading.camera.to_table(p["px"], 8) @ (1, 1j) for p in lowest}
        if len(spots) >= 4:
            break
    return Sample(reading.table.lines, layout, spots)


def clip_frame(path: Path, number: int) -> Sample:
    clip = cv2.VideoCapture(str(path))
    for _ in range(number):
        clip.grab()
    reading = _read(cv2.cvtColor(clip.read()[1], cv2.COLOR_BGR2RGB))
    spots = {name: complex(*reading.camera.to_table(px)) for name, px in _CLIP_CORNERS.items()}
    return Sample(reading.table.lines, opening("iceglotz"), spots)


def _picture(path: Path) -> Array:
    return cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)


def _outside_without(path: Path) -> Sample:
    return Sample(_read(_picture(path)).table.lines)


def _samples(seeds: range) -> Iterator[tuple[str, str, Callable[[], Sample]]]:
    """The row of the report, a name, and how to make it."""
    printed = [game for game in games() if any(place.fill for place in spaces_of(opening(game)))]
    for seed in seeds:
        for game in printed:
            yield "Simulated, set up", f"{game}-{seed}", partial(simulated, game, seed)
            yield "Simulated, no pieces", f"{game}-{seed}-bare", partial(simulated, game, seed + 1000, pieces=False)
        for game in _ON_A_CHESSBOARD:
            yield "Simulated, on a chessboard", f"{game}-{seed}-part", partial(simulated, game, seed, chessboard=True)
        for game in _WITH_NO_BOARD:
            yield "Simulated, no board", f"{game}-{seed}", partial(_simulated_without, game, seed)
    for path in sorted(path for series in _SERIES for path in SHARED.glob(f"renders/{series}/*.jpg")):
        yield "Outside renders", f"{path.parent.name}-{path.stem}", partial(outside_render, path)
    for path in sorted(SHARED.glob("clips/*.avi")):
        for number in (10, 20, 40) if "empty" in path.stem else range(10, 330, 30):
            yield "Real video", f"{path.stem}-{number}", partial(clip_frame, path, number)
    for path in sorted([*SHARED.glob("renders/*.jpg"), *SHARED.glob("photos/empty/*.jpg")]):
        yield "Outside, no board", path.stem, partial(_outside_without, path)


def _kept(name: str, make: Callable[[], Sample]) -> Sample:
    path = FOLDER / f"lines-{name}.pickle"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(tuple(make())))
    return Sample(*pickle.loads(path.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="simulated pictures of each kind, for each game")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: dict[str, list[float]] = defaultdict(list)
    for row, name, make in _samples(range(_FIRST_SEED, _FIRST_SEED + parser.parse_args().seeds)):
        sample = _kept(name, make)
        sought = {"": sample.layout} if sample.layout else {game: opening(game) for game in _SOUGHT_IN_VAIN}
        for game, layout in sought.items():
            began = time.process_time()
            placings = printed_boards(layout, sample.lines)
            seconds[row].append(time.process_time() - began)
            said = verdict(placings, layout, sample.spots) if sample.layout else "imagined" if placings else "none"
            counts[row][said] += 1
            if said not in ("first", "none"):
                print(f"{name}: {said} {game}")
    for row, count in counts.items():
        parts = ", ".join(f"{count[said]} {said}" for said in (("imagined",) if count["none"] else _VERDICTS))
        median, most = np.percentile(seconds[row], (50, 100))
        print(f"{row}: of {count.total()}, {parts}. CPU seconds: median {median:.2f}, most {most:.2f}")


if __name__ == "__main__":
    main()
