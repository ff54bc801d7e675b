"""For each network, the examples that it trains on and their loss."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from numpy.random import Generator
from torch import Tensor, nn


class Dataset(Protocol):
    batch: int
    per_scene: int
    """How many examples to cut for each scene that is rendered."""

    def __init__(self, scenes: Sequence[Any], photos: Path | None, rng: Generator) -> None: ...

    def example(self, rng: Generator) -> tuple[Any, ...]:
        """A picture first."""

    @staticmethod
    def network() -> nn.Module: ...

    @staticmethod
    def signature() -> tuple[dict[str, Tensor], dict[str, dict[int, str]]]:
        """Example inputs, and the axes of inputs and outputs that may vary."""

    @staticmethod
    def losses(*network_and_batch: Any, **_: Any) -> dict[str, Tensor]:
        """They are masked and not indexed, since a GPU must stop to report a shape that depends on the batch."""


def mean_where(counts: Tensor, values: Tensor) -> Tensor:
    return (values * counts).sum() / counts.sum().clamp(min=1)
