"""How the networks err, as minus the log of a chance. `python -m benchmarks.error_rates` writes this file."""

MISSED = (4.2, 0.47)
"""A stack is not found: in plain view, and wholly behind another."""
LOST = (7.66, 2.52)
"""The same, for one that was found in the last picture from a camera that has not moved since."""
IMAGINED = (0.47, 0.85)
"""A find is no stack: at even odds by the network, and how that grows with the log of its odds."""
MISREAD = (3.32, 2.7)
"""How fast a misreading grows unlikely with the network's surprise: in plain view, and in line with another stack."""
REPEATED = 0.29
"""The chance that a misreading is made again from another angle."""
