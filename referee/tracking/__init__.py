"""Following a game through the camera: one mechanism for every game, built on `layout()`."""

from referee.tracking.events import Choice, Event, Kind
from referee.tracking.survey import NotReady, recognise
from referee.tracking.tracker import Tracker

__all__ = ["Choice", "Event", "Kind", "NotReady", "Tracker", "recognise"]
