"""Writing a network as ONNX with int8 convolutions, which a CPU runs about twice as fast."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import nn

from models.training.datasets import Dataset
from models.training.onnx_files import write_onnx
from vision.crops import Array

_SAMPLES = 400


class _Samples(CalibrationDataReader):
    def __init__(self, samples: Iterator[dict[str, Array]]) -> None:
        self._samples = samples

    def get_next(self) -> dict[str, Array] | None:
        return next(self._samples, None)


def write_quantised(network: nn.Module, dataset: type[Dataset], examples: Sequence[Array], target: Path) -> None:
    """`examples` show what range of values each layer must hold."""
    inputs, varying = dataset.signature()
    samples = (
        {name: part[number : number + 1] for name, part in zip(inputs, examples, strict=False)}
        for number in range(min(_SAMPLES, len(examples[0])))
    )
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder) / target.name
        write_onnx(network, inputs, varying, whole)
        # What lies between the convolutions goes with them. The first is quicker left alone, and heads need precision.
        nodes = onnx.load(whole).graph.node
        hidden = [n for n, node in enumerate(nodes) if node.op_type == "Conv" and node.output[0] not in varying]
        last = hidden[-1] + 1 + (nodes[hidden[-1] + 2].op_type == "Add")
        # Seven bits, or the sums overflow on processors without VNNI.
        quantize_static(
            whole, target, _Samples(samples), op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_quantize=[node.name for node in nodes[hidden[1] : last + 1]],
            per_channel=True, reduce_range=True, activation_type=QuantType.QUInt8, weight_type=QuantType.QInt8,
        )  # fmt: skip
