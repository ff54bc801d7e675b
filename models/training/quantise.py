"""Copies of the networks with int8 convolutions, to measure: `python -m models.training.quantise FOLDER`."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import typer
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

import models
from models.training.print_scenes import random_print_scene
from models.training.real_photos import real_photos
from models.training.scenes import random_scene
from vision.crops import cut
from vision.print_frames import cut_square

_SCENES = 40


class _Examples(CalibrationDataReader):
    def __init__(self, examples: Iterator[dict[str, Any]]) -> None:
        self._examples = examples

    def get_next(self) -> dict[str, Any] | None:
        return next(self._examples, None)


def main(folder: Path) -> None:
    rng = np.random.default_rng(6)
    photos = real_photos(None)
    scenes = [random_scene(rng, photos) for _ in range(_SCENES)]
    printed = [random_print_scene(rng, photos) for _ in range(_SCENES)]
    axes = [(scene.picture, stack.axis) for scene in scenes for stack in scene.stacks]
    examples: dict[str, Iterator[dict[str, Any]]] = {
        "finder": ({"picture": scene.picture[None]} for scene in scenes),
        "spotter": ({"picture": scene.picture[None]} for scene in printed),
        "stacks": (
            {"crops": cut(p, a.from_crop())[None], "stretch": np.array([a.stretch], np.float32)} for p, a in axes
        ),
        "prints": ({"crops": cut_square(s.picture, found.frame)[None]} for s in printed for found in s.prints),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("features.onnx", "verifier.onnx", "dice.onnx"):
        shutil.copy(models.FOLDER / name, folder)
    for name, inputs in examples.items():
        source, target = models.FOLDER / f"{name}.onnx", folder / f"{name}.onnx"
        kinds = ["Conv", "Relu", "Add"] if name in ("finder", "spotter") else ["Conv", "Relu"]
        quantize_static(
            source, target, _Examples(inputs), op_types_to_quantize=kinds, per_channel=True,
            activation_type=QuantType.QUInt8, weight_type=QuantType.QInt8, nodes_to_exclude=["/head.1/Conv"],
        )  # fmt: skip


if __name__ == "__main__":
    typer.run(main)
