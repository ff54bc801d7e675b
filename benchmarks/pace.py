"""Times as ratios to a fixed piece of work, so that they mean about the same on any machine."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import SHARED, yardstick
from vision.network import open_network

_PROTOTYPE = SHARED / "prototype/detector.onnx"


def cpu_seconds(work: Callable[[], object], times: int = 5) -> float:
    """The median."""
    seconds = []
    for _ in range(times):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return float(np.median(seconds))


def described(seconds: float) -> str:
    """In yardsticks, and in passes of the outside prototype if it is there."""
    beside = f", {seconds / prototype_pass():.2g} prototype passes" if _PROTOTYPE.exists() else ""
    return f"{seconds / yardstick_pass():.2g} yardsticks ({seconds:.2g} CPU s{beside})"


@cache
def yardstick_pass() -> float:
    return yardstick_now(times=5)


def yardstick_now(times: int = 3) -> float:
    """Two threads of one core slow each other, so a long benchmark times it beside each part of its work."""
    with yardstick.written() as path:
        return _one_pass(path, times)


@cache
def prototype_pass() -> float:
    return _one_pass(_PROTOTYPE)


def _one_pass(path: Path, times: int = 5) -> float:
    network = open_network(path, threads=1)
    frame = {"rgb": np.zeros(yardstick.FRAME, np.float32)}
    return cpu_seconds(lambda: network.run(None, frame), times)
