"""Times, in passes of the outside prototype over 1280 x 960, so that they mean the same on any machine."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vision.network import open_network

SHARED = Path(__file__).parents[2] / "shared"


def cpu_seconds(work: Callable[[], object], times: int = 5) -> float:
    """The median."""
    seconds = []
    for _ in range(times):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return float(np.median(seconds))


def prototype_pass() -> float:
    prototype = open_network(SHARED / "prototype/detector.onnx", threads=1)
    frame = {"rgb": np.zeros((1, 3, 960, 1280), np.float32)}
    return cpu_seconds(lambda: prototype.run(None, frame))
