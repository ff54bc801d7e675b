"""Fits the weights that say how likely a find is to be a stack: `python -m models.training.calibrate FOLDER`.

Run it after training, and put what it prints in `vision/glimpses.py`.
"""

from pathlib import Path

import numpy as np
import typer
from rich.progress import track
from scipy.optimize import minimize

from models.training.scenes import SIDE, random_scene
from simulator.film import Film
from vision.finder import BEST_WIDTH, StackFinder
from vision.glimpses import StackReader
from vision.scaling import Scaler
from vision.weeding import same_stack


def main(folder: Path, scenes: int = 500) -> None:
    rng, finder, reader = np.random.default_rng(7), StackFinder(folder, 1), StackReader(folder, 1)
    signs, real = [], []
    for _ in track(range(scenes), "Reading new scenes"):
        scene = random_scene(rng)
        picture, truths = Film.random(rng, 0.7).develop(scene.picture, rng), [stack.axis for stack in scene.stacks]
        scale = BEST_WIDTH / np.median([axis.width for axis in truths]) if truths else rng.uniform(0.5, 1.5)
        for glimpse in reader.read(picture, finder.look(Scaler(picture), float(scale)), hopeless=0):
            if np.abs(glimpse.axis.middle - SIDE / 2).max() < SIDE / 2 - glimpse.axis.width:
                signs.append(glimpse.signs)
                real.append(any(same_stack(glimpse.axis, axis) for axis in truths))
    sides = np.where(real, 1, -1)[:, None] * signs
    weights = minimize(lambda trial: np.logaddexp(0, -sides @ trial).sum() + trial @ trial / 8, np.zeros(4)).x
    print(f"{len(real)} finds, {sum(real)} of them stacks: _REAL_WEIGHTS = {tuple(weights.round(2).tolist())}")


if __name__ == "__main__":
    typer.run(main)
