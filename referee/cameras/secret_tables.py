"""Which cameras can see a game with secrets. Turning a camera to another game does not move it, so it still can."""

from collections.abc import Sequence, Set

from referee.matches.library import Library
from referee.matches.match import Match
from referee.storage.store import Status
from rules.errors import Refused

_NOTE = "secret-tables"
_VERSION = 1


class SecretTables:
    def __init__(self, library: Library) -> None:
        self._library = library
        kept = library.store.versioned_note(_NOTE, _VERSION)
        self._seen = {(match, camera) for match, camera in kept.get("seen", ())}
        self._put_away = {(match, revision) for match, revision in kept.get("put_away", ())}
        """It holds until the game next changes, so resuming ends it."""

    def in_view(self, camera: int, watched: Sequence[Match]) -> list[Match]:
        earlier = self._library.matches(match for match, seen_by in sorted(self._seen) if seen_by == camera)
        return [
            match
            for match in dict.fromkeys((*watched, *earlier))
            if match.now.keeps_secrets and not self.is_put_away(match)
        ]

    @property
    def seen(self) -> Set[tuple[int, int]]:
        """Pairs of a match and a camera."""
        return self._seen

    def is_put_away(self, match: Match) -> bool:
        return (match.id, match.now.moved_at) in self._put_away

    def remember(self, cameras: Set[tuple[int, int]]) -> None:
        """Call it with each pair of a match and a camera that watches it, before any is turned away."""
        # A game may come back from the bin, and the end of the last one may yet be undone.
        binned = {entry.id for entry in self._library.store.entries(-1, status=Status.BINNED)}
        earlier = {match.id for match in self._library.matches(dict(self._seen)) if match.now.keeps_secrets}
        present = {match.id for match in self._library.matches(dict(cameras)) if match.game.has_secrets}
        seen = {pair for pair in self._seen if pair[0] in earlier | binned}
        self._keep(seen | {pair for pair in cameras if pair[0] in present | binned}, self._put_away)

    def put_away(self, match: Match) -> None:
        now = match.now
        if not now.paused:
            raise Refused("Pause the game before you put it away.")
        self._keep(self._seen, {pair for pair in self._put_away if pair[0] != match.id} | {(match.id, now.moved_at)})

    def _keep(self, seen: set[tuple[int, int]], put_away: set[tuple[int, int]]) -> None:
        if (seen, put_away) != (self._seen, self._put_away):
            self._library.store.set_note(
                _NOTE, {"version": _VERSION, "seen": sorted(seen), "put_away": sorted(put_away)}
            )
            self._seen, self._put_away = seen, put_away


def why_hidden(secret: Match) -> str:
    return (
        f"The camera's pictures are hidden while it can see {secret.game.name} (game {secret.id}), which has secrets. "
        "Finish or delete that game, or pause it and have the host tap “It is off the table” under More."
    )
