"""Training one network, from where it last stopped, and writing it as ONNX."""

import copy
import time
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn

from models.training.datasets.print_detector import PrintDetectorDataset
from models.training.datasets.print_reader import PrintReaderDataset
from models.training.datasets.stack_detector import StackDetectorDataset
from models.training.datasets.stack_reader import StackReaderDataset
from models.training.muon import Muon
from models.training.warm_start import warm_start

Dataset = StackDetectorDataset | StackReaderDataset | PrintDetectorDataset | PrintReaderDataset

_WARM_UP = 60
_COOLING = 0.8
"""The share of the steps over which the learning rate falls to nothing."""
_CARRYING_ON = 0.55
"""The share of the learning rate that a trained network gets."""
_SAVE_EVERY = 250
_AVERAGING = 0.01


def train(dataset: Dataset, steps: int, checkpoint: Path, start_from: Path | None = None) -> None:
    """`start_from` is an ONNX file, in place of noise."""
    torch.manual_seed(0)
    network = dataset.network().to(memory_format=torch.channels_last)
    if start_from:
        warm_start(network, start_from, _batch(dataset, 0, 8 * dataset.batch)[: len(dataset.signature()[0])])
    average = copy.deepcopy(network)
    optimisers = _optimisers(network)
    rates = [optimiser.defaults["lr"] * (_CARRYING_ON if start_from else 1) for optimiser in optimisers]
    parts = {"network": network, "average": average, "muon": optimisers[0], "adam": optimisers[1]}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    totals: Counter[str] = Counter()
    began = time.process_time()
    for step in range(done + 1, steps + 1):
        losses = dataset.losses(network, *_batch(dataset, step, dataset.batch))
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(1, step / _WARM_UP, (1 - step / steps) / _COOLING + 0.01)
            optimiser.step()
        totals.update({name: loss.item() / _SAVE_EVERY for name, loss in losses.items()})
        if step % 4 == 0:
            for mean, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
                if mean.is_floating_point():
                    mean.lerp_(now, 4 * _AVERAGING)
        if step % _SAVE_EVERY == 0 or step == steps:
            draft = checkpoint.with_suffix(".draft")
            torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, draft)
            draft.replace(checkpoint)
            pace = (step - done) * dataset.batch / (time.process_time() - began)
            marks = " ".join(f"{name} {total:.3f}" for name, total in totals.items())
            print(f"{checkpoint.stem} {step}/{steps}, {pace:.0f} examples a CPU second: {marks}", flush=True)
            totals.clear()


def export(dataset: type[Dataset], checkpoint: Path, target: Path) -> None:
    network = dataset.network()
    network.load_state_dict(torch.load(checkpoint)["average"])
    inputs, varying = dataset.signature()
    with warnings.catch_warnings():
        # The newer exporter needs another package, and this one warns of LSTM batch sizes that do work.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(), tuple(inputs.values()), target, dynamo=False, opset_version=17, dynamic_axes=varying,
            input_names=list(inputs), output_names=[name for name in varying if name not in inputs],
        )  # fmt: skip


def _batch(dataset: Dataset, step: int, size: int) -> list[torch.Tensor]:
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
