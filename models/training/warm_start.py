"""Carrying on from a network's ONNX file, so that better scenes need not be learnt from noise."""

from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

_FILTER_NORM = 1.8
"""Where training holds a filter's length. Before a batch norm it sets only how fast the filter learns."""
_GATES = [0, 2, 3, 1]
"""PyTorch's gates in ONNX's order."""


@torch.no_grad()
def warm_start(network: nn.Module, source: Path, inputs: list[Tensor]) -> None:
    """`inputs` is a fair sample, from which the batch norms that the file has folded away are measured again."""
    graph = onnx.load(source).graph
    stored = {item.name: torch.tensor(numpy_helper.to_array(item)) for item in graph.initializer}
    network.load_state_dict(stored, strict=False)
    modules = dict(network.named_modules())
    for node in graph.node:
        weights = [stored[name] for name in node.input if name in stored]
        if not weights:
            continue
        name = _module_name(node.name)
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            # Weights are quantised about zero, with a scale for each filter.
            stored[node.output[0]] = weights[0] * weights[1].view(-1, *[1] * (weights[0].ndim - 1))
        elif node.op_type == "MatMul":
            modules[name].weight.copy_(weights[0].T)
        elif node.op_type == "LSTM":
            _fill_lstm(modules[name], *weights)
        elif node.op_type == "Conv" and modules[name].bias is None:
            _unfold(modules[name], modules[name.removesuffix("0") + "1"], *weights)
    network.eval()(*inputs)
    network.train()


def _module_name(node_name: str) -> str:
    """From `/fine/fine.2/unit/unit.0/Conv` to `fine.2.unit.0`."""
    steps = pairwise(node_name.split("/")[1:])
    return ".".join(step for step, after in steps if not after.startswith(f"{step}."))


def _fill_lstm(lstm: nn.Module, from_inputs: Tensor, from_state: Tensor, biases: Tensor) -> None:
    for way, suffix in enumerate(("l0", "l0_reverse")):
        parts = from_inputs[way], from_state[way], *biases[way].chunk(2)
        for name, part in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            getattr(lstm, f"{name}_{suffix}").copy_(part.unflatten(0, (4, -1))[_GATES].flatten(0, 1))


def _unfold(convolution: nn.Module, norm: nn.Module, filters: Tensor, bias: Tensor) -> None:
    shrink = filters.flatten(1).norm(dim=1).clamp(min=1e-8) / _FILTER_NORM
    convolution.weight.copy_(filters / shrink[:, None, None, None])

    def measure(_module: nn.Module, given: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(given[0], (0, 2, 3))
        norm.running_var.copy_(variance)
        norm.running_mean.copy_(mean)
        norm.weight.copy_(shrink * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + shrink * mean)
        hook.remove()

    hook = norm.register_forward_pre_hook(measure)
