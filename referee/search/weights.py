"""How unlikely each thing is, as minus the log of its chance. The tracker believes the story with the least in all.

The order is the design: a step costs less than a sure misreading, so moves are seen, and a foul costs more,
so that one misread, missed or imagined piece is never a foul.
"""

# What players do.
STEP = 2.5
EXPECTED_STEP = 1.7
FURTHER_STEP = 2.0
UNSEEN_STEP = 0.3
MISSED_TURN = 3.5
SILENT_TURN = 4.5
TAKE_BACK = 5.5
FOUL = 6.0
FURTHER_FOUL = 4.5
FOUL_STANDS = 3.0
REVISION = 2.0

# What cameras do.
CREDENCE = 0.88
"""The networks are surer than they should be."""
MISSED = 4.5
MISSED_BEHIND = 2.2
IMAGINED = 7.2
IMAGINED_LAYER = 4.2
MISCOUNTED = 3.6
MISREAD = 5.0
MISPLACED = 9.0
MISPOINTED = 8.0
RECOLOURED = 3.5

# Weak signs.
MISSED_ASIDE = 1.6
SPARE_ASIDE = 2.2
VANISHED = 1.2
UNTOUCHED = 0.7
TOWED = 1.0
REGROUPED = 3.0
STRAYED = 5.7
"""One piece of a bank, left far from the rest."""

PARDON = 0.7
"""The share of a misreading that is overlooked when it recurs."""
MARGIN = 1.5
"""By how much one story must beat another to be believed without asking."""
NOTABLE = 2.0
"""The least that counts as a difference between the table and a layout."""
