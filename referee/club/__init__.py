"""A club's people and evenings: guests, the roster and its results, the equipment owned, and tournaments."""
