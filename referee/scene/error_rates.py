"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (3.78, 0.51)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (5.1, 1.01)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (8.3, 3.43)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((1.7, 0.84), (1.21, 0.67))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.62, 2.71)
"""How fast a misreading grows unlikely with the network's surprise: for a lone piece in plain view, and otherwise."""
DIE_RIGHT = (0.39, 1.41)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.31
"""The chance that a misreading is made again from another angle."""
