"""A picture in, a Table out. Knows pyramids; knows no game."""
