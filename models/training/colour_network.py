"""The colour reader: the stack reader's design, with the first layers of a pretrained ResNet-18 beside its trunk."""

import re
from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from models.training.networks import StackReaderNet, unit

PRETRAINED = "timm/resnet18.a1_in1k"
_RENAMED = (r"conv(\d)", r"unit\1.0"), (r"bn(\d)", r"unit\1.1"), ("downsample", "shortcut")


class _Block(nn.Module):
    def __init__(self, ins: int, outs: int, stride: int = 1) -> None:
        super().__init__()
        self.unit1, self.unit2 = unit(ins, outs, stride), unit(outs, outs)[:2]
        self.shortcut = unit(ins, outs, stride, side=1)[:2] if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.shortcut(x) + self.unit2(self.unit1(x)))


class _Frozen(nn.Module):
    """ResNet-18 as far as its second stage."""

    def __init__(self) -> None:
        super().__init__()
        self.unit1 = unit(3, 64, 2, side=7)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128, 2), _Block(128, 128))
        weights = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        for theirs, ours in _RENAMED:
            weights = {re.sub(theirs, ours, name): value for name, value in weights.items()}
        self.load_state_dict({name: weights[name] for name in self.state_dict()})
        self.requires_grad_(False)

    def train(self, _mode: bool = True) -> Self:
        """Its batch norms keep what they learnt from photos."""
        return super().train(False)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.layer1(functional.max_pool2d(self.unit1(x), 3, 2, 1))
        return fine, self.layer2(fine)


class _Trunks(nn.Module):
    def __init__(self, own: nn.Module) -> None:
        super().__init__()
        self.own, self.frozen = own, _Frozen()
        self.from_fine, self.from_coarse = unit(64, 64, (1, 2)), unit(128, 64, side=1)
        self.from_own, self.merged = unit(96, 64, side=1), unit(64, 96)
        self.gain = nn.Parameter(torch.zeros(96, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        own, (fine, coarse) = self.own(x), self.frozen(x)
        coarse = functional.interpolate(self.from_coarse(coarse), scale_factor=(2.0, 1.0))
        return own + self.gain * self.merged(self.from_fine(fine) + coarse + self.from_own(own))


class ColourReaderNet(StackReaderNet):
    def __init__(self) -> None:
        super().__init__(width=32, depth=2)
        self.trunk = _Trunks(self.trunk)
