"""Compiling an adviser's inner loops with Numba. Importing this is slow, so advisers put it off until they need it."""

from collections.abc import Callable
from typing import Any

import numba

Array = Any


def compiled(function: Callable[..., Any]) -> Any:
    """For a function that allocates nothing: without reference counts, passing an array costs no more than a number.

    Sums and products that may overflow must be unsigned: the compiler takes it that signed ones never do.
    The cache notices a change only in the function's own file, so functions that call each other share one.
    """
    try:
        return numba.njit(cache=True, _nrt=False)(function)
    except RuntimeError:  # Nowhere to keep the cache, as on a read-only card.
        return numba.njit(_nrt=False)(function)
