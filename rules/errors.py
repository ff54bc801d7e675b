"""The one kind of error that is the asker's to put right. Any other is a fault in Icewatch."""


class Refused(ValueError):
    """Input or a request that is turned down. The message says why, in a player's words."""
