"""Hints, an opponent to play against, and the review of a finished game."""

from referee.hints.advice import NoHint, Strength
from referee.hints.games import why_no_hints, why_no_play
from referee.hints.hinting import Hint, hint
from referee.hints.review import PlayedTurn, Review, TurningPoint, review
from referee.hints.worker import Hinter

__all__ = [
    "Hint",
    "Hinter",
    "NoHint",
    "PlayedTurn",
    "Review",
    "Strength",
    "TurningPoint",
    "hint",
    "review",
    "why_no_hints",
    "why_no_play",
]
