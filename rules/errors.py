"""The one kind of error that is the asker's to put right. Any other is a fault in Icewatch."""

_LONGEST = 800


class Refused(ValueError):
    """Input or a request that is turned down. The message says why, in a player's words."""

    def __str__(self) -> str:
        # Messages quote what was given, which may be of any length. Both ends stay, since the advice comes last.
        text = super().__str__()
        return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 4]}...{text[-_LONGEST // 2 :]}"
