"""The command line, which wires the rest together."""

__version__ = "0.1.0"
