"""Refereeing one game from readings of its table and word from its players."""

from referee.core.calls import Call, Choice
from referee.core.events import Event, Kind
from referee.tracking.tracker import Tracker

__all__ = ["Call", "Choice", "Event", "Kind", "Tracker"]
