"""For each network, the examples that it trains on and their loss."""
