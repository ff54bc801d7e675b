"""Average the shipped networks with ones trained on from them: `python -m models.training.blend RUN OUT`.

A round of training on renders gains on the new scenes and loses on real photos. Part of the way there keeps both.
"""

import shutil
from pathlib import Path
from typing import Annotated

import onnx
import typer
from onnx import numpy_helper

import models


def main(run: Path, out: Path, share: Annotated[float, typer.Option(min=0, max=1, help="Of the new.")] = 0.4) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for shipped in models.FOLDER.glob("*.onnx"):
        if not (run / shipped.name).exists():
            shutil.copy(shipped, out)
            continue
        network = onnx.load(shipped)
        for old, new in zip(network.graph.initializer, onnx.load(run / shipped.name).graph.initializer, strict=True):
            weights = numpy_helper.to_array(old)
            blended = weights * (1 - share) + share * numpy_helper.to_array(new)
            old.CopyFrom(numpy_helper.from_array(blended.astype(weights.dtype), old.name))
        onnx.save(network, out / shipped.name)


if __name__ == "__main__":
    typer.run(main)
