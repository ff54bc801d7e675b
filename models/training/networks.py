"""The networks. All are plain 3 x 3 convolutions, which a CPU runs near its peak."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import PrintDetectorOutput, PrintReaderOutput, StackDetectorOutput, StackReaderOutput
from vision.crops import CROP_HEIGHT, CROP_WIDTH, MOST_LAYERS

ROWS = CROP_HEIGHT // 2


def _unit(ins: int, outs: int, stride: int | tuple[int, int] = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(ins, outs, side, stride, (side - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.unit = _unit(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.unit(x)


def _stage(ins: int, outs: int, residuals: int, stride: int | tuple[int, int] = 2) -> list[nn.Module]:
    return [_unit(ins, outs, stride), *(_Residual(outs) for _ in range(residuals))]


def _two_layers(ins: int, hidden: int, outs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(ins, hidden), nn.ReLU(), nn.Linear(hidden, outs))


def _halved(network: nn.Module, given: Tensor) -> torch.autocast:
    """Half precision for a trunk in training. It nearly doubles the pace on processors that have it built in."""
    quicker = given.is_cuda or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(given.device.type, torch.bfloat16, network.training and quicker)


def _centred(pictures: Tensor) -> Tensor:
    """From RGB bytes, so that callers have nothing to prepare."""
    return (pictures.permute(0, 3, 1, 2).float() - 115) / 60


class StackDetectorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_unit(3, 32, 2, side=4), *_stage(32, 48, 1))
        self.middle = nn.Sequential(*_stage(48, 96, 3))
        self.coarse = nn.Sequential(*_stage(96, 160, 4), _unit(160, 96, side=1))
        self.merged = nn.Sequential(_unit(96, 96), _unit(96, 48, side=1))
        self.head = nn.Sequential(_unit(48, 48), nn.Conv2d(48, StackDetectorOutput.CHANNELS, 1))
        self.head[-1].weight.data *= 0.1
        self.head[-1].bias.data[StackDetectorOutput.PEAK] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        with _halved(self, pictures):
            fine = self.fine(_centred(pictures))
            middle = self.middle(fine)
            merged = self.merged(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
            features = self.head[0](fine + functional.interpolate(merged, scale_factor=2.0))
        return self.head[1](features.float())


class StackReaderNet(nn.Module):
    """Reads a crop row by row, finds the row of each layer's front rim, and describes the layer from there."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = 48, 96, 144
        row = coarse + 2 * middle
        self.trunk = nn.Sequential(
            _unit(3, fine, 2, side=4), _Residual(fine), *_stage(fine, middle, 3), *_stage(middle, coarse, 2, (1, 2))
        )
        self.to_rows = nn.Linear(coarse * CROP_WIDTH // 8, 2 * coarse)
        self.stretched = nn.Linear(1, coarse)
        self.position = nn.Parameter(torch.randn(ROWS, coarse) * 0.1)
        self.norm = nn.LayerNorm(coarse)
        self.along = nn.LSTM(coarse, middle, batch_first=True, bidirectional=True)
        self.rims = nn.Linear(row, MOST_LAYERS + 3)
        self.layer = _two_layers(2 * row, 2 * coarse, StackReaderOutput.LAYER_CHANNELS)
        self.whole = _two_layers(3 * row, 2 * middle, StackReaderOutput.WHOLE_CHANNELS)

    def read(self, crops: Tensor, stretch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The whole stack, its layers, and the log chance of each row being each layer's rim."""
        with _halved(self, crops):
            features = self.trunk(_centred(crops))
        rows = self.to_rows(features.float().permute(0, 2, 3, 1).flatten(2)).reshape(-1, *self.position.shape)
        rows = functional.relu(self.norm(rows + self.position + self.stretched(stretch[:, None, None])))
        rows = torch.cat([rows, self.along(rows)[0]], 2)
        rims = self.rims(rows).transpose(1, 2).log_softmax(2)
        # The first three heads are free to go where they like, and describe the whole stack.
        attended = rims.exp() @ rows
        layers = torch.cat([attended[:, 3:], attended[:, 2:-1]], 2)
        return self.whole(attended[:, :3].flatten(1)), self.layer(layers), rims[:, 3:]

    def forward(self, crops: Tensor, stretch: Tensor) -> tuple[Tensor, Tensor]:
        return self.read(crops, stretch)[:2]


class PrintDetectorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_unit(3, 16, 2, side=4), _unit(16, 32, 2), _unit(32, 48, 2), _Residual(48))
        self.coarse = nn.Sequential(
            _unit(48, 64, 2), _Residual(64), _Residual(64), _Residual(64), _Residual(64), _unit(64, 48, side=1)
        )
        self.head = nn.Sequential(_unit(48, 64), nn.Conv2d(64, PrintDetectorOutput.CHANNELS, 1))
        self.head[-1].weight.data *= 0.1
        self.head[-1].bias.data[PrintDetectorOutput.PEAKS] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        with _halved(self, pictures):
            fine = self.fine(_centred(pictures))
            features = self.head[0](fine + functional.interpolate(self.coarse(fine), scale_factor=2.0))
        return self.head[1](features.float())


class PrintReaderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            _unit(3, 32, 2, side=4), _Residual(32),
            _unit(32, 64, 2), _Residual(64),
            _unit(64, 96, 2), _Residual(96),
            _unit(96, 96, 2),
        )  # fmt: skip
        self.head = _two_layers(96 * 9, 192, PrintReaderOutput.CHANNELS)

    def forward(self, crops: Tensor) -> Tensor:
        # Each crop is levelled, since print is read by its contrast with the paper.
        pixels = crops.permute(0, 3, 1, 2).float()
        levelled = pixels - pixels.mean((1, 2, 3), keepdim=True)
        levelled = levelled / (levelled.abs().mean((1, 2, 3), keepdim=True) + 8)
        with _halved(self, crops):
            features = self.trunk(levelled + pixels / 128 - 1)
        return self.head(features.float().flatten(1))
