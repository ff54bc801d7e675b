"""Random labelled scenes of cards and dice, with pyramids standing on and among them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from models.training.fonts import fonts
from models.training.placing import any_die, anywhere, scatter, strew_cards
from models.training.real_photos import RealPhotos
from models.training.scenes import SIDE, any_view, unevenly_lit
from rules.table import Die, Point, Table
from simulator import clutter
from simulator.bodies import PyramidSet
from simulator.decks import DeckStyle, Design
from simulator.dice import TOKEN, DiceSet
from simulator.lighting import Lighting
from simulator.stage import Print, Stage
from simulator.surfaces import Surface, cutting
from simulator.tracer import BODY, Array
from vision.print_frames import PrintKind

_DESIGNS = (*[Design.CLASSIC] * 7, Design.PANEL, Design.ONE_PIP, Design.BORDERED, *[Design.PICTURE] * 2)
"""The rest are kept for measuring."""


@dataclass(frozen=True)
class PrintScene:
    picture: Array
    prints: tuple[Print, ...]
    boxes: tuple[Print, ...] = ()
    """Of a real photo: the same dice, as they were labelled."""
    complete: bool = True
    """Whether everything in it is labelled."""


def kind_of(found: Print) -> PrintKind:
    if isinstance(found.thing, Die):
        return PrintKind.TOKEN if found.thing.kind == TOKEN else PrintKind.DIE
    return PrintKind.INDEX if found.card_px is not None else PrintKind.CARD if found.thing.face_up else PrintKind.BACK


def random_print_scene(rng: Generator, photos: RealPhotos) -> PrintScene:
    if rng.random() < 0.03:
        return PrintScene(cutting(rng, photos.diceless, SIDE, least=0.2), ())
    dealt = rng.random() < 0.55
    per_mm = np.exp(rng.uniform(np.log(1.2), np.log(2.9 if dealt or rng.random() < 0.8 else 6)))
    elevation = min(89.9, rng.uniform(25, 100))
    view = any_view(rng, per_mm, elevation, rng.normal(0, 10 if elevation < 65 else 4 * (elevation - 60)))
    span = SIDE / per_mm * min(2.4, 1.5 / np.sin(np.radians(elevation)))
    surface = Surface.random(rng, span, 512, photos.diceless)
    surface = surface.chequered(rng) if rng.random() < 0.08 else surface
    surface = surface.littered(rng, int(rng.integers(1, 14)) * (rng.random() < 0.4), photos.diceless, cards=False)

    taken: list[tuple[Point, float]] = []

    def room(radius: float) -> Point | None:
        at = anywhere(rng, view)
        if any(np.hypot(at[0] - x, at[1] - y) < radius + other for (x, y), other in taken):
            return None
        taken.append((at, radius))
        return at

    cards, heaped = strew_cards(rng, view) if dealt else [], not dealt and rng.random() < 0.3
    token = room(19) if rng.random() < 0.4 else None
    throws = rng.integers(0, 3) if dealt else rng.integers(30, 90) if heaped else rng.integers(0, 30)
    dice = [any_die(rng, at) for _ in range(throws) if (at := room(9.8 if heaped else 11.5))]
    oddments = [np.zeros(0, BODY), *(clutter.oddment(rng, at) for _ in range(rng.integers(0, 4)) if (at := room(25)))]
    stacks = tuple(scatter(rng, view, taken))[: rng.integers(0, 14) * (rng.random() < 0.6)]
    lighting, deck = Lighting.random(rng), DeckStyle.random(rng, fonts(), _DESIGNS[rng.integers(len(_DESIGNS))])
    lighting = lighting.with_flaws(rng) if rng.random() < 0.6 else lighting
    deck = replace(deck, art=photos.diceless) if rng.random() < 0.5 else deck
    stage = Stage(
        view, surface, lighting.with_flash(rng, view.eye) if rng.random() < 0.08 else lighting, PyramidSet.random(rng),
        None, np.concatenate(oddments), deck, replace(DiceSet.random(rng, fonts()), assorted=True),
    )  # fmt: skip
    hands = [anywhere(rng, view)] if rng.random() < 0.04 else []
    shot = stage.photograph(Table(stacks, tuple(cards), tuple(dice), token=token), hands)
    return PrintScene(unevenly_lit(rng, shot.picture), shot.prints)
