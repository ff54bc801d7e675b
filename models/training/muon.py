"""The Muon optimiser (Keller Jordan and others, 2024): momentum, with each layer's step made orthogonal.

It learns from fewer examples than Adam does, and rendering them is the slow part.
PyTorch's own takes no convolutions and works in bfloat16, which older processors only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: Tensor, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - _MOMENTUM)
                step = _orthogonal(weight.grad.lerp(velocity, _MOMENTUM).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(group["lr"] * step.view(weight.shape))


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, which pushes every singular value towards 1."""
    a, b, c = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=b, alpha=c), matrix, beta=a)
    return matrix
