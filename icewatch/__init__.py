"""The command line, which wires the rest together."""
