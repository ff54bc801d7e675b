"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (3.55, 0.28)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (4.91, 0.74)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (7.66, 2.52)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((0.86, 0.82), (0.14, 0.72))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.32, 2.7)
"""How fast a misreading grows unlikely with the network's surprise: in plain view, and in line with another stack."""
DIE_RIGHT = (-0.31, 0.92)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.29
"""The chance that a misreading is made again from another angle."""
