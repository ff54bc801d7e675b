"""Training some networks side by side for a set time, on shards that other processes make meanwhile."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn

from models.training.datasets import Dataset
from models.training.pool import Pool
from models.training.shards import Shards
from models.training.trainer import Trainer
from models.training.warm_start import warm_start

_POOLED = {"cuda": 260, "cpu": 24}
"""Shards, of about 60 MB each."""
_LEAST_USES = 2
"""Rendering waits while examples are drawn less often than this."""
_WARM_UP = 200
_COOLING = 0.8
"""The share of the time over which the learning rate falls to nothing."""
_CARRYING_ON = 0.25
"""The share of the learning rate that a trained network gets."""
_SAVE_EVERY = 60


def train(
    networks: Mapping[str, tuple[type[Dataset], nn.Module]],
    shards: Shards,
    seconds: float,
    checkpoint: Path,
    start: Path | None = None,
) -> None:
    """It carries on from the checkpoint, or else from the ONNX files in `start`, or else from noise."""
    saved: dict[str, Any] = torch.load(checkpoint, "cpu") if checkpoint.exists() else {"seconds": 0.0, "shard": 0}
    shards.start(saved["shard"])
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high" if device.type == "cuda" else "highest")
    first = shards.next()
    if start:
        for name, (dataset, network) in networks.items():
            inputs = [torch.from_numpy(part[: 8 * dataset.batch]) for part in first[dataset]]
            warm_start(network, start / f"{name}.onnx", inputs[: len(dataset.signature()[0])])
    pools = {dataset: Pool(examples, _POOLED[device.type], device) for dataset, examples in first.items()}
    trainers = {name: Trainer(kind, network, pools[kind], device) for name, (kind, network) in networks.items()}
    for name in trainers.keys() & saved.keys():
        trainers[name].restore(saved[name])

    lead, spent = next(iter(trainers.values())), saved["seconds"]
    began, written, before = time.monotonic() - spent, spent, lead.steps
    while spent < seconds:
        for trainer in trainers.values():
            share = min(1, (trainer.steps + 1) / _WARM_UP, (1 - spent / seconds) / _COOLING + 0.005)
            trainer.advance(share * (_CARRYING_ON if start else 1))
        wanted = (lead.steps - before) * lead.batch >= _LEAST_USES * (lead.pool.added - 1) * lead.pool.shard_size
        if wanted and shards.ready:
            shard = shards.next()
            for trainer in trainers.values():
                trainer.add(shard[trainer.dataset])
        spent = time.monotonic() - began
        if spent >= min(written + _SAVE_EVERY, seconds):
            states, written = {name: trainer.state() for name, trainer in trainers.items()}, spent
            torch.save(states | {"seconds": spent, "shard": shards.asked}, checkpoint.with_suffix(".draft"))
            checkpoint.with_suffix(".draft").replace(checkpoint)
            print(f"{spent / 60:.1f} of {seconds / 60:.1f} minutes, step {lead.steps}, shard {shards.asked}")
            for name, trainer in trainers.items():
                print(f"  {name}:", *(f"{part} {loss:.3f}" for part, loss in trainer.losses.items()), flush=True)
    for _, network in networks.values():
        network.cpu()
