"""Following a game from a camera on any side of the table, with hands in view."""

from referee.following.follower import Follower

__all__ = ["Follower"]
