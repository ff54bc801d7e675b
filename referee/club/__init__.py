"""A club's people and evenings: guests, players' records, the equipment owned, and Throwdowns."""
