"""Writing a network as ONNX."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn


def write_onnx(network: nn.Module, inputs: dict[str, Tensor], varying: dict[str, dict[int, str]], target: Path) -> None:
    """`inputs` are examples, and `varying` names the axes of inputs and outputs that may vary."""
    draft = target.with_suffix(".onnx-draft")
    with warnings.catch_warnings():
        # The newer exporter needs another package, and this one warns of LSTM batch sizes that do work.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(), tuple(inputs.values()), draft, dynamo=False, opset_version=17, dynamic_axes=varying,
            input_names=list(inputs), output_names=[name for name in varying if name not in inputs],
        )  # fmt: skip
    draft.replace(target)
