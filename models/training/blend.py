"""The networks that a run ends with. Those of stacks are averaged with the ones that they were trained on from.

A round of training on renders gains on the new scenes and loses on real photos. Half of the way there keeps both.
"""

import shutil
from pathlib import Path

import onnx
from onnx import numpy_helper

_BLENDED = ("finder.onnx", "stacks.onnx")
_SHARE = 0.55
"""Of the new weights."""


def write_networks(run: Path, start: Path | None, out: Path) -> None:
    out.mkdir(exist_ok=True)
    for trained in run.glob("*.onnx"):
        if start and trained.name in _BLENDED:
            onnx.save(_blended(onnx.load(start / trained.name), onnx.load(trained)), out / trained.name)
        else:
            shutil.copy(trained, out)


def _blended(network: onnx.ModelProto, trained: onnx.ModelProto) -> onnx.ModelProto:
    for old, new in zip(network.graph.initializer, trained.graph.initializer, strict=True):
        weights = numpy_helper.to_array(old)
        blended = weights * (1 - _SHARE) + _SHARE * numpy_helper.to_array(new)
        old.CopyFrom(numpy_helper.from_array(blended.astype(weights.dtype), old.name))
    return network
