"""From a settled table to a verdict: one mechanism for every game, built on `layout()`. It changes no match."""
