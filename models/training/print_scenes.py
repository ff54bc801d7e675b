"""Random labelled scenes of cards and dice, with pyramids standing on and among them."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.random import Generator

from models.training.placing import any_die, anywhere, scatter, strew_cards
from models.training.scenes import SIDE, photos, unevenly_lit
from rules.table import Die, Point, Table
from simulator import clutter
from simulator.bodies import PyramidSet
from simulator.decks import DeckStyle
from simulator.dice import TOKEN, DiceSet
from simulator.lighting import Lighting
from simulator.stage import Print, Stage
from simulator.surfaces import Surface
from simulator.tracer import BODY, Array
from simulator.viewpoint import Viewpoint
from vision.print_frames import PrintKind

_FONTS = (
    "DejaVuSans DejaVuSans-Bold DejaVuSansMono-Bold DejaVuSerif DejaVuSerif-Bold STIXGeneral STIXGeneralBol "
    "cmb10 cmss10 cmtt10"
)


@dataclass(frozen=True)
class PrintScene:
    picture: Array
    prints: tuple[Print, ...]


def kind_of(found: Print) -> PrintKind:
    if isinstance(found.thing, Die):
        return PrintKind.TOKEN if found.thing.kind == TOKEN else PrintKind.DIE
    return PrintKind.INDEX if found.card_px is not None else PrintKind.CARD if found.thing.face_up else PrintKind.BACK


def random_print_scene(rng: Generator) -> PrintScene:
    per_mm, distance = np.exp(rng.uniform(np.log(1.2), np.log(2.9))), rng.uniform(350, 900)
    elevation = min(89.9, rng.uniform(34, 100))
    roll = rng.normal(0, 10) if elevation < 65 else rng.normal(0, 4 * (elevation - 60))
    view = Viewpoint((SIDE, SIDE), per_mm * distance, distance, elevation, rng.uniform(0, 360), roll)
    surface = Surface.random(rng, SIDE / per_mm * min(2.4, 1.5 / np.sin(np.radians(elevation))), 512, photos())
    surface = surface.chequered(rng) if rng.random() < 0.08 else surface
    surface = surface.littered(rng, int(rng.integers(1, 14)) * (rng.random() < 0.4), photos(), cards=False)

    taken: list[tuple[Point, float]] = []

    def room(radius: float) -> Point | None:
        at = anywhere(rng, view)
        if any(np.hypot(at[0] - x, at[1] - y) < radius + other for (x, y), other in taken):
            return None
        taken.append((at, radius))
        return at

    cards = strew_cards(rng, view) if rng.random() < 0.72 else []
    throws = rng.integers(0, 3) if cards else rng.integers(0, 30)
    dice = [any_die(rng, at) for _ in range(throws) if (at := room(11.5))]
    token = room(19) if rng.random() < 0.3 else None
    oddments = [np.zeros(0, BODY), *(clutter.oddment(rng, at) for _ in range(rng.integers(0, 4)) if (at := room(25)))]
    stacks = tuple(scatter(rng, view, taken))[: rng.integers(0, 14) * (rng.random() < 0.6)]
    lighting = Lighting.random(rng)
    stage = Stage(
        view, surface, lighting.with_flash(rng, view.eye) if rng.random() < 0.08 else lighting, PyramidSet.random(rng),
        None, np.concatenate(oddments), DeckStyle.random(rng, _fonts()), DiceSet.random(rng, _fonts()),
    )  # fmt: skip
    hands = [anywhere(rng, view)] if rng.random() < 0.04 else []
    shot = stage.photograph(Table(stacks, tuple(cards), tuple(dice), token=token), hands)
    return PrintScene(unevenly_lit(rng, shot.picture), shot.prints)


@cache
def _fonts() -> tuple[Path, ...]:
    """Matplotlib is here only because it ships open fonts."""
    package = find_spec("matplotlib")
    assert package and package.origin, "Training needs the `train` extra."
    return tuple(Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf" for name in _FONTS.split())
