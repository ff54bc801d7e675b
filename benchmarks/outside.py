"""The labelled pictures that are not ours, and the scorer that lies with them."""

import json
import runpy
from collections.abc import Iterator
from functools import cache
from typing import Any

from benchmarks import SHARED
from vision.crops import Array
from vision.photos import load_photo


def labelled(pattern: str) -> Iterator[tuple[Array, dict[str, Any]]]:
    for path in sorted(SHARED.glob(pattern)):
        if path.suffix in (".jpg", ".png"):
            yield load_photo(path), json.loads(path.with_suffix(".json").read_text())


@cache
def scorer() -> dict[str, Any]:
    return runpy.run_path(str(SHARED / "tools/score_readings.py"))
