"""A match and its log: playing, undoing, clocks, the computer player, and saved games."""
