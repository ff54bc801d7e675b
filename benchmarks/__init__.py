"""Commands that measure the figures in the docs."""

from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
"""The outside test data, which lies beside the checkout because it may not be passed on."""
