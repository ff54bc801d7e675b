"""One network in training: its optimisers, and a step."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from models.training.augment import augmented
from models.training.datasets import Dataset
from models.training.muon import Muon
from models.training.pool import Pool
from vision.crops import Array

_GPU_BATCHES = 8
"""How many times the dataset's own batch a GPU takes."""
_GPU_STEPS = 8
"""How many a GPU is given at once, to get on with while a shard is loaded."""
_RATES = (0.008, 1.5e-3)
"""Muon's and Adam's."""


class Trainer:
    """On a GPU each has a stream of its own, and replays a recorded step. Python cannot start kernels as fast."""

    def __init__(self, dataset: type[Dataset], network: nn.Module, pool: Pool, device: torch.device) -> None:
        self.dataset, self.pool, self.steps = dataset, pool, 0
        self.network = network.to(device, memory_format=torch.channels_last).train()
        self.batch = dataset.batch * (_GPU_BATCHES if device.type == "cuda" else 1)
        self.losses: dict[str, Tensor] = {}
        """Running means."""
        self._optimisers = _optimisers(network, device)
        self._stream = torch.cuda.Stream() if device.type == "cuda" else None
        self._graph: torch.cuda.CUDAGraph | None = None

    def advance(self, share: float) -> None:
        """A step or a few, at that share of the learning rate."""
        with torch.cuda.stream(self._stream):
            for optimiser, rate in zip(self._optimisers, _RATES, strict=True):
                optimiser.param_groups[0]["lr"].fill_(rate * share)
            if self._stream:
                self._stream.synchronize()
                self._graph = self._graph or self._recorded()
                for _ in range(_GPU_STEPS):
                    self._graph.replay()
            else:
                self._step()
        self.steps += _GPU_STEPS if self._stream else 1

    def add(self, examples: Sequence[Array]) -> None:
        with torch.cuda.stream(self._stream):
            self.pool.add(examples)

    def _recorded(self) -> torch.cuda.CUDAGraph:
        # The first steps choose kernels and make the optimisers' state, which must not be replayed.
        torch.cuda.synchronize()
        for _ in range(3):
            self._step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self._stream):
            self._step()
        return graph

    def _step(self) -> None:
        pictures, *rest = self.pool.drawn(self.batch)
        losses = self.dataset.losses(self.network, augmented(pictures), *rest)
        self.network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 5)
        for optimiser in self._optimisers:
            optimiser.step()
        for name, loss in losses.items():
            self.losses.setdefault(name, loss.detach().clone()).lerp_(loss.detach(), 0.01)

    def state(self) -> dict[str, Any]:
        if self._stream:
            self._stream.synchronize()
        optimisers = [optimiser.state_dict()["state"] for optimiser in self._optimisers]
        return {"network": self.network.state_dict(), "optimisers": optimisers, "steps": self.steps}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(optimiser.state_dict() | {"state": saved})
        self.steps = state["steps"]


def _optimisers(network: nn.Module, device: torch.device) -> list[torch.optim.Optimizer]:
    def hidden(weight: Tensor) -> bool:
        return weight.ndim > 1 and 32 <= len(weight) <= weight[0].numel()

    rest = [weight for weight in network.parameters() if not hidden(weight)]
    for_muon, for_adam = (torch.tensor(rate, device=device) for rate in _RATES)
    return [
        Muon(filter(hidden, network.parameters()), for_muon, weight_decay=0.03),
        torch.optim.AdamW(rest, for_adam, (0.9, 0.98), weight_decay=0.02, capturable=device.type == "cuda"),
    ]
