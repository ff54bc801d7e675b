"""Fit how the networks err to kept readings: `python -m benchmarks.error_rates`. Run it whenever they change.

It rewrites `referee/scene/error_rates.py`. The seeds are not those that the tracker is measured on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.optimize import linear_sum_assignment, minimize, minimize_scalar
from scipy.special import logit, logsumexp

from benchmarks.untidy_games import Picture, played
from referee.scene import error_rates
from referee.scene.transform import Array, distances
from referee.scene.view import View, height, middle, weakness
from rules import registry
from rules.pieces import PIECES, Piece, showing
from rules.table import Stack

_NEAR_MM = 20.0
_ON_A_REAL_TABLE = 0.9
"""A guess, which makes rare mistakes about twice as common as on simulated tables. Real photos read worse."""
_RAREST_MISS = 8.7
"""About one in 6,000. What never happened in these games would be fitted as impossible."""
_DIFFICULTIES = ("plain", "awkward", "weak")

Samples = dict[str, list[tuple]]


def main(
    seed: Annotated[list[int] | None, typer.Option(help="Repeat it.")] = None,
    turns: Annotated[int, typer.Option(help="Of each game.")] = 14,
) -> None:
    samples: Samples = defaultdict(list)
    for game in (played(game, each, turns) for game in registry.games().values() for each in seed or [1, 2, 3]):
        before: dict[Stack, Stack | None] = {}
        last = None
        for scene, (picture, *_) in zip(game.scenes, game.pictures, strict=True) if game.camera != "filmed" else ():
            before = _sample(samples, picture, scene.table.stacks, before, last)
            for die in (
                picture.table.dice if scene.table.dice and not (last and last.table.dice == picture.table.dice) else ()
            ):
                if die.kind in {each.kind for each in scene.table.dice} and len(picture.table.dice) <= len(
                    scene.table.dice
                ):
                    samples["dice"].append(
                        (1, logit(min(die.confidence, 0.998)), str(die) in map(str, scene.table.dice))
                    )
            last = picture
    fitted: dict[str, Any] = {
        **_missed(samples["missed"]),
        "IMAGINED": (_logistic(samples["alone"]), _logistic(samples["crowded"])),
        "MISREAD": tuple(_ON_A_REAL_TABLE * _slope(samples[kind]) for kind in _DIFFICULTIES),
        "DIE_RIGHT": _logistic(samples["dice"]),
        "REPEATED": float(np.mean(samples["repeated"])),
    }
    path = Path(error_rates.__file__)
    text = path.read_text(encoding="utf-8")
    for name, value in fitted.items():
        written = str(np.round(value, 2).tolist()).replace("[", "(").replace("]", ")")
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {written}", text)
    path.write_text(text, encoding="utf-8")
    print(text, {name: len(each) for name, each in samples.items()})


def _sample(
    samples: Samples, picture: Picture, real: tuple[Stack, ...], before: dict[Stack, Stack | None], last: Picture | None
) -> dict[Stack, Stack | None]:
    """Only what was read afresh counts. Returns what each of the `real` stacks was read as."""
    assert picture.truth
    view, true = View(picture.table), picture.truth.stacks
    spots = np.array([middle(replace(stack, flat=False)) for stack in true], complex)
    gaps = distances(spots, np.array([complex(*stack.at) for stack in view.finds], complex))
    gaps[:, len(view.table.stacks) :] += 3
    pairs = {
        i: j for i, j in zip(*linear_sum_assignment(gaps.clip(max=_NEAR_MM)), strict=True) if gaps[i, j] < _NEAR_MM
    }
    steady = last is not None and last.table.view == picture.table.view
    reused = {index for index, stack in enumerate(view.finds) if steady and last and stack in View(last.table).finds}
    covers = view.covering(spots, np.array([height(stack) for stack in true])).any(2).mean(1)
    close = np.asarray(view.close_by(spots).any(1))
    for index, stack in enumerate(view.finds):
        if index not in reused and view.takes_in(complex(*stack.at)):
            odds = np.clip(stack.chances.real, 0.0005, 0.9995)
            samples["crowded" if view.crowded[index] else "alone"].append((1, logit(odds), index in pairs.values()))
    now = {}
    for number, stack in enumerate(real):
        find = now[stack] = view.finds[pairs[number]] if number in pairs else None
        was = before.get(stack)
        if not (steady and stack in before and not was):
            kind = not was, bool(was) and not steady, bool(was) and steady
            samples["missed"].append(
                (*kind, -covers[number], -1.0 * close[number], -weakness(was) if was else 0, bool(find))
            )
        if find and pairs[number] not in reused:
            shown = showing(stack.pieces)
            surprises = [find.surprise(pieces, flat) for pieces, flat in _rivals(shown, stack.flat, find)]
            samples[_DIFFICULTIES[view.difficulty[pairs[number]]]].append(tuple(surprises))
            if was and not steady and was.pieces != shown:
                samples["repeated"].append((was.pieces == find.pieces,))
    return now


def _rivals(true: tuple[Piece, ...], flat: bool, find: Stack) -> Iterator[tuple[tuple[Piece, ...], bool]]:
    """The truth, and then what was read and all that is one slip from that."""
    read = find.pieces
    slips = [
        (*read[:n], piece, *read[n + 1 :]) for n, was in enumerate(read) for piece in PIECES if set(piece) & set(was)
    ]
    slips += [(*read[:n], *read[n + 1 :]) for n in range(len(read) - 1)] + [(read[0], *read)]
    yield from dict.fromkeys([(true, flat), (read, not find.flat), *((pieces, find.flat) for pieces in slips)])


def _missed(samples: list[tuple]) -> dict[str, Any]:
    weights = _ON_A_REAL_TABLE * _logistic(samples)
    missed, overlooked, lost = np.minimum(weights[:3], _RAREST_MISS)
    return {"MISSED": missed, "OVERLOOKED": overlooked, "LOST": lost, "HARDER": weights[3:]}


def _logistic(samples: list[tuple]) -> Array:
    """The weights of each sample's terms in the log of the odds of its last value, which is whether it happened."""
    *terms, happened = np.array(samples, float).T

    def loss(weights: Array) -> float:
        return float(np.logaddexp(0, weights @ terms * (1 - 2 * happened)).sum())

    return np.asarray(minimize(loss, np.zeros(len(terms))).x)


def _slope(samples: list[tuple]) -> float:
    shapes = np.full((len(samples), max(map(len, samples))), np.inf)
    for row, surprises in zip(shapes, samples, strict=True):
        row[: len(surprises)] = np.log1p(np.subtract(surprises, min(surprises)))

    def loss(slope: float) -> float:
        return float((slope * shapes[:, 0] + logsumexp(-slope * shapes, axis=1)).sum())

    return float(minimize_scalar(loss, bounds=(0.5, 8)).x)


if __name__ == "__main__":
    typer.run(main)
