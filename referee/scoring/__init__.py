"""Scoring a table from photos, for any game: the likeliest reading that its equipment and rules allow."""

from referee.positions.equipment import known_stock
from referee.scoring.marking import advice, mark, restated
from referee.scoring.table import ScoredStack, Scoring, score

__all__ = ["ScoredStack", "Scoring", "advice", "known_stock", "mark", "restated", "score"]
