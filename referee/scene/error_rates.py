"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (4.92, 1.77)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (5.7, 1.72)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (9.24, 4.57)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((-0.41, 1.18), (-2.12, 1.18))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.96, 3.15, 2.15)
"""How fast a misreading grows unlikely with its surprise: for a lone piece in view, another stack, and a weak find."""
DIE_RIGHT = (1.18, 1.22)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.34
"""The chance that a misreading is made again from another angle."""
