"""Making the stack verifier: DINOv2 as it was published, frozen, and a logistic head fitted to its features."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

from models.training.datasets.stack_verifier import portraits
from models.training.onnx_files import write_onnx
from vision.network import open_network
from vision.stack_verifier import SIDE

PRETRAINED = "facebook/dinov2-small"
_BLOCKS = 10
"""Of twelve. The last two tell pyramids from other things no better."""
_CELLS = SIDE // 14
_DECAY = 0.05
"""Strong, since a head that fits renders closely does worse on photos."""


class _Trunk(nn.Module):
    def __init__(self) -> None:
        from transformers import Dinov2Model

        super().__init__()
        model = Dinov2Model.from_pretrained(PRETRAINED, attn_implementation="eager")
        self.patches, self.token = model.embeddings.patch_embeddings, model.embeddings.cls_token
        self.blocks, self.norm = nn.Sequential(*model.encoder.layer[:_BLOCKS]), model.layernorm
        tokens = torch.zeros(1, 1 + _CELLS**2, model.config.hidden_size)
        self.positions = model.embeddings.interpolate_pos_encoding(tokens, SIDE, SIDE).detach()

    def forward(self, portrait: Tensor) -> Tensor:
        """What it makes of the whole picture, and of the cells that the stack itself covers."""
        pixels = (portrait / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
        tokens = torch.cat([self.token, self.patches(pixels.permute(2, 0, 1)[None])], 1) + self.positions
        tokens = self.norm(self.blocks(tokens))[0]
        return torch.cat([tokens[0], tokens[1:].reshape(_CELLS, _CELLS, -1)[2:-2, 3:-3].mean((0, 1))])


def write_trunk(target: Path) -> None:
    """With int8 weights, which are a quarter of the size and twice as fast."""
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder) / target.name
        write_onnx(_Trunk(), {"portrait": torch.zeros(SIDE, SIDE, 3, dtype=torch.uint8)}, {"features": {}}, whole)
        # Seven bits, or the sums overflow on processors without VNNI.
        quantize_dynamic(whole, target, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def fit_head(folder: Path, photos: Path | None, count: int) -> None:
    """To the trunk in `folder`, where the head goes too."""
    trunk, made = open_network(folder / "features.onnx", threads=1), portraits(photos, np.random.default_rng(7))
    rows = [(trunk.run(None, {"portrait": portrait})[0], real) for portrait, real in itertools.islice(made, count)]
    features, real = (torch.from_numpy(np.array(part, np.float32)) for part in zip(*rows, strict=True))
    spread, mean = torch.std_mean(features, 0)
    head = nn.Linear(len(mean), 1)
    nn.init.zeros_(head.weight)
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        misfit = functional.binary_cross_entropy_with_logits(head((features - mean) / spread)[:, 0], real)
        total = misfit + _DECAY / 2 * head.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    with torch.no_grad():
        head.weight /= spread
        head.bias -= head.weight @ mean
    write_onnx(head, {"features": mean}, {"odds": {}}, folder / "verifier.onnx")
