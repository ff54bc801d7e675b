"""A match as a value, and `advance`, the one function that changes it. Nothing here does I/O or reads a clock."""
