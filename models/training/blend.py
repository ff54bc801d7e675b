"""The networks that a run ends with. Most are averaged with the ones that they were trained on from.

A round of training gains on the new scenes, and loses on real pyramids and on picture cards.
Part of the way there keeps most of both.
"""

import shutil
from pathlib import Path

import onnx
from onnx import numpy_helper

_SHARES = {"finder.onnx": 0.55, "stacks.onnx": 0.35, "spotter.onnx": 0.7}
"""Of the new weights."""


def write_networks(run: Path, start: Path | None, out: Path) -> None:
    out.mkdir(exist_ok=True)
    for trained in run.glob("*.onnx"):
        if start and (share := _SHARES.get(trained.name)):
            onnx.save(_blended(onnx.load(start / trained.name), onnx.load(trained), share), out / trained.name)
        else:
            shutil.copy(trained, out)


def _blended(network: onnx.ModelProto, trained: onnx.ModelProto, share: float) -> onnx.ModelProto:
    for old, new in zip(network.graph.initializer, trained.graph.initializer, strict=True):
        weights = numpy_helper.to_array(old)
        blended = weights * (1 - share) + share * numpy_helper.to_array(new)
        old.CopyFrom(numpy_helper.from_array(blended.astype(weights.dtype), old.name))
    return network
