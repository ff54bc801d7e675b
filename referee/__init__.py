"""A match: what happened, whether it was legal, and the log on disk."""
