"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (5.05, 1.87)
"""A stack is not found: in plain view, and wholly behind another."""
OVERLOOKED = (5.74, 1.86)
"""The same, for one that was found in the last picture, from another angle."""
LOST = (10.06, 4.51)
"""And for one that was found by a camera that has not moved since."""
IMAGINED = ((-0.61, 1.16), (-2.73, 1.21))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (4.17, 3.06, 2.49)
"""How fast a misreading grows unlikely with its surprise: for a lone piece in view, another stack, and a weak find."""
DIE_RIGHT = (0.67, 1.26)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.37
"""The chance that a misreading is made again from another angle."""
