"""The network that speeds are measured against. It sees nothing, and changing it would void every stated speed."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FRAME = (1, 3, 960, 1280)
_LAYERS = ((16, 2), (32, 2), *[(32, 1)] * 20)
"""The channels and stride of each 3 x 3 convolution."""


@contextmanager
def written() -> Iterator[Path]:
    rng, nodes, weights = np.random.default_rng(0), [], []
    source, ins = "rgb", FRAME[1]
    for number, (outs, stride) in enumerate(_LAYERS):
        filters = rng.normal(0, (2 / (9 * ins)) ** 0.5, (outs, ins, 3, 3)).astype(np.float32)
        weights.append(numpy_helper.from_array(filters, f"w{number}"))
        nodes.append(
            helper.make_node("Conv", [source, f"w{number}"], [f"c{number}"], pads=[1] * 4, strides=[stride] * 2)
        )
        nodes.append(helper.make_node("Relu", [f"c{number}"], [f"r{number}"]))
        source, ins = f"r{number}", outs
    given = helper.make_tensor_value_info("rgb", TensorProto.FLOAT, FRAME)
    made = helper.make_tensor_value_info(source, TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "yardstick", [given], [made], weights)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "yardstick.onnx")
        path.write_bytes(model.SerializeToString())
        yield path
