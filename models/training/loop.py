"""Training one network, from where it last stopped, and writing it as ONNX."""

import copy
import os
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader

from models.training.datasets.die_reader import DieReaderDataset
from models.training.datasets.print_detector import PrintDetectorDataset
from models.training.datasets.print_reader import PrintReaderDataset
from models.training.datasets.stack_detector import StackDetectorDataset
from models.training.datasets.stack_reader import StackReaderDataset
from models.training.muon import Muon
from models.training.onnx_files import write_onnx
from models.training.warm_start import warm_start

Dataset = StackDetectorDataset | StackReaderDataset | PrintDetectorDataset | PrintReaderDataset | DieReaderDataset

_WARM_UP = 60
_COOLING = 0.8
"""The share of the steps over which the learning rate falls to nothing."""
_CARRYING_ON = 0.4
"""The share of the learning rate that a trained network gets."""
_SAVE_EVERY = 250
_AVERAGING = 0.01


def steps_done(checkpoint: Path) -> int:
    return torch.load(checkpoint, "cpu")["step"] if checkpoint.exists() else 0


def train(dataset: Dataset, steps: int, checkpoint: Path, target: Path, warm: bool) -> None:
    """`target` is the ONNX file to write. If `warm`, training starts from what is in it, in place of noise."""
    torch.manual_seed(0)
    device, network = torch.device("cuda" if torch.cuda.is_available() else "cpu"), dataset.network()
    if warm:
        warm_start(network, target, _batch(dataset, 8 * dataset.batch, 0)[: len(dataset.signature()[0])])
    network.to(device, memory_format=torch.channels_last)
    average, optimisers, done = copy.deepcopy(network), _optimisers(network), steps_done(checkpoint)
    rates = [optimiser.defaults["lr"] * (_CARRYING_ON if warm else 1) for optimiser in optimisers]
    parts = {"network": network, "average": average, "muon": optimisers[0], "adam": optimisers[1]}
    if done:
        saved = torch.load(checkpoint, device)
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    totals: Counter[str] = Counter()
    began = time.monotonic()
    for step, batch in enumerate(_batches(dataset, range(done + 1, steps + 1), device), done + 1):
        losses = dataset.losses(network, *(part.to(device) for part in batch))
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(1, step / _WARM_UP, (1 - step / steps) / _COOLING + 0.01)
            optimiser.step()
        totals.update({name: loss.item() / _SAVE_EVERY for name, loss in losses.items()})
        if step % 4 == 0:
            _follow(average, network)
        if step == steps:
            write_onnx(copy.deepcopy(average).cpu(), *dataset.signature(), target)
        if step % _SAVE_EVERY == 0 or step == steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, draft)
            draft.replace(checkpoint)
            left = (steps - step) * (time.monotonic() - began) / (step - done) / 60
            marks = " ".join(f"{name} {total:.3f}" for name, total in totals.items())
            print(f"{checkpoint.stem} {step}/{steps}, {left:.0f} minutes left: {marks}", flush=True)
            totals.clear()


def _follow(average: nn.Module, network: nn.Module) -> None:
    for mean, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if mean.is_floating_point():
            mean.lerp_(now, 4 * _AVERAGING)


def _batches(dataset: Dataset, steps: range, device: torch.device) -> DataLoader:
    """A GPU would wait on one core to cut its examples. Without one, the cores are busy enough."""
    workers = (os.cpu_count() or 2) // 2 if device.type == "cuda" else 0
    return DataLoader(steps, batch_size=None, collate_fn=partial(_batch, dataset, dataset.batch), num_workers=workers)


def _batch(dataset: Dataset, size: int, step: int) -> list[torch.Tensor]:
    rng = np.random.default_rng([2, step])
    examples = [dataset.example(rng) for _ in range(size)]
    return [torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)]


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    def hidden(weight: torch.Tensor) -> bool:
        return weight.ndim > 1 and 32 <= len(weight) <= weight[0].numel()

    return [
        Muon(filter(hidden, network.parameters()), lr=0.014, weight_decay=0.03),
        torch.optim.AdamW([w for w in network.parameters() if not hidden(w)], 2.5e-3, (0.9, 0.98), weight_decay=0.01),
    ]
