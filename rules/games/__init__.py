"""One module or package for each game. Whatever here names a `GAME` is found by `rules.registry`."""
