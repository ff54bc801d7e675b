"""What the two detectors share: each takes a whole picture, and marks things by peaks among its cells."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.crops import Array


def signature() -> tuple[dict[str, Tensor], dict[str, dict[int, str]]]:
    varying = {"picture": {1: "rows", 2: "columns"}, "cells": {2: "cell_rows", 3: "cell_columns"}}
    return {"picture": torch.zeros(1, 64, 64, 3, dtype=torch.uint8)}, varying


def cell_middles(cells: int) -> Array:
    return np.dstack(np.meshgrid(range(cells), range(cells))).astype(np.float32) + 0.5


def peak_loss(logit: Tensor, bump: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """The focal loss for each thing that there is to find, and how many there are."""
    chance, peaks = logit.sigmoid(), bump == 1
    missed = (1 - chance) ** 2 * functional.softplus(-logit)
    imagined = counts * (1 - bump) ** 4 * chance**2 * functional.softplus(logit)
    things = peaks.sum().clamp(min=len(logit) * 2)
    return torch.where(peaks, missed, imagined).sum() / things, things
