"""Render the scenes, train the networks and write their ONNX files. Stop it at any time; it resumes."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import torch
import typer
from rich.progress import track

import models
from models.training.blend import write_networks
from models.training.datasets.die_reader import DieReaderDataset
from models.training.datasets.print_detector import PrintDetectorDataset
from models.training.datasets.print_reader import PrintReaderDataset
from models.training.datasets.stack_detector import StackDetectorDataset
from models.training.datasets.stack_reader import StackReaderDataset
from models.training.hard_negatives import mine_negatives
from models.training.loop import Dataset, steps_done, train
from models.training.print_scenes import random_print_scene
from models.training.real_photos import real_photos
from models.training.scenes import random_scene
from models.training.shards import render_shard
from models.training.sources import Sources
from models.training.verifier import fit_head, write_trunk


class Network(StrEnum):
    FINDER = "finder"
    STACKS = "stacks"
    SPOTTER = "spotter"
    PRINTS = "prints"
    DICE = "dice"
    VERIFIER = "verifier"


class Round(NamedTuple):
    checkpoint: str
    network: Network
    dataset: type[Dataset]
    steps: int
    parent: Network | None = None
    """The network that it starts as a copy of."""


SHARDS = 240
_PORTRAITS = 6000
_PYRAMIDS = (
    Round("stacks", Network.STACKS, StackReaderDataset, 13_000),
    Round("finder", Network.FINDER, StackDetectorDataset, 9_000),
)
# The first round learns to square up real dice, which have only boxes. The third learns the new detector's mistakes.
_PRINTS = (
    Round("prints-first", Network.PRINTS, PrintReaderDataset, 3_000),
    Round("spotter", Network.SPOTTER, PrintDetectorDataset, 9_000),
    Round("prints", Network.PRINTS, PrintReaderDataset, 13_000),
    Round("dice", Network.DICE, DieReaderDataset, 6_000, parent=Network.PRINTS),
)


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the scenes, checkpoints and ONNX files.")] = Path(
        "training-run"
    ),
    photos: Annotated[Path | None, typer.Option(exists=True, help="Real photos, as the model card lists.")] = None,
    only: Annotated[Network | None, typer.Option(help="Train just this network.")] = None,
    shards: Annotated[int, typer.Option(min=1, help="How many lots of 25 scenes to render.")] = SHARDS,
    steps: Annotated[int | None, typer.Option(min=1, help="In place of each round's usual number.")] = None,
    start: Annotated[Path | None, typer.Option(exists=True, help="Carry on from the ONNX files here.")] = None,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for network in (start or models.FOLDER).glob("*.onnx"):
        if not (folder / network.name).exists():
            shutil.copy(network, folder)
    sources = Sources(folder, photos)
    pyramids, prints = ([each for each in rounds if only in (None, each.network)] for rounds in (_PYRAMIDS, _PRINTS))
    verifier = only in (None, Network.VERIFIER)
    render = partial(_render, sources, bool(pyramids) or verifier, bool(prints))
    # A process for each kind of scene is quicker than threads on networks this small.
    with ProcessPoolExecutor(initializer=_one_thread) as pool:
        list(track(pool.map(render, range(shards)), "Scenes", shards))
        list(pool.map(partial(_train, sources, steps, start is not None), (pyramids, prints)))
    if verifier:
        _verifier(sources, 8 * steps if steps else _PORTRAITS)
    made = folder / "made"
    write_networks(folder, start, made)
    print(f"The networks are in {made}. Copy one into models/ if benchmarks.reading shows that it is better.")


def _one_thread() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def _render(sources: Sources, pyramids: bool, prints: bool, number: int) -> None:
    photos = real_photos(sources.photos)
    if pyramids:
        mine_negatives(render_shard(sources.scenes, number, partial(random_scene, photos=photos)), sources.run)
    if prints:
        render_shard(sources.prints, number, partial(random_print_scene, photos=photos))


def _train(sources: Sources, steps: int | None, carry_on: bool, rounds: list[Round]) -> None:
    for number, each in enumerate(rounds):
        checkpoint, wanted = sources.run / f"{each.checkpoint}.pt", steps or each.steps
        target = sources.run / f"{each.network}.onnx"
        warm = carry_on or bool(each.parent) or any(earlier.network is each.network for earlier in rounds[:number])
        if steps_done(checkpoint) < wanted:
            if each.parent:
                shutil.copy(sources.run / f"{each.parent}.onnx", target)
            train(each.dataset(sources), wanted, checkpoint, target, warm)


def _verifier(sources: Sources, portraits: int) -> None:
    """It takes minutes, so it is done whole or not at all."""
    if not (done := sources.run / "verifier.done").exists():
        write_trunk(sources.run / "features.onnx")
        fit_head(sources, portraits, sources.run / "verifier.onnx")
        done.touch()


if __name__ == "__main__":
    typer.run(main)
