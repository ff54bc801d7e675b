"""The latest examples for one network, held where it trains. Each is drawn several times before it gives way."""

from collections.abc import Sequence

import torch
from torch import Tensor

from vision.crops import Array


class Pool:
    def __init__(self, first: Sequence[Array], shards: int, device: torch.device) -> None:
        """`first` is one shard's examples, and the pool has room for `shards` of that size."""
        self._parts = [torch.from_numpy(part).to(device).repeat(shards, *[1] * (part.ndim - 1)) for part in first]
        self._shards, self.added = shards, 1
        self.shard_size = len(first[0])
        # A tensor, so that a recorded step draws from what has been added since.
        self._held = torch.tensor(self.shard_size, device=device)

    def add(self, examples: Sequence[Array]) -> None:
        start = self.added % self._shards * self.shard_size
        for held, part in zip(self._parts, examples, strict=True):
            held[start : start + self.shard_size] = torch.from_numpy(part)
        self.added += 1
        self._held.fill_(min(self.added, self._shards) * self.shard_size)

    def drawn(self, count: int) -> list[Tensor]:
        chosen = torch.randint(2**62, (count,), device=self._held.device) % self._held
        return [part[chosen] for part in self._parts]
