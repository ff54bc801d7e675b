"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (4.38, 1.36)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (5.28, 1.57)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (7.8, 4.25)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((1.25, 1.08), (0.38, 0.98))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.64, 2.83, 1.91)
"""How fast a misreading grows unlikely with its surprise: for a lone piece in view, another stack, and a weak find."""
DIE_RIGHT = (1.18, 1.22)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.33
"""The chance that a misreading is made again from another angle."""
