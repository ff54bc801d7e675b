"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = 5.31
"""A stack that stands alone in plain view is not found."""
OVERLOOKED = 6.31
"""The same, for one that was found in the last picture, from another angle."""
LOST = 8.7
"""And for one that was found by a camera that has not moved since."""
HARDER = (3.65, 2.72, 3.71)
"""How much less each of those is, for one that is wholly behind another, close by one, or was found with doubt."""
IMAGINED = ((1.06, 1.12), (0.39, 0.96))
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds. Alone, and crowded."""
MISREAD = (3.63, 2.86, 1.89)
"""How fast a misreading grows unlikely with its surprise: for a lone piece in view, another stack, and a weak find."""
DIE_RIGHT = (0.85, 1.41)
"""A die is not misread: as for `IMAGINED`, by the log of the network's odds."""
REPEATED = 0.31
"""The chance that a misreading is made again from another angle."""
