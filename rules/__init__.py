"""The games. No pixels, no I/O, no clock."""
