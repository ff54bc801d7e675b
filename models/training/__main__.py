"""Render scenes, train the networks on them and write their ONNX files. Stop it at any time; it resumes."""

import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import torch
import typer

import models
from models.training.datasets import Dataset
from models.training.datasets.die_reader import DieReaderDataset
from models.training.datasets.print_detector import PrintDetectorDataset
from models.training.datasets.print_reader import PrintReaderDataset
from models.training.datasets.stack_detector import StackDetectorDataset
from models.training.datasets.stack_reader import StackReaderDataset
from models.training.loop import train
from models.training.print_scenes import random_print_scene
from models.training.quantise import write_quantised
from models.training.scenes import random_scene
from models.training.shards import Scenery, Shards
from models.training.verifier import fit_head, write_trunk


class Part(StrEnum):
    PYRAMIDS = "pyramids"
    PRINTS = "prints"
    VERIFIER = "verifier"


class Recipe(NamedTuple):
    scenery: Scenery
    datasets: dict[str, type[Dataset]]
    """By the name of the network."""


_RECIPES = {
    Part.PYRAMIDS: Recipe(random_scene, {"stacks": StackReaderDataset, "finder": StackDetectorDataset}),
    Part.PRINTS: Recipe(
        random_print_scene, {"prints": PrintReaderDataset, "dice": DieReaderDataset, "spotter": PrintDetectorDataset}
    ),
}


def main(
    folder: Annotated[Path, typer.Argument(help="Holds the checkpoints and ONNX files.")] = Path("training-run"),
    photos: Annotated[Path | None, typer.Option(exists=True, help="Real photos, as the model card lists.")] = None,
    only: Annotated[Part | None, typer.Option(help="Make just these networks.")] = None,
    minutes: Annotated[float, typer.Option(min=0.001, help="For pyramids, and as many for prints.")] = 60,
    start: Annotated[Path | None, typer.Option(exists=True, help="Carry on from the ONNX files here.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the scenes.")] = 0,
    portraits: Annotated[int, typer.Option(min=4, help="How many examples the verifier's head is fitted to.")] = 6000,
) -> None:
    made = folder / "made"
    made.mkdir(parents=True, exist_ok=True)
    for shipped in (start or models.FOLDER).glob("*.onnx"):
        if not (made / shipped.name).exists():
            shutil.copy(shipped, made)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    for part, recipe in _RECIPES.items():
        if only in (None, part):
            networks = {name: (dataset, dataset.network()) for name, dataset in recipe.datasets.items()}
            with Shards(recipe.scenery, list(recipe.datasets.values()), photos, seed) as shards:
                train(networks, shards, 60 * minutes, folder / f"{part}.pt", start)
                samples = shards.next()
            for name, (dataset, network) in networks.items():
                write_quantised(network, dataset, samples[dataset], made / f"{name}.onnx")
    # It takes minutes, so it is done whole or not at all.
    if only in (None, Part.VERIFIER) and not (done := folder / "verifier.done").exists():
        write_trunk(made / "features.onnx")
        fit_head(made, photos, portraits)
        done.touch()
    print(f"The networks are in {made}. Copy one into models/ if the benchmarks show that it is better.")


if __name__ == "__main__":
    typer.run(main)
