"""Render the scenes, train the networks and write their ONNX files. Stop it at any time; it resumes."""

from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer
from rich.progress import track

from models.training.datasets.print_detector import PrintDetectorDataset
from models.training.datasets.print_reader import PrintReaderDataset
from models.training.datasets.stack_detector import StackDetectorDataset
from models.training.datasets.stack_reader import StackReaderDataset
from models.training.hard_negatives import mine_negatives
from models.training.loop import Dataset, export, train
from models.training.print_scenes import random_print_scene
from models.training.scenes import random_scene
from models.training.shards import render_shard


class Network(StrEnum):
    FINDER = "finder"
    STACKS = "stacks"
    SPOTTER = "spotter"
    PRINTS = "prints"


SHARDS = 100
_DATASETS: dict[Network, tuple[type[Dataset], int]] = {
    Network.FINDER: (StackDetectorDataset, 24_000),
    Network.STACKS: (StackReaderDataset, 34_000),
    Network.SPOTTER: (PrintDetectorDataset, 18_000),
    Network.PRINTS: (PrintReaderDataset, 16_000),
}


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the scenes, checkpoints and ONNX files.")] = Path(
        "training-run"
    ),
    only: Annotated[Network | None, typer.Option(help="Train just this network.")] = None,
    shards: Annotated[int, typer.Option(min=1, help="Hundreds of scenes to render.")] = SHARDS,
    steps: Annotated[int | None, typer.Option(min=1, help="In place of each network's usual number.")] = None,
    start: Annotated[Path | None, typer.Option(help="Carry on from the ONNX files in this folder.")] = None,
) -> None:
    networks = [only] if only else list(Network)
    # A process for each network is quicker than threads on networks this small.
    with ProcessPoolExecutor(initializer=_one_thread) as pool:
        list(track(pool.map(partial(_prepare, folder, networks), range(shards)), "Rendering", shards))
        for written in pool.map(partial(_train, folder, steps, start), networks):
            print(f"Wrote {written}. Copy it into models/ if benchmarks.reading shows that it is better.")


def _one_thread() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def _prepare(folder: Path, networks: list[Network], number: int) -> None:
    if {Network.FINDER, Network.STACKS} & {*networks}:
        mine_negatives(render_shard(folder / "scenes", number, random_scene))
    if {Network.SPOTTER, Network.PRINTS} & {*networks}:
        render_shard(folder / "prints", number, random_print_scene)


def _train(folder: Path, steps: int | None, start: Path | None, network: Network) -> Path:
    dataset, usual_steps = _DATASETS[network]
    checkpoint, target = folder / f"{network}.pt", folder / f"{network}.onnx"
    train(dataset(folder), steps or usual_steps, checkpoint, start and start / target.name)
    export(dataset, checkpoint, target)
    return target


if __name__ == "__main__":
    typer.run(main)
