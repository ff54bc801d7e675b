"""One network in training: its optimisers, and a step."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from models.training.augment import augmented
from models.training.datasets import Dataset
from models.training.muon import Muon
from models.training.pool import Pool

_GPU_BATCHES = 8
"""How many times the dataset's own batch a GPU takes."""
_RATES = (0.014, 2.5e-3)
"""Muon's and Adam's."""


class Trainer:
    def __init__(self, dataset: type[Dataset], network: nn.Module, pool: Pool, device: torch.device) -> None:
        self.dataset, self.pool, self.steps = dataset, pool, 0
        self.network = network.to(device, memory_format=torch.channels_last).train()
        self.batch = dataset.batch * (_GPU_BATCHES if device.type == "cuda" else 1)
        self.losses: dict[str, Tensor] = {}
        """Running means."""
        self._optimisers = _optimisers(network)

    def set_rate(self, share: float) -> None:
        for optimiser, rate in zip(self._optimisers, _RATES, strict=True):
            optimiser.param_groups[0]["lr"] = rate * share

    def step(self) -> None:
        pictures, *rest = self.pool.drawn(self.batch)
        losses = self.dataset.losses(self.network, augmented(pictures), *rest)
        self.network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 5)
        for optimiser in self._optimisers:
            optimiser.step()
        for name, loss in losses.items():
            self.losses.setdefault(name, loss.detach().clone()).lerp_(loss.detach(), 0.01)
        self.steps += 1

    def state(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        return {"network": self.network.state_dict(), "optimisers": optimisers, "steps": self.steps}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.steps = state["steps"]


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    def hidden(weight: Tensor) -> bool:
        return weight.ndim > 1 and 32 <= len(weight) <= weight[0].numel()

    trained = [weight for weight in network.parameters() if weight.requires_grad]
    rest = [weight for weight in trained if not hidden(weight)]
    return [
        Muon(filter(hidden, trained), _RATES[0], weight_decay=0.03),
        torch.optim.AdamW(rest, _RATES[1], (0.9, 0.98), weight_decay=0.02),
    ]
