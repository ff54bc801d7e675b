"""Portraits of pyramids and of other things, for the stack verifier's head."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.training.datasets.stack_reader import blob
from models.training.hard_negatives import hard_negatives, shipped_detector
from models.training.real_photos import RealPhotos, real_photos
from models.training.scenes import SIDE, TrainingScene, random_scene
from models.training.shards import SHARD_SCENES
from simulator.camera_effects import CameraEffects
from simulator.surfaces import cutting
from vision.crops import Array, Axis
from vision.scaling import Scaler
from vision.stack_verifier import portrait


def portraits(folder: Path | None, rng: Generator) -> Iterator[tuple[Array, bool]]:
    """Without end: two pyramids, a rendered thing that is none, and a real one, in turn."""
    photos = real_photos(folder)
    real = _real_things(photos, rng)
    while True:
        scenes = [random_scene(rng, photos) for _ in range(SHARD_SCENES)]
        stacks = [
            (scene, stack.axis)
            for scene in scenes
            for stack in scene.stacks
            if stack.layers[0]["shown"] > 0.5 and stack.axis.width > 11 and _is_inside(stack.axis)
        ]
        mined = hard_negatives(scenes, rng)
        for _ in scenes:
            for scene, axis in (stacks[number] for number in rng.integers(len(stacks), size=2)):
                yield _photographed(rng, scene, axis), True
            rendered = mined[rng.integers(len(mined))] if mined and rng.random() < 0.7 else blob(rng, scenes)
            for scene, axis in (rendered, next(real)):
                yield _photographed(rng, scene, axis), False


def _real_things(photos: RealPhotos, rng: Generator) -> Iterator[tuple[TrainingScene, Axis]]:
    """Whatever in a real photo the detector likes best, or failing that whatever stands out."""
    while True:
        scene = TrainingScene(cutting(rng, photos.surfaces, SIDE, least=0.25), ())
        found = shipped_detector().detect_at(Scaler(scene.picture), rng.uniform(0.5, 1))
        axes = [each.axis for each in found[:2] if _is_inside(each.axis)]
        yield from ((scene, axis) for axis in axes) if axes else [blob(rng, [scene])]


def _is_inside(axis: Axis) -> bool:
    return bool(np.abs(axis.middle - SIDE / 2).max() < SIDE / 2 - axis.width / 2)


def _photographed(rng: Generator, scene: TrainingScene, axis: Axis) -> Array:
    # Most pieces are as sharp as a scene has them, and some are a dozen pixels wide.
    scale = min(1.0, rng.uniform(11, 60) / axis.width)
    corner = np.clip(axis.tip - 4 * axis.width, 0, SIDE - 16).astype(int)
    far = np.maximum(axis.tip + 4 * axis.width, corner + 16).astype(int)
    part = scene.picture[corner[1] : far[1], corner[0] : far[0]]
    part = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    foot, tip = (np.array([axis.foot, axis.tip]) - corner + rng.normal(0, 0.07 * axis.width, (2, 2))) * scale
    seen = Axis(foot, tip, axis.width * scale * float(np.exp(rng.normal(0, 0.1))))
    return portrait(CameraEffects.random(rng, harshness=rng.uniform(0.3, 1)).apply(part, rng), seen)
