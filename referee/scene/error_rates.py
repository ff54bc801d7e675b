"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (3.81, 0.52)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (5.1, 1.07)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (7.78, 3.04)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((1.83, 0.82), (0.8, 0.74))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.64, 2.74, 1.86)
"""How fast a misreading grows unlikely with its surprise: for a lone piece in view, another stack, and a weak find."""
DIE_RIGHT = (0.87, 1.17)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.31
"""The chance that a misreading is made again from another angle."""
